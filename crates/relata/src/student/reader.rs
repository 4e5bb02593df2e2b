//! Runs the network over many passages: in batches, across threads on the CPU, in few shapes on a GPU.

use std::ops::Range;

use burn::tensor::{Device, Tensor};
use futures_lite::future::block_on;
use rayon::prelude::*;

use super::network::{Network, WIDTH};
use super::{Encoded, Whitening, tags};
use crate::Result;
use crate::kernel::is_flex;
use crate::tensors::read;
use crate::text::tokens::{Case, Passage, Token, Tokenizer};

/// Tokens in a batch. On the CPU a batch's activations should stay in the cache.
const CPU_BATCH: usize = 224;
const GPU_BATCH: usize = 2048;
/// Pairs in a batch, unless one passage has more.
const PAIRS: usize = 2048;

/// One ordered pair as the student sees it.
#[derive(Clone, Debug)]
pub(crate) struct PairVector {
    /// Its views end to end. Of length 1.
    pub views: Vec<f32>,
    /// The logit that it has any relation.
    pub related: f32,
}

impl PairVector {
    /// The numbers that one takes in a matrix.
    pub const LENGTH: usize = WIDTH + 1;

    pub fn from_row(row: &[f32]) -> Self {
        Self { views: row[..WIDTH].to_vec(), related: row[WIDTH] }
    }
}

/// What one pass over a passage gave.
pub(crate) struct Reading {
    pub passage: Passage,
    /// The type of each mention, where the mentions were found.
    pub kinds: Vec<&'static str>,
    /// One for each of the passage's pairs.
    pub vectors: Vec<PairVector>,
}

impl Reading {
    /// The vectors two at a time, where each pair is followed by its reverse.
    pub fn into_encoded(self) -> impl Iterator<Item = Encoded> {
        let mut vectors = self.vectors.into_iter();
        std::iter::from_fn(move || Some([vectors.next()?, vectors.next()?]))
    }
}

/// Where a passage's mentions come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mentions {
    Given,
    /// The tagger finds them, and every ordered pair of them is read.
    Found,
}

/// Every two of `count` mentions, each followed by its reverse.
pub(crate) fn all_pairs(count: usize) -> Vec<(usize, usize)> {
    (0..count).flat_map(|head| (head + 1..count).flat_map(move |tail| [(head, tail), (tail, head)])).collect()
}

pub(crate) struct Reader {
    pub network: Network,
    /// Absent only while it is being fitted.
    pub whitening: Option<Whitening>,
    pub tokenizer: Tokenizer,
    pub device: Device,
}

impl Reader {
    /// One reading for each passage, in order.
    pub async fn read(&self, passages: Vec<Passage>, mentions: Mentions) -> Result<Vec<Reading>> {
        let batches = if is_flex(&self.device) {
            let batches = batches(passages, CPU_BATCH).into_par_iter();
            batches.map(|batch| block_on(self.read_batch(batch, mentions))).collect::<Result<Vec<_>>>()?
        } else {
            let mut done = Vec::new();
            for mut batch in batches(passages, GPU_BATCH) {
                let count = batch.len();
                batch.push(filler(&batch));
                done.push(self.read_batch(batch, mentions).await?.into_iter().take(count).collect());
            }
            done
        };
        Ok(batches.into_iter().flatten().collect())
    }

    async fn read_batch(&self, mut passages: Vec<Passage>, mentions: Mentions) -> Result<Vec<Reading>> {
        let context = self.network.context(&self.tokenizer, &passages);
        let mut kinds = vec![Vec::new(); passages.len()];
        if mentions == Mentions::Found {
            let logits = read(self.network.tags(&context)).await?;
            for ((passage, kinds), rows) in passages.iter_mut().zip(&mut kinds).zip(&context.sentences) {
                let found = tags::decode(&passage.tokens, &logits[(rows.start + 1) * tags::COUNT..]);
                (passage.mentions, *kinds) = found.into_iter().unzip::<_, _, Vec<Range<usize>>, _>();
                passage.pairs = all_pairs(passage.mentions.len());
            }
        }
        let mut values = Vec::new();
        if passages.iter().any(|passage| !passage.pairs.is_empty()) {
            let (views, related) = self.network.pairs(&context, &passages);
            let views = self.whitening.iter().fold(views, |views, whitening| whitening.forward(views));
            values = read(Tensor::cat(vec![views, related], 1)).await?;
        }
        let mut vectors = values.chunks_exact(PairVector::LENGTH).map(PairVector::from_row);
        let readings = passages.into_iter().zip(kinds).map(|(passage, kinds)| Reading {
            vectors: vectors.by_ref().take(passage.pairs.len()).collect(),
            passage,
            kinds,
        });
        Ok(readings.collect())
    }
}

fn rows(passage: &Passage) -> usize {
    passage.tokens.len() + 2
}

fn batches(passages: Vec<Passage>, most_rows: usize) -> Vec<Vec<Passage>> {
    let mut batches: Vec<Vec<Passage>> = Vec::new();
    let (mut used, mut pairs) = (0, 0);
    for passage in passages {
        (used, pairs) = (used + rows(&passage), pairs + passage.pairs.len());
        match batches.last_mut().filter(|_| used <= most_rows && pairs <= PAIRS) {
            Some(batch) => batch.push(passage),
            None => {
                (used, pairs) = (rows(&passage), passage.pairs.len());
                batches.push(vec![passage]);
            }
        }
    }
    batches
}

/// A blank passage that rounds a batch's tokens, wanted tokens, mentions and pairs up to whole buckets.
fn filler(batch: &[Passage]) -> Passage {
    const BUCKET: usize = 16;
    let missing = |size: fn(&Passage) -> usize, least: usize| {
        let count: usize = batch.iter().map(size).sum();
        (count + least).next_multiple_of(BUCKET) - count
    };
    let wanted = missing(
        |passage| passage.mentions.iter().cloned().flatten().collect::<std::collections::BTreeSet<_>>().len(),
        1,
    );
    let blank = Token { id: 0, span: 0..0, case: Case::Lower, continues: true };
    Passage {
        tokens: vec![blank; missing(rows, wanted + 2) - 2],
        mentions: vec![0..wanted; missing(|passage| passage.mentions.len(), 1)],
        pairs: vec![(0, 0); missing(|passage| passage.pairs.len(), 0)],
    }
}
