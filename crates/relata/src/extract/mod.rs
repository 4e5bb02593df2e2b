//! From raw text to triples: sentences, mentions, and every pair of them, from one encoder pass a sentence.

mod names;
mod scan;
mod terms;

use std::collections::HashSet;

use rayon::prelude::*;

pub(crate) use scan::{Scanned, Scanner};
pub use terms::Terms;

use crate::student::Judge;
use crate::text::Span;
use crate::{Classifier, Mention, Result};

/// The share of pairs that `extract` expects to have none of the relations. It tries them all, so it is high.
pub const EXTRACT_NONE_RATE: f64 = 0.98;

/// Where a document's mentions come from.
#[derive(Clone, Copy, Debug, Default)]
pub enum MentionSource<'a> {
    /// The model finds names, dates, numbers and common-noun terms.
    #[default]
    Model,
    /// These and no others. They may nest.
    Given(&'a [Mention]),
    /// Every occurrence of these terms, and nothing else.
    Terms(&'a Terms),
}

/// A text to find relations in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Document<'a> {
    /// The whole text.
    pub text: &'a str,
    /// Whether to read it as Markdown, leaving out markup, link targets and code blocks.
    pub markdown: bool,
    /// Where its mentions come from.
    pub mentions: MentionSource<'a>,
}

impl<'a> From<&'a str> for Document<'a> {
    fn from(text: &'a str) -> Self {
        Self { text, ..Self::default() }
    }
}

/// A relation that a sentence states. Spans are bytes of the whole text.
#[derive(Clone, Debug, PartialEq)]
pub struct Triple {
    /// The mention that the relation runs from.
    pub head: Mention,
    /// The mention that it runs to.
    pub tail: Mention,
    /// The relation's name.
    pub relation: String,
    /// The probability that it is right.
    pub confidence: f64,
    /// The sentence that states it.
    pub sentence: Span,
}

impl Classifier {
    /// Every relation found in a text.
    #[cfg(not(target_family = "wasm"))]
    pub fn extract<'a>(&self, document: impl Into<Document<'a>>) -> Result<Vec<Triple>> {
        self.extract_all(&[document.into()], EXTRACT_NONE_RATE)?.remove(0)
    }

    /// [`Classifier::extract_async`], blocking.
    #[cfg(not(target_family = "wasm"))]
    pub fn extract_all(&self, documents: &[Document], none_rate: f64) -> Result<Vec<Result<Vec<Triple>>>> {
        futures_lite::future::block_on(self.extract_async(documents, none_rate))
    }

    /// The triples of each document, in the order of the text. A document that cannot be read does not stop the rest.
    ///
    /// `none_rate` is the share of pairs expected to have none of the relations: see [`EXTRACT_NONE_RATE`].
    pub async fn extract_async(&self, documents: &[Document<'_>], none_rate: f64) -> Result<Vec<Result<Vec<Triple>>>> {
        let judge = self.judge(none_rate)?;
        let mut found = vec![Vec::new(); documents.len()];
        let mut scanner = Scanner::new(&self.model.student().reader, documents);
        while let Some(wave) = scanner.next().await? {
            let triples: Vec<_> = wave
                .par_iter()
                .map(|scanned| self.triples(&judge, scanned, documents[scanned.document].text))
                .collect();
            wave.iter().zip(triples).for_each(|(scanned, triples)| found[scanned.document].extend(triples));
        }
        let finish = |(mut triples, failure): (Vec<Triple>, Option<_>)| {
            // The windows of a very long sentence overlap, so two of them may find one pair.
            let key = |triple: &Triple| {
                (triple.head.span.start, triple.head.span.end, triple.tail.span.start, triple.tail.span.end)
            };
            triples
                .sort_by(|left, right| key(left).cmp(&key(right)).then(right.confidence.total_cmp(&left.confidence)));
            triples.dedup_by_key(|triple| key(triple));
            failure.map_or(Ok(triples), Err)
        };
        Ok(found.into_iter().zip(scanner.failures()).map(finish).collect())
    }

    /// One sentence's triples: none between two mentions of one name, and each fact once.
    pub(crate) fn triples(&self, judge: &Judge, scanned: &Scanned, text: &str) -> Vec<Triple> {
        let entities = names::entities(text, &scanned.mentions);
        let mut candidates = Vec::new();
        for ((first, second), pair) in
            scanned.pairs.iter().filter(|((first, second), _)| entities[*first] != entities[*second])
        {
            let best = judge.verdicts(pair).map(|verdict| verdict.best());
            for (order, (head, tail)) in [(*first, *second), (*second, *first)].into_iter().enumerate() {
                // A symmetric relation has to be the answer both ways.
                let holds =
                    |&relation: &usize| !self.task.relations[relation].symmetric || best[1 - order].0 == Some(relation);
                candidates.extend(best[order].0.filter(holds).map(|relation| (best[order].1, relation, head, tail)));
            }
        }
        candidates.sort_by(|left, right| right.0.total_cmp(&left.0));
        let (mut facts, mut pairs) = (HashSet::new(), HashSet::new());
        let triples = candidates.into_iter().filter_map(|(confidence, relation, mut head, mut tail)| {
            let symmetric = self.task.relations[relation].symmetric;
            if symmetric && head > tail {
                (head, tail) = (tail, head);
            }
            let ends = [entities[head], entities[tail]];
            let fact = (relation, if symmetric && ends[0] > ends[1] { [ends[1], ends[0]] } else { ends });
            (facts.insert(fact) && pairs.insert((head, tail))).then(|| Triple {
                head: scanned.mentions[head].clone(),
                tail: scanned.mentions[tail].clone(),
                relation: self.task.relations[relation].name.clone(),
                confidence,
                sentence: scanned.sentence.clone(),
            })
        });
        triples.collect()
    }
}
