//! A loaded model, and how it is taught a task.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use bytes::Bytes;
use rayon::prelude::*;

use crate::network::BertConfig;
use crate::student::{Concept, Decision, Encoded, Origin, Shot, Student, Task};
use crate::{Classifier, Device, Example, Pair, Relation, Result};

/// The bundled model's file.
#[cfg(feature = "bundled")]
pub static BUNDLED: &[u8] = include_bytes!("../../../models/relata.safetensors");

/// A model on a device. Cloning is cheap, and clones share the weights.
#[derive(Clone)]
pub struct Model(Arc<Loaded>);

struct Loaded {
    student: Student,
    device: Device,
    last_lesson: Mutex<Lesson>,
}

/// The vectors of the latest task, so that teaching it again with one correction encodes one sentence.
#[derive(Default)]
struct Lesson {
    pairs: HashMap<Pair, Arc<Encoded>>,
    relations: HashMap<Relation, Concept>,
}

/// What a model is, as `relata info` prints it.
#[derive(Debug, serde::Serialize)]
pub struct Info<'a> {
    /// The method.
    pub method: &'static str,
    /// The encoder's shape.
    pub encoder: &'a BertConfig,
    /// The numbers in the file.
    pub parameters: usize,
    /// The pairs that boundaries are set against.
    pub background_pairs: usize,
    /// Each training run, the earliest first.
    pub training: &'a [Origin],
    /// The relations that are built in, if any.
    pub relations: &'a [Relation],
}

impl Model {
    /// The bundled model, on the CPU.
    #[cfg(feature = "bundled")]
    pub fn bundled() -> Result<Self> {
        Self::from_bytes(BUNDLED, &Device::cpu())
    }

    /// Loads and verifies a model file, from a `Vec<u8>` or a `&'static [u8]`.
    pub fn from_bytes(bytes: impl Into<Bytes>, device: &Device) -> Result<Self> {
        let student = Student::load(&bytes.into(), device)?;
        Ok(Self(Arc::new(Loaded { student, device: device.clone(), last_lesson: Mutex::default() })))
    }

    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.0.device
    }

    /// What it is and what it was trained on.
    pub fn info(&self) -> Info<'_> {
        let Student { header, weights, .. } = self.student();
        Info {
            method: "student",
            encoder: &header.encoder,
            parameters: weights.size(),
            background_pairs: header.background,
            training: &header.origins,
            relations: header.task.as_ref().map_or(&[], |task| &task.relations),
        }
    }

    /// Learns relations from examples, descriptions or both. With neither, it uses the relations
    /// that are built into the model.
    pub async fn learn_async(&self, examples: &[Example], relations: &[Relation]) -> Result<Classifier> {
        let student = self.student();
        let (task, pairs) = match student.header.task.as_ref().filter(|_| examples.is_empty() && relations.is_empty()) {
            Some(saved) => (saved.clone(), saved.vectors(&student.weights)?),
            None => (Task::new(examples, relations)?, self.example_vectors(examples).await?),
        };
        let concepts = self.concepts(&task.relations).await?;
        let shots = task.examples.iter().zip(pairs).map(|(&relation, pair)| Shot { relation, pair }).collect();
        let decision = Decision::fit(concepts, shots, &student.background);
        Ok(Classifier { model: self.clone(), task, decision })
    }

    /// [`Model::learn_async`], blocking.
    #[cfg(not(target_family = "wasm"))]
    pub fn learn(&self, examples: &[Example], relations: &[Relation]) -> Result<Classifier> {
        futures_lite::future::block_on(self.learn_async(examples, relations))
    }

    /// Fails where the model could not read this pair, as when its mentions lie too far apart.
    pub fn check(&self, pair: &Pair) -> Result<()> {
        self.student().reader.tokenizer.pair(pair).map(drop)
    }

    pub(crate) fn student(&self) -> &Student {
        &self.0.student
    }

    /// Each pair's vectors, or the reason why it has none.
    pub(crate) async fn encode(&self, pairs: &[&Pair]) -> Result<Vec<Result<Arc<Encoded>>>> {
        let reader = &self.student().reader;
        let windows: Vec<_> = pairs.par_iter().map(|pair| reader.tokenizer.pair(pair)).collect();
        let mut passages = Vec::new();
        let places: Vec<Result<usize>> = windows
            .into_iter()
            .map(|window| window.map(|passage| passages.push(passage)).map(|()| passages.len() - 1))
            .collect();
        let encoded = reader.encode(passages).await?;
        Ok(places.into_iter().map(|place| place.map(|index| encoded[index].clone())).collect())
    }

    fn lesson(&self) -> std::sync::MutexGuard<'_, Lesson> {
        self.0.last_lesson.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn example_vectors(&self, examples: &[Example]) -> Result<Vec<Arc<Encoded>>> {
        let mut known = std::mem::take(&mut self.lesson().pairs);
        let new = examples.iter().zip(1..).filter(|(example, _)| !known.contains_key(&example.pair));
        let (pairs, numbers): (Vec<&Pair>, Vec<usize>) = new.map(|(example, number)| (&example.pair, number)).unzip();
        for ((&pair, number), encoded) in pairs.iter().zip(numbers).zip(self.encode(&pairs).await?) {
            known.insert(pair.clone(), encoded.map_err(|error| error.at(format!("example {number}")))?);
        }
        let vectors: Vec<_> = examples.iter().map(|example| known[&example.pair].clone()).collect();
        self.lesson().pairs = examples.iter().map(|example| example.pair.clone()).zip(vectors.clone()).collect();
        Ok(vectors)
    }

    async fn concepts(&self, relations: &[Relation]) -> Result<Vec<Concept>> {
        let mut known = std::mem::take(&mut self.lesson().relations);
        let new: Vec<Relation> = relations.iter().filter(|relation| !known.contains_key(relation)).cloned().collect();
        known.extend(new.iter().cloned().zip(self.student().reader.concepts(&new).await?));
        let concepts: Vec<Concept> = relations.iter().map(|relation| known[relation].clone()).collect();
        self.lesson().relations = relations.iter().cloned().zip(concepts.clone()).collect();
        Ok(concepts)
    }
}
