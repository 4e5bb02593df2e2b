//! CSV and TSV as spreadsheets export them.

use csv::{ReaderBuilder, StringRecord};
use serde_json::{Map, Value, json};

use super::{Place, Row};
use crate::text::Unit;
use crate::{Error, Result};

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this many rows, so that a title may stand above it.
const HEADER_ROWS: usize = 50;
const COLUMNS: [&str; 10] =
    ["id", "text", "head", "tail", "relation", "entities", "head_start", "head_end", "tail_start", "tail_end"];

/// One of our columns under its usual name; any other as it was written.
fn column(cell: &str) -> String {
    let name = cell.trim().to_lowercase().replace([' ', '-', '.'], "_");
    if COLUMNS.contains(&name.as_str()) { name } else { cell.trim().to_owned() }
}

/// Each record with the line that it starts on.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    // Tab-separated files are often written without quoting, so that a cell may open with a quotation mark.
    let is_open =
        |cell: &str| cell.starts_with('"') && !cell.ends_with('"') && cell[1..].replace("\"\"", "").contains('"');
    let quoting = separator != b'\t' || !text.split(['\t', '\n', '\r']).any(is_open);
    let reader = ReaderBuilder::new()
        .delimiter(separator)
        .quoting(quoting)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    // A flexible reader of valid UTF-8 in memory has no way to fail.
    reader.into_records().flatten().map(|record| {
        let (line, byte) = record.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let skipped = text.as_bytes()[byte..].iter().take_while(|byte| b"\r\n".contains(byte));
        (line + skipped.filter(|&&byte| byte == b'\n').count(), record)
    })
}

/// The rows, if the text is a table with a `text` column.
pub(super) fn rows(text: &str) -> Option<Result<Vec<Row>>> {
    let headers = SEPARATORS.into_iter().rev().flat_map(|separator| {
        records(text, separator).take(HEADER_ROWS).enumerate().filter_map(move |(index, (line, record))| {
            let header: Vec<String> = record.iter().map(column).collect();
            header.iter().any(|name| name == "text").then_some((separator, index, line, header))
        })
    });
    let known = |header: &[String]| header.iter().filter(|name| COLUMNS.contains(&name.as_str())).count();
    let (separator, index, line, header) =
        headers.max_by_key(|(_, index, _, header)| (known(header), header.len(), usize::MAX - index))?;
    let mut seen = std::collections::HashSet::new();
    if let Some(name) = header.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
        return Some(Err(Error::RepeatedColumn { name: name.clone() }.at(Place::Line(line))));
    }
    let filled = records(text, separator)
        .skip(index + 1)
        .filter(|(_, record)| record.iter().any(|cell| !cell.trim().is_empty()));
    let rows = filled.map(|(line, record)| match fields(&header, &record) {
        Ok(fields) => Row::new(Place::Line(line), fields, Unit::CodePoints),
        Err(error) => Row::failed(Place::Line(line), error),
    });
    Some(Ok(rows.collect()))
}

fn fields(header: &[String], record: &StringRecord) -> Result<Value> {
    if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
        return Err(Error::Cells { expected: header.len(), found: record.len() });
    }
    let mut fields = Map::new();
    for ((name, cell), number) in header.iter().zip(record).zip(1..) {
        let own = COLUMNS.contains(&name.as_str());
        let (name, value) = match name.as_str() {
            _ if cell.trim().is_empty() && (own || name.is_empty()) => continue,
            "" => (format!("column {number}"), cell.into()),
            "entities" => (name.clone(), serde_json::from_str(cell)?),
            "id" => (name.clone(), cell.trim().into()),
            _ => (name.clone(), cell.into()),
        };
        fields.insert(name, value);
    }
    for role in ["head", "tail"] {
        let mut offset = |end| {
            let cell = fields.shift_remove(&format!("{role}_{end}"))?;
            Some(cell.as_str().and_then(|cell| cell.trim().parse::<u64>().ok()).map_or(cell, Value::from))
        };
        let (start, end) = (offset("start"), offset("end"));
        if start.is_some() || end.is_some() {
            fields.insert(role.to_owned(), json!({"text": fields.get(role), "start": start, "end": end}));
        }
    }
    Ok(fields.into())
}
