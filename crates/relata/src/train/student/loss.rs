//! The student's loss: prototypes that pick out their own pairs, whether a pair is related at all, and mention tags.

use burn::tensor::activation::{log_sigmoid, log_softmax};
use burn::tensor::{Device, Tensor};
use rand::RngExt;

use super::batch::Batch;
use crate::network::Context;
use crate::random::Rng;
use crate::student::{Reader, tags, unit_rows};
use crate::tensors::{indices, matrix};

/// Cosines are multiplied by this before a softmax.
const SHARPNESS: f32 = 18.0;
/// The weight of the two terms that serve the main one.
const SIDE_WEIGHT: f32 = 0.7;

/// A few pairs of one relation, or its label, or both, which should find one more pair of it.
struct Query {
    relation: usize,
    support: Vec<usize>,
    target: usize,
    label_only: bool,
}

fn queries(batch: &Batch, rng: &mut Rng) -> Vec<Query> {
    let mut queries = Vec::new();
    for class in &batch.classes {
        for &target in &class.shots {
            let mut support: Vec<usize> = class.shots.iter().copied().filter(|&shot| shot != target).collect();
            if !support.is_empty() {
                support.extend(class.label.filter(|_| rng.random_bool(0.3)));
                queries.push(Query { relation: class.relation, support, target, label_only: false });
            }
            queries.extend(class.label.map(|label| Query {
                relation: class.relation,
                support: vec![label],
                target,
                label_only: true,
            }));
        }
    }
    queries
}

/// A matrix with `value(row, column)` in each place.
fn filled(rows: usize, columns: usize, device: &Device, value: impl Fn(usize, usize) -> f32) -> Tensor<2> {
    matrix((0..rows * columns).map(|at| value(at / columns, at % columns)).collect(), columns, device)
}

fn mask(allowed: bool) -> f32 {
    if allowed { 0.0 } else { -1e4 }
}

/// Each prototype should prefer its held-out pair to every wrong pair, and that pair should prefer it to other relations' prototypes.
pub(super) fn prototypes(batch: &Batch, vectors: Tensor<2>, rng: &mut Rng) -> Option<Tensor<1>> {
    let (queries, targets, device) = (queries(batch, rng), &batch.targets, vectors.device());
    let (count, pairs) = (queries.len(), targets.len());
    if count == 0 {
        return None;
    }
    let members = filled(count, pairs, &device, |query, pair| f32::from(queries[query].support.contains(&pair)));
    let logits = unit_rows(members.matmul(vectors.clone())).matmul(vectors.transpose()) * SHARPNESS;

    let wrong_pairs = filled(count, pairs, &device, |query, pair| {
        let (Query { relation, target, .. }, known) = (&queries[query], &targets[pair]);
        let is_wrong = !known.is_label
            && !known.relations.contains(relation)
            && known.only_against.is_none_or(|only| only == *relation);
        mask(pair == *target || is_wrong)
    });
    let right = filled(count, pairs, &device, |query, pair| f32::from(queries[query].target == pair));
    let among_pairs = (log_softmax(logits.clone() + wrong_pairs, 1) * right).sum();

    let rivals = filled(count, count, &device, |own, other| {
        let (query, rival) = (&queries[own], &queries[other]);
        mask(
            own == other
                || (query.label_only == rival.label_only && !targets[query.target].relations.contains(&rival.relation)),
        )
    });
    let by_target = logits.transpose().select(0, indices(queries.iter().map(|query| query.target), &device));
    let diagonal = filled(count, count, &device, |own, other| f32::from(own == other));
    let among_prototypes = (log_softmax(by_target + rivals, 1) * diagonal).sum();

    Some((among_pairs + among_prototypes * 0.5) / -(count as f32))
}

/// Logistic loss on whether each pair has any relation. A batch with no unrelated pair teaches nothing of that.
pub(super) fn relatedness(batch: &Batch, logits: Tensor<2>) -> Option<Tensor<1>> {
    batch.targets.iter().find(|target| target.related == Some(false))?;
    let column = |value: fn(bool) -> f32| {
        filled(batch.targets.len(), 1, &logits.device(), |pair, _| batch.targets[pair].related.map_or(0.0, value))
    };
    let (signs, known) = (column(|related| if related { 1.0 } else { -1.0 }), column(|_| 1.0));
    Some((log_sigmoid(logits * signs) * known.clone()).sum() / known.sum() * -SIDE_WEIGHT)
}

/// Cross-entropy of the tag of each word, in the sentences whose mentions are all listed.
pub(super) fn mentions(batch: &Batch, context: &Context, logits: impl FnOnce() -> Tensor<2>) -> Option<Tensor<1>> {
    let (mut rows, mut allowed) = (Vec::new(), Vec::new());
    for ((passage, kinds), sentence) in batch.passages.iter().zip(&batch.kinds).zip(&context.sentences) {
        let Some(kinds) = kinds else { continue };
        for (index, _) in passage.tokens.iter().enumerate().filter(|(_, token)| !token.continues) {
            let mut right = [0.0; tags::COUNT];
            match passage.mentions.iter().zip(*kinds).find(|(mention, _)| mention.contains(&index)) {
                Some((mention, &kind)) => right[tags::tag(kind, mention.start == index)] = 1.0,
                None => {
                    right[tags::OUTSIDE] = 1.0;
                    // The last two tags are a term's. Where terms are not marked, any unmarked word may be in one.
                    right[tags::COUNT - 2..].fill(f32::from(!batch.marks_terms));
                }
            }
            rows.push(sentence.start + 1 + index);
            allowed.extend(right);
        }
    }
    let device = context.states.device();
    (!rows.is_empty()).then(|| {
        let chances = log_softmax(logits().select(0, indices(rows, &device)), 1).exp();
        ((chances * matrix(allowed, tags::COUNT, &device)).sum_dim(1) + 1e-9).log().mean() * (-2.0 * SIDE_WEIGHT)
    })
}

/// How far the tokens' states and the pairs' vectors are from a teacher's, which is as wide.
pub(super) fn imitation(teacher: &Reader, batch: &Batch, context: &Context, vectors: Tensor<2>) -> Tensor<1> {
    let wanted = teacher.network.context(&teacher.tokenizer, &batch.passages);
    let (wanted_vectors, _) = teacher.network.pairs(&wanted, &batch.passages);
    let distance = |own: Tensor<2>, wanted: Tensor<2>| {
        let wanted = Tensor::from_data(wanted.into_data(), &own.device());
        (own - wanted.clone()).square().sum() / wanted.square().sum()
    };
    distance(context.states.clone(), wanted.states) + distance(vectors, wanted_vectors)
}
