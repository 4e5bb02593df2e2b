//! Converts between byte spans and the offsets that files and JavaScript use.

use std::fmt;
use std::ops::Range;

use crate::{Error, Result};

/// A range of bytes in a text.
pub type Span = Range<usize>;

/// What an offset counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// UTF-8 bytes, as in Rust.
    Bytes,
    /// Unicode code points, as in files and in Python.
    CodePoints,
    /// UTF-16 code units, as in JavaScript.
    Utf16,
}

impl Unit {
    fn width(self, character: char) -> usize {
        match self {
            Self::Bytes => character.len_utf8(),
            Self::CodePoints => 1,
            Self::Utf16 => character.len_utf16(),
        }
    }

    fn count(self, text: &str) -> usize {
        text.chars().map(|character| self.width(character)).sum()
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Bytes => "bytes",
            Self::CodePoints => "code points",
            Self::Utf16 => "UTF-16 units",
        })
    }
}

/// Bytes between two landmarks: the most that one conversion walks.
const STRIDE: usize = 256;

/// An index of one text, so that each conversion takes constant time however long the text is.
#[derive(Debug)]
pub struct Offsets<'a> {
    text: &'a str,
    unit: Unit,
    /// The same places as (bytes, units), from the start of the text to its end.
    landmarks: Vec<(usize, usize)>,
}

impl<'a> Offsets<'a> {
    /// Indexes `text`.
    pub fn new(text: &'a str, unit: Unit) -> Self {
        let (mut byte, mut offset) = (0, 0);
        let mut landmarks = vec![(0, 0)];
        while byte < text.len() {
            let next = text.ceil_char_boundary(byte + STRIDE);
            offset += unit.count(&text[byte..next]);
            byte = next;
            landmarks.push((byte, offset));
        }
        Self { text, unit, landmarks }
    }

    /// The text that was indexed.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// A byte span in this index's unit.
    pub fn in_units(&self, span: &Span) -> Range<usize> {
        let convert = |byte: usize| {
            let (start, offset) = self.landmarks[self.landmarks.partition_point(|mark| mark.0 <= byte) - 1];
            offset + self.unit.count(&self.text[start..byte])
        };
        convert(span.start)..convert(span.end)
    }

    /// Checks a user's offsets and gives their byte span. `role` names the mention in an error.
    pub fn in_bytes(&self, role: &'static str, Range { start, end }: Range<usize>) -> Result<Span> {
        let length = self.landmarks[self.landmarks.len() - 1].1;
        let bad = |problem| Error::BadSpan { role, start, end, problem, length, unit: self.unit };
        if start >= end {
            return Err(bad("does not end after it starts"));
        }
        if end > length {
            return Err(bad("ends past the text"));
        }
        let bytes = self.byte(start).zip(self.byte(end));
        bytes.map(|(start, end)| start..end).ok_or_else(|| bad("splits a character"))
    }

    fn byte(&self, wanted: usize) -> Option<usize> {
        let (mut byte, mut offset) = self.landmarks[self.landmarks.partition_point(|mark| mark.1 <= wanted) - 1];
        let mut characters = self.text[byte..].chars();
        while offset < wanted {
            let character = characters.next()?;
            byte += character.len_utf8();
            offset += self.unit.width(character);
        }
        (offset == wanted).then_some(byte)
    }
}
