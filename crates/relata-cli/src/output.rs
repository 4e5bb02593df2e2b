//! Writes rows to standard output in the chosen format.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Seek, StdoutLock, Write};

use anyhow::{Context, Result};
use comfy_table::{ContentArrangement, Table, presets};
use relata::write::{self, Graph};
use relata::{Failure, Relation};
use serde_json::{Map, Value};

use crate::args::Format;
use crate::{Outcome, say};

/// Which command's rows are written.
#[derive(Clone, Copy)]
pub enum Kind {
    Answers,
    Triples,
}

impl Kind {
    fn columns(self) -> &'static [&'static str] {
        match self {
            Self::Answers => &["id", "head", "relation", "tail", "confidence"],
            Self::Triples => &["id", "head", "relation", "tail", "confidence", "sentence"],
        }
    }
}

enum Sink {
    Lines,
    /// The rows since the last flush.
    Table(Vec<Vec<String>>),
    /// Any row may bring a new column, so the rows wait in a file with no name until the header is known.
    Csv {
        columns: Map<String, Value>,
        rows: BufWriter<File>,
    },
    Graphml(Graph),
    Turtle(Graph),
}

pub struct Output {
    stdout: BufWriter<StdoutLock<'static>>,
    sink: Sink,
    kind: Kind,
    failures: usize,
}

/// Text with its control characters made harmless for a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|character: char| character.is_control() && character != '\n', " ")
}

pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Table {
    let mut table = Table::new();
    table
        .load_preset(presets::UTF8_BORDERS_ONLY)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_header(header);
    table.add_rows(
        rows.into_iter().map(|row| row.iter().map(|cell| printable(cell).replace('\n', " ")).collect::<Vec<_>>()),
    );
    table
}

impl Output {
    pub fn new(format: Option<Format>, kind: Kind, relations: &[Relation]) -> Result<Self> {
        let stdout = io::stdout().lock();
        let sink = match format.unwrap_or(if stdout.is_terminal() { Format::Table } else { Format::Jsonl }) {
            Format::Jsonl => Sink::Lines,
            Format::Table => Sink::Table(Vec::new()),
            Format::Csv => {
                let columns = kind.columns().iter().map(|&name| (name.to_owned(), name.into())).collect();
                Sink::Csv { columns, rows: BufWriter::new(tempfile::tempfile().context("making a temporary file")?) }
            }
            Format::Graphml => Sink::Graphml(Graph::new(relations)),
            Format::Turtle => Sink::Turtle(Graph::new(relations)),
        };
        Ok(Self { stdout: BufWriter::new(stdout), sink, kind, failures: 0 })
    }

    fn row(&mut self, row: Value) -> Result<()> {
        match &mut self.sink {
            Sink::Lines => writeln!(self.stdout, "{row}")?,
            Sink::Table(rows) => {
                let cells = write::cells(&row);
                let text = |&column: &&str| match (column, cells.get(column)) {
                    ("relation", None) => "(error)".to_owned(),
                    ("relation", Some(Value::Null)) => "(none)".to_owned(),
                    ("confidence", Some(value)) => format!("{:.2}", value.as_f64().unwrap_or(0.0)),
                    (_, Some(Value::String(text))) => text.clone(),
                    (_, value) => value.map(Value::to_string).unwrap_or_default(),
                };
                rows.push(self.kind.columns().iter().map(text).collect());
            }
            Sink::Csv { columns, rows } => {
                let cells = write::cells(&row);
                columns.extend(cells.keys().map(|name| (name.clone(), name.as_str().into())));
                writeln!(rows, "{}", Value::from(cells))?;
            }
            Sink::Graphml(graph) | Sink::Turtle(graph) => graph.add(row),
        }
        Ok(())
    }

    /// Writes what one input row gave. A failure keeps its place; where the format has no room for its message, that
    /// goes to standard error.
    pub fn write(&mut self, result: Result<impl IntoIterator<Item = Value>, Failure>) -> Result<()> {
        let failure = match result {
            Ok(rows) => return rows.into_iter().try_for_each(|row| self.row(row)),
            Err(failure) => failure,
        };
        self.failures += 1;
        if !matches!(self.sink, Sink::Lines | Sink::Csv { .. }) {
            say(format_args!("error: {}", failure.error));
        }
        self.row(write::failure(&failure))
    }

    /// Hands over what can be shown so far.
    pub fn flush(&mut self) -> Result<()> {
        if let Sink::Table(rows) = &mut self.sink
            && !rows.is_empty()
        {
            writeln!(self.stdout, "{}", table(self.kind.columns(), rows.drain(..)))?;
        }
        Ok(self.stdout.flush()?)
    }

    pub fn finish(mut self) -> Result<Outcome> {
        match &mut self.sink {
            Sink::Lines | Sink::Table(_) => {}
            Sink::Csv { columns, rows } => {
                self.stdout.write_all(&write::csv_line(columns.values())?)?;
                rows.rewind()?;
                for line in BufReader::new(rows.get_ref()).lines() {
                    let cells: Value = serde_json::from_str(&line?)?;
                    self.stdout.write_all(&write::csv_line(columns.keys().map(|name| &cells[name]))?)?;
                }
            }
            Sink::Graphml(graph) => graph.write_graphml(&mut self.stdout)?,
            Sink::Turtle(graph) => graph.write_turtle(&mut self.stdout)?,
        }
        self.flush()?;
        if self.failures == 0 {
            return Ok(Outcome::Complete);
        }
        say(format_args!("Rows that could not be answered: {}.", self.failures));
        Ok(Outcome::SomeRowsFailed)
    }
}
