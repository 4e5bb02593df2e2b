//! The bindings in a browser: on WebGPU with the `webgpu` feature, and else on the CPU.

#![cfg(target_family = "wasm")]

use js_sys::{JSON, Reflect};
use relata_wasm::{Classifier, Engine};
use serde_json::{Value, json};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

const WEBGPU: bool = cfg!(feature = "webgpu");
const TOLERANCE: f64 = 0.05;
static MODEL: &[u8] = include_bytes!("../../../models/relata.safetensors");

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn to_js(value: impl Into<Value>) -> JsValue {
    JSON::parse(&value.into().to_string()).unwrap()
}

fn from_js(value: JsValue) -> Vec<Value> {
    serde_wasm_bindgen::from_value(value).unwrap()
}

async fn classifier() -> Classifier {
    let engine = Engine::load(MODEL.to_vec(), WEBGPU).await.unwrap();
    let relations = JSON::parse(include_str!("task/relations.json")).unwrap();
    engine.learn(to_js(lines(include_str!("task/examples.jsonl"))), relations).await.unwrap()
}

fn greatest_difference(answers: &[Value], native: &[Value]) -> f64 {
    assert_eq!(answers.len(), native.len());
    let differences = answers.iter().zip(native).flat_map(|(answer, native)| {
        let scores = native["scores"].as_object().unwrap().iter();
        scores.map(|(name, score)| (answer["scores"][name].as_f64().unwrap() - score.as_f64().unwrap()).abs())
    });
    differences.reduce(f64::max).unwrap()
}

#[wasm_bindgen_test]
async fn scores_match_the_native_ones() {
    let pairs = to_js(lines(include_str!("task/pairs.jsonl")));
    let answers = from_js(classifier().await.classify(pairs, 1, None).await.unwrap());
    assert_eq!([&answers[0]["relation"], &answers[1]["relation"]], ["founded", "based in"]);
    // The emoji before it is two UTF-16 units.
    assert_eq!(answers[1]["head"], json!({"text": "Café Zoë", "start": 3, "end": 11}));

    // scripts/test-wasm.sh asks the native command afresh. wasm-pack alone has only the recorded answers.
    if let Some(native) = option_env!("RELATA_NATIVE_ANSWERS") {
        let difference = greatest_difference(&answers, &lines(native));
        console_log!("greatest difference from the native scores: {difference:.6}");
        assert!(difference <= TOLERANCE, "a score is {difference} from the native one");
    }
    let difference = greatest_difference(&answers, &lines(include_str!("task/native.jsonl")));
    assert!(
        difference <= TOLERANCE,
        "a score is {difference} from the recorded one: if the model has changed, run `scripts/test-wasm.sh update`"
    );
}

#[wasm_bindgen_test]
async fn extracts_with_given_and_found_mentions_and_goes_on_past_a_bad_row() {
    let text = "Maria founded Kestrel.";
    let documents = json!([
        {"text": text, "entities": [{"start": 0, "end": 5}, {"start": 14, "end": 21}]},
        {"id": "no text"},
        {"text": text},
    ]);
    let found = from_js(classifier().await.extract(to_js(documents), 5, false, None, Some(0.2)).await.unwrap());
    for (triples, id) in [(&found[0], 5), (&found[2], 7)] {
        let is_founding = |triple: &&Value| triple["head"]["text"] == "Maria" && triple["relation"] == "founded";
        let triple = triples.as_array().unwrap().iter().find(is_founding).expect("the founding is found");
        assert_eq!((&triple["id"], &triple["tail"]["text"]), (&json!(id), &json!("Kestrel")));
    }
    assert_eq!((&found[1]["id"], &found[1]["error"]["code"]), (&json!("no text"), &json!("missing_field")));
}

#[wasm_bindgen_test]
async fn half_a_model_is_an_error_with_a_code() {
    let error = Engine::load(MODEL[..MODEL.len() / 2].to_vec(), WEBGPU).await.err().expect("the load fails");
    assert_eq!(Reflect::get(&error.into(), &"code".into()).unwrap(), "bad_model");
}
