//! `relata eval`.

mod benchmarks;
mod own_rows;

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use relata::eval::{Counts, Report};
use serde_json::{Value, json};

use crate::args::{self, ReportFormat};
use crate::output;

pub fn run(arguments: &args::Eval) -> Result<()> {
    let as_table = arguments.format.map_or(io::stdout().is_terminal(), |format| format == ReportFormat::Table);
    let printer = Printer { as_table };
    match arguments {
        args::Eval { fewrel: Some(path), .. } => benchmarks::fewrel(arguments, path, printer),
        args::Eval { prose: Some(folder), .. } => benchmarks::prose(arguments, folder, printer),
        args::Eval { mentions: Some(path), .. } => benchmarks::mentions(arguments, path, printer),
        args::Eval { rows: Some(path), .. } => own_rows::score(arguments, path, printer),
        _ => own_rows::check_examples(arguments, printer),
    }
}

/// Prints results for people or for programs.
#[derive(Clone, Copy)]
struct Printer {
    as_table: bool,
}

impl Printer {
    /// Each result comes as a table's cells and as a JSON line.
    fn print(
        self,
        title: &str,
        header: &[&str],
        results: impl IntoIterator<Item = (Vec<String>, Value)>,
    ) -> Result<()> {
        let (cells, lines): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        if !self.as_table {
            lines.iter().try_for_each(|line| writeln!(io::stdout(), "{line}"))?;
        } else if !cells.is_empty() {
            writeln!(io::stdout(), "{title}\n{}", output::table(header, cells))?;
        }
        Ok(())
    }

    /// Precision, recall and F1, each row under its name. `key` is what JSON calls that name.
    fn counts<'a>(
        self,
        title: &str,
        key: &str,
        rows: impl IntoIterator<Item = (Option<&'a str>, Counts)>,
    ) -> Result<()> {
        let row = |(name, counts): (Option<&str>, Counts)| {
            let figures = [counts.precision(), counts.recall(), counts.f1()].map(|figure| format!("{figure:.1}"));
            let cells =
                [name.unwrap_or("(all)").to_owned()].into_iter().chain(figures).chain([counts.wanted.to_string()]);
            let line = json!({"measure": title, key: name, "precision": counts.precision(), "recall": counts.recall(), "f1": counts.f1(), "true": counts.wanted});
            (cells.collect(), line)
        };
        self.print(title, &[key, "precision", "recall", "F1", "true"], rows.into_iter().map(row))
    }

    /// Each relation, and then the micro-average.
    fn report(self, title: &str, report: &Report) -> Result<()> {
        let relations = report.0.iter().map(|(name, counts)| (Some(name.as_str()), *counts));
        self.counts(title, "relation", relations.chain([(None, report.total())]))
    }
}
