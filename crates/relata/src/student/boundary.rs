//! One relation's boundary: a regularised logistic fit of its examples against what is nearest to them.

use std::sync::Arc;

use super::Background;
use super::logistic::{self, Point};
use super::network::WIDTH;
use crate::kernel::vector::{add_scaled, dot, normalize};

/// How many examples a label is worth in the direction that the fit starts from.
const LABEL_WORTH: f32 = 1.0;
/// A label whose cosine with the examples' prototype is below this does not describe them.
const LABEL_AGREEMENT: f32 = 0.05;
/// The length of the starting weights.
const SHARPNESS: f32 = 10.0;
/// How strongly the weights are held to their start.
const PULL: f32 = 0.02;
/// Only this many of the nearest negatives of each kind bear on the fit. The rest have almost no gradient.
const NEGATIVES: usize = 128;
const STEPS: usize = 12;

pub(super) struct Boundary {
    pub line: Vec<f32>,
    /// The examples' mean, of length 1. Zero where there are none.
    pub prototype: Vec<f32>,
    pub label: Option<Arc<[f32]>>,
}

impl Boundary {
    /// `rivals` are the examples of the other relations and of none.
    pub fn fit(examples: &[&[f32]], label: Option<&Arc<[f32]>>, rivals: &[&[f32]], background: &Background) -> Self {
        let mut prototype = vec![0.0; WIDTH];
        examples.iter().for_each(|example| add_scaled(&mut prototype, 1.0, example));
        normalize(&mut prototype);
        let label = label.filter(|label| examples.is_empty() || dot(label, &prototype) >= LABEL_AGREEMENT).cloned();

        let mut start = vec![0.0; WIDTH];
        add_scaled(&mut start, (examples.len() as f32).sqrt(), &prototype);
        label.iter().for_each(|label| add_scaled(&mut start, LABEL_WORTH, label));
        normalize(&mut start);
        start.iter_mut().for_each(|weight| *weight *= SHARPNESS);

        let positives: Vec<&[f32]> =
            if examples.is_empty() { label.as_deref().into_iter().collect() } else { examples.to_vec() };
        let points = |vectors: Vec<_>, positive, total: f32| {
            let weight = total / vectors.len() as f32;
            vectors.into_iter().map(move |features| Point { features, positive, weight })
        };
        let rivals = nearest(&start, rivals.iter().copied());
        let rival_weight = (rivals.len() as f32 / 20.0).min(1.0);
        let all: Vec<Point> = points(positives, true, 1.0)
            .chain(points(nearest(&start, background.vectors()), false, 2.0))
            .chain(points(rivals, false, rival_weight))
            .collect();
        start.push(-0.4 * SHARPNESS);
        Self { line: logistic::fit(&all, &start, PULL, STEPS), prototype, label }
    }
}

fn nearest<'a>(direction: &[f32], vectors: impl Iterator<Item = &'a [f32]>) -> Vec<&'a [f32]> {
    let mut scored: Vec<(f32, &[f32])> = vectors.map(|vector| (dot(direction, vector), vector)).collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    scored.into_iter().take(NEGATIVES).map(|(_, vector)| vector).collect()
}
