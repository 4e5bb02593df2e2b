//! Turns what is measured of a pair into odds, by likelihood ratios that were fitted on relations
//! that the encoder was not trained on. The prior comes last.

use serde::{Deserialize, Serialize};

use super::logistic;

/// What one relation's boundary measures of one pair.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evidence {
    /// The boundary's logit.
    pub fit: f32,
    /// Cosines with the prototype, the label and the nearest example. Zero where there is none.
    pub prototype: f32,
    pub label: f32,
    pub nearest: f32,
    /// How much better the pair fits with its head and tail swapped, if at all.
    pub reversed: f32,
    /// The logit that the pair has any relation.
    pub related: f32,
}

impl Evidence {
    pub const COUNT: usize = 6;

    /// On like scales, so that one pull suits all weights.
    pub fn features(&self) -> [f32; Self::COUNT] {
        [self.fit, 10.0 * self.prototype, 10.0 * self.label, 10.0 * self.nearest, self.reversed, self.related]
    }
}

/// The calibration for relations that are taught in one way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Regime {
    pub shots: usize,
    pub labelled: bool,
    /// The log likelihood ratio against a pair that has some other relation, as weights and an intercept.
    pub against_other: [f32; Evidence::COUNT + 1],
    /// The same against a pair that has no relation.
    pub against_unrelated: [f32; Evidence::COUNT + 1],
}

impl Regime {
    /// The log of the prior of one of `relations` relations, times its likelihood ratio against none of them.
    ///
    /// The more pairs get none, the more of those are unrelated rather than related in some other way.
    /// The unrelated share of none is taken to be `none_rate` too, and at least a half.
    pub fn log_weight(&self, evidence: &Evidence, relations: usize, none_rate: f64) -> f64 {
        let ratio = |line: &[f32]| f64::from(logistic::apply(line, &evidence.features())).exp();
        let unrelated = none_rate.max(0.5);
        let none = (1.0 - unrelated) / ratio(&self.against_other) + unrelated / ratio(&self.against_unrelated);
        ((1.0 - none_rate) / relations as f64 / none).ln()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Calibration(pub Vec<Regime>);

impl Calibration {
    /// The regime nearest to this way of teaching.
    pub fn regime(&self, shots: usize, labelled: bool) -> Option<&Regime> {
        self.0.iter().min_by_key(|regime| (regime.labelled != labelled, regime.shots.abs_diff(shots)))
    }
}
