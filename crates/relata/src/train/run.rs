//! The training loop. A method supplies batches and a loss; the schedule, the optimiser, checkpoints
//! and the log are the same for all.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Instant;

use burn::module::Module;
use burn::tensor::Tensor;
use serde::{Deserialize, Serialize};

use super::Recipe;
use super::checkpoint::State;
use super::optimizer::{NamedGradients, Optimizer, gradients};
use crate::random::{self, Rng};
use crate::{Device, Error, Result};

/// What one step measured.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// Its number, from 1.
    pub step: usize,
    /// The sum of the parts.
    pub loss: f32,
    /// The method's terms of the loss, by name.
    pub parts: BTreeMap<String, f32>,
    /// The share of the peak learning rate.
    pub schedule: f64,
    /// How long it took.
    pub seconds: f32,
}

/// Hears how a run goes. An error stops the run.
pub trait Observer {
    /// A step was taken. `log` ends with it, and holds the steps before a resume too.
    fn stepped(&mut self, log: &[Step]) -> Result<()>;
    /// A checkpoint now holds every step in `log`.
    fn saved(&mut self, log: &[Step]) -> Result<()>;
}

/// A way of training a network.
pub(crate) trait Method {
    type Network: Module;

    /// The network before the first step.
    fn network(&self, device: &burn::tensor::Device) -> Result<Self::Network>;

    /// Draws a batch, and gives the named terms of its loss.
    fn loss(&self, network: &Self::Network, rng: &mut Rng) -> Vec<(&'static str, Tensor<1>)>;

    /// Changes with the data, so that a checkpoint is never resumed with other data.
    fn fingerprint(&self) -> u32;
}

/// One batch's terms of the loss, and the gradients of their sum.
pub(crate) fn measure<M: Method>(
    method: &M,
    network: &M::Network,
    rng: &mut Rng,
) -> (BTreeMap<String, f32>, NamedGradients) {
    let terms = method.loss(network, rng);
    let total = terms.iter().map(|(_, term)| term.clone()).reduce(Tensor::add);
    let gradients = total.map(|total| gradients(network, &total)).unwrap_or_default();
    (terms.into_iter().map(|(name, term)| (name.to_owned(), term.into_scalar())).collect(), gradients)
}

/// Trains to the recipe's last step, from `checkpoint` if that file exists.
pub(crate) fn run<M: Method>(
    method: &M,
    recipe: &Recipe,
    device: &Device,
    checkpoint: &Path,
    observer: &mut dyn Observer,
) -> Result<M::Network> {
    let (network, fingerprint) = (method.network(&device.burn().clone().autodiff())?, method.fingerprint());
    let mut state = if checkpoint.exists() {
        State::load(checkpoint, recipe, fingerprint, network, device.burn())
            .map_err(|error| error.at(checkpoint.display()))?
    } else {
        State { network, optimizer: Optimizer::default(), log: Vec::new() }
    };
    for step in state.log.len() + 1..=recipe.steps {
        let start = Instant::now();
        let (parts, gradients) = measure(method, &state.network, &mut random::stream(recipe.seed, step as u64));
        let loss: f32 = parts.values().sum();
        if !loss.is_finite() {
            return Err(Error::Diverged { step });
        }
        state.network = state.optimizer.step(state.network, gradients, recipe, step);
        state.log.push(Step {
            step,
            loss,
            parts,
            schedule: recipe.schedule(step),
            seconds: start.elapsed().as_secs_f32(),
        });
        observer.stepped(&state.log)?;
        if step % recipe.checkpoint_every == 0 && step < recipe.steps {
            state.save(checkpoint, recipe, fingerprint)?;
            observer.saved(&state.log)?;
        }
    }
    state.save(checkpoint, recipe, fingerprint)?;
    observer.saved(&state.log)?;
    Ok(state.network)
}
