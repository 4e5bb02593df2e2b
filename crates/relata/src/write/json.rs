//! The rows that `classify` and `extract` give, as JSON.

use serde_json::{Map, Value, json};

use crate::read::{Place, Row};
use crate::text::{Offsets, Span, Unit};
use crate::{Answer, Example, Failure, Mention, Pair, Relation, Triple};

fn probability(value: f64) -> f64 {
    (value * 1e6).round() / 1e6
}

fn span(offsets: &Offsets, span: &Span) -> Value {
    let range = offsets.in_units(span);
    json!({"text": &offsets.text()[span.clone()], "start": range.start, "end": range.end})
}

/// What an input row passes on to its output.
pub(crate) struct Envelope {
    pub id: Value,
    pub place: Place,
    pub unit: Unit,
    /// The fields that relata does not read.
    pub extra: Map<String, Value>,
}

impl Envelope {
    /// Adds the extra fields. One whose name is taken gets `input_` before it.
    fn with_extra(&self, mut row: Value) -> Value {
        for (name, value) in &self.extra {
            let mut free = name.clone();
            while row.get(&free).is_some() || free == "error" || (free != *name && self.extra.contains_key(&free)) {
                free.insert_str(0, "input_");
            }
            row[free] = value.clone();
        }
        row
    }

    pub fn answer(&self, pair: &Pair, answer: &Answer, relations: &[Relation]) -> Value {
        let offsets = Offsets::new(pair.text(), self.unit);
        let scores = relations
            .iter()
            .zip(&answer.scores)
            .map(|(relation, &score)| (relation.name.clone(), probability(score).into()));
        self.with_extra(json!({
            "id": self.id,
            "head": span(&offsets, &pair.head()),
            "tail": span(&offsets, &pair.tail()),
            "relation": answer.relation,
            "confidence": probability(answer.confidence),
            "scores": scores.collect::<Map<_, _>>(),
            "nearest": answer.nearest.map(|index| index + 1),
        }))
    }

    pub fn triples(&self, text: &str, triples: &[Triple]) -> Vec<Value> {
        let offsets = Offsets::new(text, self.unit);
        let mention = |mention: &Mention| {
            let mut value = span(&offsets, &mention.span);
            if let Some(kind) = &mention.kind {
                value["type"] = kind.as_str().into();
            }
            value
        };
        let row = |triple: &Triple| {
            self.with_extra(json!({
                "id": self.id,
                "head": mention(&triple.head),
                "tail": mention(&triple.tail),
                "relation": triple.relation,
                "confidence": probability(triple.confidence),
                "sentence": span(&offsets, &triple.sentence),
            }))
        };
        triples.iter().map(row).collect()
    }
}

/// The row that stands in for one that could not be answered.
pub fn failure(Failure { id, error }: &Failure) -> Value {
    json!({"id": id, "error": {"code": error.code(), "message": error.to_string()}})
}

fn pair(pair: &Pair, unit: Unit) -> Value {
    let offsets = Offsets::new(pair.text(), unit);
    json!({"text": pair.text(), "head": span(&offsets, &pair.head()), "tail": span(&offsets, &pair.tail())})
}

/// An example as a row that reads back as the same example.
pub fn example(example: &Example, unit: Unit) -> Value {
    let mut row = pair(&example.pair, unit);
    row["relation"] = example.relation.as_deref().unwrap_or("none").into();
    row
}

/// A row of any form as a pair with its id and its extra fields, or as the failure to read it.
pub fn pair_row(row: Row, number: usize, unit: Unit) -> Value {
    let envelope = row.envelope(number);
    match row.pair() {
        Ok(read) => {
            let mut row = pair(&read, unit);
            row["id"] = envelope.id.clone();
            envelope.with_extra(row)
        }
        Err(error) => failure(&Failure::new(envelope.id, error)),
    }
}
