//! Chooses the background pairs from the training text.

use futures_lite::future::block_on;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::network::Weights;
use crate::student::{Background, Mentions, Reader, WIDTH, Whitening};
use crate::tensors::{indices, matrix, read};
use crate::text::tokens::Passage;
use crate::train::Corpus;
use crate::train::corpus::Labelled;
use crate::{Error, Result, random};

/// The whitening is fitted on all of these. Half of them are kept, which is as many as fit in a model of 25 MB.
const PAIRS: usize = 3000;
/// The share of a source's pairs that are unrelated, where it has such pairs.
const UNRELATED_SHARE: f64 = 0.6;
/// Unrelated pairs from one sentence.
const PER_SENTENCE: usize = 2;

/// An equal share from each source: related pairs spread evenly over its relations, and unrelated ones.
fn gather(corpus: &Corpus, reader: &Reader, seed: u64) -> Result<Vec<f32>> {
    let rng = &mut random::stream(seed, u64::MAX);
    let parts: Vec<_> =
        corpus.splits.iter().filter(|split| split.recipe.background).map(|split| &split.training).collect();
    let share = PAIRS.checked_div(parts.len()).ok_or(Error::TooFew {
        what: "sources of background".to_owned(),
        found: 0,
        needed: 1,
    })?;
    let asking = |sentence: &Labelled, pairs| Passage { pairs, ..sentence.passage.clone() };
    let mut passages = Vec::new();
    for part in parts {
        let with_unrelated = part.sentences.iter().filter(|sentence| sentence.unrelated.len() >= PER_SENTENCE);
        let chosen = with_unrelated.sample(rng, (share as f64 * UNRELATED_SHARE) as usize / PER_SENTENCE);
        let related = share - PER_SENTENCE * chosen.len();
        passages.extend(
            chosen
                .into_iter()
                .map(|sentence| asking(sentence, sentence.unrelated.sample(rng, PER_SENTENCE).copied().collect())),
        );
        let each = related.div_ceil(part.relations.len());
        let mut facts = Vec::new();
        for group in &part.relations {
            for sentence in group.stated.sample(rng, each).map(|&index| &part.sentences[index]) {
                facts.extend(
                    sentence
                        .facts
                        .iter()
                        .find(|fact| fact.2 == group.relation)
                        .map(|fact| (sentence, (fact.0, fact.1))),
                );
            }
        }
        passages.extend(facts.sample(rng, related).map(|&(sentence, pair)| asking(sentence, vec![pair])));
    }
    let readings = block_on(reader.read(passages, Mentions::Given))?;
    Ok(readings.into_iter().flat_map(|reading| reading.vectors).flat_map(|vector| vector.views).collect())
}

/// Gives the reader its whitening, which also goes into `weights`, and returns the whitened background.
pub(super) fn fit(corpus: &Corpus, reader: &mut Reader, weights: &mut Weights, seed: u64) -> Result<Background> {
    let pairs = matrix(gather(corpus, reader, seed)?, WIDTH, &reader.device);
    block_on(Whitening::fit(pairs.clone(), weights))?;
    let whitening = reader.whitening.insert(Whitening::load(weights, &reader.device)?);
    let kept = indices((0..pairs.dims()[0]).step_by(2), &reader.device);
    Ok(Background(block_on(read(whitening.forward(pairs.select(0, kept))))?))
}
