//! JavaScript bindings. They only convert types: the npm package in `npm/` is the interface for users.
//!
//! Rows are plain objects whose offsets count UTF-16 units. A failure is an `Error` with a `code`.

mod convert;
mod files;

use relata::{Device, Document, EXTRACT_NONE_RATE, MentionSource, Model, Terms, read};
use wasm_bindgen::prelude::*;

use crate::convert::{Thrown, from_js, results, rows, to_js};

/// Readies the module, once.
fn start() {
    console_error_panic_hook::set_once();
    // The shader compiler registers its types in static constructors. Unless the module calls them itself, the
    // linker runs them all on every entry from JavaScript, which costs milliseconds for each GPU kernel launched.
    #[cfg(target_family = "wasm")]
    {
        unsafe extern "C" {
            fn __wasm_call_ctors();
        }
        static CONSTRUCTORS: std::sync::Once = std::sync::Once::new();
        // SAFETY: the linker defines this function, and nothing else calls it once it is named here.
        CONSTRUCTORS.call_once(|| unsafe { __wasm_call_ctors() });
    }
}

/// A model on a device.
#[wasm_bindgen]
pub struct Engine(Model);

#[wasm_bindgen]
impl Engine {
    /// Loads and verifies a model file, on WebGPU or on the CPU.
    pub async fn load(bytes: Vec<u8>, webgpu: bool) -> Result<Engine, Thrown> {
        start();
        let device = if webgpu { Device::gpu_async().await? } else { Device::cpu() };
        Ok(Self(Model::from_bytes(bytes, &device)?))
    }

    /// What the model is, and what it was trained on.
    pub fn info(&self) -> Result<JsValue, Thrown> {
        to_js(&self.0.info())
    }

    /// Learns from an array of examples and a map of relations. With both empty, it takes the model's built-in relations.
    pub async fn learn(&self, example_rows: JsValue, relations: JsValue) -> Result<Classifier, Thrown> {
        let (placed, relations) =
            (read::examples(rows(example_rows, 1)?)?, read::relations_from_json(&from_js(relations)?)?);
        let warnings = relata::warnings(&placed, &relations);
        let examples: Vec<_> = placed.into_iter().map(|(_, example)| example).collect();
        Ok(Classifier { inner: self.0.learn_async(&examples, &relations).await?, warnings })
    }
}

/// A model that has learned a task.
#[wasm_bindgen]
pub struct Classifier {
    inner: relata::Classifier,
    warnings: Vec<String>,
}

#[wasm_bindgen]
impl Classifier {
    /// The names of its relations.
    pub fn relations(&self) -> Vec<String> {
        self.inner.relations().iter().map(|relation| relation.name.clone()).collect()
    }

    /// Likely mistakes in the examples.
    pub fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    /// One answer or error row for each pair. `first` is the number of the first, so that a long array can come in parts.
    pub async fn classify(&self, pairs: JsValue, first: usize, none_rate: Option<f64>) -> Result<JsValue, Thrown> {
        let none_rate = none_rate.unwrap_or(self.inner.none_rate());
        results(self.inner.classify_rows(rows(pairs, first)?, first, none_rate).await?)
    }

    /// An array of triples, or an error row, for each `{ id, text, entities }`. `first` is as in `classify`.
    pub async fn extract(
        &self,
        documents: JsValue,
        first: usize,
        markdown: bool,
        terms: Option<Vec<String>>,
        none_rate: Option<f64>,
    ) -> Result<JsValue, Thrown> {
        let terms = terms.map(Terms::new).transpose()?;
        let style = Document {
            text: "",
            markdown,
            mentions: terms.as_ref().map_or(MentionSource::Model, MentionSource::Terms),
        };
        let none_rate = none_rate.unwrap_or(EXTRACT_NONE_RATE);
        results(self.inner.extract_rows(rows(documents, first)?, first, style, none_rate).await?)
    }

    /// A model file with these relations built in.
    pub fn save(&self) -> Result<Vec<u8>, Thrown> {
        Ok(self.inner.to_model_bytes()?)
    }
}
