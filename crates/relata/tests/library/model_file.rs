//! Model files: whole, damaged, newer, and with relations built in.

use relata::{BUNDLED, Device, Model};

use crate::{COMPANIES, answers, file, pairs_of, task};

fn refusal(bytes: Vec<u8>) -> relata::Error {
    Model::from_bytes(bytes, &Device::cpu()).err().expect("the file is refused")
}

fn replaced(bytes: &[u8], old: &str, new: &str) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
    [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..]].concat()
}

#[test]
fn the_bundled_model_is_at_most_25_megabytes() {
    assert!(BUNDLED.len() <= 25_000_000);
}

#[test]
fn what_is_not_a_whole_model_is_refused() {
    let page = b"<!doctype html><title>Not found</title>".to_vec();
    for bytes in
        [Vec::new(), page, BUNDLED[..BUNDLED.len() / 2].to_vec(), file("tests/fixtures/tiny-bert/model.safetensors")]
    {
        assert_eq!(refusal(bytes).code(), "bad_model");
    }
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let error = refusal(replaced(BUNDLED, r#"\"format\":1"#, r#"\"format\":9"#));
    assert_eq!(error.code(), "newer_model");
    assert!(error.to_string().contains("format 9"), "{error}");
}

#[test]
fn built_in_relations_give_the_same_answers_and_hold_no_text() {
    let bytes = COMPANIES.to_model_bytes().unwrap();
    assert!(!bytes.windows(8).any(|window| window == b"Tidewell"));
    let classifier = Model::from_bytes(bytes, &Device::cpu()).unwrap().learn(&[], &[]).unwrap();
    assert_eq!(answers(&classifier, &pairs_of("companies")), answers(&COMPANIES, &pairs_of("companies")));
}

#[test]
fn a_model_of_format_1_opens() {
    let model = Model::from_bytes(file("models/format-1/model.safetensors"), &Device::cpu()).unwrap();
    assert_eq!(model.info().training[0].steps, 2);
    let examples = task("companies").0;
    assert_eq!(model.learn(&examples, &[]).unwrap().classify(&examples[7].pair).unwrap().nearest, Some(7));
}
