//! Seeded property tests: whatever the input, spans slice back and nothing panics.

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use relata::read::{self, Place, Row};
use relata::{Device, Document, Model, Pair, Unit, write};

use crate::{file, task};

const PIECES: [&str; 32] = [
    "Ada",
    "Dr.",
    "J.",
    " ",
    " ",
    " ",
    ". ",
    "?",
    "\n",
    "\r\n",
    "\n\n",
    "🙂",
    "👩‍🔬",
    "→",
    "かな",
    "漢。",
    "é",
    "e\u{301}",
    "İ",
    "ß",
    "\u{0}",
    "\u{200b}",
    "\"",
    "**",
    "- ",
    "# ",
    "`",
    "[a](b)",
    "&amp;",
    "|",
    "1. ",
    "<h>",
];

fn text(rng: &mut ChaCha8Rng, most: usize) -> String {
    (0..rng.random_range(0..most)).map(|_| *PIECES.choose(rng).unwrap()).collect()
}

fn mutate(bytes: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    let at = rng.random_range(0..bytes.len());
    match rng.random_range(0..3) {
        0 => bytes.truncate(at),
        1 => bytes[at] ^= 1 << rng.random_range(0..8),
        _ => bytes.insert(at, *b"\"{}[],;\t\n-9\xff".choose(rng).unwrap()),
    }
    bytes
}

#[test]
fn offsets_slice_back_in_every_unit() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    for _ in 0..500 {
        let [before, head, between, tail] = [300, 4, 9, 4].map(|most| text(rng, most) + "x");
        let all = [before.as_str(), &head, &between, &tail].concat();
        let example = Pair::new(&all, before.len()..before.len() + head.len(), all.len() - tail.len()..all.len())
            .unwrap()
            .labelled("r");
        for (unit, start) in [(Unit::CodePoints, before.chars().count()), (Unit::Utf16, before.encode_utf16().count())]
        {
            let row = write::example(&example, unit);
            assert_eq!(row["head"]["start"], start);
            assert_eq!(Row::new(Place::Whole, row, unit).example().unwrap(), example);
        }
    }
}

#[test]
fn any_text_gives_triples_inside_their_sentences() {
    let model = Model::from_bytes(file("models/format-1/model.safetensors"), &Device::cpu()).unwrap();
    let (classifier, rng) = (model.learn(&task("companies").0, &[]).unwrap(), &mut ChaCha8Rng::seed_from_u64(2));
    let mut seen = 0;
    for round in 0..600 {
        let text = text(rng, 40);
        let document = Document { text: &text, markdown: round % 2 == 0, ..Document::default() };
        for triple in classifier.extract_all(&[document], 0.0).unwrap().remove(0).unwrap() {
            for span in [triple.head.span, triple.tail.span] {
                assert!(
                    triple.sentence.start <= span.start && span.end <= triple.sentence.end && text.get(span).is_some(),
                    "{text:?}"
                );
            }
            seen += 1;
        }
    }
    assert!(seen > 100);
}

#[test]
fn a_damaged_file_gives_rows_or_errors() {
    let samples: [&[u8]; 5] = [
        br#"{"text": "A met B", "head": {"start": 0, "end": 1}, "tail": "B", "relation": "r"}"#,
        b"id,text,head_start,head_end,tail,relation\r\n1,\"A, met B\",0,1,B,r\r\n",
        b"1\t\"<e1>A</e1> met <e2>B</e2>\"\nr\nComment:\n",
        br#"{"r": [{"tokens": ["A", "B"], "h": ["", "", [[0]]], "t": ["", "", [[1]]]}]}"#,
        br#"[{"sents": [["A", "B"]], "vertexSet": [[{"sent_id": 0, "pos": [0, 1]}], [{"sent_id": 0, "pos": [1, 2]}]], "labels": [{"h": 0, "t": 1, "r": "r", "evidence": [0]}]}]"#,
    ];
    let rng = &mut ChaCha8Rng::seed_from_u64(3);
    for sample in samples.iter().cycle().take(10_000) {
        match crate::examples_in(&mutate(sample, rng)) {
            Ok(examples) => {
                assert!(examples.iter().all(|example| example.pair.text().get(example.pair.head()).is_some()))
            }
            Err(error) => assert!(!error.to_string().is_empty()),
        }
    }
    assert_eq!(read::rows(&b" \n"[..]).unwrap().count(), 0);
}

#[test]
fn a_damaged_model_never_answers_differently() {
    let (bytes, rng) = (file("models/format-1/model.safetensors"), &mut ChaCha8Rng::seed_from_u64(4));
    let examples = &task("companies").0[..3];
    let answer = |bytes: Vec<u8>| {
        Model::from_bytes(bytes, &Device::cpu())?.learn(&examples[..2], &[])?.classify(&examples[2].pair)
    };
    let expected = answer(bytes.clone()).unwrap();
    for round in 0..400 {
        // Half of the damage goes to the header.
        let (front, back) = bytes.split_at(if round % 2 == 0 { 20_000 } else { bytes.len() });
        assert!(answer([&mutate(front, rng), back].concat()).ok().is_none_or(|answer| answer == expected));
    }
}
