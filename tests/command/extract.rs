//! `relata extract`.

use serde_json::json;

use crate::{EXAMPLES, Ran, Scratch, run, sliced};

const TEXT: &str =
    "🙂 → It rained.\r\n\r\nZoë Brandt founded\r\nNorvane in 2009. Later, Zoë Brandt founded Norvane again.";

fn extract(options: &[&str], input: &str) -> Ran {
    run(&[&["extract", "--examples", EXAMPLES], options].concat(), input)
}

#[test]
fn offsets_refer_to_the_whole_text() {
    let scratch = Scratch::new();
    let path = scratch.write("notes.txt", TEXT);
    let rows = extract(&[&path], "").succeeded().rows();
    assert_eq!(rows.len(), 2);
    for row in &rows {
        assert_eq!(
            (&row["id"], &row["head"]["text"], &row["relation"]),
            (&json!(path), &json!("Zoë Brandt"), &json!("founded"))
        );
        for span in ["head", "tail", "sentence"].map(|key| &row[key]) {
            assert_eq!(sliced(TEXT, span), span["text"]);
        }
    }
}

#[test]
fn rows_may_give_their_entities_and_a_bad_one_stops_nothing() {
    let text = "Ada Brandt founded Norvane and Corvex.";
    let rows = [
        json!({"id": "a", "text": text, "entities": [{"start": 0, "end": 99}]}),
        json!({"text": text, "entities": [{"start": 0, "end": 10, "type": "person"}, {"start": 31, "end": 37}], "page": 4}),
    ];
    let ran = extract(&[], &format!("{}\n{}", rows[0], rows[1]));
    let found = ran.rows();
    assert_eq!((ran.status, found.len(), &found[0]["error"]["code"]), (1, 2, &json!("bad_span")));
    assert_eq!(
        json!([found[1]["id"], found[1]["head"]["type"], found[1]["tail"]["text"], found[1]["page"]]),
        json!([2, "person", "Corvex", 4])
    );
}

#[test]
fn terms_and_the_none_rate_count() {
    let scratch = Scratch::new();
    assert_eq!(
        extract(&["--terms", &scratch.write("terms.txt", "zoë\nnorvane\n")], TEXT).rows()[0]["head"]["text"],
        "Zoë"
    );
    assert!(extract(&["--none-rate", "0"], TEXT).rows().len() > 2);
}

#[test]
fn graphs_merge_repeats_and_keep_their_evidence() {
    let graphml = extract(&["--format", "graphml"], TEXT).succeeded().stdout;
    assert_eq!((graphml.matches("<node ").count(), graphml.matches("<edge ").count()), (2, 1));
    assert!(graphml.contains("<data key=\"count\">2</data>") && graphml.contains("Norvane again"), "{graphml}");
    let turtle = extract(&["--format", "turtle"], TEXT).succeeded().stdout;
    assert_eq!(
        (turtle.matches("rdf:Statement").count(), turtle.matches("relata:sentence").count()),
        (1, 2),
        "{turtle}"
    );
}

#[test]
fn a_file_that_is_not_text_is_named() {
    let scratch = Scratch::new();
    let ran = extract(&[&scratch.write("scan.pdf", "%PDF-1.7\n"), &scratch.write("notes.txt", TEXT)], "");
    assert_eq!((ran.status, ran.rows().len()), (1, 3));
    assert!(ran.rows()[0]["error"]["message"].as_str().unwrap().contains("scan.pdf: the file should be plain text"));
    extract(&["missing.txt"], "").refused("missing.txt");
}
