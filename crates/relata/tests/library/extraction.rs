//! What `extract` finds.

use relata::{Document, Mention, MentionSource, Terms};

use crate::{COMPANIES, MODEL, learn};

fn facts_by(classifier: &relata::Classifier, document: Document) -> Vec<String> {
    let triples = classifier.extract(document).unwrap();
    let name = |mention: &Mention| &document.text[mention.span.clone()];
    triples
        .iter()
        .map(|triple| format!("{} | {} | {}", name(&triple.head), triple.relation, name(&triple.tail)))
        .collect()
}

fn facts(text: &str) -> Vec<String> {
    facts_by(&COMPANIES, text.into())
}

fn given(text: &str, names: &[&str]) -> Vec<Mention> {
    names
        .iter()
        .map(|name| Mention { span: text.find(name).map(|start| start..start + name.len()).unwrap(), kind: None })
        .collect()
}

#[test]
fn several_pairs_give_several_triples_and_nothing_else() {
    assert_eq!(
        facts("Ada Brandt and Omar Haddad founded Norvane."),
        ["Ada Brandt | founded | Norvane", "Omar Haddad | founded | Norvane"]
    );
    assert_eq!(
        facts("Ada Brandt founded Norvane and Corvex."),
        ["Ada Brandt | founded | Norvane", "Ada Brandt | founded | Corvex"]
    );
    assert_eq!(facts("Mara Quill walked past the Oberon Bank tower."), [""; 0]);
}

#[test]
fn a_repeated_name_gives_no_triple_twice() {
    assert_eq!(facts("Mara Quill works for Norbank, and Quill has worked for Norbank since May.").len(), 1);
}

#[test]
fn common_nouns_are_mentions_and_a_symmetric_fact_stands_once() {
    let medicine = learn(&MODEL, "medicine");
    assert_eq!(facts_by(&medicine, "Doctors use allopurinol to treat gout.".into()), ["allopurinol | treats | gout"]);
    assert_eq!(
        facts_by(&medicine, "Lithium interacts with ibuprofen.".into()),
        ["Lithium | interacts with | ibuprofen"]
    );
}

#[test]
fn given_mentions_may_nest() {
    let text = "Tidewell, based in Oslo City Harbour, bought Corvex.";
    let mentions = given(text, &["Tidewell", "Oslo", "Oslo City Harbour"]);
    let found = facts_by(&COMPANIES, Document { text, markdown: false, mentions: MentionSource::Given(&mentions) });
    assert_eq!(found, ["Tidewell | based in | Oslo", "Tidewell | based in | Oslo City Harbour"]);
    let outside = [Mention { span: 3..900, kind: None }];
    assert_eq!(
        COMPANIES
            .extract(Document { text, markdown: false, mentions: MentionSource::Given(&outside) })
            .unwrap_err()
            .code(),
        "bad_span"
    );
}

#[test]
fn terms_match_whole_words_in_any_case_across_lines() {
    let terms = Terms::new(["ada brandt", "Ada", "NORVANE", "corv", ""]).unwrap();
    let document = Document {
        text: "Ada\nBrandt founded Norvane and Corvex.",
        markdown: false,
        mentions: MentionSource::Terms(&terms),
    };
    assert_eq!(facts_by(&COMPANIES, document), ["Ada\nBrandt | founded | Norvane"]);
}

#[test]
fn markdown_is_read_without_its_markup() {
    let text = "# Notes\n\n**Ada Brandt** founded [Norvane](https://example.org/a.b).\n\n```\nOmar Haddad founded Corvex.\n```\n";
    assert_eq!(
        facts_by(&COMPANIES, Document { text, markdown: true, ..Document::default() }),
        ["Ada Brandt | founded | Norvane"]
    );
}

#[test]
fn a_sentence_with_no_end_is_read_in_windows() {
    let filler = "and so it went on ".repeat(300);
    let text = format!("{filler}until Ada Brandt founded Norvane in Leeds {filler}");
    let terms = Terms::new(["Ada Brandt", "Norvane"]).unwrap();
    let document = Document { text: &text, markdown: false, mentions: MentionSource::Terms(&terms) };
    let triples = COMPANIES.extract_all(&[document], 0.0).unwrap().remove(0).unwrap();
    let forward: Vec<_> = triples.iter().filter(|triple| &text[triple.head.span.clone()] == "Ada Brandt").collect();
    assert_eq!(forward.len(), 1);
    assert!(forward[0].sentence.len() < 2000);
}
