//! Everything that can go wrong, with a stable code for each kind.

use crate::text::Unit;

/// The result of any call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. [`Error::code`] is for programs, and the message for people.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum Error {
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Error> },
    #[error("not valid JSON: {0}")]
    Json(serde_json::Error),
    #[error(
        "the row has {found} cells, and the header {expected}: put a cell that holds the separator in double quotes"
    )]
    Cells { expected: usize, found: usize },
    #[error("the header names the column \"{name}\" twice")]
    RepeatedColumn { name: String },
    #[error("not JSON, JSON Lines or SemEval, and not a table whose header has a \"text\" column")]
    UnknownForm,
    #[error("\"{field}\" is missing")]
    MissingField { field: &'static str },
    #[error("{what} should be {expected}, but is {found}")]
    WrongValue { what: String, expected: &'static str, found: String },
    #[error("the {role} \"{name}\" is not in the text")]
    MentionNotFound { role: &'static str, name: String },
    #[error("the {role} {start}..{end} {problem} (the text has {length} {unit})")]
    BadSpan { role: &'static str, start: usize, end: usize, problem: &'static str, length: usize, unit: Unit },
    #[error("the head and the tail are the same mention, \"{name}\"")]
    SameMention { name: String },
    #[error("the mention {name:?} has no word or symbol in it")]
    BlankMention { name: String },
    #[error("the row has no \"head\" and \"tail\", and its text does not mark one <{tag}>…</{tag}>")]
    Markers { tag: char },
    #[error("the head and the tail stretch over {distance} tokens, and the limit is {limit}")]
    TooFarApart { distance: usize, limit: usize },
    #[error("{what} is over the limit of {limit} {unit}")]
    Limit { what: &'static str, limit: usize, unit: &'static str },
    #[error("there is no relation to look for: give examples, or relations with descriptions")]
    NoRelations,
    #[error("the relation \"{name}\" has no example, no description and no meaningful name")]
    EmptyRelation { name: String },
    #[error("there are too few {what}: {found}, and {needed} are needed")]
    TooFew { what: String, found: usize, needed: usize },
    #[error("not a model file, or not a whole one ({0})")]
    NotAModel(safetensors::SafeTensorError),
    #[error("this is a safetensors file, but relata did not write it as a {kind}")]
    ForeignFile { kind: &'static str },
    #[error("the file has format {found}, from relata {writer}; this relata reads up to format {supported}")]
    NewerFormat { found: u32, supported: u32, writer: String },
    #[error("the file is damaged: its checksum is {found:08x}, and should be {expected:08x}")]
    Damaged { expected: u32, found: u32 },
    #[error("the model's tensor \"{name}\" should be {expected}, but is {found}")]
    Tensor { name: String, expected: String, found: String },
    #[error("the tokenizer failed: {0}")]
    Tokenizer(tokenizers::Error),
    #[error("the GPU cannot be used: {reason}")]
    Device { reason: String },
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[cfg(feature = "train")]
    #[error("{0}")]
    Recipe(toml::de::Error),
    #[error("the checkpoint comes from another recipe or other data, so this run cannot go on from it")]
    OtherRun,
    #[error("the loss is not finite at step {step}: lower the learning rate")]
    Diverged { step: usize },
}

// These are no `source`, because their text is in the message, and a report would print it twice.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::Json(error)
    }
}

impl From<safetensors::SafeTensorError> for Error {
    fn from(error: safetensors::SafeTensorError) -> Self {
        Self::NotAModel(error)
    }
}

impl Error {
    /// A name for the kind of failure, the same in every interface.
    pub fn code(&self) -> &'static str {
        match self {
            Self::At { cause, .. } => cause.code(),
            Self::Json(_) => "invalid_json",
            Self::Cells { .. } | Self::RepeatedColumn { .. } => "invalid_table",
            Self::UnknownForm => "unknown_form",
            Self::MissingField { .. } | Self::Markers { .. } => "missing_field",
            Self::WrongValue { .. } => "invalid_value",
            Self::MentionNotFound { .. } => "mention_not_found",
            Self::BadSpan { .. } | Self::BlankMention { .. } => "bad_span",
            Self::SameMention { .. } => "same_mention",
            Self::TooFarApart { .. } => "too_far_apart",
            Self::Limit { .. } => "limit_exceeded",
            Self::NoRelations | Self::EmptyRelation { .. } => "no_relations",
            Self::TooFew { .. } => "too_little_data",
            Self::NotAModel(_)
            | Self::ForeignFile { .. }
            | Self::Damaged { .. }
            | Self::Tensor { .. }
            | Self::Tokenizer(_) => "bad_model",
            Self::NewerFormat { .. } => "newer_model",
            Self::Device { .. } => "device_unavailable",
            Self::Io(_) => "io",
            #[cfg(feature = "train")]
            Self::Recipe(_) => "bad_recipe",
            Self::OtherRun => "other_run",
            Self::Diverged { .. } => "diverged",
        }
    }

    /// Says where the failure happened: a line, a row or a file.
    pub fn at(self, place: impl ToString) -> Self {
        Self::At { place: place.to_string(), cause: Box::new(self) }
    }

    pub(crate) fn wrong(what: impl ToString, expected: &'static str, found: impl ToString) -> Self {
        Self::WrongValue { what: what.to_string(), expected, found: excerpt(&found.to_string()) }
    }
}

/// Shortens a user's value for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
