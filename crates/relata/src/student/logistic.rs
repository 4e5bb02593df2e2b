//! Weighted logistic regression by L-BFGS. It fits both a relation's boundary and the calibration.

use crate::kernel::vector::{add_scaled, dot};

/// Steps that L-BFGS remembers.
const MEMORY: usize = 8;

pub(crate) struct Point<'a> {
    pub features: &'a [f32],
    pub positive: bool,
    pub weight: f32,
}

/// `w · x + b`, for a line stored as `w` and then `b`.
pub(crate) fn apply(line: &[f32], features: &[f32]) -> f32 {
    dot(&line[..features.len()], features) + line[features.len()]
}

/// Minimises `Σ weight · log(1 + exp(∓(w · x + b))) + pull / 2 · ‖w − start‖²`, from `start`.
pub(crate) fn fit(points: &[Point], start: &[f32], pull: f32, steps: usize) -> Vec<f32> {
    let mut line = start.to_vec();
    let (mut loss, mut gradient) = objective(points, start, pull, &line);
    let mut history: Vec<(Vec<f32>, Vec<f32>)> = Vec::new();
    for _ in 0..steps {
        let direction = descent(&gradient, &history[history.len().saturating_sub(MEMORY)..]);
        let slope = f64::from(dot(&direction, &gradient));
        let accepted = (0..20).map(|halvings| 0.5_f32.powi(halvings)).find_map(|length| {
            let mut next = line.clone();
            add_scaled(&mut next, length, &direction);
            let (next_loss, next_gradient) = objective(points, start, pull, &next);
            (next_loss < loss + 1e-4 * f64::from(length) * slope).then_some((next, next_loss, next_gradient))
        });
        let Some((next, next_loss, next_gradient)) = accepted else { break };
        let converged = loss - next_loss < 1e-6 * loss;
        let (step, change) = (difference(&next, &line), difference(&next_gradient, &gradient));
        if dot(&step, &change) > f32::MIN_POSITIVE {
            history.push((step, change));
        }
        (line, loss, gradient) = (next, next_loss, next_gradient);
        if converged {
            break;
        }
    }
    line
}

fn difference(left: &[f32], right: &[f32]) -> Vec<f32> {
    left.iter().zip(right).map(|(left, right)| left - right).collect()
}

fn objective(points: &[Point], start: &[f32], pull: f32, line: &[f32]) -> (f64, Vec<f32>) {
    let intercept = line.len() - 1;
    let mut gradient = difference(line, start);
    gradient[intercept] = 0.0;
    let mut loss = f64::from(pull / 2.0 * dot(&gradient, &gradient));
    gradient.iter_mut().for_each(|value| *value *= pull);
    for point in points {
        let sign = if point.positive { 1.0 } else { -1.0 };
        let margin = sign * apply(line, point.features);
        loss += f64::from(point.weight * ((-margin).max(0.0) + (-margin.abs()).exp().ln_1p()));
        let slope = -sign * point.weight / (1.0 + margin.exp());
        add_scaled(&mut gradient[..intercept], slope, point.features);
        gradient[intercept] += slope;
    }
    (loss, gradient)
}

/// The two-loop recursion, over past steps and the changes of gradient that they made.
fn descent(gradient: &[f32], history: &[(Vec<f32>, Vec<f32>)]) -> Vec<f32> {
    let mut direction: Vec<f32> = gradient.iter().map(|value| -value).collect();
    let mut shares = Vec::new();
    for (step, change) in history.iter().rev() {
        shares.push(dot(step, &direction) / dot(step, change));
        add_scaled(&mut direction, -shares[shares.len() - 1], change);
    }
    let first = dot(gradient, gradient).sqrt().max(1e-12).recip();
    let scale = history.last().map_or(first, |(step, change)| dot(step, change) / dot(change, change));
    direction.iter_mut().for_each(|value| *value *= scale);
    for ((step, change), share) in history.iter().zip(shares.into_iter().rev()) {
        let back = dot(change, &direction) / dot(step, change);
        add_scaled(&mut direction, share - back, step);
    }
    direction
}
