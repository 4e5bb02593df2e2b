//! How mentions are pointed at, and how much text is read round them.

use relata::{Pair, Unit, Where};

use crate::{COMPANIES, pair, relation};

fn names(pair: &Pair) -> [&str; 2] {
    [&pair.text()[pair.head()], &pair.text()[pair.tail()]]
}

#[test]
fn a_bad_span_names_its_unit() {
    let text = "🙂 Zoë met Bo";
    for (unit, range, message) in [
        (Unit::Bytes, 1..8, "splits a character (the text has 16 bytes)"),
        (Unit::Utf16, 1..6, "splits a character (the text has 13 UTF-16 units)"),
        (Unit::CodePoints, 2..13, "ends past the text (the text has 12 code points)"),
        (Unit::CodePoints, 3..3, "does not end after it starts"),
    ] {
        let error = Pair::with_unit(text, Where::Offsets(range), "Bo".into(), unit).unwrap_err();
        assert_eq!(error.code(), "bad_span");
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_name_means_its_closest_whole_word() {
    for (text, head, tail, starts) in [
        ("Lima is far, but Ana lives in Lima.", "Ana", "Lima", (17, 30)),
        ("Anastasia and Ana met Bo.", "Ana", "Bo", (14, 22)),
        ("Oslo City Council sits in Oslo.", "Oslo City Council", "Oslo", (0, 26)),
        ("Lima traded with Lima.", "Lima", "Lima", (0, 17)),
        ("李明在华为工作。", "李明", "华为", (0, 9)),
    ] {
        let pair = Pair::new(text, head, tail).unwrap();
        assert_eq!((names(&pair), (pair.head().start, pair.tail().start)), ([head, tail], starts));
        assert!(COMPANIES.classify(&pair).is_ok());
    }
    for (text, head, code) in [
        ("Adam met Bo.", "Ada", "mention_not_found"),
        ("Bo left.", "Bo", "same_mention"),
        ("Bo left.", " ", "bad_span"),
    ] {
        assert_eq!(Pair::new(text, head, "Bo").unwrap_err().code(), code);
    }
}

#[test]
fn offsets_choose_among_repeats() {
    let text = "Lima hosted the fair, and Tidewell is based in Lima.";
    let score = |tail: std::ops::Range<usize>| {
        COMPANIES.classify(&Pair::new(text, "Tidewell", tail).unwrap()).unwrap().scores[3]
    };
    assert!(score(47..51) > score(0..4));
}

#[test]
fn markers_may_nest_and_must_pair_up() {
    assert_eq!(names(&Pair::marked("<h><t>Oslo</t> City Council </h>met.").unwrap()), ["Oslo City Council", "Oslo"]);
    for text in ["<h>A</h> and B", "</h>A<h> <t>B</t>", "<h>A</h> <h>C</h> <t>B</t>"] {
        assert_eq!(Pair::marked(text).unwrap_err().code(), "missing_field");
    }
}

#[test]
fn special_strings_are_ordinary_text() {
    let score = |text: &str| COMPANIES.classify(&Pair::new(text, "Ada Brandt", "Lumen").unwrap()).unwrap().scores;
    assert_eq!(score("Ada Brandt [SEP] founded <h> Lumen."), score("Ada Brandt [ SEP ] founded < h > Lumen."));
}

#[test]
fn a_pair_deep_in_a_long_text_is_read_in_its_window() {
    let filler = "The weather stayed mild all week. ".repeat(900);
    assert_eq!(relation(&COMPANIES, &format!("{filler}[Ada Brandt] founded {{Lumen Works}}. {filler}")), "founded");
    let error = COMPANIES.classify(&pair(&format!("[Ada Brandt] left. {filler}{{Lumen Works}} grew."))).unwrap_err();
    assert_eq!(error.code(), "too_far_apart");
    assert!(error.to_string().contains("6307 tokens, and the limit is 510"), "{error}");
}
