//! The relations file: a map from each name to what is known of it.

use serde::Deserialize;
use serde_json::Value;

use crate::text::Relation;
use crate::{Error, Result};

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Entry {
    /// As in FewRel's `pid2name.json`: a name in words, and a description.
    Named(String, String),
    Full {
        description: Option<String>,
        #[serde(default)]
        symmetric: bool,
    },
    Description(Option<String>),
}

/// Reads a relations file.
pub fn relations(bytes: &[u8]) -> Result<Vec<Relation>> {
    relations_from_json(&serde_json::from_str(&super::decode(bytes))?)
}

/// Reads `{"name": {"description": "...", "symmetric": true}}`. A description may stand alone.
pub fn relations_from_json(map: &Value) -> Result<Vec<Relation>> {
    let entries =
        map.as_object().ok_or_else(|| Error::wrong("the relations", "an object with one key for each", map))?;
    let relation = |(name, entry): (&String, &Value)| {
        let wrong =
            |_| Error::wrong(format!("\"{name}\""), "an object with only \"description\" and \"symmetric\"", entry);
        let (title, description, symmetric) = match Entry::deserialize(entry).map_err(wrong)? {
            Entry::Named(words, description) => (Some(words), Some(description), false),
            Entry::Full { description, symmetric } => (None, description, symmetric),
            Entry::Description(description) => (None, description, false),
        };
        Ok(Relation { name: name.trim().to_owned(), title, description, symmetric })
    };
    entries.iter().map(relation).collect()
}
