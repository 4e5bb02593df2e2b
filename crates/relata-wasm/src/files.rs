//! The command's readers and writers. Offsets count code points in a file, and UTF-16 units in JavaScript.

use relata::read::{self, Row};
use relata::write::{self, Graph};
use relata::{Error, Unit};
use serde_json::{Map, Value, json};
use wasm_bindgen::prelude::*;

use crate::convert::{Thrown, from_js, rows, to_js};

/// The examples in a file of any form that the command reads.
#[wasm_bindgen(js_name = readExamples)]
pub fn read_examples(bytes: &[u8]) -> Result<JsValue, Thrown> {
    let examples = read::examples(read::rows(bytes)?)?;
    to_js(&examples.iter().map(|(_, example)| write::example(example, Unit::Utf16)).collect::<Vec<_>>())
}

/// The pairs in such a file. A row that cannot be read becomes `{ id, error }`.
#[wasm_bindgen(js_name = readPairs)]
pub fn read_pairs(bytes: &[u8]) -> Result<JsValue, Thrown> {
    let rows = read::rows(bytes)?.flat_map(Row::into_pairs).zip(1..);
    to_js(&rows.map(|(row, number)| write::pair_row(row, number, Unit::Utf16)).collect::<Vec<_>>())
}

/// A relations file as the map that `learn` takes.
#[wasm_bindgen(js_name = readRelations)]
pub fn read_relations(bytes: &[u8]) -> Result<JsValue, Thrown> {
    let relations = read::relations(bytes)?.into_iter();
    let entries = relations
        .map(|relation| (relation.name, json!({"description": relation.description, "symmetric": relation.symmetric})));
    to_js(&entries.collect::<Map<_, _>>())
}

/// A text or Markdown file's text, whatever its encoding.
#[wasm_bindgen(js_name = readText)]
pub fn read_text(bytes: &[u8]) -> Result<String, Thrown> {
    Ok(read::text(bytes)?)
}

/// Examples as the JSON Lines that the command reads.
#[wasm_bindgen(js_name = writeExamples)]
pub fn write_examples(examples: JsValue) -> Result<String, Thrown> {
    let examples = read::examples(rows(examples, 1)?)?;
    Ok(examples.iter().map(|(_, example)| format!("{}\n", write::example(example, Unit::CodePoints))).collect())
}

fn merged(triples: JsValue, relations: JsValue) -> Result<Graph, Thrown> {
    let mut graph = Graph::new(&read::relations_from_json(&from_js(relations)?)?);
    from_js::<Vec<Value>>(triples)?.into_iter().for_each(|triple| graph.add(triple));
    Ok(graph)
}

/// Triples merged into `{ nodes, edges }`.
#[wasm_bindgen]
pub fn graph(triples: JsValue, relations: JsValue) -> Result<JsValue, Thrown> {
    to_js(&merged(triples, relations)?)
}

/// The same graph as the bytes of a `graphml` or a `turtle` file.
#[wasm_bindgen(js_name = writeGraph)]
pub fn write_graph(triples: JsValue, relations: JsValue, format: &str) -> Result<Vec<u8>, Thrown> {
    let (graph, mut bytes) = (merged(triples, relations)?, Vec::new());
    match format {
        "graphml" => graph.write_graphml(&mut bytes).map_err(Error::from)?,
        "turtle" => graph.write_turtle(&mut bytes).map_err(Error::from)?,
        _ => {
            return Err(Thrown::new(
                "invalid_value",
                &format!("the format should be graphml or turtle, but is {format}"),
            ));
        }
    }
    Ok(bytes)
}
