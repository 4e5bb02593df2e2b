//! Reads rows from files as people save them. Every form becomes the same [`Row`].

mod benchmarks;
mod relations;
mod row;
mod semeval;
mod sentence;
mod table;

use std::io::{BufRead, BufReader, Cursor, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde_json::Value;

pub use relations::{relations, relations_from_json};
pub use row::{Place, Row};
pub use sentence::{Fact, Sentence};

use crate::{Error, Example, Result, limits};

/// The rows of one file, in order.
pub type Rows<'a> = Box<dyn Iterator<Item = Row> + 'a>;

/// Turns a file's bytes into text, whatever their encoding.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = chardetng::EncodingDetector::new();
    detector.feed(bytes, true);
    detector.guess(None, true).decode(bytes).0.into_owned()
}

/// The text of a document's file. A PDF, a Word file and the like are refused, since their bytes are not their text.
pub fn text(bytes: &[u8]) -> Result<String> {
    let text = decode(bytes);
    if text.contains('\0') || text.starts_with("%PDF-") {
        return Err(Error::wrong("the file", "plain text or Markdown", "binary"));
    }
    Ok(text)
}

/// The rows of JSON Lines, a JSON array, CSV, TSV, or a FewRel, OpenNRE, SemEval, TACRED or DocRED file.
///
/// JSON Lines are read as they are asked for, and the other forms whole. A row that cannot be
/// read keeps its place, and holds its error.
pub fn rows<'a>(input: impl Read + 'a) -> Result<Rows<'a>> {
    let mut input = BufReader::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input));
    let mut start = Vec::new();
    let mut capped = input.by_ref().take(limits::FILE_BYTES.most as u64 + 1);
    while start.trim_ascii().is_empty() && capped.read_until(b'\n', &mut start)? > 0 {}
    let first_line: serde_json::Result<Value> = serde_json::from_slice(&start);
    if first_line.as_ref().is_ok_and(|row| row.is_object() && !benchmarks::is_fewrel(row)) {
        return Ok(json_lines(Cursor::new(start).chain(input)));
    }
    capped.read_to_end(&mut start)?;
    limits::FILE_BYTES.check(start.len())?;
    let text = decode(&start);
    let array_goes_on = text.trim_start().starts_with('[') && first_line.is_err_and(|error| error.is_eof());
    let failure = if text.trim_start().starts_with(['[', '{']) {
        match serde_json::from_str(&text) {
            Ok(document) => return Ok(json_document(document)),
            Err(error) => error.into(),
        }
    } else if let Some(rows) = semeval::rows(&text).map(Ok).or_else(|| table::rows(&text)) {
        return Ok(Box::new(rows?.into_iter()));
    } else {
        Error::UnknownForm
    };
    // JSON Lines whose first row is broken: that row gets its error, and the rest go on.
    let is_row = |line: &str| serde_json::from_str::<Value>(line).is_ok_and(|row| row.is_object());
    let one_broken_row = text.trim_start().starts_with('{') && text.trim().lines().count() == 1;
    if text.trim().is_empty() || one_broken_row || (!array_goes_on && text.lines().any(is_row)) {
        return Ok(json_lines(Cursor::new(text)));
    }
    Err(failure)
}

/// Each row's examples, with their places. The first mistake is an error.
pub fn examples(rows: impl IntoIterator<Item = Row>) -> Result<Vec<(Place, Example)>> {
    let example = |(row, count): (Row, usize)| {
        limits::EXAMPLES.check(count)?;
        Ok((row.place, row.example()?))
    };
    rows.into_iter().flat_map(Row::into_pairs).zip(1..).map(example).collect()
}

fn json_document<'a>(document: Value) -> Rows<'a> {
    let items = match document {
        Value::Array(items) => items,
        document if benchmarks::is_fewrel(&document) => benchmarks::fewrel_rows(document),
        document => vec![document],
    };
    Box::new(items.into_iter().zip(1..).flat_map(|(item, number)| benchmarks::rows(Place::Item(number), item)))
}

fn json_lines<'a>(mut input: impl BufRead + 'a) -> Rows<'a> {
    let mut failed = false;
    let lines = std::iter::from_fn(move || {
        let line = (!failed).then(|| next_line(&mut input).transpose())??;
        failed = matches!(line, Err(Error::Io(_)));
        Some(line)
    });
    Box::new(lines.zip(1..).flat_map(|(line, number)| {
        let place = Place::Line(number);
        let parse = |line: String| (!line.trim().is_empty()).then(|| serde_json::from_str(line.trim_end())).transpose();
        match line.and_then(|line| Ok(parse(line)?)) {
            Ok(None) => Vec::new(),
            Ok(Some(row)) => benchmarks::rows(place, row),
            Err(error) => vec![Row::failed(place, error)],
        }
    }))
}

fn next_line(input: &mut impl BufRead) -> Result<Option<String>> {
    let mut line = Vec::new();
    input.by_ref().take(limits::ROW_BYTES.most as u64 + 1).read_until(b'\n', &mut line)?;
    if let Err(error) = limits::ROW_BYTES.check(line.len()) {
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        return Err(error);
    }
    Ok((!line.is_empty()).then(|| decode(&line)))
}
