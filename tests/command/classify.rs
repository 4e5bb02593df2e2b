//! `relata classify`, `learn` and `info`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::{EXAMPLES, PAIRS, RELATIONS, Ran, Scratch, command, run, sliced};

const ROW: &str = r#"{"text": "Ada Brandt founded Norvane.", "head": "Ada Brandt", "tail": "Norvane"}"#;

fn classify(options: &[&str], input: &str) -> Ran {
    run(&[&["classify", "--examples", EXAMPLES], options].concat(), input)
}

#[test]
fn an_answer_has_the_documented_fields() {
    let row = classify(&[], ROW).succeeded().rows().remove(0);
    assert!(row.as_object().unwrap().keys().eq(["id", "head", "tail", "relation", "confidence", "scores", "nearest"]));
    assert_eq!((&row["id"], &row["relation"]), (&json!(1), &json!("founded")));
    assert_eq!(row["tail"], json!({"text": "Norvane", "start": 19, "end": 26}));
    assert!(row["scores"].as_object().unwrap().keys().eq(["founded", "works for", "acquired", "based in"]));
    assert_eq!(row["confidence"], row["scores"]["founded"]);
    assert!((1..=5).contains(&row["nearest"].as_u64().unwrap()));
}

#[test]
fn offsets_count_code_points() {
    let text = "🙂 → かな Zoe\u{308} 👩‍🔬 Bé founded Caf\u{e9} 🙂 Nord.";
    let by_name = json!({"text": text, "head": "Zoe\u{308} 👩‍🔬 Bé", "tail": "Caf\u{e9} 🙂 Nord"});
    let row = classify(&[], &by_name.to_string()).succeeded().rows().remove(0);
    assert_eq!(
        [sliced(text, &row["head"]), sliced(text, &row["tail"])],
        [by_name["head"].clone(), by_name["tail"].clone()].map(|name| name.as_str().unwrap().to_owned())
    );
    let by_offsets = json!({"text": text, "head": row["head"], "tail": row["tail"]});
    assert_eq!(classify(&[], &by_offsets.to_string()).rows(), [row]);
}

#[test]
fn a_bad_row_keeps_its_place_and_the_rest_go_on() {
    let input = ["not json", ROW, "", &ROW.replace("\"Ada Brandt\",", "\"Bo\", \"id\": \"x\","), "[]", ROW].join("\n");
    let ran = classify(&[], &input);
    let rows = ran.rows();
    let summary: Vec<Value> = rows.iter().map(|row| json!([row["id"], row["error"]["code"]])).collect();
    assert_eq!(
        json!(summary),
        json!([[1, "invalid_json"], [2, null], ["x", "mention_not_found"], [4, "invalid_value"], [5, null]])
    );
    assert_eq!(rows[2]["error"]["message"], "line 4: the head \"Bo\" is not in the text");
    assert_eq!(ran.status, 1);
    assert_eq!(classify(&[], "").succeeded().stdout, "");
}

#[test]
fn a_run_that_cannot_start_says_why() {
    let scratch = Scratch::new();
    let wrong =
        scratch.write("wrong.jsonl", format!("\n{}", ROW.replace("\"Norvane\"}", "\"Corvex\", \"relation\": \"r\"}")));
    run(&["classify", "--examples", &wrong], ROW)
        .refused("wrong.jsonl: line 2: the tail \"Corvex\" is not in the text");
    run(&["classify"], ROW).refused("--examples FILE or --relations FILE");
    run(&["classify", "--examples", "-"], ROW).refused("standard input can be read only once");
    classify(&["missing.jsonl"], "").refused("missing.jsonl");
    classify(&["--none-rate", "1"], ROW).refused("below 1");
    classify(&["--model", &scratch.write("cut", &relata::BUNDLED[..1_000_000])], ROW).refused("cut: not a model file");
}

#[test]
fn doubtful_examples_get_warnings() {
    let scratch = Scratch::new();
    let labelled = |name: &str| ROW.replace('}', &format!(", \"relation\": \"{name}\"}}\n"));
    let ran =
        run(&["classify", "--examples", &scratch.write("e.jsonl", labelled("founded") + &labelled("Founded"))], ROW)
            .succeeded();
    assert!(ran.stderr.contains("line 2: \"Founded\" differs only in case"), "{ran:?}");
    assert!(ran.stderr.contains("line 2: this pair is \"Founded\" here, but \"founded\" at line 1"), "{ran:?}");
}

#[test]
fn each_answer_comes_before_the_next_row_is_sent() {
    let mut child = command(&["classify", "--examples", EXAMPLES]).spawn().unwrap();
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for number in 1..=2 {
        writeln!(stdin, "{ROW}").unwrap();
        assert!(lines.next().unwrap().unwrap().starts_with(&format!("{{\"id\":{number},")));
    }
    // The reader goes away, as `head` does.
    drop(lines);
    writeln!(stdin, "{ROW}").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn each_option_counts() {
    let output = |options: &[&str]| classify(&[options, &[PAIRS]].concat(), "").succeeded().stdout;
    let plain = output(&[]);
    let changes: [&[&str]; 4] =
        [&["--relations", RELATIONS], &["--none-rate", "0.9"], &["--format", "table"], &["--model", "models/format-1"]];
    for options in changes {
        assert_ne!(output(options), plain, "{options:?}");
    }
    assert!(!output(&["--none-rate", "0"]).contains("\"relation\":null"));
    assert_eq!(output(&["--threads", "1", "--device", "cpu"]), plain);
    assert_eq!(run(&["info", "--threads", "3", "--format", "json"], "").rows()[0]["devices"]["cpu"]["threads"], 3);
}

#[test]
fn extra_columns_pass_through_and_cannot_become_formulas() {
    let table = "Note;Text;Head;Tail;Relation\n=1+1;Ada Brandt founded @Norvane.;Ada Brandt;@Norvane;mine\n";
    let row = classify(&[], table).succeeded().rows().remove(0);
    assert_eq!((&row["Note"], &row["input_relation"]), (&json!("=1+1"), &json!("mine")));
    let csv = classify(&["--format", "csv"], table).succeeded().stdout;
    assert!(csv.contains("\"'=1+1\"") && csv.contains("\"'@Norvane\""), "{csv}");
}

#[test]
fn learned_relations_are_saved_and_never_overwritten_unasked() {
    let scratch = Scratch::new();
    let model = scratch.path("firms.safetensors");
    let learn = ["learn", "--examples", EXAMPLES, "--out", &model];
    run(&learn, "").succeeded();
    run(&learn, "").refused("--force");
    assert_eq!(run(&["classify", "--model", &model], ROW).succeeded().stdout, classify(&[], ROW).stdout);
    assert!(run(&["info", "--model", &model], "").succeeded().stdout.contains("founded, works for"));
}

#[test]
fn info_credits_the_data_and_completions_print() {
    assert!(run(&["info"], "").succeeded().stdout.contains("FewRel"));
    assert!(run(&["completions", "bash"], "").succeeded().stdout.contains("--none-rate"));
}
