//! A user's labelled rows, and a check of their examples.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use relata::eval;
use serde_json::json;

use super::Printer;
use crate::{args, input, task};

pub(super) fn score(arguments: &args::Eval, path: &Path, printer: Printer) -> Result<()> {
    let rows = input::examples(path)?;
    ensure!(!rows.is_empty(), "{} has no labelled rows", input::name(path));
    let (classifier, _) = task::learn(&arguments.task, &[path])?;
    let pairs: Vec<_> = rows.iter().map(|(_, row)| row.pair.clone()).collect();
    let answers = classifier.classify_all(&pairs, arguments.none_rate.unwrap_or(classifier.none_rate()))?;
    let answers = answers
        .into_iter()
        .zip(&rows)
        .map(|(answer, (place, _))| answer.with_context(|| format!("{}: {place}", input::name(path))));
    let answers = answers.collect::<Result<Vec<_>>>()?;
    let both =
        rows.iter().zip(&answers).map(|((_, row), answer)| (row.relation.as_deref(), answer.relation.as_deref()));
    printer.report("Your rows", &eval::score_answers(both))
}

pub(super) fn check_examples(arguments: &args::Eval, printer: Printer) -> Result<()> {
    ensure!(
        arguments.task.examples.is_some(),
        "say what to measure: --examples FILE, labelled rows, --fewrel, --prose or --mentions"
    );
    let (classifier, examples) = task::learn(&arguments.task, &[] as &[&Path])?;
    let checked = eval::cross_check(&classifier, arguments.none_rate.unwrap_or(classifier.none_rate()))?;
    let labels =
        |checked: &'_ eval::Checked| (examples[checked.example].1.relation.clone(), checked.answer.relation.clone());
    let both: Vec<_> = checked.iter().map(labels).collect();
    let report = eval::score_answers(both.iter().map(|(wanted, found)| (wanted.as_deref(), found.as_deref())));
    printer.report("Each example, answered from the others", &report)?;

    let shown = |relation: &Option<String>| relation.clone().unwrap_or_else(|| "(none)".to_owned());
    let mut confusions = BTreeMap::new();
    for pair in both.iter().filter(|(wanted, found)| wanted != found) {
        *confusions.entry(pair).or_insert(0) += 1;
    }
    let mut confusions: Vec<_> = confusions.into_iter().collect();
    confusions.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let confusions = confusions.into_iter().map(|((wanted, found), count): (_, usize)| {
        (
            vec![shown(wanted), shown(found), count.to_string()],
            json!({"measure": "confusion", "relation": wanted, "answered": found, "count": count}),
        )
    });
    printer.print("Relations that get confused", &["labelled", "answered", "times"], confusions)?;

    let mut doubtful: Vec<_> = checked.iter().zip(&both).filter(|(_, (wanted, found))| wanted != found).collect();
    doubtful.sort_by(|left, right| right.0.answer.confidence.total_cmp(&left.0.answer.confidence));
    let doubtful = doubtful.into_iter().map(|(checked, (wanted, found))| {
        let ((place, example), confidence) = (&examples[checked.example], checked.answer.confidence);
        let (place, text) = (place.to_string(), example.pair.text());
        let line = json!({"measure": "doubtful", "place": place, "relation": wanted, "answered": found, "confidence": confidence, "text": text});
        (vec![place, shown(wanted), shown(found), format!("{confidence:.2}"), text.to_owned()], line)
    });
    printer.print(
        "Examples that look wrong, or unlike the rest",
        &["place", "labelled", "answered", "confidence", "text"],
        doubtful,
    )
}
