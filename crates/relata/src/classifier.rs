//! A model that has learned a task, and its answers.

use rayon::prelude::*;

use crate::student::{Decision, Header, Judge, Task, Verdict};
use crate::{Model, Pair, Relation, Result};

/// The share of pairs that `classify` expects to have none of this many relations. Someone chose the pairs, so it is
/// moderate. It is higher with few relations, or one relation alone would claim any pair of the right types.
pub fn classify_none_rate(relations: usize) -> f64 {
    (0.6 / relations as f64).clamp(0.15, 0.6)
}

/// Pairs that are encoded before any is judged, which bounds the memory of a long call.
const WAVE: usize = 1024;

/// What one pair was found to be.
#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    /// The relation, or `None` for none of the above.
    pub relation: Option<String>,
    /// The probability that this answer is right.
    pub confidence: f64,
    /// The probability of each of [`Classifier::relations`], in their order.
    pub scores: Vec<f64>,
    /// The index of the example most like this pair, if there are examples.
    pub nearest: Option<usize>,
}

/// Finds one task's relations. [`Model::learn`] makes it.
pub struct Classifier {
    pub(crate) model: Model,
    pub(crate) task: Task,
    pub(crate) decision: Decision,
}

impl Classifier {
    /// The relations that it chooses among.
    pub fn relations(&self) -> &[Relation] {
        &self.task.relations
    }

    /// The default for `classify`: [`classify_none_rate`] of its relations.
    pub fn none_rate(&self) -> f64 {
        classify_none_rate(self.task.relations.len())
    }

    /// Answers one pair.
    #[cfg(not(target_family = "wasm"))]
    pub fn classify(&self, pair: &Pair) -> Result<Answer> {
        self.classify_all(std::slice::from_ref(pair), self.none_rate())?.remove(0)
    }

    /// [`Classifier::classify_async`], blocking.
    #[cfg(not(target_family = "wasm"))]
    pub fn classify_all(&self, pairs: &[Pair], none_rate: f64) -> Result<Vec<Result<Answer>>> {
        futures_lite::future::block_on(self.classify_async(pairs, none_rate))
    }

    /// One result for each pair, in order. A pair that cannot be answered does not stop the rest.
    ///
    /// `none_rate` is the share of pairs expected to have none of the relations: see [`Classifier::none_rate`].
    pub async fn classify_async(&self, pairs: &[Pair], none_rate: f64) -> Result<Vec<Result<Answer>>> {
        let judge = self.judge(none_rate)?;
        let mut answers = Vec::with_capacity(pairs.len());
        for wave in pairs.chunks(WAVE) {
            let encoded = self.model.encode(&wave.iter().collect::<Vec<_>>()).await?;
            answers.par_extend(encoded.into_par_iter().map(|pair| {
                let [verdict, _] = judge.verdicts(&*pair?);
                Ok(self.answer(verdict))
            }));
        }
        Ok(answers)
    }

    /// A model file with these relations built in. It holds the examples' vectors, and not their text.
    pub fn to_model_bytes(&self) -> Result<Vec<u8>> {
        let student = self.model.student();
        let mut weights = student.weights.clone();
        Task::store(&self.decision.shots, &mut weights);
        Header { task: Some(self.task.clone()), ..student.header.clone() }.save(&weights)
    }

    pub(crate) fn judge(&self, none_rate: f64) -> Result<Judge<'_>> {
        self.decision.judge(&self.model.student().header.calibration, none_rate)
    }

    pub(crate) fn answer(&self, verdict: Verdict) -> Answer {
        let (relation, confidence) = verdict.best();
        let relation = relation.map(|relation| self.task.relations[relation].name.clone());
        Answer { relation, confidence, scores: verdict.scores, nearest: verdict.nearest }
    }
}
