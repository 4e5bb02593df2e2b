//! Ordinary pairs from the training text. They are GPAM's pseudo-negatives, made real.

use super::network::WIDTH;
use crate::Result;
use crate::network::Weights;

const NAME: &str = "background";

/// The pairs' vectors, end to end.
pub(crate) struct Background(pub Vec<f32>);

impl Background {
    pub fn load(weights: &Weights, count: usize) -> Result<Self> {
        Ok(Self(weights.table(NAME, &[count, WIDTH])?.floats()))
    }

    /// Adds the vectors to a model's weights, and returns how many there are.
    #[cfg(feature = "train")]
    pub fn store(&self, weights: &mut Weights) -> usize {
        weights.insert_int8(NAME, WIDTH, &self.0);
        self.vectors().len()
    }

    pub fn vectors(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.0.chunks_exact(WIDTH)
    }
}
