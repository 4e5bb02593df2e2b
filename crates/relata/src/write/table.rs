//! Output rows as the cells of a spreadsheet.

use serde_json::{Map, Value};

use crate::Result;

/// A row's values by column: `head` and `head_start` for a span, `score:name` for each score.
pub fn cells(row: &Value) -> Map<String, Value> {
    let mut cells = Map::new();
    for (name, value) in row.as_object().into_iter().flatten() {
        match (name.as_str(), value.as_object()) {
            ("head" | "tail" | "sentence", Some(span)) => {
                let column = |key: &String| if key == "text" { name.clone() } else { format!("{name}_{key}") };
                cells.extend(span.iter().map(|(key, value)| (column(key), value.clone())));
            }
            ("scores", Some(scores)) => {
                cells.extend(scores.iter().map(|(name, score)| (format!("score:{name}"), score.clone())))
            }
            ("error", Some(error)) => cells.extend(error.get("message").map(|message| (name.clone(), message.clone()))),
            _ => cells.extend([(name.clone(), value.clone())]),
        }
    }
    cells
}

/// One line of CSV. Text that a spreadsheet would run as a formula gets an apostrophe before it.
pub fn csv_line<'a>(values: impl IntoIterator<Item = &'a Value>) -> Result<Vec<u8>> {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text)
            if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) =>
        {
            format!("'{text}")
        }
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    // Where the list separator is a semicolon, a spreadsheet would split an unquoted cell at one.
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(Vec::new());
    writer.write_record(values.into_iter().map(cell)).map_err(std::io::Error::from)?;
    Ok(writer.into_inner().map_err(|error| error.into_error())?)
}
