//! Reads documents a wave of sentences at a time, into mentions and the vectors of their pairs.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use super::{Document, MentionSource};
use crate::student::{Encoded, Mentions, Reader, Reading, all_pairs};
use crate::text::tokens::{Passage, Token, covering};
use crate::text::{Offsets, Span, Unit, sentences};
use crate::{Error, Mention, Result, limits};

/// A sentence of more tokens than this is read in windows that overlap by half.
const LONG_SENTENCE: usize = 256;
/// The text in one wave, in bytes, and its windows. They bound the memory that a long document takes.
const WAVE_BYTES: usize = 1 << 15;
const WAVE_TOKENS: usize = 1 << 13;

/// One sentence, or one window of a very long one.
pub(crate) struct Scanned {
    pub document: usize,
    pub sentence: Span,
    /// In the order of the text.
    pub mentions: Vec<Mention>,
    /// Every two mentions, the earlier first.
    pub pairs: Vec<((usize, usize), Encoded)>,
}

/// A sentence that waits to be tokenised.
struct Sentence {
    document: usize,
    span: Span,
    /// Its mentions, unless the model is to find them.
    mentions: Option<Vec<Mention>>,
}

/// Tokens that wait to be encoded.
struct Window {
    sentence: Sentence,
    passage: Passage,
    /// The tokens that a found mention must lie within. One at a cut edge may be half of a name.
    inner: Range<usize>,
}

pub(crate) struct Scanner<'a> {
    reader: &'a Reader,
    /// Each document's text, with any markup blanked out.
    texts: Vec<Cow<'a, str>>,
    sentences: VecDeque<Sentence>,
    windows: VecDeque<Window>,
    failures: Vec<Option<Error>>,
}

impl<'a> Scanner<'a> {
    pub fn new(reader: &'a Reader, documents: &[Document<'a>]) -> Self {
        let mut scanner = Self {
            reader,
            texts: Vec::new(),
            sentences: VecDeque::new(),
            windows: VecDeque::new(),
            failures: Vec::new(),
        };
        for (index, document) in documents.iter().enumerate() {
            let (text, sentences, failure) = match split(index, document) {
                Ok((text, sentences)) => (text, sentences, None),
                Err(error) => (Cow::default(), Vec::new(), Some(error)),
            };
            scanner.texts.push(text);
            scanner.sentences.extend(sentences);
            scanner.failures.push(failure);
        }
        scanner
    }

    /// For each document, why it could not be read whole.
    pub fn failures(self) -> Vec<Option<Error>> {
        self.failures
    }

    /// The next wave, or `None` at the end.
    pub async fn next(&mut self) -> Result<Option<Vec<Scanned>>> {
        if self.windows.is_empty() {
            if self.sentences.is_empty() {
                return Ok(None);
            }
            self.tokenise_wave();
        }
        let wave = take(&mut self.windows, WAVE_TOKENS, |window| window.passage.tokens.len());
        let (found, given): (Vec<_>, Vec<_>) = wave.into_iter().partition(|window| window.sentence.mentions.is_none());
        let mut scanned = Vec::new();
        for (mut windows, mentions) in [(found, Mentions::Found), (given, Mentions::Given)] {
            let passages = windows.iter_mut().map(|window| std::mem::take(&mut window.passage)).collect();
            scanned.extend(
                windows
                    .into_iter()
                    .zip(self.reader.read(passages, mentions).await?)
                    .map(|(window, reading)| window.finish(reading)),
            );
        }
        Ok(Some(scanned))
    }

    fn tokenise_wave(&mut self) {
        let wave = take(&mut self.sentences, WAVE_BYTES, |sentence| sentence.span.len());
        let cut: Vec<_> = wave.par_iter().map(|sentence| (sentence.document, self.windows_of(sentence))).collect();
        for (document, windows) in cut {
            match windows {
                Ok(windows) => self.windows.extend(windows),
                Err(error) => drop(self.failures[document].get_or_insert(error)),
            }
        }
    }

    fn windows_of(&self, sentence: &Sentence) -> Result<Vec<Window>> {
        let (text, tokenizer) = (&self.texts[sentence.document], &self.reader.tokenizer);
        let tokens = tokenizer.tokens(text, sentence.span.clone())?;
        let given =
            sentence.mentions.iter().flatten().map(|mention| Ok((covering(&tokens, text, &mention.span)?, mention)));
        let given: Vec<(Range<usize>, &Mention)> = given.collect::<Result<_>>()?;
        let length = LONG_SENTENCE.min(tokenizer.limit);
        let starts =
            (0..tokens.len()).step_by(length / 2).take_while(|&start| start == 0 || start + length / 2 < tokens.len());
        let window = |start: usize| {
            let end = tokens.len().min(start + length);
            let starting_here = &given[given.partition_point(|(range, _)| range.start < start)
                ..given.partition_point(|(range, _)| range.start < end)];
            let inside = starting_here.iter().filter(|(range, _)| range.end <= end);
            let (ranges, mentions): (Vec<_>, Vec<_>) =
                inside.map(|(range, mention)| (range.start - start..range.end - start, (*mention).clone())).unzip();
            limits::MENTIONS.check(mentions.len())?;
            let span = if tokens.len() <= length { sentence.span.clone() } else { span_of(&tokens, &(start..end)) };
            Ok(Window {
                sentence: Sentence {
                    document: sentence.document,
                    span,
                    mentions: sentence.mentions.as_ref().map(|_| mentions),
                },
                passage: Passage {
                    tokens: tokens[start..end].to_vec(),
                    pairs: all_pairs(ranges.len()),
                    mentions: ranges,
                },
                inner: usize::from(start > 0)..end - start - usize::from(end < tokens.len()),
            })
        };
        starts.map(window).collect()
    }
}

