//! The library as a program uses it, with the bundled model.

mod answers;
mod data;
mod devices;
mod extraction;
mod measuring;
mod model_file;
mod properties;
mod readers;
mod spans;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use relata::{Answer, Classifier, Example, Model, Pair, Relation, read};

static MODEL: LazyLock<Model> = LazyLock::new(|| Model::bundled().unwrap());
static COMPANIES: LazyLock<Classifier> = LazyLock::new(|| learn(&MODEL, "companies"));

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

fn file(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

fn examples_in(bytes: &[u8]) -> relata::Result<Vec<Example>> {
    Ok(read::examples(read::rows(bytes)?)?.into_iter().map(|(_, example)| example).collect())
}

/// One of the tasks in examples/.
fn task(name: &str) -> (Vec<Example>, Vec<Relation>) {
    let relations = read::relations(&file(&format!("examples/{name}/relations.json"))).unwrap();
    (examples_in(&file(&format!("examples/{name}/examples.jsonl"))).unwrap(), relations)
}

fn learn(model: &Model, name: &str) -> Classifier {
    let (examples, relations) = task(name);
    model.learn(&examples, &relations).unwrap()
}

fn pairs_of(name: &str) -> Vec<Pair> {
    read::rows(file(&format!("examples/{name}/pairs.jsonl")).as_slice())
        .unwrap()
        .map(|row| row.pair().unwrap())
        .collect()
}

/// A pair written as "[head] and {tail}".
fn pair(text: &str) -> Pair {
    Pair::marked(&text.replace('[', "<h>").replace(']', "</h>").replace('{', "<t>").replace('}', "</t>")).unwrap()
}

fn answers(classifier: &Classifier, pairs: &[Pair]) -> Vec<Answer> {
    classifier.classify_all(pairs, classifier.none_rate()).unwrap().into_iter().map(Result::unwrap).collect()
}

/// The answer's name, or "none".
fn relation(classifier: &Classifier, text: &str) -> String {
    classifier.classify(&pair(text)).unwrap().relation.unwrap_or("none".to_owned())
}
