//! Finds your own relations in text from a few examples of each, or says "none of the above".
//!
//! ```
//! # #[cfg(feature = "bundled")] {
//! use relata::{Model, Pair};
//!
//! let examples = [
//!     Pair::new("Ines Varga founded Tidewell in 2009.", "Ines Varga", "Tidewell")?.labelled("founded"),
//!     Pair::new("Omar Diaz is a clerk at Norbank.", "Omar Diaz", "Norbank")?.labelled("works for"),
//! ];
//! let classifier = Model::bundled()?.learn(&examples, &[])?;
//! let answer = classifier.classify(&Pair::new("Li Wen founded Kestrel Labs.", "Li Wen", "Kestrel Labs")?)?;
//! assert_eq!(answer.relation.as_deref(), Some("founded"));
//! # }
//! # Ok::<(), relata::Error>(())
//! ```
//!
//! [`Model`] loads weights and learns a task. The [`Classifier`] that it gives answers chosen pairs,
//! or finds every relation in raw text. Each blocking call has an `async` twin for the browser.

mod classifier;
mod device;
mod error;
pub mod eval;
mod extract;
mod kernel;
pub mod limits;
mod model;
mod network;
mod random;
pub mod read;
mod rows;
mod student;
mod tensors;
mod text;
#[cfg(feature = "train")]
pub mod train;
mod warnings;
pub mod write;

pub use classifier::{Answer, Classifier, classify_none_rate};
pub use device::Device;
pub use error::{Error, Result};
pub use extract::{Document, EXTRACT_NONE_RATE, MentionSource, Terms, Triple};
#[cfg(feature = "bundled")]
pub use model::BUNDLED;
pub use model::{Info, Model};
pub use network::{BertConfig, Pretrained};
pub use rows::Failure;
pub use student::Origin;
pub use text::{Example, Mention, Pair, Relation, Span, Unit, Where};
pub use warnings::warnings;
