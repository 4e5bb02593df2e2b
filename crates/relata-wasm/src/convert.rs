//! Values and errors across the border with JavaScript.

use relata::read::{Place, Row};
use relata::{Failure, Unit, write};
use serde::Serialize;
use serde_json::Value;
use wasm_bindgen::JsValue;

/// A JavaScript `Error` with a `code`.
#[derive(Debug)]
pub struct Thrown(JsValue);

impl Thrown {
    pub(crate) fn new(code: &str, message: &str) -> Self {
        let error = js_sys::Error::new(message);
        // Setting a property of a new Error cannot fail.
        let _ = js_sys::Reflect::set(&error, &"code".into(), &code.into());
        Self(error.into())
    }
}

impl From<relata::Error> for Thrown {
    fn from(error: relata::Error) -> Self {
        Self::new(error.code(), &error.to_string())
    }
}

impl From<serde_wasm_bindgen::Error> for Thrown {
    fn from(error: serde_wasm_bindgen::Error) -> Self {
        Self::new("invalid_value", &error.to_string())
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0
    }
}

pub(crate) fn from_js<T: serde::de::DeserializeOwned>(value: JsValue) -> Result<T, Thrown> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

pub(crate) fn to_js(value: &impl Serialize) -> Result<JsValue, Thrown> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// An array's items as rows, numbered from `first`.
pub(crate) fn rows(array: JsValue, first: usize) -> Result<Vec<Row>, Thrown> {
    let values: Vec<Value> = from_js(array)?;
    Ok(values
        .into_iter()
        .zip(first..)
        .map(|(value, number)| Row::new(Place::Item(number), value, Unit::Utf16))
        .collect())
}

/// An array in which an error row stands for each failure.
pub(crate) fn results(results: Vec<Result<impl Into<Value>, Failure>>) -> Result<JsValue, Thrown> {
    let rows = results.into_iter().map(|result| result.map_or_else(|failure| write::failure(&failure), Into::into));
    to_js(&rows.collect::<Vec<_>>())
}
