//! Trains the student, then gives it its background and its calibration.

mod background;
mod batch;
mod calibrate;
mod loss;
mod prune;
#[cfg(test)]
mod tests;

use std::path::Path;

use burn::tensor::Tensor;
use futures_lite::future::block_on;

use self::batch::Batch;
use super::run::{self, Method, Observer};
use super::{Corpus, Recipe, Source};
use crate::network::{Loader, Pretrained, Weights, parameters};
use crate::random::Rng;
use crate::student::{Header, Network, Origin, Reader, Student};
use crate::tensors::read;
use crate::text::tokens::Tokenizer;
use crate::{Device, Error, Model, Result};

/// What training starts from.
pub enum Base {
    /// A pretrained encoder, which gets new layers on top.
    Encoder(Pretrained),
    /// A trained student.
    Student(Model),
}

/// A run of the student's recipe on its data.
pub struct StudentTraining {
    recipe: Recipe,
    start: Pretrained,
    origins: Vec<Origin>,
    tokenizer: Tokenizer,
    corpus: Corpus,
    teacher: Option<Model>,
}

impl StudentTraining {
    /// Checks the recipe and tokenises the data.
    pub fn new(recipe: Recipe, base: Base, sources: &[Source]) -> Result<Self> {
        recipe.check()?;
        let teacher = match &base {
            _ if recipe.imitation == 0.0 => None,
            Base::Student(model) => Some(model.clone()),
            Base::Encoder(_) => {
                return Err(Error::wrong("the teacher", "a model that relata trained", "a bare encoder"));
            }
        };
        let (start, mut origins) = match base {
            Base::Encoder(encoder) => (encoder, Vec::new()),
            Base::Student(model) => {
                let Student { header, weights, .. } = model.student();
                let start = Pretrained {
                    config: header.encoder.clone(),
                    vocabulary: header.vocabulary.clone(),
                    weights: weights.clone(),
                };
                (start, header.origins.clone())
            }
        };
        let tokenizer = start.tokenizer()?;
        let corpus = Corpus::new(&recipe, sources, &tokenizer)?;
        let set_aside = corpus.splits.iter().flat_map(|split| &split.set_aside.relations).count();
        if set_aside < 2 {
            return Err(Error::TooFew {
                what: "relations set aside for calibration".to_owned(),
                found: set_aside,
                needed: 2,
            });
        }
        let data = corpus.splits.iter().map(|split| {
            format!(
                "{}: {} sentences, {} relations",
                split.recipe.name,
                split.training.sentences.len(),
                split.training.relations.len()
            )
        });
        // A model may be shared, and a path on its trainer's disk should not go with it.
        let base = match (origins.is_empty(), Path::new(&recipe.base).exists()) {
            (true, false) => recipe.base.clone(),
            (true, true) => "an encoder in a folder".to_owned(),
            (false, _) => "the run before".to_owned(),
        };
        origins.push(Origin { base, steps: recipe.steps, seed: recipe.seed, data: data.collect() });
        let mut training = Self { recipe, start, origins, tokenizer, corpus, teacher };
        if let Some(units) = training.recipe.intermediate_size {
            training.start = prune::feed_forward(&training, units)?;
        }
        Ok(training)
    }

    /// The data as it will be used.
    pub fn corpus(&self) -> &Corpus {
        &self.corpus
    }

    /// Trains, from `checkpoint` if that file exists, and returns the bytes of the finished model.
    pub fn run(&self, device: &Device, checkpoint: &Path, observer: &mut dyn Observer) -> Result<Vec<u8>> {
        self.finish(&run::run(self, &self.recipe, device, checkpoint, observer)?)
    }

    /// Rounds the weights to int8 first, so that the background and the calibration are those of the model as it answers.
    fn finish(&self, network: &Network) -> Result<Vec<u8>> {
        let (config, words) = (&self.start.config, "encoder.words");
        let mut weights = Weights::default();
        weights.insert_int8(
            words,
            config.hidden_size,
            &self.start.weights.table(words, &[config.vocab_size, config.hidden_size])?.floats(),
        );
        for (name, shape, values) in parameters(network) {
            let mut values = block_on(read(values))?;
            if name.starts_with("encoder.") {
                let base = self.start.weights.table(&name, &shape)?.floats();
                values.iter_mut().zip(base).for_each(|(value, base)| *value += self.recipe.blend * (base - *value));
            }
            match shape[..] {
                [rows, width] if rows > 32 => weights.insert_int8(&name, width, &values),
                _ => weights.insert(&name, &shape, &values),
            }
        }
        let cpu = Device::cpu();
        let network = Network::load(&Loader::new(&weights, cpu.burn(), None), config)?;
        let mut reader =
            Reader { network, whitening: None, tokenizer: self.start.tokenizer()?, device: cpu.burn().clone() };
        let background = background::fit(&self.corpus, &mut reader, &mut weights, self.recipe.seed)?;
        let header = Header {
            encoder: config.clone(),
            vocabulary: self.start.vocabulary.clone(),
            background: background.store(&mut weights),
            calibration: calibrate::fit(&self.corpus, &reader, &background, self.recipe.seed)?,
            origins: self.origins.clone(),
            task: None,
        };
        header.save(&weights)
    }
}

impl Method for StudentTraining {
    type Network = Network;

    fn network(&self, device: &burn::tensor::Device) -> Result<Network> {
        Network::load(&Loader::new(&self.start.weights, device, Some(self.recipe.seed)), &self.start.config)
    }

    fn loss(&self, network: &Network, rng: &mut Rng) -> Vec<(&'static str, Tensor<1>)> {
        let batch = Batch::draw(&self.corpus, &self.tokenizer, rng);
        let context = network.context(&self.tokenizer, &batch.passages);
        let (vectors, related) = network.pairs(&context, &batch.passages);
        let imitation = self.teacher.as_ref().map(|teacher| {
            loss::imitation(&teacher.student().reader, &batch, &context, vectors.clone()) * self.recipe.imitation
        });
        let terms = [
            ("imitation", imitation),
            ("prototypes", loss::prototypes(&batch, vectors, rng)),
            ("relatedness", loss::relatedness(&batch, related)),
            ("mentions", loss::mentions(&batch, &context, || network.tags(&context))),
        ];
        terms.into_iter().filter_map(|(name, term)| Some((name, term?))).collect()
    }

    fn fingerprint(&self) -> u32 {
        self.corpus.fingerprint
    }
}
