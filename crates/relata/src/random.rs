//! Seeded randomness that is the same on every platform.

use rand::SeedableRng;

pub(crate) type Rng = rand::rngs::ChaCha8Rng;

/// One of a seed's independent streams. A training step or an episode has its own, so that its
/// draws do not depend on what ran before it.
pub(crate) fn stream(seed: u64, stream: u64) -> Rng {
    let mut rng = Rng::seed_from_u64(seed);
    rng.set_stream(stream);
    rng
}
