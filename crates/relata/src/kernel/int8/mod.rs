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
use rten_simd::SimdOp;
use rten_vecmath::MaxNum;

use super::vector::{add_scaled, dot};
use super::{primitive, values};
use crate::tensors::matrix;

/// The largest stored weight. With seven bits, two products with a byte fit in sixteen.
#[cfg(feature = "train")]
pub(crate) const LARGEST: f32 = 63.0;

/// A row has a spike where its greatest value holds this share of its sum of squares.
const SPIKE_ENERGY: f32 = 0.2;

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
    bias: Vec<f32>,
}

impl fmt::Debug for Packed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Packed({} outputs)", self.bias.len())
    }
}

impl Packed {
    pub fn new(layer: Layer, columns: Vec<f32>) -> Self {
        Self { product: kernels()[0](layer), columns, bias: layer.bias.to_vec() }
    }

    /// `[rows, inputs]` to `[rows, outputs]`, with `activate` applied in place.
    pub fn forward(&self, input: Tensor<2>, activate: fn(&mut [f32])) -> Tensor<2> {
        let device = input.device();
        let mut output = self.product.multiply(Input { values: values(&primitive(input)), columns: &self.columns });
        activate(&mut output);
        matrix(output, self.bias.len(), &device)
    }

    /// The same for inputs where a few values may dwarf the rest of their row, as BERT's feed-forward units do at
    /// `[CLS]` and `[SEP]`. One grid would round that rest to nothing, so such a row is multiplied in two parts.
    pub fn forward_spiky(&self, input: Tensor<2>) -> Tensor<2> {
        // The wasm kernel's grid has 16 bits, which is fine enough.
        if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) {
            return self.forward(input, |_| {});
        }
        let (device, width) = (input.device(), self.columns.len());
        let mut parts = values(&primitive(input)).to_vec();
        let (mut split, mut spikes) = (Vec::new(), Vec::new());
        for (index, row) in parts.chunks_exact_mut(width).enumerate() {
            let peak = MaxNum::new(row).dispatch();
            if peak * peak > SPIKE_ENERGY * dot(row, row) {
                split.push(index);
                spikes
                    .extend(row.iter_mut().map(|value| if *value > peak / 40.0 { std::mem::take(value) } else { 0.0 }));
            }
        }
        let multiply = |values| self.product.multiply(Input { values, columns: &self.columns });
        let mut output = multiply(&parts);
        for (index, extra) in split.into_iter().zip(multiply(&spikes).chunks_exact(self.bias.len())) {
            let row = &mut output[index * self.bias.len()..];
            add_scaled(row, 1.0, extra);
            add_scaled(row, -1.0, &self.bias);
        }
        matrix(output, self.bias.len(), &device)
    }
}
