//! What users ask about and teach with: pairs of mentions, examples and relations.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Offsets, Span, Unit, locate};
use crate::{Error, Result, error::excerpt};

/// A stretch of text that names something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// Where it is, in bytes.
    pub span: Span,
    /// Its type, such as `PER`, where one was given or found.
    pub kind: Option<String>,
}

/// How a caller points at a mention: by its text, or by its offsets.
#[derive(Clone, Debug)]
pub enum Where<'a> {
    /// The whole-word occurrence of this name that is closest to the other mention.
    Name(&'a str),
    /// End-exclusive offsets.
    Offsets(Range<usize>),
}

impl<'a> From<&'a str> for Where<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<Range<usize>> for Where<'_> {
    fn from(offsets: Range<usize>) -> Self {
        Self::Offsets(offsets)
    }
}

/// A text with two of its mentions chosen. The relation, if any, runs from head to tail.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pair {
    text: String,
    head: Span,
    tail: Span,
}

impl Pair {
    /// Chooses the head and the tail, each by name or by a range of bytes.
    pub fn new<'a>(text: &str, head: impl Into<Where<'a>>, tail: impl Into<Where<'a>>) -> Result<Self> {
        Self::with_unit(text, head.into(), tail.into(), Unit::Bytes)
    }

    /// Like [`Pair::new`], with offsets that count `unit`.
    pub fn with_unit(text: &str, head: Where, tail: Where, unit: Unit) -> Result<Self> {
        let offsets = Offsets::new(text, unit);
        let candidates = |role, place| match place {
            Where::Name(name) => locate::occurrences(text, role, name),
            Where::Offsets(range) => offsets.in_bytes(role, range).map(|span| vec![span]),
        };
        let (heads, tails) = (candidates("head", head)?, candidates("tail", tail)?);
        let (head, tail) = locate::closest(&heads, &tails)
            .ok_or_else(|| Error::SameMention { name: excerpt(&text[heads[0].clone()]) })?;
        Ok(Self { text: text.to_owned(), head, tail })
    }

    /// Reads `<h>head</h>` and `<t>tail</t>` from the text, and takes the markers out.
    pub fn marked(text: &str) -> Result<Self> {
        let (plain, head, tail) = locate::strip_markers(text)?;
        Self::new(&plain, head, tail)
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The head's bytes in the text.
    pub fn head(&self) -> Span {
        self.head.clone()
    }

    /// The tail's bytes in the text.
    pub fn tail(&self) -> Span {
        self.tail.clone()
    }

    /// Makes this pair an example of `relation`, or of no relation if that is `"none"`.
    pub fn labelled(self, relation: &str) -> Example {
        let relation = relation.trim();
        Example { pair: self, relation: (!is_none_label(relation)).then(|| relation.to_owned()) }
    }
}

/// A pair with its right answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The text and its two mentions.
    pub pair: Pair,
    /// The relation's name. `None` shows a pair that must get no relation.
    pub relation: Option<String>,
}

/// What is known of a relation besides its examples.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Relation {
    /// The name that answers use.
    pub name: String,
    /// Its name in words, where `name` is an id such as `P26`.
    pub title: Option<String>,
    /// What it means, such as "the head, a person, works for the tail".
    pub description: Option<String>,
    /// Whether it holds both ways.
    pub symmetric: bool,
}

impl Relation {
    /// A directed relation with no description.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// The words that the encoder reads for this relation. A name such as `r1` or `P26` says nothing.
    pub(crate) fn label(&self) -> Option<String> {
        let name = spaced(self.title.as_ref().unwrap_or(&self.name));
        let meaningful = name
            .split(|character: char| !character.is_alphabetic())
            .any(|word| word.chars().count() > 2 && !["rel", "relation", "label", "class", "type"].contains(&word));
        let description = self.description.as_deref().map(str::trim).filter(|text| !text.is_empty());
        match (meaningful, description) {
            (true, Some(description)) => Some(format!("{name}: {description}")),
            (true, None) => Some(name),
            (false, description) => description.map(str::to_owned),
        }
    }
}

/// Turns `worksFor` and `WORKS_FOR` into `works for`.
fn spaced(name: &str) -> String {
    let mut words = String::new();
    let mut after_lower = false;
    for character in name.chars() {
        if after_lower && character.is_uppercase() {
            words.push(' ');
        }
        words.push(if character == '_' { ' ' } else { character });
        after_lower = character.is_lowercase();
    }
    words.to_lowercase()
}

/// Whether a label means "no relation".
pub(crate) fn is_none_label(label: &str) -> bool {
    ["none", "null", "nota", "no_relation", "na", "other"].iter().any(|none| label.eq_ignore_ascii_case(none))
}
