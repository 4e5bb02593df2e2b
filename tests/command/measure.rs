//! `relata eval`.

use serde_json::json;

use crate::{EXAMPLES, Scratch, root, run};

#[test]
fn a_mislabelled_example_is_pointed_out() {
    let scratch = Scratch::new();
    let wrong = r#"{"text": "Corvex is based in Leeds.", "head": "Corvex", "tail": "Leeds", "relation": "acquired"}"#;
    let examples = scratch.write("e.jsonl", std::fs::read_to_string(root().join(EXAMPLES)).unwrap() + wrong);
    let rows = run(&["eval", "--examples", &examples], "").succeeded().rows();
    assert!(
        rows.iter()
            .any(|row| row["measure"] == "doubtful" && row["place"] == "line 21" && row["answered"] == "based in")
    );
    assert!(
        rows.iter()
            .any(|row| row["measure"] == "confusion" && row["relation"] == "acquired" && row["answered"] == "based in")
    );
}

#[test]
fn labelled_rows_get_figures_for_each_relation() {
    let rows = run(&["eval", "--examples", EXAMPLES, EXAMPLES], "").succeeded().rows();
    let figures: Vec<_> = rows.iter().map(|row| json!([row["relation"], row["f1"], row["true"]])).collect();
    let expected = json!([
        ["acquired", 100.0, 5],
        ["based in", 100.0, 5],
        ["founded", 100.0, 5],
        ["works for", 100.0, 5],
        [null, 100.0, 20]
    ]);
    assert_eq!(json!(figures), expected);
}

#[test]
fn episodes_run_for_each_setting() {
    let rows = run(
        &["eval", "--fewrel", EXAMPLES, "--ways", "3", "--shots", "1,2", "--na-rate", "0,3", "--episodes", "20"],
        "",
    )
    .succeeded()
    .rows();
    let settings: Vec<_> =
        rows.iter().map(|row| json!([row["shots"], row["none_queries"], row["none"].is_null()])).collect();
    assert_eq!(json!(settings), json!([[1, 0, true], [1, 3, false], [2, 0, true], [2, 3, false]]));
    assert!(rows[1]["total"]["interval"].as_f64().unwrap() > 0.0);
}

#[test]
fn a_prose_folder_gives_both_means() {
    let scratch = Scratch::new();
    let entities = [0..10, 19..26].map(|span| json!({"start": span.start, "end": span.end}));
    let row = json!({"text": "Ada Brandt founded Norvane.", "entities": entities, "relations": [{"head": 0, "tail": 1, "relation": "founded"}]});
    let test = scratch.write("test.jsonl", row.to_string());
    scratch.write("relations.json", "{}");
    scratch.write("examples-1.jsonl", std::fs::read(root().join(EXAMPLES)).unwrap());
    let rows = run(&["eval", "--prose", &scratch.path("")], "").succeeded().rows();
    assert_eq!(
        rows[2..],
        [json!({"measure": "Prose F1", "mean": 100.0}), json!({"measure": "End-to-end F1", "mean": 100.0})]
    );
    assert_eq!(run(&["eval", "--mentions", &test], "").succeeded().rows()[0]["f1"], 100.0);
}
