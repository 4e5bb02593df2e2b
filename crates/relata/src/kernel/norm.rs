//! A residual connection and its layer normalisation in one pass.

use burn::tensor::{Tensor, module};
use rten_simd::SimdOp;
use rten_vecmath::{Normalize, NormalizeOptions, Sum, SumSquareSub};

use super::Kernel;

/// `LayerNorm(input + residual)`. The inputs are those two, then the gain and the bias as single rows.
#[derive(Clone, Debug)]
pub(crate) struct AddNorm {
    pub epsilon: f32,
}

impl AddNorm {
    /// Normalises a row in place, and returns the factor that scaled it.
    fn normalize(&self, row: &mut [f32], gain: Option<&[f32]>, bias: Option<&[f32]>) -> f32 {
        let width = row.len() as f32;
        let mean = Sum::new(row).dispatch() / width;
        let scale = (SumSquareSub::new(row, mean).dispatch() / width + self.epsilon).sqrt().recip();
        let options =
            NormalizeOptions { pre_scale_bias: mean, scale, element_scale: gain, bias: 0.0, element_bias: bias };
        Normalize::new_mut(row, options).dispatch();
        scale
    }
}

fn sum(left: &[f32], right: &[f32]) -> Vec<f32> {
    left.iter().zip(right).map(|(left, right)| left + right).collect()
}

impl Kernel<4> for AddNorm {
    fn plain(&self, [input, residual, gain, bias]: [Tensor<2>; 4]) -> Tensor<2> {
        module::layer_norm(input + residual, gain.squeeze_dim(0), Some(bias.squeeze_dim(0)), self.epsilon.into())
    }

    fn forward(&self, [input, residual, gain, bias]: [&[f32]; 4], width: usize) -> Vec<f32> {
        let mut output = sum(input, residual);
        for row in output.chunks_exact_mut(width) {
            self.normalize(row, Some(gain), Some(bias));
        }
        output
    }

    #[cfg(feature = "train")]
    fn backward(&self, [input, residual, gain, _]: [&[f32]; 4], width: usize, gradient: &[f32]) -> [Vec<f32>; 4] {
        use super::vector::{add_scaled, dot};

        let mut to_input = sum(input, residual);
        let (mut to_gain, mut to_bias, mut scaled) = (vec![0.0; width], vec![0.0; width], vec![0.0; width]);
        for (row, gradient) in to_input.chunks_exact_mut(width).zip(gradient.chunks_exact(width)) {
            let scale = self.normalize(row, None, None);
            add_scaled(&mut to_bias, 1.0, gradient);
            for column in 0..width {
                to_gain[column] += gradient[column] * row[column];
                scaled[column] = gradient[column] * gain[column];
            }
            let (mean, slope) = (dot(gradient, gain) / width as f32, dot(&scaled, row) / width as f32);
            row.iter_mut().zip(&scaled).for_each(|(value, scaled)| *value = scale * (scaled - mean - *value * slope));
        }
        [to_input.clone(), to_input, to_gain, to_bias]
    }
}
