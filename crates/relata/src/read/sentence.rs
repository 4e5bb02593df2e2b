//! Labelled sentences: what training and the prose benchmark read.

use serde::Deserialize;
use serde_json::{Value, json};

use super::Row;
use crate::text::{Mention, is_none_label};
use crate::{Error, Result, limits};

/// An ordered pair of a sentence's mentions, by their indices.
#[derive(Clone, Debug, Deserialize, PartialEq, Eq)]
pub struct Fact {
    /// The head's index.
    pub head: usize,
    /// The tail's index.
    pub tail: usize,
    /// The relation, or `None` for no relation.
    pub relation: Option<String>,
}

/// A text with its mentions and the relations among them.
#[derive(Clone, Debug, Default)]
pub struct Sentence {
    /// The text.
    pub text: String,
    /// Its mentions.
    pub mentions: Vec<Mention>,
    /// The labelled pairs.
    pub facts: Vec<Fact>,
    /// Pairs that count neither as related nor as unrelated.
    pub unsure: Vec<Fact>,
    /// The relation that this sentence comes close to stating, and does not state.
    pub near: Option<String>,
    /// Whether every mention is listed.
    pub all_mentions: bool,
    /// Whether every pair that is not listed is unrelated.
    pub all_facts: bool,
}

impl Row {
    /// The row as a labelled sentence: one with `entities` and perhaps `relations`, or one example.
    pub fn sentence(self) -> Result<Sentence> {
        self.read(|row| {
            let text = row.text()?.to_owned();
            let Some(mentions) = row.entities()? else {
                let example = row.read_example()?;
                let mentions =
                    [example.pair.head(), example.pair.tail()].map(|span| Mention { span, kind: None }).into();
                let facts = vec![Fact { head: 0, tail: 1, relation: example.relation }];
                return Ok(Sentence { text: example.pair.text().to_owned(), mentions, facts, ..Sentence::default() });
            };
            limits::MENTIONS.check(mentions.len())?;
            Ok(Sentence {
                text,
                facts: row.facts("relations", mentions.len())?,
                unsure: row.facts("unsure", mentions.len())?,
                near: row.field("near").and_then(Value::as_str).map(str::to_owned),
                mentions,
                all_mentions: true,
                all_facts: row.field("relations").is_some(),
            })
        })
    }

    /// The row itself or, if it is a labelled sentence, one row for each of its relations.
    pub fn into_pairs(self) -> Vec<Self> {
        let Some(entities) = self.field("entities").and_then(Value::as_array) else { return vec![self] };
        if self.field("relations").is_none() || self.field("head").is_some() {
            return vec![self];
        }
        let pair = |fact: Fact| {
            let (head, tail) = (&entities[fact.head], &entities[fact.tail]);
            let row = json!({"id": self.field("id"), "text": self.field("text"), "head": head, "tail": tail, "relation": fact.relation});
            Self::new(self.place, row, self.unit)
        };
        match self.facts("relations", entities.len()) {
            Ok(facts) => facts.into_iter().map(pair).collect(),
            Err(error) => vec![Self::failed(self.place, error)],
        }
    }

    fn facts(&self, field: &str, mentions: usize) -> Result<Vec<Fact>> {
        let Some(list) = self.field(field) else { return Ok(Vec::new()) };
        let valid = |fact: &Fact| fact.head != fact.tail && fact.head.max(fact.tail) < mentions;
        let facts = Vec::<Fact>::deserialize(list).ok().filter(|facts| facts.iter().all(valid));
        let mut facts = facts
            .ok_or_else(|| Error::wrong(format!("\"{field}\""), "a list of two different entities' indices", list))?;
        for fact in &mut facts {
            fact.relation.take_if(|name| is_none_label(name));
        }
        Ok(facts)
    }
}
