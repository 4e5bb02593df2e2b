//! A run's whole state in one file, which is replaced in one step or not at all.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use burn::module::Module;
use burn::optim::{AdamWState, AdaptiveMomentumState};
use burn::tensor::{Device, Tensor};
use futures_lite::future::block_on;
use serde::{Deserialize, Serialize};

use super::Recipe;
use super::optimizer::{Optimizer, map_parameters};
use super::run::Step;
use crate::network::{Weights, parameters};
use crate::tensors::read;
use crate::{Error, Result};

const KIND: &str = "checkpoint";

#[derive(Serialize, Deserialize)]
struct Header {
    recipe: Recipe,
    /// Of the data.
    fingerprint: u32,
    log: Vec<Step>,
    /// How often each parameter has been updated.
    updates: BTreeMap<String, usize>,
}

/// All that a step depends on, besides the recipe and the data.
pub(super) struct State<M> {
    pub network: M,
    pub optimizer: Optimizer,
    /// One entry for each step taken.
    pub log: Vec<Step>,
}

impl<M: Module> State<M> {
    pub fn save(&self, path: &Path, recipe: &Recipe, fingerprint: u32) -> Result<()> {
        let mut weights = Weights::default();
        let mut insert = |name: &str, values: Tensor<1>| {
            block_on(read(values)).map(|values| weights.insert(name, &[values.len()], &values))
        };
        let mut updates = BTreeMap::new();
        for (name, _, values) in parameters(&self.network) {
            insert(&name, values)?;
            if let Some(AdamWState { momentum }) = self.optimizer.states.get(&name) {
                insert(&format!("{name}.moment_1"), momentum.moment_1.clone())?;
                insert(&format!("{name}.moment_2"), momentum.moment_2.clone())?;
                updates.insert(name, momentum.time);
            }
        }
        write_atomically(
            path,
            &weights.save(KIND, &Header { recipe: recipe.clone(), fingerprint, log: self.log.clone(), updates })?,
        )
    }

    /// Gives `network`, which only has to have the right shape, the state in the file.
    pub fn load(path: &Path, recipe: &Recipe, fingerprint: u32, network: M, device: &Device) -> Result<Self> {
        let (weights, header): (_, Header) = Weights::open(&std::fs::read(path)?.into(), KIND)?;
        if header.fingerprint != fingerprint || !header.recipe.trains_like(recipe) {
            return Err(Error::OtherRun);
        }
        let mut optimizer = Optimizer::default();
        let mut loaded = BTreeMap::new();
        for (name, _, values) in parameters(&network) {
            let tensor = |name: &str| {
                weights
                    .table(name, &values.dims())
                    .map(|table| Tensor::<1>::from_floats(table.floats().as_slice(), device))
            };
            if let Some(&time) = header.updates.get(&name) {
                let (moment_1, moment_2) = (tensor(&format!("{name}.moment_1"))?, tensor(&format!("{name}.moment_2"))?);
                let momentum = AdaptiveMomentumState { time, moment_1, moment_2, max_moment_2: None };
                optimizer.states.insert(name.clone(), AdamWState { momentum });
            }
            loaded.insert(name.clone(), tensor(&name)?);
        }
        let network = map_parameters(network, |name, _, fresh| loaded.remove(&name).unwrap_or(fresh));
        Ok(Self { network, optimizer, log: header.log })
    }
}

/// Writes a file beside `path`, flushes it to the disk, and renames it into place. A crash or a
/// full disk leaves what was there before.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || -> std::io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Created as any other file is, since a temporary file's permissions would stay with it.
        let mut file =
            tempfile::Builder::new().suffix(".partial").make_in(folder, |path| std::fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().map_err(|error| Error::from(error).at(path.display()))
}
