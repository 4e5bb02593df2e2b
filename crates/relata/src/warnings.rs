//! Likely mistakes in examples, which do not stop a run.

use std::collections::HashMap;

use crate::read::Place;
use crate::{Example, Relation};

/// One message for each pair that is shown under two relations, and for each two names that differ only in case.
pub fn warnings(examples: &[(Place, Example)], relations: &[Relation]) -> Vec<String> {
    let mut messages = Vec::new();
    let mut spellings: HashMap<String, Vec<(&str, String)>> = HashMap::new();
    let described = relations.iter().map(|relation| (relation.name.as_str(), "the relations file".to_owned()));
    let shown = examples.iter().filter_map(|(place, example)| Some((example.relation.as_deref()?, place.to_string())));
    for (name, place) in described.chain(shown) {
        let known = spellings.entry(name.to_lowercase()).or_default();
        if known.iter().all(|(spelling, _)| *spelling != name) {
            messages.extend(known.first().map(|(first, first_place)| {
                format!("{place}: \"{name}\" differs only in case from \"{first}\" ({first_place}), and is taken as another relation")
            }));
            known.push((name, place));
        }
    }
    let mut pairs = HashMap::new();
    for (place, example) in examples {
        let name = example.relation.as_deref().unwrap_or("none");
        let (first_place, first) = *pairs.entry(&example.pair).or_insert((place, name));
        if first != name {
            messages.push(format!("{place}: this pair is \"{name}\" here, but \"{first}\" at {first_place}"));
        }
    }
    messages
}
