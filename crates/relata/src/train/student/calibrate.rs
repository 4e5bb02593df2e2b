//! Fits the calibration: teaches each set-aside relation as a user would, and sees how its boundary scores other pairs.

use std::sync::Arc;

use futures_lite::future::block_on;
use rand::seq::{IndexedRandom, IteratorRandom, SliceRandom};
use rayon::prelude::*;

use crate::random::{self, Rng};
use crate::student::logistic::{self, Point};
use crate::student::{Background, Calibration, Concept, Decision, Encoded, Evidence, Mentions, Reader, Regime, Shot};
use crate::text::tokens::Passage;
use crate::train::Corpus;
use crate::train::corpus::Part;
use crate::{Error, Result};

const SHOTS: [usize; 6] = [0, 1, 2, 3, 5, 10];
/// Sentences encoded for each relation.
const SENTENCES: usize = 80;
/// Tasks drawn from each source, for each regime.
const TASKS: usize = 60;
const RIVALS: usize = 4;
/// Pairs of each kind that one task scores.
const STATED: usize = 12;
const OTHER: usize = 30;
const UNRELATED: usize = 300;
/// Each ratio is fitted at about the odds where it decides answers.
const ODDS_AGAINST_OTHER: f32 = 4.0;
const ODDS_AGAINST_UNRELATED: f32 = 200.0;

/// One source's set-aside pairs.
struct Pool {
    /// For each relation, its label and its pairs, one from each sentence.
    relations: Vec<(Concept, Vec<Arc<Encoded>>)>,
    unrelated: Vec<Encoded>,
}

impl Pool {
    fn encode(corpus: &Corpus, part: &Part, reader: &Reader, rng: &mut Rng) -> Result<Self> {
        let described: Vec<_> = part.relations.iter().map(|group| corpus.relations[group.relation].clone()).collect();
        let mut relations = Vec::new();
        for (group, concept) in part.relations.iter().zip(block_on(reader.concepts(&described))?) {
            let passages =
                group.stated.sample(rng, SENTENCES).map(|&index| &part.sentences[index]).filter_map(|sentence| {
                    let &(head, tail, _) = sentence.facts.iter().find(|fact| fact.2 == group.relation)?;
                    Some(Passage { pairs: vec![(head, tail), (tail, head)], ..sentence.passage.clone() })
                });
            relations.push((concept, block_on(reader.encode(passages.collect()))?));
        }
        let passages = part.sentences.iter().filter(|sentence| !sentence.unrelated.is_empty()).map(|sentence| {
            let pairs = sentence.unrelated.iter().flat_map(|&(head, tail)| [(head, tail), (tail, head)]).collect();
            Passage { pairs, ..sentence.passage.clone() }
        });
        let readings = block_on(reader.read(passages.collect(), Mentions::Given))?;
        Ok(Self { relations, unrelated: readings.into_iter().flat_map(|reading| reading.into_encoded()).collect() })
    }

    /// Teaches one relation beside a few rivals. Gives the evidence on its own pairs, other relations' and unrelated ones.
    fn task(&self, shots: usize, labelled: bool, background: &Background, rng: &mut Rng) -> Option<[Vec<Evidence>; 3]> {
        let mut order: Vec<_> = self.relations.iter().collect();
        order.shuffle(rng);
        let own = order
            .iter()
            .position(|(concept, pairs)| pairs.len() >= shots + 3 && (concept.label.is_some() || !labelled))?;
        order.swap(0, own);
        let (concept, mut pairs) = order[0].clone();
        pairs.shuffle(rng);
        let mut taught: Vec<Shot> = pairs.drain(..shots).map(|pair| Shot { relation: Some(0), pair }).collect();
        // At least half of the other relations stay unknown to the task, as none's relations are.
        let (rivals, unknown) = order[1..].split_at(RIVALS.min((order.len() - 1) / 2));
        taught.extend(
            rivals
                .iter()
                .flat_map(|(_, pairs)| pairs.sample(rng, shots))
                .map(|pair| Shot { relation: None, pair: pair.clone() }),
        );
        let concept = Concept { label: concept.label.filter(|_| labelled), ..concept };
        let decision = Decision::fit(vec![concept], taught, background);
        let score = |pair: &Encoded| decision.evidence(0, pair)[0];
        let other = unknown.iter().flat_map(|(_, pairs)| pairs).sample(rng, OTHER);
        Some([
            pairs.iter().take(STATED).map(|pair| score(pair)).collect(),
            other.into_iter().map(|pair| score(pair)).collect(),
            self.unrelated.sample(rng, UNRELATED).map(score).collect(),
        ])
    }
}

pub(super) fn fit(corpus: &Corpus, reader: &Reader, background: &Background, seed: u64) -> Result<Calibration> {
    let rng = &mut random::stream(seed, u64::MAX - 1);
    let pools = corpus
        .splits
        .iter()
        .map(|split| Pool::encode(corpus, &split.set_aside, reader, rng))
        .collect::<Result<Vec<_>>>()?;
    let ways = SHOTS
        .into_iter()
        .flat_map(|shots| [(shots, true), (shots, false)])
        .filter(|&(shots, labelled)| shots > 0 || labelled);
    let regime = |(shots, labelled)| {
        let tasks = pools.par_iter().flat_map(|pool| {
            (0..TASKS).into_par_iter().filter_map(move |task| {
                pool.task(shots, labelled, background, &mut random::stream(seed + 1, task as u64))
            })
        });
        let tasks: Vec<[Vec<Evidence>; 3]> = tasks.collect();
        Some(Regime {
            shots,
            labelled,
            against_other: likelihood_ratio(&tasks, 1, ODDS_AGAINST_OTHER)?,
            against_unrelated: likelihood_ratio(&tasks, 2, ODDS_AGAINST_UNRELATED)?,
        })
    };
    let regimes: Vec<Regime> = ways.filter_map(regime).collect();
    if regimes.is_empty() {
        return Err(Error::TooFew {
            what: "set-aside relations with related and unrelated pairs".to_owned(),
            found: 0,
            needed: 2,
        });
    }
    Ok(Calibration(regimes))
}

/// A logistic fit at the given odds, with those odds then taken out of its intercept.
fn likelihood_ratio(tasks: &[[Vec<Evidence>; 3]], kind: usize, odds: f32) -> Option<[f32; Evidence::COUNT + 1]> {
    let features = |kind: usize| {
        let useful = tasks.iter().filter(|task| !task[kind].is_empty());
        useful.flat_map(|task| &task[kind]).map(Evidence::features).collect::<Vec<_>>()
    };
    let (positives, negatives) = (features(0), features(kind));
    if positives.is_empty() || negatives.is_empty() {
        return None;
    }
    let points = [(&positives, true, 1.0), (&negatives, false, odds)].into_iter().flat_map(|(all, positive, total)| {
        all.iter().map(move |features| Point { features, positive, weight: total / all.len() as f32 })
    });
    let mut line = logistic::fit(&points.collect::<Vec<_>>(), &[0.0; Evidence::COUNT + 1], 0.01, 200);
    line[Evidence::COUNT] += odds.ln();
    line.try_into().ok()
}