impl Window {
    fn finish(self, reading: Reading) -> Scanned {
        let Passage { tokens, mentions: ranges, pairs } = &reading.passage;
        let is_given = self.sentence.mentions.is_some();
        let whole: Vec<bool> = ranges
            .iter()
            .map(|range| is_given || (self.inner.start <= range.start && range.end <= self.inner.end))
            .collect();
        let mentions = self.sentence.mentions.unwrap_or_else(|| {
            let found = ranges.iter().zip(&reading.kinds);
            found.map(|(range, &kind)| Mention { span: span_of(tokens, range), kind: Some(kind.to_owned()) }).collect()
        });
        let ends: Vec<(usize, usize)> = pairs.iter().copied().step_by(2).collect();
        let pairs = ends
            .into_iter()
            .zip(reading.into_encoded())
            .filter(|((first, second), _)| whole[*first] && whole[*second])
            .collect();
        Scanned { document: self.sentence.document, sentence: self.sentence.span, mentions, pairs }
    }
}

fn span_of(tokens: &[Token], range: &Range<usize>) -> Span {
    tokens[range.start].span.start..tokens[range.end - 1].span.end
}

/// Items from the front of a queue, until their sizes reach `budget`.
fn take<T>(queue: &mut VecDeque<T>, budget: usize, size: impl Fn(&T) -> usize) -> Vec<T> {
    let (mut taken, mut used) = (Vec::new(), 0);
    while let Some(item) = queue.pop_front_if(|_| used < budget) {
        used += size(&item);
        taken.push(item);
    }
    taken
}

/// A document's text as the model reads it, and its sentences. With mentions given, only those that hold a pair.
fn split<'a>(index: usize, document: &Document<'a>) -> Result<(Cow<'a, str>, Vec<Sentence>)> {
    limits::ROW_BYTES.check(document.text.len())?;
    let (text, mut spans): (Cow<str>, Vec<Span>) = if document.markdown {
        let (plain, blocks) = sentences::markdown_blocks(document.text);
        let spans = blocks.iter().flat_map(|block| sentences::split_within(&plain, block)).collect();
        (plain.into(), spans)
    } else {
        (document.text.into(), sentences::split(document.text))
    };
    let mut given = Vec::new();
    if let MentionSource::Given(mentions) = document.mentions {
        let offsets = Offsets::new(document.text, Unit::Bytes);
        mentions.iter().try_for_each(|mention| offsets.in_bytes("entity", mention.span.clone()).map(drop))?;
        given = mentions.to_vec();
        given.sort_by_key(|mention| (mention.span.start, mention.span.end));
        given.dedup_by_key(|mention| mention.span.clone());
        // A sentence does not end inside a mention.
        spans.extend(given.iter().map(|mention| mention.span.clone()));
        spans.sort_by_key(|span| span.start);
        spans.dedup_by(|next, kept| (next.start < kept.end).then(|| kept.end = kept.end.max(next.end)).is_some());
    }
    let before = |at: usize| given.partition_point(|mention| mention.span.start < at);
    let sentence = |span: Span| {
        let mentions = match document.mentions {
            MentionSource::Model => None,
            MentionSource::Given(_) => Some(given[before(span.start)..before(span.end)].to_vec()),
            MentionSource::Terms(terms) => Some(terms.find(&text, &span)),
        };
        mentions.as_ref().is_none_or(|mentions| mentions.len() > 1).then_some(Sentence {
            document: index,
            span,
            mentions,
        })
    };
    let sentences = spans.into_iter().filter_map(sentence).collect();
    Ok((text, sentences))
}
