//! Drops the feed-forward units that the loss depends on least (Molchanov et al. 2019).

use burn::tensor::Device;
use futures_lite::future::block_on;

use super::StudentTraining;
use crate::network::Pretrained;
use crate::tensors::read;
use crate::train::run::{Method, measure};
use crate::{Error, Result, random};

/// Batches that importance is summed over.
const BATCHES: u64 = 24;

/// The run's starting encoder with `units` left in each feed-forward layer.
pub(super) fn feed_forward(training: &StudentTraining, units: usize) -> Result<Pretrained> {
    let mut pruned = training.start.clone();
    let (width, inner) = (pruned.config.hidden_size, pruned.config.intermediate_size);
    if !(1..=inner).contains(&units) {
        return Err(Error::wrong("intermediate_size", "from 1 to the base's", units));
    }
    let name = |layer: usize, part: &str| format!("encoder.layers.{layer}.{part}");
    let weights = &training.start.weights;
    let network = training.network(&Device::flex().autodiff())?;
    let mut importance = vec![vec![0.0_f32; inner]; pruned.config.num_hidden_layers];
    for batch in 0..BATCHES {
        let (_, gradients) = measure(training, &network, &mut random::stream(!training.recipe.seed, batch));
        for (layer, importance) in importance.iter_mut().enumerate() {
            let contract = name(layer, "contract.weight");
            let (values, gradient) =
                (weights.table(&contract, &[width, inner])?.floats(), block_on(read(gradients[&contract].clone()))?);
            for (unit, importance) in importance.iter_mut().enumerate() {
                // The first-order change in the loss if the unit's output were zero.
                *importance +=
                    (unit..values.len()).step_by(inner).map(|at| values[at] * gradient[at]).sum::<f32>().powi(2);
            }
        }
    }
    for (layer, importance) in importance.iter().enumerate() {
        let mut kept: Vec<usize> = (0..inner).collect();
        kept.sort_by(|&left, &right| importance[right].total_cmp(&importance[left]));
        kept.truncate(units);
        let [expand, bias, contract] =
            ["expand.weight", "expand.bias", "contract.weight"].map(|part| name(layer, part));
        let columns = |values: Vec<f32>| {
            values.chunks_exact(inner).flat_map(|row| kept.iter().map(|&unit| row[unit])).collect::<Vec<_>>()
        };
        pruned.weights.insert(
            &expand,
            &[units, width],
            &weights.table(&expand, &[inner, width])?.select(kept.iter().copied()),
        );
        pruned.weights.insert(&bias, &[units], &columns(weights.table(&bias, &[inner])?.floats()));
        pruned.weights.insert(
            &contract,
            &[width, units],
            &columns(weights.table(&contract, &[width, inner])?.floats()),
        );
    }
    pruned.config.intermediate_size = units;
    Ok(pruned)
}
