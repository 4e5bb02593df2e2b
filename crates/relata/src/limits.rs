//! The sizes past which input is refused. All lie well above real use.

use crate::{Error, Result};

/// The most of something that is accepted.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// The largest accepted amount.
    pub most: usize,
    what: &'static str,
    unit: &'static str,
}

impl Limit {
    /// Refuses an amount past the limit.
    pub fn check(self, amount: usize) -> Result<()> {
        if amount > self.most {
            return Err(Error::Limit { what: self.what, limit: self.most, unit: self.unit });
        }
        Ok(())
    }
}

/// One row of input, or one document.
pub const ROW_BYTES: Limit = Limit { most: 64 << 20, what: "the row or document", unit: "bytes" };
/// A table or a JSON document, which is read whole. JSON Lines have no such limit.
pub const FILE_BYTES: Limit = Limit { most: 512 << 20, what: "the file, which is not JSON Lines,", unit: "bytes" };
/// The text from the start of one mention to the end of the other.
pub const PAIR_BYTES: Limit = Limit { most: 1 << 20, what: "the stretch from head to tail", unit: "bytes" };
/// A relation's name and description together.
pub const LABEL_TOKENS: Limit = Limit { most: 256, what: "the description", unit: "tokens" };
/// Mentions in one sentence.
pub const MENTIONS: Limit = Limit { most: 256, what: "the sentence", unit: "mentions" };
/// Examples for one classifier.
pub const EXAMPLES: Limit = Limit { most: 100_000, what: "the task", unit: "examples" };
/// Relations for one classifier.
pub const RELATIONS: Limit = Limit { most: 2_000, what: "the task", unit: "relations" };
/// A model file.
pub const MODEL_BYTES: Limit = Limit { most: 2 << 30, what: "the model file", unit: "bytes" };
