//! One row of input, and the pair, example or document in it.

use std::fmt;
use std::ops::Range;

use serde_json::{Map, Value};

use crate::text::{Example, Mention, Offsets, Pair, Unit, Where};
use crate::write::Envelope;
use crate::{Error, Result, limits};

/// The fields that a row's meaning is read from. Any other passes through to the output.
const OWN_FIELDS: [&str; 5] = ["id", "text", "head", "tail", "entities"];

/// Where a row stands in its file, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// A line of text.
    Line(usize),
    /// An item of an array.
    Item(usize),
    /// All of a document that is not made of rows.
    Whole,
}

impl fmt::Display for Place {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(formatter, "line {number}"),
            Self::Item(number) => write!(formatter, "row {number}"),
            Self::Whole => write!(formatter, "the document"),
        }
    }
}

/// The named fields of one row, or the reason why it could not be read.
#[derive(Debug)]
pub struct Row {
    /// Where it was read. Its errors name this place.
    pub place: Place,
    pub(super) fields: Map<String, Value>,
    pub(super) unit: Unit,
    failure: Option<Error>,
}

impl Row {
    /// A row from a JSON object whose offsets count `unit`.
    pub fn new(place: Place, value: Value, unit: Unit) -> Self {
        match value {
            Value::Object(fields) => Self { place, fields, unit, failure: None },
            other => Self::failed(place, Error::wrong("the row", "an object", other)),
        }
    }

    pub(super) fn failed(place: Place, error: Error) -> Self {
        Self { place, fields: Map::new(), unit: Unit::CodePoints, failure: Some(error) }
    }

    /// What its output will carry. Its id is its own, or else `number`.
    pub(crate) fn envelope(&self, number: usize) -> Envelope {
        let extra = self.fields.iter().filter(|(name, _)| !OWN_FIELDS.contains(&name.as_str()));
        let extra = extra.map(|(name, value)| (name.clone(), value.clone())).collect();
        Envelope {
            id: self.field("id").cloned().unwrap_or_else(|| number.into()),
            place: self.place,
            unit: self.unit,
            extra,
        }
    }

    /// The bytes in its text.
    pub fn size(&self) -> usize {
        self.field("text").and_then(Value::as_str).map_or(0, str::len)
    }

    /// The row as a pair to classify.
    pub fn pair(self) -> Result<Pair> {
        self.read(Self::read_pair)
    }

    /// The row as a pair with its relation.
    pub fn example(self) -> Result<Example> {
        self.read(Self::read_example)
    }

    /// The row's text, and its `entities` if it lists them.
    pub fn document(self) -> Result<(String, Option<Vec<Mention>>)> {
        self.read(|row| Ok((row.text()?.to_owned(), row.entities()?)))
    }

    pub(super) fn read<T>(mut self, read: impl FnOnce(&Self) -> Result<T>) -> Result<T> {
        self.failure.take().map_or_else(|| read(&self), Err).map_err(|error| error.at(self.place))
    }

    pub(super) fn field(&self, name: &str) -> Option<&Value> {
        self.fields.get(name).filter(|value| !value.is_null())
    }

    pub(super) fn text(&self) -> Result<&str> {
        let text = self.field("text").ok_or(Error::MissingField { field: "text" })?;
        let text = text.as_str().ok_or_else(|| Error::wrong("\"text\"", "a string", text))?;
        limits::ROW_BYTES.check(text.len())?;
        Ok(text)
    }

    fn read_pair(&self) -> Result<Pair> {
        let text = self.text()?;
        let (head, tail) = match (self.field("head"), self.field("tail")) {
            (None, None) => return Pair::marked(text),
            (None, _) => return Err(Error::MissingField { field: "head" }),
            (_, None) => return Err(Error::MissingField { field: "tail" }),
            (Some(head), Some(tail)) => (head, tail),
        };
        // A year or an amount may arrive as a JSON number.
        let numbers = [head, tail].map(|value| value.as_number().map(ToString::to_string));
        let place = |role, value, number| place(role, value, Option::as_deref(number));
        let pair =
            Pair::with_unit(text, place("head", head, &numbers[0])?, place("tail", tail, &numbers[1])?, self.unit)?;
        agree("head", head, &text[pair.head()])?;
        agree("tail", tail, &text[pair.tail()])?;
        Ok(pair)
    }

    pub(super) fn read_example(&self) -> Result<Example> {
        let pair = self.read_pair()?;
        match self.fields.get("relation") {
            Some(Value::Null) => Ok(pair.labelled("none")),
            Some(Value::String(name)) if !name.trim().is_empty() => Ok(pair.labelled(name)),
            Some(Value::Number(name)) => Ok(pair.labelled(&name.to_string())),
            Some(other) => Err(Error::wrong("\"relation\"", "a name or none", other)),
            None => Err(Error::MissingField { field: "relation" }),
        }
    }

    pub(super) fn entities(&self) -> Result<Option<Vec<Mention>>> {
        let Some(entities) = self.field("entities") else { return Ok(None) };
        let list = entities.as_array().ok_or_else(|| Error::wrong("\"entities\"", "a list", entities))?;
        let offsets = Offsets::new(self.text()?, self.unit);
        let mention = |entity: &Value| {
            let span = offsets.in_bytes("entity", range("entity", entity)?)?;
            Ok(Mention { span, kind: entity["type"].as_str().map(str::to_owned) })
        };
        list.iter().map(mention).collect::<Result<_>>().map(Some)
    }
}

fn place<'a>(role: &str, value: &'a Value, number: Option<&'a str>) -> Result<Where<'a>> {
    let named = value["text"].as_str().filter(|_| value.get("start").is_none());
    match value.as_str().or(number).or(named) {
        Some(name) => Ok(Where::Name(name)),
        None => range(role, value).map(Where::Offsets),
    }
}

fn range(role: &str, value: &Value) -> Result<Range<usize>> {
    let offset = |key: &str| value[key].as_u64().and_then(|offset| usize::try_from(offset).ok());
    let range = offset("start").zip(offset("end")).map(|(start, end)| start..end);
    range.ok_or_else(|| Error::wrong(format!("the {role}"), "a name, or whole numbers \"start\" and \"end\"", value))
}

/// Offsets in another unit often land on real text, so a mention that gives its text too is checked.
fn agree(role: &str, mention: &Value, at_offsets: &str) -> Result<()> {
    match mention["text"].as_str() {
        Some(text) if text.trim() != at_offsets.trim() => {
            Err(Error::wrong(format!("the text at the {role}'s offsets"), "its \"text\"", format!("{at_offsets:?}")))
        }
        _ => Ok(()),
    }
}
