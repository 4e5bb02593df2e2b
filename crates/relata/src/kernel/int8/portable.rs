//! The product on `rten-gemm`, which picks VNNI, NEON or plain instructions at run time.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::MinMax;

use super::grid::Grid;
use super::{Input, Layer, Product};

pub(super) struct Prepacked {
    weights: PackedBMatrix<i8>,
    inputs: usize,
    scales: Vec<f32>,
    bias: Vec<f32>,
}

impl Prepacked {
    pub fn new(layer: Layer) -> Self {
        let rows = Matrix::from_data([layer.scales.len(), layer.inputs()], layer.weights);
        let weights = GemmExecutor::<u8, i8, i32>::new().prepack_b(rows.transposed());
        Self { weights, inputs: layer.inputs(), scales: layer.scales.to_vec(), bias: layer.bias.to_vec() }
    }
}

impl Product for Prepacked {
    fn multiply(&self, input: Input) -> Vec<f32> {
        let (rows, outputs) = (input.rows(), self.scales.len());
        let mut bytes = vec![0; rows * self.inputs];
        let grids = input.map_rows(|index, row| {
            let (low, high) = MinMax::new(row).dispatch();
            let grid = Grid::new(low, high, 0.0);
            // Adding 1.5 × 2²³ leaves the rounded integer in a float's low bits.
            let (factor, shift) = (grid.step.recip(), 12_582_912.0 + f32::from(grid.zero));
            bytes[index * self.inputs..]
                .iter_mut()
                .zip(row)
                .for_each(|(byte, value)| *byte = (value * factor + shift).to_bits() as u8);
            (grid.step, grid.zero)
        });
        let (steps, zeros): (Vec<f32>, Vec<u8>) = grids.into_iter().unzip();
        let mut sums = vec![0; rows * outputs];
        let left = GemmInputA::Unpacked(Matrix::from_data([rows, self.inputs], bytes.as_slice()));
        let options = GemmOptions { a_quant: Some(QuantParams { zero_point: &zeros }), ..GemmOptions::default() };
        GemmExecutor::<u8, i8, i32>::new()
            .gemm(&mut sums, left, GemmInputB::Packed(&self.weights), options)
            .expect("the shapes were checked when the model was loaded");
        let mut output = Vec::with_capacity(sums.len());
        for (row, step) in sums.chunks_exact(outputs).zip(steps) {
            let columns = row.iter().zip(&self.scales).zip(&self.bias);
            output.extend(columns.map(|((&sum, scale), bias)| sum as f32 * step * scale + bias));
        }
        output
    }
}
