//! `relata extract`.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result};
use futures_lite::future::block_on;
use relata::read::{self, Place, Row};
use relata::{Classifier, Document, Failure, MentionSource, Terms, Unit, limits};
use serde_json::json;

use crate::output::{Kind, Output};
use crate::{Outcome, args, input, task};

struct Extractor {
    classifier: Classifier,
    terms: Option<Terms>,
    none_rate: f64,
    output: Output,
}

pub fn run(arguments: &args::Extract) -> Result<Outcome> {
    // A name that is mistyped should stop the run before hours of work, not after.
    arguments
        .input
        .iter()
        .filter(|path| !path.exists() || path.is_dir())
        .try_for_each(|path| input::open(path).map(drop))?;
    let terms = |path: &Path| anyhow::Ok(Terms::new(read::decode(&input::bytes(path, limits::ROW_BYTES)?).lines())?);
    let terms = arguments.terms.as_deref().map(terms).transpose()?;
    let (classifier, _) = task::learn(&arguments.task, &arguments.input)?;
    let output = Output::new(arguments.format, Kind::Triples, classifier.relations())?;
    let mut extractor = Extractor { classifier, terms, none_rate: arguments.none_rate, output };
    for path in &arguments.input {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut input = BufReader::new(input::open(path)?);
        let holds_rows = match extension.as_str() {
            "jsonl" | "ndjson" | "json" | "csv" | "tsv" => true,
            "md" | "markdown" => false,
            _ => starts_as_json(input.fill_buf().with_context(|| input::name(path))?),
        };
        if holds_rows {
            extractor.rows(path, input)?;
        } else {
            extractor.text(path, input, matches!(extension.as_str(), "md" | "markdown"))?;
        }
    }
    extractor.output.finish()
}

/// Whether input opens as a JSON object does, or an array of them.
fn starts_as_json(start: &[u8]) -> bool {
    let marks: String = read::decode(start).chars().filter(|mark| !mark.is_whitespace()).take(3).collect();
    marks.strip_prefix('[').unwrap_or(&marks).starts_with("{\"")
}

impl Extractor {
    fn text(&mut self, path: &Path, input: impl Read, markdown: bool) -> Result<()> {
        let mut bytes = Vec::new();
        input.take(limits::ROW_BYTES.most as u64 + 1).read_to_end(&mut bytes).with_context(|| input::name(path))?;
        let text = limits::ROW_BYTES.check(bytes.len()).and_then(|()| read::text(&bytes));
        let row =
            |text| vec![Row::new(Place::Whole, json!({"id": path.to_string_lossy(), "text": text}), Unit::CodePoints)];
        self.answer(path, text.map(row), 1, markdown)
    }

    fn rows(&mut self, path: &Path, input: impl Read + Send + 'static) -> Result<()> {
        let mut next = 1;
        for batch in input::batches(input, |row| vec![row]) {
            let count = batch.as_ref().map_or(0, Vec::len);
            self.answer(path, batch, next, false)?;
            next += count;
        }
        Ok(())
    }

    /// A file that cannot be read counts as one row that could not be answered.
    fn answer(&mut self, path: &Path, rows: relata::Result<Vec<Row>>, first: usize, markdown: bool) -> Result<()> {
        let style = Document {
            text: "",
            markdown,
            mentions: self.terms.as_ref().map_or(MentionSource::Model, MentionSource::Terms),
        };
        let results = match rows {
            Ok(rows) => block_on(self.classifier.extract_rows(rows, first, style, self.none_rate))?,
            Err(error) => vec![Err(Failure::new(path.to_string_lossy().into(), error))],
        };
        for result in results {
            self.output.write(result.map_err(|Failure { id, error }| Failure::new(id, error.at(input::name(path)))))?;
        }
        self.output.flush()
    }
}
