//! FewRel's episodes, the prose benchmark and mention finding.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use futures_lite::future::block_on;
use relata::eval::{self, Accuracy, Episodes, Pool, ProseReport, Report};

use relata::{EXTRACT_NONE_RATE, Model};
use serde_json::json;

use super::Printer;
use crate::{args, input, model, task};

fn load(arguments: &args::Eval, input: &Path) -> Result<Model> {
    model::load_for(arguments.task.model.as_deref(), arguments.task.device, &[input])
}

pub(super) fn fewrel(arguments: &args::Eval, path: &Path, printer: Printer) -> Result<()> {
    let rows: Vec<_> = input::examples(path)?.into_iter().map(|(_, row)| row).collect();
    let relations = input::relations(arguments.task.relations.as_deref())?;
    let pool = block_on(Pool::encode(&load(arguments, path)?, &rows, &relations))?;
    let wanted = &arguments.episodes;
    let mut results = Vec::new();
    for (&ways, &shots) in wanted.ways.iter().flat_map(|ways| wanted.shots.iter().map(move |shots| (ways, shots))) {
        for &none_queries in &wanted.na_rate {
            let setting = Episodes {
                ways: ways.into(),
                shots: shots.into(),
                none_queries: none_queries.into(),
                labels: !wanted.no_labels,
                episodes: wanted.episodes as usize,
                seed: wanted.seed,
            };
            let report = pool.run(setting, arguments.none_rate.unwrap_or(relata::classify_none_rate(setting.ways)))?;
            let figure = |accuracy: Option<Accuracy>| {
                accuracy.map(|accuracy| format!("{:.1} ± {:.1}", accuracy.mean, accuracy.interval)).unwrap_or_default()
            };
            let cells = [ways, shots, none_queries].map(|count| count.to_string()).into_iter();
            let cells = cells.chain([report.total, report.known, report.none, report.forced].map(figure));
            results.push((
                cells.chain([format!("{:.3}", report.calibration_error)]).collect(),
                serde_json::to_value(report)?,
            ));
        }
    }
    let header = ["ways", "shots", "na rate", "total", "known", "none", "forced", "calibration error"];
    printer.print(
        "Accuracy, with 95% intervals. Forced: the likeliest relation, with none ruled out.",
        &header,
        results,
    )
}

pub(super) fn prose(arguments: &args::Eval, folder: &Path, printer: Printer) -> Result<()> {
    let test = folder.join("test.jsonl");
    let (sentences, model) = (input::sentences(&test)?, load(arguments, &test)?);
    let relations = input::relations(Some(&folder.join("relations.json")))?;
    let entries = folder.read_dir().with_context(|| input::name(folder))?.flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.starts_with("examples"))
        .collect();
    names.sort();
    ensure!(!names.is_empty(), "{} has no examples-*.jsonl", folder.display());
    let learn = |name: &String| Ok(task::learn_from(&model, Some(&folder.join(name)), &relations)?.0);
    let classifiers = names.iter().map(learn).collect::<Result<Vec<_>>>()?;
    let reports =
        block_on(eval::prose_f1(&model, &classifiers, &sentences, arguments.none_rate.unwrap_or(EXTRACT_NONE_RATE)))?;
    let totals = |part: fn(&ProseReport) -> &Report| reports.iter().map(move |report| part(report).total());
    let mut means = Vec::new();
    for (title, totals) in
        [("Prose F1", totals(|report| &report.given)), ("End-to-end F1", totals(|report| &report.end_to_end))]
    {
        printer.counts(title, "examples", names.iter().map(|name| Some(name.as_str())).zip(totals.clone()))?;
        let mean = totals.map(|counts| counts.f1()).sum::<f64>() / names.len() as f64;
        means.push((vec![title.to_owned(), format!("{mean:.1}")], json!({"measure": title, "mean": mean})));
    }
    printer.print("The mean over the sets of examples", &["measure", "F1"], means)
}

pub(super) fn mentions(arguments: &args::Eval, path: &Path, printer: Printer) -> Result<()> {
    let counts = block_on(eval::mention_f1(&load(arguments, path)?, &input::sentences(path)?))?;
    printer.counts("Mentions, by exact span", "type", [(None, counts)])
}
