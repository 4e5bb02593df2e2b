//! Prose F1: every ordered pair of labelled sentences, through the same steps as `extract`.

use std::collections::HashSet;

use rayon::prelude::*;

use super::{Counts, Report};
use crate::extract::{Scanned, Scanner};
use crate::read::{Fact, Sentence};
use crate::student::tags::TERM;
use crate::text::Span;
use crate::{Classifier, Document, MentionSource, Model, Result, Triple};

/// What one set of examples scored.
#[derive(Clone, Debug)]
pub struct ProseReport {
    /// With the labelled mentions given.
    pub given: Report,
    /// With the mentions that the model found.
    pub end_to_end: Report,
}

async fn scan(model: &Model, sentences: &[Sentence], given: bool, mut each: impl FnMut(&[Scanned])) -> Result<()> {
    let source = |sentence| if given { MentionSource::Given(sentence) } else { MentionSource::Model };
    let documents: Vec<_> = sentences
        .iter()
        .map(|sentence| Document { text: &sentence.text, markdown: false, mentions: source(&sentence.mentions) })
        .collect();
    let mut scanner = Scanner::new(&model.student().reader, &documents);
    while let Some(wave) = scanner.next().await? {
        each(&wave);
    }
    scanner.failures().into_iter().flatten().next().map_or(Ok(()), Err)
}

/// Scores several classifiers of one model. They share the encoder's passes.
pub async fn prose_f1(
    model: &Model,
    classifiers: &[Classifier],
    sentences: &[Sentence],
    none_rate: f64,
) -> Result<Vec<ProseReport>> {
    let judges = classifiers.iter().map(|classifier| classifier.judge(none_rate)).collect::<Result<Vec<_>>>()?;
    let measure = async |given: bool| -> Result<Vec<Report>> {
        let mut found = vec![vec![Vec::new(); sentences.len()]; classifiers.len()];
        let each = |wave: &[Scanned]| {
            found.par_iter_mut().zip(classifiers).zip(&judges).for_each(|((found, classifier), judge)| {
                for scanned in wave {
                    found[scanned.document].extend(classifier.triples(
                        judge,
                        scanned,
                        &sentences[scanned.document].text,
                    ));
                }
            });
        };
        scan(model, sentences, given, each).await?;
        let report = |(classifier, found): (&Classifier, Vec<Vec<Triple>>)| {
            let mut report = Report::default();
            sentences
                .iter()
                .zip(found)
                .for_each(|(sentence, triples)| score(&mut report, classifier, sentence, &triples, given));
            report
        };
        Ok(classifiers.iter().zip(found).map(report).collect())
    };
    let (given, end_to_end) = (measure(true).await?, measure(false).await?);
    Ok(given.into_iter().zip(end_to_end).map(|(given, end_to_end)| ProseReport { given, end_to_end }).collect())
}

/// Whether two spans share more than half of the characters that they cover together.
fn mostly_same(text: &str, left: &Span, right: &Span) -> bool {
    let length = |span: Span| text.get(span).map_or(0, |part| part.chars().count());
    2 * length(left.start.max(right.start)..left.end.min(right.end))
        > length(left.start.min(right.start)..left.end.max(right.end))
}

/// A true fact counts once. An answer that is listed as unsure counts neither way.
fn score(report: &mut Report, classifier: &Classifier, sentence: &Sentence, triples: &[Triple], exact: bool) {
    let relation =
        |fact: &Fact| classifier.relations().iter().find(|relation| Some(&relation.name) == fact.relation.as_ref());
    let same = |found: &Span, mention: usize| {
        let wanted = &sentence.mentions[mention].span;
        if exact { found == wanted } else { mostly_same(&sentence.text, found, wanted) }
    };
    let states = |triple: &Triple, fact: &Fact| {
        let between = |head, tail| same(&triple.head.span, head) && same(&triple.tail.span, tail);
        let either_way = relation(fact).is_some_and(|relation| relation.symmetric);
        fact.relation.as_ref().is_none_or(|name| *name == triple.relation)
            && (between(fact.head, fact.tail) || (either_way && between(fact.tail, fact.head)))
    };
    let mut seen = HashSet::new();
    let mut wanted: Vec<&Fact> = Vec::new();
    for (fact, relation) in sentence.facts.iter().filter_map(|fact| Some((fact, relation(fact)?))) {
        let ends = if relation.symmetric {
            (fact.head.min(fact.tail), fact.head.max(fact.tail))
        } else {
            (fact.head, fact.tail)
        };
        if seen.insert((ends, &relation.name)) {
            report.of(&relation.name).wanted += 1;
            wanted.push(fact);
        }
    }
    for triple in triples {
        let matched = wanted.iter().position(|fact| states(triple, fact)).map(|index| wanted.swap_remove(index));
        if matched.is_some() || !sentence.unsure.iter().any(|fact| states(triple, fact)) {
            report.of(&triple.relation).found += 1;
            report.of(&triple.relation).right += usize::from(matched.is_some());
        }
    }
}

/// Exact spans of found mentions against labelled ones. Common-noun terms count only where the sentences mark them.
pub async fn mention_f1(model: &Model, sentences: &[Sentence]) -> Result<Counts> {
    let is_term = |mention: &crate::Mention| mention.kind.as_deref() == Some(TERM);
    let marks_terms = sentences.iter().flat_map(|sentence| &sentence.mentions).any(is_term);
    let wanted = sentences
        .iter()
        .enumerate()
        .flat_map(|(index, sentence)| sentence.mentions.iter().map(move |mention| (index, mention.span.clone())));
    let (wanted, mut found): (HashSet<_>, _) = (wanted.collect(), HashSet::new());
    let each = |wave: &[Scanned]| {
        for scanned in wave {
            let counted = scanned.mentions.iter().filter(|mention| marks_terms || !is_term(mention));
            found.extend(counted.map(|mention| (scanned.document, mention.span.clone())));
        }
    };
    scan(model, sentences, false, each).await?;
    Ok(Counts { right: found.intersection(&wanted).count(), found: found.len(), wanted: wanted.len() })
}
