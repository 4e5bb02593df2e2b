//! A training run's settings, as a TOML file gives them.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// What is trained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum MethodName {
    /// The one-pass student.
    #[default]
    Student,
}

/// Everything that decides a run's result, besides its data. The defaults tune a trained student.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Recipe {
    /// What is trained.
    pub method: MethodName,
    /// `bundled`, a model that relata wrote, or a BERT encoder: a folder, or a name on Hugging Face.
    pub base: String,
    /// Decides new weights and every batch.
    pub seed: u64,
    /// Updates of the weights.
    pub steps: usize,
    /// The share of the steps over which the learning rate rises. It then falls linearly.
    pub warm_up: f64,
    /// The encoder's peak learning rate.
    pub encoder_rate: f64,
    /// The peak learning rate of the layers on top of it.
    pub head_rate: f64,
    /// AdamW's decay of the weight matrices.
    pub weight_decay: f32,
    /// Steps between checkpoints.
    pub checkpoint_every: usize,
    /// The share of the base encoder's weights that is mixed back in at the end (Wortsman et al. 2022).
    pub blend: f32,
    /// The weight of staying like the base, which is then a student and the teacher. 0 turns that off.
    pub imitation: f32,
    /// Prunes each of the encoder's feed-forward layers to this many units before training.
    pub intermediate_size: Option<usize>,
    /// Relations that are never trained on, so that confidence can be calibrated on them.
    pub set_aside: Vec<String>,
    /// Relations that hold both ways, besides those that a relations file says so of.
    pub symmetric: Vec<String>,
    /// The labelled data. Each step draws its batch from one source.
    #[serde(rename = "source")]
    pub sources: Vec<SourceRecipe>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            method: MethodName::Student,
            base: "bundled".to_owned(),
            seed: 1,
            steps: 100,
            warm_up: 0.05,
            encoder_rate: 3e-5,
            head_rate: 1e-4,
            weight_decay: 0.01,
            checkpoint_every: 50,
            blend: 0.0,
            imitation: 0.0,
            intermediate_size: None,
            set_aside: Vec::new(),
            symmetric: Vec::new(),
            sources: Vec::new(),
        }
    }
}

/// One body of labelled data, and how batches are drawn from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SourceRecipe {
    /// What the model's header calls it. Give credit here.
    pub name: String,
    /// Files or folders, relative to the data path of the run. With none, relata's own sentences.
    pub paths: Vec<PathBuf>,
    /// How often it is drawn from, relative to the other sources.
    pub weight: f64,
    /// Relations in a batch.
    pub relations: usize,
    /// Sentences for each of them.
    pub shots: usize,
    /// Further sentences in a batch, drawn whatever they hold.
    pub extra: usize,
    /// The share of each relations file, from its end, that is set aside too.
    pub set_aside: f64,
    /// Whether its pairs may serve as the background that boundaries are set against.
    pub background: bool,
    /// Whether its relations stay apart from other sources' relations of the same names.
    pub separate: bool,
}

impl Default for SourceRecipe {
    fn default() -> Self {
        Self {
            name: "your data".to_owned(),
            paths: Vec::new(),
            weight: 1.0,
            relations: 10,
            shots: 3,
            extra: 2,
            set_aside: 0.0,
            background: true,
            separate: false,
        }
    }
}

impl Recipe {
    /// Reads a recipe. An unknown key is an error.
    pub fn from_toml(text: &str) -> Result<Self> {
        toml::from_str(text).map_err(Error::Recipe)
    }

    /// Whether two recipes take the same steps.
    pub(super) fn trains_like(&self, other: &Self) -> bool {
        *self == Self { checkpoint_every: self.checkpoint_every, blend: self.blend, ..other.clone() }
    }

    pub(super) fn check(&self) -> Result<()> {
        let require =
            |holds: bool, what, expected| if holds { Ok(()) } else { Err(Error::wrong(what, expected, "not")) };
        require(self.steps > 0 && self.checkpoint_every > 0, "steps and checkpoint_every", "at least 1")?;
        require((0.0..1.0).contains(&self.warm_up), "warm_up", "at least 0 and below 1")?;
        require((0.0..1.0).contains(&self.blend), "blend", "at least 0 and below 1")?;
        require(self.encoder_rate >= 0.0 && self.head_rate >= 0.0, "a learning rate", "0 or more")?;
        self.sources.iter().try_for_each(|source| {
            require(source.weight > 0.0 && source.weight.is_finite(), "a source's weight", "above 0")?;
            require(source.relations > 0 && source.shots > 0, "a source's relations and shots", "at least 1")?;
            require((0.0..1.0).contains(&source.set_aside), "a source's set_aside", "at least 0 and below 1")
        })
    }

    /// The share of the peak learning rates at a step, counted from 1.
    pub(super) fn schedule(&self, step: usize) -> f64 {
        let (step, steps) = (step as f64, self.steps as f64);
        let warm_up = (self.warm_up * steps).max(1.0);
        (step / warm_up).min((steps + 1.0 - step) / (steps + 1.0 - warm_up))
    }
}
