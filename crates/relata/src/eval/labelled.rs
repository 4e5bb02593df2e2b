//! A user's own labelled rows: as a test set, or checked against each other.

use super::Report;
use crate::student::{Decision, Shot};
use crate::{Answer, Classifier, Result};

/// With more examples than this, several are left out at once.
const FOLDS: usize = 100;

/// Counts answers against the right ones, given as `(right, answered)`. None is no relation of its own.
pub fn score_answers<'a>(answers: impl IntoIterator<Item = (Option<&'a str>, Option<&'a str>)>) -> Report {
    let mut report = Report::default();
    for (wanted, found) in answers {
        if let Some(wanted) = wanted {
            report.of(wanted).wanted += 1;
        }
        if let Some(found) = found {
            report.of(found).found += 1;
            report.of(found).right += usize::from(wanted == Some(found));
        }
    }
    report
}

/// One example, as answered by the others.
#[derive(Clone, Debug)]
pub struct Checked {
    /// Its index among the examples.
    pub example: usize,
    /// What the others make of it.
    pub answer: Answer,
}

/// Answers each example with itself left out. One that is all that its relation has is not checked.
pub fn cross_check(classifier: &Classifier, none_rate: f64) -> Result<Vec<Checked>> {
    let (student, Decision { concepts, shots, .. }) = (classifier.model.student(), &classifier.decision);
    let mut checked = Vec::new();
    for fold in 0..FOLDS.min(shots.len()) {
        let (held, kept): (Vec<usize>, Vec<usize>) = (0..shots.len()).partition(|index| index % FOLDS == fold);
        let taught: Vec<Shot> = kept.iter().map(|&index| shots[index].clone()).collect();
        let decision = Decision::fit(concepts.clone(), taught, &student.background);
        let judge = decision.judge(&student.header.calibration, none_rate)?;
        let is_taught = |relation: usize| {
            concepts[relation].label.is_some() || decision.shots.iter().any(|shot| shot.relation == Some(relation))
        };
        for example in held.into_iter().filter(|&example| shots[example].relation.is_none_or(is_taught)) {
            let [mut verdict, _] = judge.verdicts(&shots[example].pair);
            verdict.nearest = verdict.nearest.map(|index| kept[index]);
            checked.push(Checked { example, answer: classifier.answer(verdict) });
        }
    }
    checked.sort_by_key(|checked| checked.example);
    Ok(checked)
}
