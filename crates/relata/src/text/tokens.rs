//! WordPiece tokens with their places in the text, and the window that a pair is read in.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use tokenizers::models::bpe::Vocab;
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;

use super::{Pair, Span, sentences};
use crate::{Error, Result, error::excerpt, limits};

/// A text of at most this many bytes is read whole.
const SHORT_TEXT: usize = 500;
/// How far past a pair its sentence is looked for, in bytes.
const REACH: usize = 1000;
/// Text is tokenised this many bytes at a time, since the tokenizer takes a hundred times its input in memory.
const CHUNK: usize = 1 << 14;
/// A window is cut down to this many tokens, unless its mentions need more.
pub(crate) const WINDOW: usize = 128;

/// A BERT tokenizer as a model file stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    /// One word piece a line, as in `vocab.txt`.
    pub pieces: String,
    /// Whether text is lower-cased and stripped of accents first.
    pub lowercase: bool,
}

/// How a token is written, which an uncased vocabulary forgets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Case {
    Lower,
    Capital,
    Upper,
}

impl Case {
    pub const COUNT: usize = 3;

    fn of(piece: &str) -> Self {
        match piece.chars().filter(|character| character.is_uppercase()).count() {
            0 => Self::Lower,
            1 => Self::Capital,
            _ => Self::Upper,
        }
    }
}

/// One word piece.
#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub id: u32,
    pub span: Span,
    pub case: Case,
    /// Whether it carries on the word of the token before.
    pub continues: bool,
}

/// Tokens that the encoder reads together, and the mentions and pairs that are asked about in them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Passage {
    pub tokens: Vec<Token>,
    /// Ranges of tokens.
    pub mentions: Vec<Range<usize>>,
    /// Head and tail, as indices of mentions. A mention paired with itself is a relation's label.
    pub pairs: Vec<(usize, usize)>,
}

pub(crate) struct Tokenizer {
    inner: tokenizers::Tokenizer,
    /// The ids of `[CLS]` and `[SEP]`.
    ends: (u32, u32),
    /// The most tokens in a passage.
    pub limit: usize,
}

impl Tokenizer {
    /// No special token is registered, so `[SEP]` in a user's text is ordinary text.
    pub fn new(vocabulary: &Vocabulary, rows: usize, positions: usize) -> Result<Self> {
        if vocabulary.pieces.lines().count() > rows {
            return Err(Error::Limit { what: "the vocabulary", limit: rows, unit: "word vectors" });
        }
        let pieces: Vocab = vocabulary.pieces.lines().map(str::to_owned).zip(0..).collect();
        let id = |piece: &'static str| pieces.get(piece).copied().ok_or(Error::MissingField { field: piece });
        let ends = (id("[CLS]")?, id("[SEP]")?);
        let mut inner =
            tokenizers::Tokenizer::new(WordPiece::builder().vocab(pieces).build().map_err(Error::Tokenizer)?);
        inner.with_normalizer(Some(BertNormalizer::new(true, true, None, vocabulary.lowercase)));
        inner.with_pre_tokenizer(Some(BertPreTokenizer));
        Ok(Self { inner, ends, limit: positions - 2 })
    }

    /// The tokens of `text[within]`, with spans in the whole text.
    pub fn tokens(&self, text: &str, within: Span) -> Result<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut from = within.start;
        while from < within.end {
            let mut to = text.ceil_char_boundary(within.end.min(from + CHUNK));
            if to < within.end {
                to = text[from..to].rfind([' ', '\n']).map_or(to, |space| from + space + 1);
            }
            let encoding = self.inner.encode(&text[from..to], false).map_err(Error::Tokenizer)?;
            let words = encoding.get_word_ids();
            let pieces = encoding.get_ids().iter().zip(encoding.get_offsets()).enumerate();
            tokens.extend(pieces.map(|(index, (&id, &(start, end)))| {
                let span = from + start..from + end;
                let continues = index > 0 && words[index] == words[index - 1];
                Token { id, case: Case::of(&text[span.clone()]), span, continues }
            }));
            from = to;
        }
        Ok(tokens)
    }

    /// What the encoder reads: the tokens between `[CLS]` and `[SEP]`.
    pub fn ids(&self, tokens: &[Token]) -> impl Iterator<Item = u32> {
        [self.ends.0].into_iter().chain(tokens.iter().map(|token| token.id)).chain([self.ends.1])
    }

    /// The window round a pair, which asks about it in both orders.
    pub fn pair(&self, pair: &Pair) -> Result<Passage> {
        let (text, head, tail) = (pair.text(), pair.head(), pair.tail());
        let both = head.start.min(tail.start)..head.end.max(tail.end);
        limits::PAIR_BYTES.check(both.len())?;
        let tokens = self.tokens(text, surroundings(text, both))?;
        let mentions = vec![covering(&tokens, text, &head)?, covering(&tokens, text, &tail)?];
        self.window(&tokens, mentions, vec![(0, 1), (1, 0)])
    }

    /// A passage of the tokens that hold `mentions`, with as much on either side as a window has room for.
    pub fn window(&self, tokens: &[Token], mentions: Vec<Range<usize>>, pairs: Vec<(usize, usize)>) -> Result<Passage> {
        let first = mentions.iter().map(|mention| mention.start).min().unwrap_or(0);
        let last = mentions.iter().map(|mention| mention.end).max().unwrap_or(0);
        if last - first > self.limit {
            return Err(Error::TooFarApart { distance: last - first, limit: self.limit });
        }
        let length = WINDOW.max(last - first).min(self.limit).min(tokens.len());
        let start = first.saturating_sub((length - (last - first)) / 2).min(tokens.len() - length);
        let mentions = mentions.into_iter().map(|mention| mention.start - start..mention.end - start).collect();
        Ok(Passage { tokens: tokens[start..start + length].to_vec(), mentions, pairs })
    }

    /// A relation's label, which is read as one mention paired with itself.
    pub fn label(&self, label: &str) -> Result<Passage> {
        limits::PAIR_BYTES.check(label.len())?;
        let tokens = self.tokens(label, 0..label.len())?;
        limits::LABEL_TOKENS.check(tokens.len())?;
        let whole = covering(&tokens, label, &(0..label.len()))?;
        self.window(&tokens, vec![whole], vec![(0, 0)])
    }
}

/// The tokens that overlap a span.
pub(crate) fn covering(tokens: &[Token], text: &str, span: &Span) -> Result<Range<usize>> {
    let start = tokens.partition_point(|token| token.span.end <= span.start);
    let end = tokens.partition_point(|token| token.span.start < span.end);
    if start >= end {
        return Err(Error::BlankMention { name: excerpt(&text[span.clone()]) });
    }
    Ok(start..end)
}

/// A short text whole; of a long one, the sentences that hold `span`.
fn surroundings(text: &str, span: Span) -> Span {
    if text.len() <= SHORT_TEXT {
        return 0..text.len();
    }
    let near = text.floor_char_boundary(span.start.saturating_sub(REACH))..text.ceil_char_boundary(span.end + REACH);
    sentences::split_within(text, &near)
        .filter(|sentence| sentence.start < span.end && span.start < sentence.end)
        .fold(span.clone(), |all, sentence| all.start.min(sentence.start)..all.end.max(sentence.end))
}
