//! The scorers, on cases whose figures can be worked out by hand.

use futures_lite::future::block_on;
use relata::eval::{self, Counts, Episodes, Pool};
use relata::read;

use crate::{MODEL, learn, task};

#[test]
fn none_is_no_relation_of_its_own() {
    let (a, b) = (Some("a"), Some("b"));
    let report = eval::score_answers([(a, a), (a, b), (a, None), (None, b), (None, None), (b, b)]);
    assert_eq!(report.0["a"], Counts { right: 1, found: 1, wanted: 3 });
    assert_eq!((report.0["a"].precision(), report.0["a"].f1()), (100.0, 50.0));
    assert_eq!(report.total(), Counts { right: 2, found: 4, wanted: 4 });
}

#[test]
fn prose_counts_symmetric_facts_once_and_unsure_ones_not_at_all() {
    let row = |labels: &str| {
        format!(
            r#"{{"text": "Lithium interacts with ibuprofen.", "entities": [{{"start": 0, "end": 7}}, {{"start": 23, "end": 32}}], {labels}}}"#
        )
    };
    let fact = |head: usize, name: &str| format!(r#"{{"head": {head}, "tail": {}, "relation": "{name}"}}"#, 1 - head);
    let rows = [
        row(&format!(r#""relations": [{}, {}]"#, fact(1, "interacts with"), fact(0, "interacts with"))),
        row(&format!(r#""relations": [], "unsure": [{}]"#, fact(1, "interacts with"))),
        row(&format!(r#""relations": [{}]"#, fact(0, "treats"))),
    ];
    let sentences: Vec<_> =
        read::rows(rows.join("\n").as_bytes()).unwrap().map(|row| row.sentence().unwrap()).collect();
    let report = block_on(eval::prose_f1(&MODEL, &[learn(&MODEL, "medicine")], &sentences, 0.9)).unwrap().remove(0);
    for report in [report.given, report.end_to_end] {
        assert_eq!(report.total(), Counts { right: 1, found: 2, wanted: 2 });
    }
}

#[test]
fn episodes_repeat_and_their_figures_add_up() {
    let (examples, relations) = task("companies");
    let pool = block_on(Pool::encode(&MODEL, &examples, &relations)).unwrap();
    let setting = Episodes { ways: 3, shots: 2, none_queries: 1, labels: true, episodes: 40, seed: 5 };
    let run = |setting| pool.run(setting, 0.2);
    let report = run(setting).unwrap();
    let [total, known, none, forced] =
        [report.total, report.known, report.none, report.forced].map(|figure| figure.unwrap().mean);
    assert!((4.0 * total - 3.0 * known - none).abs() < 1e-9 && known <= forced && forced > 80.0, "{report:?}");
    assert_eq!(run(setting).unwrap().calibration_error, report.calibration_error);
    assert!(run(Episodes { none_queries: 0, ..setting }).unwrap().none.is_none());
    for too_large in [Episodes { ways: 4, ..setting }, Episodes { shots: 5, ..setting }] {
        assert_eq!(run(too_large).unwrap_err().code(), "too_little_data");
    }
}
