//! Validates the training sentences in data/.

use std::collections::{HashMap, HashSet};

use relata::read;

use crate::path;

#[test]
fn the_training_sentences_are_well_formed() {
    let (mut texts, mut stated) = (HashSet::new(), HashMap::new());
    let files = path("data").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "jsonl")) {
        let relations = read::relations(&std::fs::read(file.with_extension("relations.json")).unwrap()).unwrap();
        assert!(relations.iter().all(|relation| relation.description.is_some()));
        for row in read::rows(std::fs::File::open(&file).unwrap()).unwrap() {
            let sentence = row.sentence().unwrap();
            let text = &sentence.text;
            assert!(sentence.all_facts && texts.insert(text.clone()), "{text}");
            assert!(sentence.mentions.windows(2).all(|two| two[0].span.end <= two[1].span.start), "{text}");
            for mention in &sentence.mentions {
                assert!(
                    ["PER", "ORG", "LOC", "TIME", "NUM", "MISC", "TERM"].contains(&mention.kind.as_deref().unwrap()),
                    "{text}"
                );
                assert_eq!(text[mention.span.clone()].trim(), &text[mention.span.clone()]);
            }
            assert!(sentence.near.is_some() || !sentence.facts.is_empty(), "{text}");
            for name in sentence.facts.into_iter().map(|fact| fact.relation.unwrap()) {
                assert!(relations.iter().any(|relation| relation.name == name), "{text}");
                *stated.entry(name).or_insert(0) += 1;
            }
        }
    }
    assert!(texts.len() >= 8000 && stated.len() >= 400 && stated.values().all(|&count| count >= 14));
}
