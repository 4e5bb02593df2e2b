//! The encoder, its layers, and the weights that they are built from.

mod bert;
mod layers;
mod loader;
mod pretrained;
mod weights;

pub use bert::BertConfig;
pub(crate) use bert::{Bert, Context};
pub(crate) use layers::Linear;
pub(crate) use loader::Loader;
#[cfg(feature = "train")]
pub(crate) use loader::{Path, parameters};
pub use pretrained::Pretrained;
pub(crate) use weights::{Table, Weights};
