//! FewRel's official protocol: N relations with K examples each, one query for each, and some queries from other relations.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::seq::{IndexedRandom, SliceRandom};
use rayon::prelude::*;
use serde::Serialize;

use crate::student::{Concept, Decision, Encoded, Shot};
use crate::{Error, Example, Model, Relation, Result, random};

/// Bins of confidence for the expected calibration error.
const BINS: usize = 10;

/// One setting of the benchmark.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Episodes {
    /// Relations in an episode.
    pub ways: usize,
    /// Examples of each.
    pub shots: usize,
    /// Queries in an episode whose answer is none: FewRel's `na_rate`.
    pub none_queries: usize,
    /// Whether the model sees the relations' names and descriptions.
    pub labels: bool,
    /// How many episodes are drawn.
    pub episodes: usize,
    /// Decides which.
    pub seed: u64,
}

/// A mean over episodes, in percent.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Accuracy {
    /// The mean.
    pub mean: f64,
    /// Half the width of its 95% confidence interval.
    pub interval: f64,
}

impl Accuracy {
    fn of(episodes: &[Vec<Outcome>], counts: fn(&Outcome) -> Option<bool>) -> Option<Self> {
        let share = |episode: &Vec<Outcome>| {
            let counted: Vec<bool> = episode.iter().filter_map(counts).collect();
            (!counted.is_empty())
                .then(|| 100.0 * counted.iter().filter(|&&right| right).count() as f64 / counted.len() as f64)
        };
        let shares: Vec<f64> = episodes.iter().map(share).collect::<Option<_>>()?;
        let count = shares.len() as f64;
        let mean = shares.iter().sum::<f64>() / count;
        let variance = shares.iter().map(|share| (share - mean).powi(2)).sum::<f64>() / (count - 1.0).max(1.0);
        Some(Self { mean, interval: 1.96 * (variance / count).sqrt() })
    }
}

/// What one setting measured. The model may answer none in every figure but `forced`.
#[derive(Clone, Debug, Serialize)]
pub struct EpisodeReport {
    /// The setting.
    #[serde(flatten)]
    pub setting: Episodes,
    /// Over all queries.
    pub total: Option<Accuracy>,
    /// Over the queries that have one of the relations.
    pub known: Option<Accuracy>,
    /// Over the queries that have none of them.
    pub none: Option<Accuracy>,
    /// Over the known queries, taking the likeliest relation: the task without none, as FewRel 1.0 sets it.
    pub forced: Option<Accuracy>,
    /// The expected calibration error of the confidences.
    pub calibration_error: f64,
}

struct Outcome {
    known: bool,
    right: bool,
    forced_right: bool,
    confidence: f64,
}

/// A benchmark's sentences, each encoded once, by relation.
pub struct Pool {
    model: Model,
    relations: Vec<(Concept, Vec<Arc<Encoded>>)>,
}

impl Pool {
    /// Encodes the rows. `described` may hold more relations than the rows do.
    pub async fn encode(model: &Model, rows: &[Example], described: &[Relation]) -> Result<Self> {
        let encoded = model.encode(&rows.iter().map(|row| &row.pair).collect::<Vec<_>>()).await?;
        let mut by_name: BTreeMap<&str, Vec<Arc<Encoded>>> = BTreeMap::new();
        for (row, pair) in rows.iter().zip(encoded) {
            if let Some(name) = &row.relation {
                by_name.entry(name).or_default().push(pair?);
            }
        }
        let describe = |&name: &&str| {
            described.iter().find(|relation| relation.name == name).cloned().unwrap_or_else(|| Relation::named(name))
        };
        let concepts = model.student().reader.concepts(&by_name.keys().map(describe).collect::<Vec<_>>()).await?;
        Ok(Self { model: model.clone(), relations: concepts.into_iter().zip(by_name.into_values()).collect() })
    }

    /// Runs one setting. `none_rate` is the model's prior, and is not taken from the setting.
    pub fn run(&self, setting: Episodes, none_rate: f64) -> Result<EpisodeReport> {
        let enough = |what: &str, found, needed| {
            if found < needed { Err(Error::TooFew { what: what.to_owned(), found, needed }) } else { Ok(()) }
        };
        enough("ways and episodes", setting.ways.min(setting.episodes), 1)?;
        enough("relations", self.relations.len(), setting.ways.saturating_add(setting.none_queries.min(1)))?;
        for (concept, pairs) in &self.relations {
            enough("rows of one relation", pairs.len(), setting.shots.saturating_add(1))?;
            enough(
                "examples and labels of one relation",
                setting.shots + usize::from(setting.labels && concept.label.is_some()),
                1,
            )?;
        }
        let episodes = (0..setting.episodes).into_par_iter().map(|episode| self.episode(setting, episode, none_rate));
        let episodes: Vec<Vec<Outcome>> = episodes.collect::<Result<_>>()?;
        let mut gaps = [0.0_f64; BINS];
        for outcome in episodes.iter().flatten() {
            gaps[((outcome.confidence * BINS as f64) as usize).min(BINS - 1)] +=
                outcome.confidence - f64::from(outcome.right);
        }
        Ok(EpisodeReport {
            setting,
            total: Accuracy::of(&episodes, |outcome| Some(outcome.right)),
            known: Accuracy::of(&episodes, |outcome| outcome.known.then_some(outcome.right)),
            none: Accuracy::of(&episodes, |outcome| (!outcome.known).then_some(outcome.right)),
            forced: Accuracy::of(&episodes, |outcome| outcome.known.then_some(outcome.forced_right)),
            calibration_error: gaps.iter().map(|gap| gap.abs()).sum::<f64>() / episodes.iter().flatten().count() as f64,
        })
    }

    fn episode(&self, setting: Episodes, number: usize, none_rate: f64) -> Result<Vec<Outcome>> {
        let rng = &mut random::stream(setting.seed, number as u64);
        let mut order: Vec<_> = self.relations.iter().collect();
        order.shuffle(rng);
        let (chosen, others) = order.split_at(setting.ways);
        let (mut concepts, mut shots, mut queries) = (Vec::new(), Vec::new(), Vec::new());
        for (index, (concept, pairs)) in chosen.iter().enumerate() {
            concepts.push(Concept {
                label: concept.label.clone().filter(|_| setting.labels),
                symmetric: concept.symmetric,
            });
            let mut drawn =
                pairs.sample(rng, setting.shots + 1).map(|pair| Shot { relation: Some(index), pair: pair.clone() });
            queries.extend(drawn.next());
            shots.extend(drawn);
        }
        for _ in 0..setting.none_queries {
            queries.extend(
                others
                    .choose(rng)
                    .and_then(|(_, pairs)| pairs.choose(rng))
                    .map(|pair| Shot { relation: None, pair: pair.clone() }),
            );
        }
        let student = self.model.student();
        let decision = Decision::fit(concepts, shots, &student.background);
        let judge = decision.judge(&student.header.calibration, none_rate)?;
        let outcome = |query: &Shot| {
            let [verdict, _] = judge.verdicts(&query.pair);
            let (answer, confidence) = verdict.best();
            let forced =
                (0..setting.ways).max_by(|&left, &right| verdict.scores[left].total_cmp(&verdict.scores[right]));
            Outcome {
                known: query.relation.is_some(),
                right: answer == query.relation,
                forced_right: forced == query.relation,
                confidence,
            }
        };
        Ok(queries.iter().map(outcome).collect())
    }
}
