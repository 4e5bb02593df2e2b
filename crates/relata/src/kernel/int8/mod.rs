//! A linear layer in integers, on weights that were packed once for this processor.
//!
//! Each input row is quantised alone, so that its result does not depend on the rest of the batch.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod grid;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
mod portable;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

use std::fmt;

use burn::tensor::Tensor;

use super::{primitive, values};
use crate::tensors::matrix;

/// The largest stored weight. With seven bits, two products with a byte fit in sixteen.
#[cfg(feature = "train")]
pub(crate) const LARGEST: f32 = 63.0;

/// A layer as a model file holds it: one row of weights, one scale and one bias for each output.
#[derive(Clone, Copy)]
pub(crate) struct Layer<'a> {
    pub weights: &'a [i8],
    pub scales: &'a [f32],
    pub bias: &'a [f32],
}

impl Layer<'_> {
    fn inputs(&self) -> usize {
        self.weights.len() / self.scales.len()
    }
}

/// A layer's input, with the factor that each of its columns still has to be multiplied by.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub values: &'a [f32],
    pub columns: &'a [f32],
}

impl Input<'_> {
    fn rows(&self) -> usize {
        self.values.len() / self.columns.len()
    }

    /// Calls `visit` with the index and the scaled values of each row. Inlined, so that it is vectorised with the
    /// caller's instructions.
    #[inline(always)]
    fn map_rows<T>(&self, mut visit: impl FnMut(usize, &[f32]) -> T) -> Vec<T> {
        let (mut scaled, mut results) = (self.columns.to_vec(), Vec::with_capacity(self.rows()));
        for (index, row) in self.values.chunks_exact(self.columns.len()).enumerate() {
            for ((scaled, value), column) in scaled.iter_mut().zip(row).zip(self.columns) {
                *scaled = value * column;
            }
            results.push(visit(index, &scaled));
        }
        results
    }
}

/// One processor's way of multiplying.
pub(super) trait Product: Send + Sync {
    /// Rows of inputs to rows of outputs, bias included.
    fn multiply(&self, input: Input) -> Vec<f32>;
}

type Pack = fn(Layer) -> Box<dyn Product>;

/// How to pack a layer for each kernel that this processor can run, the fastest first.
pub(super) fn kernels() -> Vec<Pack> {
    let all: [Option<Pack>; _] = [
        #[cfg(target_arch = "x86_64")]
        avx2::is_best().then_some(|layer| Box::new(avx2::Panels::new(layer))),
        #[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
        Some(|layer| Box::new(portable::Prepacked::new(layer))),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Some(|layer| Box::new(wasm::Panels::new(layer))),
    ];
    all.into_iter().flatten().collect()
}

/// A layer that is ready to run.
pub(crate) struct Packed {
    product: Box<dyn Product>,
    columns: Vec<f32>,
    outputs: usize,
}

impl fmt::Debug for Packed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Packed({} outputs)", self.outputs)
    }
}

impl Packed {
    pub fn new(layer: Layer, columns: Vec<f32>) -> Self {
        Self { product: kernels()[0](layer), columns, outputs: layer.scales.len() }
    }

    /// `[rows, inputs]` to `[rows, outputs]`, with `activate` applied in place.
    pub fn forward(&self, input: Tensor<2>, activate: fn(&mut [f32])) -> Tensor<2> {
        let device = input.device();
        let mut output = self.product.multiply(Input { values: values(&primitive(input)), columns: &self.columns });
        activate(&mut output);
        matrix(output, self.outputs, &device)
    }
}
