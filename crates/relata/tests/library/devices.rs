//! The same answers on every backend.
#![cfg(any(feature = "wgpu", feature = "ndarray"))]

use relata::{BUNDLED, Device, Model};

use crate::{MODEL, answers, pairs_of, task};

fn assert_answers_like_the_cpu(device: &Device) {
    let examples: Vec<_> = task("companies").0.into_iter().step_by(3).collect();
    let [expected, actual] =
        [&MODEL, &Model::from_bytes(BUNDLED, device).unwrap()].map(|model| model.learn(&examples, &[]).unwrap());
    let pairs = pairs_of("companies");
    for (expected, actual) in answers(&expected, &pairs).iter().zip(answers(&actual, &pairs)) {
        assert!(
            expected.scores.iter().zip(&actual.scores).all(|(expected, actual)| (expected - actual).abs() < 0.05),
            "{expected:?} {actual:?}"
        );
    }
    let spans = |classifier: &relata::Classifier| {
        let triples = classifier.extract("Hello. Ada Brandt founded Norvane in 2009.").unwrap();
        triples.into_iter().map(|triple| (triple.head, triple.relation, triple.tail)).collect::<Vec<_>>()
    };
    assert_eq!(spans(&actual), spans(&expected));
    assert_eq!(spans(&actual).len(), 1);
}

#[test]
#[cfg(feature = "wgpu")]
fn wgpu_gives_the_same_answers() {
    assert_answers_like_the_cpu(&Device::gpu().expect("a GPU, or lavapipe"));
}

#[test]
#[cfg(feature = "ndarray")]
fn ndarray_gives_the_same_answers() {
    assert_answers_like_the_cpu(&Device::ndarray());
}
