//! AdamW with one limit on the norm of all gradients, and its state kept by parameter name.

use std::collections::BTreeMap;

use burn::module::{Module, ModuleMapper, ModuleVisitor, Param};
use burn::optim::{AdamW, AdamWConfig, AdamWState, Optimizer as _};
use burn::tensor::{Gradients, Tensor};

use super::Recipe;
use crate::network::Path;

/// Gradients are scaled down to this norm.
const LARGEST_NORM: f32 = 1.0;

/// Each parameter's gradient in one row, by name.
pub(crate) type NamedGradients = BTreeMap<String, Tensor<1>>;

pub(crate) fn gradients(network: &impl Module, loss: &Tensor<1>) -> NamedGradients {
    struct Collector(Path, Gradients, NamedGradients);

    impl ModuleVisitor for Collector {
        fn enter_module(&mut self, name: &str, _: &str) {
            self.0.0.push(name.to_owned());
        }

        fn exit_module(&mut self, _: &str, _: &str) {
            self.0.0.pop();
        }

        fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
            if let Some(gradient) = parameter.val().grad_remove(&mut self.1) {
                self.2.insert(self.0.name(), gradient.reshape([-1]));
            }
        }
    }

    let mut collector = Collector(Path::default(), loss.backward(), BTreeMap::new());
    network.visit(&mut collector);
    collector.2
}

/// Replaces each parameter by what `change` makes of its name, its rank and its values in one row.
pub(super) fn map_parameters<M: Module>(network: M, change: impl FnMut(String, usize, Tensor<1>) -> Tensor<1>) -> M {
    struct Mapper<F>(Path, F);

    impl<F: FnMut(String, usize, Tensor<1>) -> Tensor<1>> ModuleMapper for Mapper<F> {
        fn enter_module(&mut self, name: &str, _: &str) {
            self.0.0.push(name.to_owned());
        }

        fn exit_module(&mut self, _: &str, _: &str) {
            self.0.0.pop();
        }

        fn map_float<const D: usize>(&mut self, parameter: Param<Tensor<D>>) -> Param<Tensor<D>> {
            let (id, tensor, mapper) = parameter.consume();
            let shape = tensor.dims();
            let changed = self.1(self.0.name(), D, tensor.without_autodiff().reshape([-1]));
            Param::from_mapped_value(id, changed.reshape(shape).autodiff().require_grad(), mapper)
        }
    }

    network.map(&mut Mapper(Path::default(), change))
}

#[derive(Default)]
pub(super) struct Optimizer {
    pub states: BTreeMap<String, AdamWState<1>>,
}

impl Optimizer {
    /// Takes step number `step`, counted from 1.
    pub fn step<M: Module>(&mut self, network: M, mut gradients: NamedGradients, recipe: &Recipe, step: usize) -> M {
        let squares = gradients.values().map(|gradient| gradient.clone().square().sum()).reduce(Tensor::add);
        let clip = squares.map_or(1.0, |squares| (LARGEST_NORM / squares.into_scalar::<f32>().sqrt()).min(1.0));
        let adam = |decay| -> AdamW {
            AdamWConfig::new().with_beta_2(0.98).with_epsilon(1e-8).with_weight_decay(decay).build()
        };
        map_parameters(network, |name, rank, values| {
            let Some(gradient) = gradients.remove(&name) else { return values };
            let peak = if name.starts_with("encoder.") { recipe.encoder_rate } else { recipe.head_rate };
            let adam = adam(if rank > 1 { recipe.weight_decay } else { 0.0 });
            let (values, state) =
                adam.step(peak * recipe.schedule(step), values, gradient * clip, self.states.remove(&name));
            self.states.extend(state.map(|state| (name, state)));
            values
        })
    }
}
