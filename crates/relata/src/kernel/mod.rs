//! Fused operations under the encoder: a backend extension for Burn's CPU backend, with a plain
//! Burn fallback that every other backend runs and that the tests compare it with.

mod attention;
#[cfg(feature = "train")]
mod autodiff;
mod block;
mod gelu;
pub(crate) mod int8;
mod norm;
mod pool;
#[cfg(all(test, feature = "train"))]
mod tests;
pub(crate) mod vector;

use std::fmt::Debug;

use burn::backend::flex::FlexTensor;
use burn::backend::{Flex, TensorMetadata};
use burn::tensor::{Device, Tensor, TensorData};

pub(crate) use attention::Attention;
pub(crate) use gelu::Gelu;
pub(crate) use norm::AddNorm;
pub(crate) use pool::MeanPool;

/// An operation on `N` matrices whose result is as wide as the first.
pub(crate) trait Kernel<const N: usize>: Clone + Debug + Send + 'static {
    /// The definition, in Burn's own operations.
    fn plain(&self, inputs: [Tensor<2>; N]) -> Tensor<2>;

    /// The same on row-major slices. `width` is the first input's.
    fn forward(&self, inputs: [&[f32]; N], width: usize) -> Vec<f32>;

    /// The gradient of each input, from the gradient of the result.
    #[cfg(feature = "train")]
    fn backward(&self, inputs: [&[f32]; N], width: usize, gradient: &[f32]) -> [Vec<f32>; N];

    /// Runs the fastest form that the inputs' device has.
    fn run(self, inputs: [Tensor<2>; N]) -> Tensor<2> {
        if !is_flex(&inputs[0].device()) {
            return self.plain(inputs);
        }
        #[cfg(feature = "train")]
        if inputs.iter().any(Tensor::is_autodiff) {
            return autodiff::run(self, inputs);
        }
        Tensor::from_primitive::<Flex>(forward(&self, &inputs.map(primitive)))
    }
}

/// Whether the fused kernels run on this device.
pub(crate) fn is_flex(device: &Device) -> bool {
    *device == Device::flex()
}

fn primitive(tensor: Tensor<2>) -> FlexTensor {
    contiguous(tensor.try_into_primitive::<Flex>().expect("the caller checked the device"))
}

fn contiguous(tensor: FlexTensor) -> FlexTensor {
    if tensor.is_contiguous() { tensor } else { tensor.to_contiguous() }
}

fn values(tensor: &FlexTensor) -> &[f32] {
    tensor.as_slice().expect("made contiguous on the way in")
}

fn flex_matrix(values: Vec<f32>, width: usize) -> FlexTensor {
    let rows = values.len() / width;
    FlexTensor::from_data(TensorData::new(values, [rows, width]))
}

fn forward<const N: usize>(kernel: &impl Kernel<N>, inputs: &[FlexTensor; N]) -> FlexTensor {
    let width = inputs[0].shape()[1];
    flex_matrix(kernel.forward(inputs.each_ref().map(values), width), width)
}
