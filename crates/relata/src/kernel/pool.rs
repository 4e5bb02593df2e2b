//! Mean pooling over ranges of rows.

use std::ops::Range;

use burn::tensor::Tensor;

use super::Kernel;
use super::vector::add_scaled;
use crate::tensors::matrix;

/// `[rows, width]` to `[ranges, width]`. An empty range gives zeros.
#[derive(Clone, Debug)]
pub(crate) struct MeanPool(pub Vec<Range<usize>>);

impl MeanPool {
    /// Each term of each mean: the range's index, the row, and the row's share.
    fn terms(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let ranges = self.0.iter().enumerate();
        ranges.flat_map(|(index, range)| range.clone().map(move |row| (index, row, (range.len() as f32).recip())))
    }
}

impl Kernel<1> for MeanPool {
    fn plain(&self, [input]: [Tensor<2>; 1]) -> Tensor<2> {
        let rows = input.dims()[0];
        let mut shares = vec![0.0; self.0.len() * rows];
        self.terms().for_each(|(index, row, share)| shares[index * rows + row] = share);
        matrix(shares, rows, &input.device()).matmul(input)
    }

    fn forward(&self, [input]: [&[f32]; 1], width: usize) -> Vec<f32> {
        let mut output = vec![0.0; self.0.len() * width];
        for (index, row, share) in self.terms() {
            add_scaled(&mut output[index * width..][..width], share, &input[row * width..][..width]);
        }
        output
    }

    #[cfg(feature = "train")]
    fn backward(&self, [input]: [&[f32]; 1], width: usize, gradient: &[f32]) -> [Vec<f32>; 1] {
        let mut to_input = vec![0.0; input.len()];
        for (index, row, share) in self.terms() {
            add_scaled(&mut to_input[row * width..][..width], share, &gradient[index * width..][..width]);
        }
        [to_input]
    }
}
