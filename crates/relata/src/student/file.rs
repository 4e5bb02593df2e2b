//! What a student's file holds besides its tensors.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::Task;
use super::calibration::Calibration;
use crate::network::{BertConfig, Weights};
use crate::text::tokens::Vocabulary;
use crate::{Result, limits};

const KIND: &str = "student model";

/// One training run that a model went through.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// What the run started from.
    pub base: String,
    /// How many steps it took.
    pub steps: usize,
    /// Its seed.
    pub seed: u64,
    /// One line for each source of data.
    pub data: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Header {
    pub encoder: BertConfig,
    pub vocabulary: Vocabulary,
    /// The number of background pairs.
    pub background: usize,
    pub calibration: Calibration,
    /// The earliest first.
    pub origins: Vec<Origin>,
    /// Relations that are built in.
    pub task: Option<Task>,
}

impl Header {
    pub fn open(bytes: &Bytes) -> Result<(Weights, Self)> {
        limits::MODEL_BYTES.check(bytes.len())?;
        Weights::open(bytes, KIND)
    }

    pub fn save(&self, weights: &Weights) -> Result<Vec<u8>> {
        weights.save(KIND, self)
    }
}
