//! Chooses among a task's relations and none.

use std::sync::Arc;

use rayon::prelude::*;

use super::boundary::Boundary;
use super::calibration::{Calibration, Evidence, Regime};
use super::{Background, PairVector, logistic};
use crate::kernel::vector::dot;
use crate::{Error, Result};

/// The log odds that an example lends to a pair that is just like it.
const RECALL: f64 = 16.0;
/// That falls by a factor of e for each such drop in their cosine.
const RECALL_WIDTH: f32 = 0.06;

/// A pair, and the same pair with head and tail swapped.
pub(crate) type Encoded = [PairVector; 2];

/// What a relation brings besides examples.
#[derive(Clone)]
pub(crate) struct Concept {
    pub label: Option<Arc<[f32]>>,
    pub symmetric: bool,
}

/// An encoded example, with the index of its relation.
#[derive(Clone)]
pub(crate) struct Shot {
    pub relation: Option<usize>,
    pub pair: Arc<Encoded>,
}

/// The answer for one ordered pair.
pub(crate) struct Verdict {
    /// The probability of each relation. The rest is none's.
    pub scores: Vec<f64>,
    /// The index of the most similar example.
    pub nearest: Option<usize>,
}

impl Verdict {
    /// The likeliest answer and its probability.
    pub fn best(&self) -> (Option<usize>, f64) {
        let none = (None, (1.0 - self.scores.iter().sum::<f64>()).max(0.0));
        let all = self.scores.iter().enumerate().map(|(relation, &score)| (Some(relation), score));
        all.fold(none, |best, next| if next.1 > best.1 { next } else { best })
    }
}

/// How like each relation's examples one pair is.
struct Likeness {
    /// The greatest cosine for each relation and then for none, or zero.
    best: Vec<f32>,
    nearest: Option<usize>,
}

/// The fitted boundaries of one task.
pub(crate) struct Decision {
    pub concepts: Vec<Concept>,
    pub shots: Vec<Shot>,
    boundaries: Vec<Boundary>,
}

impl Decision {
    pub fn fit(concepts: Vec<Concept>, shots: Vec<Shot>, background: &Background) -> Self {
        let mut taught: Vec<_> =
            shots.iter().flat_map(|shot| vectors(&concepts, shot).map(|vector| (shot.relation, vector))).collect();
        // An order of their own, so that the order that they were given in cannot change a sum.
        taught.sort_by(|left, right| {
            left.1.iter().map(|value| value.to_bits()).cmp(right.1.iter().map(|value| value.to_bits()))
        });
        let boundary = |(index, concept): (usize, &Concept)| {
            let of = |own: bool| {
                taught.iter().filter(|shot| (shot.0 == Some(index)) == own).map(|shot| shot.1).collect::<Vec<_>>()
            };
            Boundary::fit(&of(true), concept.label.as_ref(), &of(false), background)
        };
        let boundaries = concepts.par_iter().enumerate().map(boundary).collect();
        Self { concepts, shots, boundaries }
    }

    fn likeness(&self, pair: &PairVector) -> Likeness {
        let mut best = vec![0.0_f32; self.concepts.len() + 1];
        let mut nearest: Option<(usize, f32)> = None;
        for (index, shot) in self.shots.iter().enumerate() {
            let cosine = vectors(&self.concepts, shot).map(|vector| dot(vector, &pair.views)).fold(-1.0, f32::max);
            let slot = &mut best[shot.relation.unwrap_or(self.concepts.len())];
            *slot = slot.max(cosine);
            nearest = nearest.filter(|nearest| nearest.1 >= cosine).or(Some((index, cosine)));
        }
        Likeness { best, nearest: nearest.map(|nearest| nearest.0) }
    }

    fn measure(&self, relation: usize, pair: &Encoded, likeness: &[Likeness; 2]) -> [Evidence; 2] {
        let boundary = &self.boundaries[relation];
        let fits = pair.each_ref().map(|vector| logistic::apply(&boundary.line, &vector.views));
        [0, 1].map(|order| Evidence {
            fit: fits[order],
            prototype: dot(&boundary.prototype, &pair[order].views),
            label: boundary.label.as_ref().map_or(0.0, |label| dot(label, &pair[order].views)),
            nearest: likeness[order].best[relation],
            reversed: (fits[1 - order] - fits[order]).max(0.0),
            related: pair[order].related,
        })
    }

    /// What calibration is fitted on.
    #[cfg(feature = "train")]
    pub fn evidence(&self, relation: usize, pair: &Encoded) -> [Evidence; 2] {
        self.measure(relation, pair, &pair.each_ref().map(|vector| self.likeness(vector)))
    }

    /// Joins the boundaries with their calibration and a prior.
    pub fn judge<'a>(&'a self, calibration: &'a Calibration, none_rate: f64) -> Result<Judge<'a>> {
        if !(0.0..1.0).contains(&none_rate) {
            return Err(Error::wrong("the none rate", "at least 0 and below 1", none_rate));
        }
        let mut counts = vec![0; self.concepts.len()];
        self.shots.iter().filter_map(|shot| shot.relation).for_each(|relation| counts[relation] += 1);
        let regimes = counts
            .into_iter()
            .zip(&self.boundaries)
            .map(|(shots, boundary)| calibration.regime(shots, boundary.label.is_some()));
        let regimes = regimes.collect::<Option<_>>().ok_or(Error::MissingField { field: "calibration" })?;
        Ok(Judge { decision: self, regimes, none_rate })
    }
}

/// An example's vector, and its reverse too if its relation is symmetric.
fn vectors<'a>(concepts: &[Concept], shot: &'a Shot) -> impl Iterator<Item = &'a [f32]> + use<'a> {
    let symmetric = shot.relation.is_some_and(|relation| concepts[relation].symmetric);
    shot.pair.iter().take(1 + usize::from(symmetric)).map(|vector| vector.views.as_slice())
}

/// Gives probabilities under one prior.
pub(crate) struct Judge<'a> {
    decision: &'a Decision,
    regimes: Vec<&'a Regime>,
    none_rate: f64,
}

impl Judge<'_> {
    /// The verdicts on a pair and on its reverse.
    pub fn verdicts(&self, pair: &Encoded) -> [Verdict; 2] {
        let (decision, count) = (self.decision, self.regimes.len());
        let likeness = pair.each_ref().map(|vector| decision.likeness(vector));
        // A boundary is a compromise, so an example has the last word on pairs that are almost itself.
        let recall = |order: usize, answer: usize| {
            RECALL * f64::from(((likeness[order].best[answer] - 1.0) / RECALL_WIDTH).exp())
        };
        let mut logits = [Vec::with_capacity(count), Vec::with_capacity(count)];
        for (relation, regime) in self.regimes.iter().enumerate() {
            let evidence = decision.measure(relation, pair, &likeness);
            let mut both = [0, 1]
                .map(|order| regime.log_weight(&evidence[order], count, self.none_rate) + recall(order, relation));
            let mut corrections = [0, 1].map(|order| 2.0 * recall(order, count));
            if decision.concepts[relation].symmetric {
                (both, corrections) = ([both[0].midpoint(both[1]); 2], [corrections[0].max(corrections[1]); 2]);
            }
            (0..2).for_each(|order| logits[order].push(both[order] - corrections[order]));
        }
        [0, 1].map(|order| {
            let odds: Vec<f64> = logits[order].iter().map(|logit| logit.min(300.0).exp()).collect();
            let total = self.none_rate + odds.iter().sum::<f64>();
            Verdict { scores: odds.into_iter().map(|odds| odds / total).collect(), nearest: likeness[order].nearest }
        })
    }
}
