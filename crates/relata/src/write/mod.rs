//! Answers in the forms that other programs read. Offsets count the unit that the caller chooses.

mod graph;
mod json;
mod table;

pub use graph::Graph;
pub(crate) use json::Envelope;
pub use json::{example, failure, pair_row};
pub use table::{cells, csv_line};
