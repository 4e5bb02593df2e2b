//! Finds mentions that were given by name or by markers.

use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

use super::Span;
use crate::{Error, Result, error::excerpt};

/// Where `name` stands in `text`: its whole-word occurrences or, where it has none, those inside words.
pub(super) fn occurrences(text: &str, role: &'static str, name: &str) -> Result<Vec<Span>> {
    let name = name.trim();
    if name.is_empty() {
        return Err(Error::BlankMention { name: name.to_owned() });
    }
    let all = text.match_indices(name).map(|(start, _)| start..start + name.len());
    let (whole, partial): (Vec<_>, Vec<_>) = all.partition(|span| is_whole_word(text, span));
    let found = if whole.is_empty() {
        // Only scripts that are written without spaces may match inside a run of letters.
        partial.into_iter().filter(|span| is_unspaced(&text[span.clone()])).collect()
    } else {
        whole
    };
    if found.is_empty() {
        return Err(Error::MentionNotFound { role, name: excerpt(name) });
    }
    Ok(found)
}

/// Whether neither end of the span cuts a word or parts a letter from its accent.
pub(crate) fn is_whole_word(text: &str, span: &Span) -> bool {
    [span.start, span.end].into_iter().all(|at| {
        let in_word = |grapheme: Option<&str>| {
            grapheme.is_some_and(|letter| letter.starts_with(char::is_alphanumeric) && !is_unspaced(letter))
        };
        let between_graphemes = GraphemeCursor::new(at, text.len(), true).is_boundary(text, 0) == Ok(true);
        between_graphemes
            && !(in_word(text[..at].graphemes(true).next_back()) && in_word(text[at..].graphemes(true).next()))
    })
}

/// Thai, Lao, Myanmar, Khmer, kana, Han and Hangul, where words run together or take particles.
fn is_unspaced(text: &str) -> bool {
    text.chars().any(|character| {
        matches!(character, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
    })
}

/// The head and the tail that lie closest together, from two lists in text order.
/// Mentions that overlap come last, so that "Oslo" is not found inside "Oslo City Council" needlessly.
pub(crate) fn closest(heads: &[Span], tails: &[Span]) -> Option<(Span, Span)> {
    let neighbours = heads.iter().flat_map(|head| {
        let before = tails.partition_point(|tail| tail.end <= head.start);
        let after = tails.partition_point(|tail| tail.start < head.end);
        tails[before.saturating_sub(1)..tails.len().min(after + 1)].iter().map(move |tail| (head, tail))
    });
    neighbours
        .filter(|(head, tail)| head != tail)
        .min_by_key(|(head, tail)| head.start.max(tail.start).checked_sub(head.end.min(tail.end)).unwrap_or(usize::MAX))
        .map(|(head, tail)| (head.clone(), tail.clone()))
}

/// The text without its `<h>` and `<t>` markers, and the spans that they held.
pub(super) fn strip_markers(text: &str) -> Result<(String, Span, Span)> {
    let find = |tag: char| {
        let only = |marker: String| {
            let start = text.find(&marker).filter(|&start| text.rfind(&marker) == Some(start))?;
            Some(start..start + marker.len())
        };
        let markers = only(format!("<{tag}>")).zip(only(format!("</{tag}>")));
        markers.filter(|(open, close)| open.end <= close.start).ok_or(Error::Markers { tag })
    };
    let (head, tail) = (find('h')?, find('t')?);
    let markers = [&head.0, &head.1, &tail.0, &tail.1];
    let shift =
        |at: usize| at - markers.iter().filter(|marker| marker.end <= at).map(|marker| marker.len()).sum::<usize>();
    let kept = text.char_indices().filter(|(at, _)| !markers.iter().any(|marker| marker.contains(at)));
    let plain: String = kept.map(|(_, character)| character).collect();
    let inside = |(open, close): &(Span, Span)| super::sentences::trimmed(&plain, shift(open.end)..shift(close.start));
    let (head, tail) = (inside(&head), inside(&tail));
    Ok((plain, head, tail))
}
