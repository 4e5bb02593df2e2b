//! Text and the places in it: spans, pairs of mentions, sentences and tokens.

mod locate;
mod offsets;
mod pair;
pub(crate) mod sentences;
pub(crate) mod tokens;

pub(crate) use locate::{closest, is_whole_word};
pub use offsets::{Offsets, Span, Unit};
pub(crate) use pair::is_none_label;
pub use pair::{Example, Mention, Pair, Relation, Where};
