//! Multi-head attention over sentences that lie end to end, with no padding between them.

use std::ops::Range;

use burn::tensor::{Tensor, activation};
use rten_simd::SimdOp;
use rten_vecmath::Softmax;

use super::Kernel;
use super::block::Block;
use crate::tensors::{indices, matrix};

/// Padded lengths are multiples of this, so that a GPU compiles its kernels for few shapes.
const BUCKET: usize = 16;

/// `softmax(Q Kᵀ / √d) V` within each sentence. The inputs are the queries, the keys and the values.
#[derive(Clone, Debug)]
pub(crate) struct Attention {
    pub heads: usize,
    /// Each sentence's rows among the queries. Together they cover all rows, in order.
    pub queries: Vec<Range<usize>>,
    /// Each sentence's rows among the keys and the values.
    pub keys: Vec<Range<usize>>,
}

/// One head's columns in one sentence's rows.
struct Part {
    rows: Range<usize>,
    columns: Range<usize>,
    width: usize,
}

impl Part {
    fn of<'a>(&self, matrix: &'a [f32]) -> impl ExactSizeIterator<Item = &'a [f32]> {
        let rows = matrix[self.rows.start * self.width..self.rows.end * self.width].chunks_exact(self.width);
        rows.map(|row| &row[self.columns.clone()])
    }

    fn store(&self, block: &Block, matrix: &mut [f32]) {
        for (target, source) in matrix[self.rows.start * self.width..].chunks_exact_mut(self.width).zip(block.rows()) {
            target[self.columns.clone()].copy_from_slice(source);
        }
    }
}

impl Attention {
    /// The queries' part and the keys' part, for each head of each sentence.
    fn parts(&self, width: usize) -> impl Iterator<Item = (Part, Part)> {
        let size = width / self.heads;
        let sentences = self.queries.iter().zip(&self.keys).filter(|(queries, _)| !queries.is_empty());
        sentences.flat_map(move |(queries, keys)| {
            (0..self.heads).map(move |head| {
                let part =
                    |rows: &Range<usize>| Part { rows: rows.clone(), columns: head * size..(head + 1) * size, width };
                (part(queries), part(keys))
            })
        })
    }
}

fn scale(size: usize) -> f32 {
    (size as f32).sqrt().recip()
}

fn softmax_rows(scores: &mut Block) {
    for row in scores.rows_mut() {
        Softmax::new_mut(row).dispatch();
    }
}

fn padded_length(sentences: &[Range<usize>]) -> usize {
    sentences.iter().map(Range::len).max().unwrap_or(0).next_multiple_of(BUCKET)
}

impl Kernel<3> for Attention {
    fn plain(&self, [query, key, value]: [Tensor<2>; 3]) -> Tensor<2> {
        let (device, width, count) = (query.device(), query.dims()[1], self.keys.len());
        let size = width / self.heads;
        let pad = |packed: Tensor<2>, sentences: &[Range<usize>]| {
            let length = padded_length(sentences);
            let rows = sentences.iter().flat_map(|rows| rows.clone().chain(std::iter::repeat(0)).take(length));
            packed.select(0, indices(rows, &device)).reshape([count, length, self.heads, size]).swap_dims(1, 2)
        };
        let (queries, keys) = (padded_length(&self.queries), padded_length(&self.keys));
        let mask = self.keys.iter().flat_map(|rows| (0..keys).map(|at| if at < rows.len() { 0.0 } else { -1e9 }));
        let mask = matrix(mask.collect(), keys, &device).reshape([count, 1, 1, keys]);
        let scores = pad(query * scale(size), &self.queries).matmul(pad(key, &self.keys).swap_dims(2, 3)) + mask;
        let mixed = activation::softmax(scores, 3).matmul(pad(value, &self.keys));
        let real =
            self.queries.iter().enumerate().flat_map(|(index, rows)| index * queries..index * queries + rows.len());
        mixed.swap_dims(1, 2).reshape([count * queries, width]).select(0, indices(real, &device))
    }

    fn forward(&self, [query, key, value]: [&[f32]; 3], width: usize) -> Vec<f32> {
        let size = width / self.heads;
        let mut output = vec![0.0; query.len()];
        let [mut left, mut right, mut weights] = <[Block; 3]>::default();
        for (queries, keys) in self.parts(width) {
            softmax_rows(weights.product(
                scale(size),
                left.copy(queries.of(query), size),
                right.transpose(keys.of(key), size),
            ));
            queries.store(left.product(1.0, &weights, right.copy(keys.of(value), size)), &mut output);
        }
        output
    }

    #[cfg(feature = "train")]
    fn backward(&self, [query, key, value]: [&[f32]; 3], width: usize, gradient: &[f32]) -> [Vec<f32>; 3] {
        let size = width / self.heads;
        let [mut to_query, mut to_key, mut to_value] = [query, key, value].map(|input| vec![0.0; input.len()]);
        let [mut own, mut incoming, mut scratch, mut weights, mut to_scores, mut result] = <[Block; 6]>::default();
        for (queries, keys) in self.parts(width) {
            let length = keys.rows.len();
            own.copy(queries.of(query), size);
            incoming.copy(queries.of(gradient), size);
            softmax_rows(weights.product(scale(size), &own, scratch.transpose(keys.of(key), size)));
            keys.store(result.product(1.0, scratch.transpose(weights.rows(), length), &incoming), &mut to_value);
            to_scores.product(scale(size), &incoming, scratch.transpose(keys.of(value), size));
            for (row, weights) in to_scores.rows_mut().zip(weights.rows()) {
                let mean = super::vector::dot(row, weights);
                row.iter_mut().zip(weights).for_each(|(value, weight)| *value = weight * (*value - mean));
            }
            queries.store(result.product(1.0, &to_scores, scratch.copy(keys.of(key), size)), &mut to_query);
            keys.store(result.product(1.0, scratch.transpose(to_scores.rows(), length), &own), &mut to_key);
        }
        [to_query, to_key, to_value]
    }
}
