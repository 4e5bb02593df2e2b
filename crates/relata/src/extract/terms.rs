//! A user's list of terms, matched as whole words.

use aho_corasick::AhoCorasick;

use crate::text::{Span, is_whole_word};
use crate::{Error, Mention, Result};

/// Terms to take as the mentions. Letter case and line breaks do not matter, and of overlapping matches the longest wins.
#[derive(Clone, Debug)]
pub struct Terms(AhoCorasick);

/// The text in lower case with single spaces, and for each of its bytes and its end, the place in the original.
fn folded(text: &str) -> (String, Vec<usize>) {
    let (mut folded, mut places) = (String::new(), Vec::new());
    for (place, character) in text.char_indices() {
        if !character.is_whitespace() {
            folded.extend(character.to_lowercase());
        } else if !folded.ends_with(' ') {
            folded.push(' ');
        }
        places.resize(folded.len(), place);
    }
    places.push(text.len());
    (folded, places)
}

impl Terms {
    /// Blank terms are left out.
    pub fn new<S: AsRef<str>>(terms: impl IntoIterator<Item = S>) -> Result<Self> {
        let terms = terms.into_iter().map(|term| folded(term.as_ref().trim()).0).filter(|term| !term.is_empty());
        AhoCorasick::new(terms)
            .map(Self)
            .map_err(|error| Error::wrong("the list of terms", "small enough to search for", error))
    }

    /// The terms in `text[sentence]`, in order.
    pub(super) fn find(&self, text: &str, sentence: &Span) -> Vec<Mention> {
        let (folded, places) = folded(&text[sentence.clone()]);
        let matches = self
            .0
            .find_overlapping_iter(&folded)
            .map(|found| sentence.start + places[found.start()]..sentence.start + places[found.end()]);
        let mut spans: Vec<Span> = matches.filter(|span| !span.is_empty() && is_whole_word(text, span)).collect();
        spans.sort_by_key(|span| (span.start, usize::MAX - span.end));
        spans.dedup_by(|next, kept| next.start < kept.end);
        spans.into_iter().map(|span| Mention { span, kind: None }).collect()
    }
}
