//! Builds a network's parameters from stored weights, and reads them back out.

use burn::module::Param;
use burn::tensor::{Device, Tensor, TensorData};
use rand::RngExt;

use super::{Table, Weights};
use crate::{Result, random};

/// Hands out the weights under one name, such as `encoder.layers.0`. Names follow the modules' fields.
#[derive(Clone)]
pub(crate) struct Loader<'a> {
    weights: &'a Weights,
    path: String,
    pub device: &'a Device,
    /// Where set, a parameter that is not stored is drawn afresh from this seed.
    seed: Option<u64>,
}

impl<'a> Loader<'a> {
    pub fn new(weights: &'a Weights, device: &'a Device, seed: Option<u64>) -> Self {
        Self { weights, path: String::new(), device, seed }
    }

    pub fn at(&self, field: impl std::fmt::Display) -> Self {
        let path = if self.path.is_empty() { field.to_string() } else { format!("{}.{field}", self.path) };
        Self { path, ..self.clone() }
    }

    /// The same place, where every parameter must be stored.
    pub fn pretrained(&self) -> Self {
        Self { seed: None, ..self.clone() }
    }

    /// The stored tensor, or else a new one that is uniform within `±spread`.
    pub fn table(&self, shape: &[usize], spread: f32) -> Result<Table> {
        let Some(seed) = self.seed.filter(|_| !self.weights.contains(&self.path)) else {
            return self.weights.table(&self.path, shape);
        };
        let mut rng = random::stream(seed, crc32fast::hash(self.path.as_bytes()).into());
        let values: Vec<f32> = (0..shape.iter().product()).map(|_| rng.random_range(-spread..=spread)).collect();
        let mut fresh = Weights::default();
        fresh.insert(&self.path, shape, &values);
        fresh.table(&self.path, shape)
    }

    pub fn parameter<const D: usize>(&self, shape: [usize; D], spread: f32) -> Result<Param<Tensor<D>>> {
        Ok(Param::from_data(TensorData::new(self.table(&shape, spread)?.floats(), shape), self.device))
    }
}

/// The fields from a network down to one of its parameters.
#[cfg(feature = "train")]
#[derive(Default)]
pub(crate) struct Path(pub Vec<String>);

#[cfg(feature = "train")]
impl Path {
    pub fn name(&self) -> String {
        self.0.join(".")
    }
}

/// Every parameter of a network: its name, its shape and its values in one row.
#[cfg(feature = "train")]
pub(crate) fn parameters(network: &impl burn::module::Module) -> Vec<(String, Vec<usize>, Tensor<1>)> {
    #[derive(Default)]
    struct Collector(Path, Vec<(String, Vec<usize>, Tensor<1>)>);

    impl burn::module::ModuleVisitor for Collector {
        fn enter_module(&mut self, name: &str, _: &str) {
            self.0.0.push(name.to_owned());
        }

        fn exit_module(&mut self, _: &str, _: &str) {
            self.0.0.pop();
        }

        fn visit_float<const D: usize>(&mut self, parameter: &Param<Tensor<D>>) {
            let tensor = parameter.val().without_autodiff();
            self.1.push((self.0.name(), tensor.dims().to_vec(), tensor.reshape([-1])));
        }
    }

    let mut collector = Collector::default();
    network.visit(&mut collector);
    collector.1
}
