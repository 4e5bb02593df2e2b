//! SemEval-2010 Task 8: a numbered sentence with `<e1>` and `<e2>`, then perhaps its label.

use serde_json::json;

use super::{Place, Row};
use crate::text::Unit;

fn sentence(line: &str) -> Option<(u64, &str)> {
    let (id, quoted) = line.split_once('\t')?;
    let text = quoted.trim().strip_prefix('"')?.strip_suffix('"')?;
    Some((id.trim().parse().ok()?, text))
}

/// The rows, if the text has this form. `e1` is the head, and the label keeps its direction, as in `Cause-Effect(e2,e1)`.
pub(super) fn rows(text: &str) -> Option<Vec<Row>> {
    sentence(text.trim_start().lines().next()?).filter(|(_, text)| text.contains("<e1>"))?;
    let mut lines =
        text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty() && !line.starts_with("Comment")).peekable();
    let mut rows = Vec::new();
    while let Some((line, number)) = lines.next() {
        let Some((id, text)) = sentence(line) else {
            rows.push(Row::failed(
                Place::Line(number),
                crate::Error::wrong("the line", "a number, a tab and a quoted sentence", line),
            ));
            continue;
        };
        let mut row = json!({"id": id, "text": text.replace("e1>", "h>").replace("e2>", "t>")});
        if let Some((label, _)) = lines.next_if(|(line, _)| !line.contains('\t')) {
            row["relation"] = label.trim().into();
        }
        rows.push(Row::new(Place::Line(number), row, Unit::CodePoints));
    }
    Some(rows)
}
