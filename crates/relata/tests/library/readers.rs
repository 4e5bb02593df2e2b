//! Every form of file gives the same examples.

use relata::{Pair, read};

use crate::examples_in;

#[test]
fn every_form_gives_the_same_example() {
    let text = "Zoë Müller runs Café Nord , happily";
    let tokens = r#"["Zoë", "Müller", "runs", "Café", "Nord", ",", "happily"]"#;
    let row = format!(r#"{{"text": "{text}", "head": "Zoë Müller", "tail": "Café Nord", "relation": "runs"}}"#);
    let table = |separator: &str| {
        "text,head,tail,relation\n\"TEXT\",Zoë Müller,Café Nord,runs\n".replace(',', separator).replace("TEXT", text)
    };
    let utf16 =
        |text: &str| [0xfeff].into_iter().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let latin = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<u8>>();
    let forms: Vec<Vec<u8>> = vec![
        row.clone().into(),
        format!("\u{feff}\r\n{row}\r\n\r\n").into(),
        utf16(&row),
        latin(&row),
        format!("[\n  {row}\n]").into(),
        format!(r#"{{"text": "{text}", "head": {{"start": 0, "end": 10}}, "tail": {{"start": 16, "end": 25}}, "relation": "runs"}}"#).into(),
        r#"{"text": "<h>Zoë Müller</h> runs <t>Café Nord</t> , happily", "relation": " runs "}"#.into(),
        table(",").into(),
        latin(&table(";").replace('\n', "\r\n")),
        utf16(&table("\t")),
        format!("My examples,,,\n\n Relation ,TAIL,Head,Text\n,,,\n runs , Café Nord,Zoë Müller,\"{text}\"\n").into(),
        format!("text,head start,head end,tail_start,tail_end,relation\n\"{text}\",0,10,16,25,runs").into(),
        format!(r#"{{"runs": [{{"tokens": {tokens}, "h": ["z", "Q1", [[0, 1]]], "t": ["c", "Q2", [[3, 4]]]}}]}}"#).into(),
        format!(r#"{{"token": {tokens}, "h": {{"pos": [0, 2]}}, "t": {{"pos": [3, 5]}}, "relation": "runs"}}"#).into(),
        format!(r#"{{"text": "{text}", "h": {{"pos": [0, 10]}}, "t": {{"pos": [16, 25]}}, "relation": "runs"}}"#).into(),
        format!(r#"[{{"token": {tokens}, "subj_start": 0, "subj_end": 1, "obj_start": 3, "obj_end": 4, "relation": "runs"}}]"#).into(),
        "1\t\"<e1>Zoë Müller</e1> runs <e2>Café Nord</e2> , happily\"\r\nruns\r\nComment:\r\n\r\n".into(),
        format!(
            r#"[{{"sents": [["Hi"], {tokens}], "vertexSet": [[{{"sent_id": 1, "pos": [0, 2]}}], [{{"sent_id": 1, "pos": [3, 5]}}]],
                "labels": [{{"h": 0, "t": 1, "r": "runs", "evidence": [1]}}]}}]"#
        )
        .into(),
    ];
    let expected = [Pair::new(text, "Zoë Müller", "Café Nord").unwrap().labelled("runs")];
    for form in forms {
        assert_eq!(
            examples_in(&form).map_err(|error| error.to_string()).as_deref(),
            Ok(&expected[..]),
            "{}",
            read::decode(&form)
        );
    }
}

#[test]
fn a_mistake_names_its_place_and_cause() {
    let good = r#"{"text": "A met B", "head": "A", "tail": "B", "relation": "met"}"#;
    for (file, message) in [
        (format!("{good}\n\n{}", good.replace("\"A\"", "\"Ada\"")), "line 3: the head \"Ada\" is not in the text"),
        (format!("{{\"text\": \n{good}"), "line 1: not valid JSON"),
        (format!("[{good}, 7]"), "row 2: the row should be an object, but is 7"),
        (good.replace("relation", "label"), "line 1: \"relation\" is missing"),
        (good.replace("\"A\"", r#"{"text": "B", "start": 0, "end": 1}"#), "the text at the head's offsets"),
        (format!("{good}\n{}", "[".repeat(100_000)), "line 2: not valid JSON: recursion limit"),
        (
            "text,head,tail,relation\r\n\r\nA, alas, met B,A,B,met".to_owned(),
            "line 3: the row has 6 cells, and the header 4",
        ),
        ("text,head,Head\nA,B,C".to_owned(), "line 1: the header names the column \"head\" twice"),
        ("sentence,subject\nA met B,A".to_owned(), "not a table whose header has a \"text\" column"),
    ] {
        let error = examples_in(file.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_misspelt_key_in_a_relations_file_is_refused() {
    assert!(read::relations(br#"{"a": "plain", "b": {}, "c": {"symmetric": true}}"#).unwrap()[2].symmetric);
    assert_eq!(read::relations(br#"{"a": {"symetric": true}}"#).unwrap_err().code(), "invalid_value");
}
