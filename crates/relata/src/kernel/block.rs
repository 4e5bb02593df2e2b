//! Products of matrices too small to pay for a general routine's packing: one head of one sentence.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

/// Rows are computed four at a time.
const ROWS: usize = 4;
/// The widest SIMD vector, in floats.
const LANES: usize = 16;

/// A row-major matrix, padded with zeros so that every tile is whole.
#[derive(Default)]
pub(super) struct Block {
    rows: usize,
    columns: usize,
    stride: usize,
    values: Vec<f32>,
}

impl Block {
    fn reset(&mut self, rows: usize, columns: usize) {
        (self.rows, self.columns, self.stride) = (rows, columns, columns.next_multiple_of(LANES));
        self.values.clear();
        self.values.resize(rows.next_multiple_of(ROWS) * self.stride, 0.0);
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[f32]> {
        self.values.chunks_exact(self.stride).take(self.rows).map(|row| &row[..self.columns])
    }

    pub fn rows_mut(&mut self) -> impl Iterator<Item = &mut [f32]> {
        self.values.chunks_exact_mut(self.stride).take(self.rows).map(|row| &mut row[..self.columns])
    }

    /// Becomes a copy of these rows, each `columns` long.
    pub fn copy<'a>(&mut self, rows: impl ExactSizeIterator<Item = &'a [f32]>, columns: usize) -> &Self {
        self.reset(rows.len(), columns);
        self.rows_mut().zip(rows).for_each(|(target, source)| target.copy_from_slice(source));
        self
    }

    /// Becomes the transpose of these rows, each `columns` long.
    pub fn transpose<'a>(&mut self, rows: impl ExactSizeIterator<Item = &'a [f32]>, columns: usize) -> &Self {
        self.reset(columns, rows.len());
        for (index, row) in rows.enumerate() {
            self.values.chunks_exact_mut(self.stride).zip(row).for_each(|(target, &value)| target[index] = value);
        }
        self
    }

    /// Becomes `scale * left * right`.
    pub fn product(&mut self, scale: f32, left: &Self, right: &Self) -> &mut Self {
        self.reset(left.rows, right.columns);
        Product { output: self, scale, left, right }.dispatch();
        self
    }
}

struct Product<'a> {
    output: &'a mut Block,
    scale: f32,
    left: &'a Block,
    right: &'a Block,
}

impl Product<'_> {
    /// Fills `ROWS` rows by `VECTORS` vectors of the output.
    #[inline(always)]
    fn tile<I: Isa, const VECTORS: usize>(&mut self, isa: I, row: usize, column: usize) {
        let (ops, left, right) = (isa.f32(), self.left, self.right);
        let rows: [&[f32]; ROWS] =
            std::array::from_fn(|index| &left.values[(row + index) * left.stride..][..left.columns]);
        let mut sums = [[ops.zero(); VECTORS]; ROWS];
        for (depth, line) in (0..left.columns).zip(right.values.chunks_exact(right.stride)) {
            let vectors = ops.load_many::<VECTORS>(&line[column..]);
            for (sums, row) in sums.iter_mut().zip(rows) {
                let factor = ops.splat(row[depth]);
                for (sum, vector) in sums.iter_mut().zip(vectors) {
                    *sum = ops.mul_add(factor, vector, *sum);
                }
            }
        }
        for (index, sums) in sums.into_iter().enumerate() {
            let target = &mut self.output.values[(row + index) * right.stride + column..];
            for (vector, sum) in sums.into_iter().enumerate() {
                ops.store(ops.mul(sum, ops.splat(self.scale)), &mut target[vector * ops.len()..]);
            }
        }
    }
}

impl SimdOp for Product<'_> {
    type Output = ();

    #[inline(always)]
    fn eval<I: Isa>(mut self, isa: I) {
        let lanes = isa.f32().len();
        for row in (0..self.left.rows).step_by(ROWS) {
            for column in (0..self.right.columns).step_by(2 * lanes) {
                if column + lanes < self.right.columns {
                    self.tile::<I, 2>(isa, row, column);
                } else {
                    self.tile::<I, 1>(isa, row, column);
                }
            }
        }
    }
}
