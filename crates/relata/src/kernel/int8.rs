//! A linear layer in 8-bit integers. Each input row is quantised alone, so that its result does
//! not depend on the rest of the batch.

use std::fmt;

use burn::tensor::Tensor;
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::{ExtendInit, MinMax, Quantize};

use super::{primitive, values};
use crate::tensors::matrix;

/// The largest stored weight. With seven bits, AVX2's 16-bit partial sums cannot saturate.
pub(crate) const LARGEST: f32 = 63.0;

/// Weights laid out for this processor's integer kernel.
pub(crate) struct Packed {
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl fmt::Debug for Packed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Packed({} outputs)", self.scales.len())
    }
}

impl Packed {
    /// `weights` has one row, one scale and one bias for each output.
    pub fn new(weights: &[i8], scales: Vec<f32>, bias: Vec<f32>) -> Self {
        let rows = Matrix::from_data([scales.len(), weights.len() / scales.len()], weights);
        Self { weights: GemmExecutor::<u8, i8, i32>::new().prepack_b(rows.transposed()), scales, bias }
    }

    /// `[rows, inputs]` to `[rows, outputs]`.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        let ([rows, width], device, outputs) = (input.dims(), input.device(), self.scales.len());
        let input = primitive(input);
        let mut bytes = Vec::with_capacity(rows * width);
        let quantise = |row: &[f32]| {
            let (low, high) = MinMax::new(row).dispatch();
            let step = ((high.max(0.0) - low.min(0.0)) / 255.0).max(f32::MIN_POSITIVE);
            let zero = (-low.min(0.0) / step).round() as u8;
            bytes.extend_init(|spare| Quantize::new(row, &mut spare[..width], step.recip(), zero).dispatch());
            (step, zero)
        };
        let (steps, zeros): (Vec<f32>, Vec<u8>) = values(&input).chunks_exact(width).map(quantise).unzip();
        let mut sums = vec![0; rows * outputs];
        let left = GemmInputA::Unpacked(Matrix::from_data([rows, width], bytes.as_slice()));
        let options = GemmOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..GemmOptions::default() };
        GemmExecutor::<u8, i8, i32>::new()
            .gemm(&mut sums, left, GemmInputB::Packed(&self.weights), options)
            .expect("the shapes were checked when the model was loaded");
        let mut output = Vec::with_capacity(sums.len());
        for (row, step) in sums.chunks_exact(outputs).zip(steps) {
            let columns = row.iter().zip(&self.scales).zip(&self.bias);
            output.extend(columns.map(|((&sum, scale), bias)| sum as f32 * step * scale + bias));
        }
        matrix(output, outputs, &device)
    }
}
