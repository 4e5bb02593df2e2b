//! The same loss and gradients on every backend, on a tiny encoder.

use std::collections::BTreeMap;
use std::path::Path;

use futures_lite::future::block_on;

use super::{Base, StudentTraining};
use crate::train::run::{Method, measure};
use crate::train::{Recipe, Source, SourceRecipe};
use crate::{Device, Pretrained, random, read};

fn training() -> StudentTraining {
    let file = |name: &str| std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)).unwrap();
    let encoder =
        Pretrained::new(Pretrained::FILES.map(|name| file(&format!("tests/fixtures/tiny-bert/{name}")))).unwrap();
    let source = Source {
        recipe: SourceRecipe { relations: 3, shots: 2, extra: 0, set_aside: 0.1, ..SourceRecipe::default() },
        sentences: read::rows(file("data/everyday.jsonl").as_slice())
            .unwrap()
            .map(|row| row.sentence().unwrap())
            .collect(),
        relations: vec![read::relations(&file("data/everyday.relations.json")).unwrap()],
    };
    StudentTraining::new(Recipe::default(), Base::Encoder(encoder), &[source]).unwrap()
}

/// Each term of the loss and each gradient, by name.
fn one_batch(training: &StudentTraining, device: &Device) -> BTreeMap<String, Vec<f32>> {
    let network = training.network(&device.burn().clone().autodiff()).unwrap();
    let (terms, gradients) = measure(training, &network, &mut random::stream(3, 0));
    let gradients =
        gradients.into_iter().map(|(name, gradient)| (name, block_on(crate::tensors::read(gradient)).unwrap()));
    terms.into_iter().map(|(name, term)| (name, vec![term])).chain(gradients).collect()
}

#[cfg(any(feature = "wgpu", feature = "ndarray"))]
fn assert_trains_like_the_cpu(device: &Device) {
    let training = training();
    let (expected, actual) = (one_batch(&training, &Device::cpu()), one_batch(&training, device));
    assert!(actual.keys().eq(expected.keys()));
    for ((name, actual), expected) in actual.iter().zip(expected.values()) {
        let tolerance = 1e-5 + 1e-3 * expected.iter().fold(0.0, |most, value| value.abs().max(most));
        let worst =
            actual.iter().zip(expected).fold(0.0, |most, (actual, expected)| (actual - expected).abs().max(most));
        assert!(worst <= tolerance && actual.iter().all(|value| value.is_finite()), "{name} is off by {worst}");
    }
}

#[test]
fn the_loss_reaches_every_parameter() {
    let training = training();
    let measured = one_batch(&training, &Device::cpu());
    for (name, ..) in crate::network::parameters(&training.network(Device::cpu().burn()).unwrap()) {
        assert!(measured[&name].iter().any(|&value| value != 0.0), "{name} has no gradient");
    }
}

#[test]
#[cfg(feature = "wgpu")]
fn wgpu_gives_the_same_loss_and_gradients() {
    assert_trains_like_the_cpu(&Device::gpu().expect("a GPU, or lavapipe"));
}

#[test]
#[cfg(feature = "ndarray")]
fn ndarray_gives_the_same_loss_and_gradients() {
    assert_trains_like_the_cpu(&Device::ndarray());
}
