//! The small layers that the encoder and the heads share.

use std::sync::Arc;

use burn::module::{Module, Param};
use burn::tensor::Tensor;

use super::Loader;
use crate::Result;
use crate::kernel::int8::{Layer, Packed};
use crate::kernel::{AddNorm, Gelu, Kernel, is_flex};
use crate::tensors::matrix;

/// `x Wᵀ + b`, with W stored as `[outputs, inputs]`.
#[derive(Module, Debug)]
pub(crate) struct Linear {
    /// Absent where `packed` stands in for it.
    weight: Option<Param<Tensor<2>>>,
    bias: Param<Tensor<1>>,
    #[module(skip)]
    packed: Option<Arc<Packed>>,
}

impl Linear {
    /// The layer multiplies in int8 where its weights are stored so and it only answers, on the CPU.
    pub fn load(loader: &Loader, inputs: usize, outputs: usize) -> Result<Self> {
        let weight = loader.at("weight").table(&[outputs, inputs], (3.0 / inputs as f32).sqrt())?;
        let bias = loader.at("bias").table(&[outputs], 0.0)?.floats();
        let int8 = weight.int8().filter(|_| is_flex(loader.device) && !loader.device.is_autodiff());
        let packed = int8.map(|(weights, [scales, columns])| {
            Arc::new(Packed::new(Layer { weights, scales, bias: &bias }, columns.clone()))
        });
        Ok(Self {
            weight: packed.is_none().then(|| Param::from_tensor(matrix(weight.floats(), inputs, loader.device))),
            bias: Param::from_data(bias.as_slice(), loader.device),
            packed,
        })
    }

    /// `[rows, inputs]` to `[rows, outputs]`.
    pub fn forward(&self, input: Tensor<2>) -> Tensor<2> {
        match (&self.packed, &self.weight) {
            (Some(packed), _) => packed.forward(input, |_| {}),
            (_, Some(weight)) => input.matmul(weight.val().transpose()) + self.bias.val().unsqueeze(),
            _ => unreachable!("a layer is loaded with one form of its weights"),
        }
    }

    /// The layer on GELU's outputs, a few of which are huge.
    pub fn forward_spiky(&self, input: Tensor<2>) -> Tensor<2> {
        match &self.packed {
            Some(packed) => packed.forward_spiky(input),
            None => self.forward(input),
        }
    }

    /// The layer and then GELU.
    pub fn forward_gelu(&self, input: Tensor<2>) -> Tensor<2> {
        match &self.packed {
            Some(packed) => packed.forward(input, Gelu::in_place),
            None => Gelu.run([self.forward(input)]),
        }
    }
}

/// Layer normalisation of a sum.
#[derive(Module, Debug)]
pub(crate) struct Norm {
    weight: Param<Tensor<1>>,
    bias: Param<Tensor<1>>,
    epsilon: f32,
}

impl Norm {
    pub fn load(loader: &Loader, width: usize, epsilon: f32) -> Result<Self> {
        let parameter = |field| loader.at(field).parameter([width], 0.0);
        Ok(Self { weight: parameter("weight")?, bias: parameter("bias")?, epsilon })
    }

    /// Two of `[rows, width]` to one.
    pub fn forward(&self, input: Tensor<2>, residual: Tensor<2>) -> Tensor<2> {
        AddNorm { epsilon: self.epsilon }.run([
            input,
            residual,
            self.weight.val().unsqueeze(),
            self.bias.val().unsqueeze(),
        ])
    }
}
