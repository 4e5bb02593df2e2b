//! Puts a fused kernel into Burn's graph, with its own backward pass.

use burn::backend::autodiff::checkpoint::base::Checkpointer;
use burn::backend::autodiff::checkpoint::strategy::NoCheckpointing;
use burn::backend::autodiff::grads::Gradients;
use burn::backend::autodiff::ops::{Backward, Ops, OpsKind};
use burn::backend::flex::FlexTensor;
use burn::backend::{Autodiff, Flex, TensorMetadata};
use burn::tensor::Tensor;

use super::{Kernel, contiguous, flex_matrix, forward, values};

#[derive(Debug)]
struct Step<K>(K);

impl<K: Kernel<N>, const N: usize> Backward<Flex, N> for Step<K> {
    type State = [FlexTensor; N];

    fn backward(self, ops: Ops<Self::State, N>, gradients: &mut Gradients, _: &mut Checkpointer) {
        let incoming = contiguous(gradients.consume::<Flex>(&ops.node));
        let inputs = ops.state;
        let outgoing = self.0.backward(inputs.each_ref().map(values), inputs[0].shape()[1], values(&incoming));
        for ((parent, input), gradient) in ops.parents.into_iter().zip(&inputs).zip(outgoing) {
            if let Some(parent) = parent {
                gradients.register::<Flex>(parent.id, flex_matrix(gradient, input.shape()[1]));
            }
        }
    }
}

pub(super) fn run<K: Kernel<N>, const N: usize>(kernel: K, inputs: [Tensor<2>; N]) -> Tensor<2> {
    let tracked = inputs
        .map(|input| input.autodiff().try_into_primitive::<Autodiff<Flex>>().expect("the caller checked the device"));
    let inputs = tracked.each_ref().map(|input| contiguous(input.primitive().clone()));
    let output = forward(&kernel, &inputs);
    let step = Step(kernel).prepare::<NoCheckpointing>(tracked.each_ref().map(|input| input.node()));
    Tensor::from_primitive::<Autodiff<Flex>>(match step.compute_bound().stateful() {
        OpsKind::Tracked(step) => step.finish(inputs, output),
        OpsKind::UnTracked(step) => step.finish(output),
    })
}
