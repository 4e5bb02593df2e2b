//! Draws the student's batches: a few relations, a few sentences of each, and wrong pairs from the same sentences.

use std::ops::Range;

use rand::RngExt;
use rand::seq::{IndexedRandom, IteratorRandom};

use crate::random::Rng;
use crate::text::tokens::{Case, Passage, Token, Tokenizer};
use crate::train::corpus::{Corpus, Group, Labelled, Split};

/// Related pairs that one sentence may add besides the one that it was drawn for.
const OTHER_FACTS: usize = 3;
/// Unrelated pairs that one sentence may add.
const UNRELATED: usize = 8;
/// How often a relation comes with its label. Without, the model learns to do without.
const LABELLED: f64 = 0.75;
/// How often a sentence's letter case is hidden, as in text that was typed without capitals.
const CASELESS: f64 = 0.08;

/// What is known of one pair in a batch.
#[derive(Default)]
pub(super) struct Target {
    pub relations: Vec<usize>,
    /// Whether it has any relation, where that is known.
    pub related: Option<bool>,
    /// Set where the pair is only known not to have this one relation.
    pub only_against: Option<usize>,
    pub is_label: bool,
}

/// A relation's pairs in a batch, by their numbers among all its pairs.
pub(super) struct Class {
    pub relation: usize,
    pub shots: Vec<usize>,
    pub label: Option<usize>,
}

pub(super) struct Batch<'a> {
    pub passages: Vec<Passage>,
    /// For each passage, the types of its mentions where they are all listed.
    pub kinds: Vec<Option<&'a [usize]>>,
    pub marks_terms: bool,
    /// One for each pair of each passage.
    pub targets: Vec<Target>,
    pub classes: Vec<Class>,
}

impl<'a> Batch<'a> {
    pub fn draw(corpus: &'a Corpus, tokenizer: &Tokenizer, rng: &mut Rng) -> Self {
        let split =
            corpus.splits.choose_weighted(rng, |split| split.recipe.weight).expect("the recipe's weights were checked");
        let sentences = &split.training.sentences;
        let mut batch = Self {
            passages: Vec::new(),
            kinds: Vec::new(),
            marks_terms: split.marks_terms,
            targets: Vec::new(),
            classes: Vec::new(),
        };
        for group in draw_relations(split, rng) {
            let symmetric = corpus.relations[group.relation].symmetric;
            let mut class = Class { relation: group.relation, shots: Vec::new(), label: None };
            for &index in group.stated.sample(rng, split.recipe.shots) {
                class.shots.push(batch.targets.len());
                batch.add(&sentences[index], Some((group.relation, symmetric)), rng);
            }
            if let Some(&index) = group.near.choose(rng).filter(|_| rng.random_bool(0.7)) {
                batch.add(&sentences[index], None, rng);
            }
            let mut relation = corpus.relations[group.relation].clone();
            // Users give a name, a description or both.
            match rng.random_range(0..4) {
                0 => relation.description = None,
                1 => relation.name.clear(),
                _ => {}
            }
            let label = relation
                .label()
                .or_else(|| corpus.relations[group.relation].label())
                .filter(|_| rng.random_bool(LABELLED));
            if let Some(passage) = label.and_then(|label| tokenizer.label(&label).ok()) {
                class.label = Some(batch.targets.len());
                batch.targets.push(Target { is_label: true, ..Target::default() });
                batch.passages.push(passage);
                batch.kinds.push(None);
            }
            batch.classes.push(class);
        }
        for sentence in sentences.sample(rng, split.recipe.extra) {
            batch.add(sentence, None, rng);
        }
        batch
    }

    /// Adds a sentence. Its first pair is one of `shot_of`, a relation and whether that is symmetric.
    fn add(&mut self, sentence: &'a Labelled, shot_of: Option<(usize, bool)>, rng: &mut Rng) {
        let mut passage = sentence.passage.clone();
        let facts = sentence.facts.iter();
        let shot = shot_of.and_then(|(relation, _)| facts.clone().filter(|fact| fact.2 == relation).choose(rng));
        for &(head, tail, _) in shot.into_iter().chain(facts.clone().sample(rng, OTHER_FACTS)) {
            if !passage.pairs.contains(&(head, tail)) {
                passage.pairs.push((head, tail));
                let relations =
                    facts.clone().filter(|fact| (fact.0, fact.1) == (head, tail)).map(|fact| fact.2).collect();
                self.targets.push(Target { relations, related: Some(true), ..Target::default() });
            }
        }
        // The hardest wrong pairs share a mention with the right one.
        let closeness = |pair: &(usize, usize)| match shot {
            Some(&(head, tail, _)) if *pair == (tail, head) => 8.0,
            Some(&(head, tail, _)) if pair.0 == head || pair.1 == tail => 6.0,
            _ => 1.0,
        };
        for &pair in sentence.unrelated.sample_weighted(rng, UNRELATED, closeness).expect("the weights are positive") {
            passage.pairs.push(pair);
            self.targets.push(Target { related: Some(false), ..Target::default() });
        }
        if let (Some(&(head, tail, relation)), Some((_, symmetric)), false) = (shot, shot_of, sentence.all_facts) {
            let mut wrong = if symmetric { Vec::new() } else { vec![(tail, head)] };
            let names = other_names(&passage);
            for (kept, replaced) in [(head, tail), (tail, head)] {
                let candidates =
                    names.iter().filter(|name| !is_listed_with(&passage, &names, name, &passage.mentions[replaced]));
                if let Some(name) = candidates.choose(rng).cloned() {
                    let new = passage.mentions.len();
                    passage.mentions.push(name);
                    wrong.push(if kept == head { (kept, new) } else { (new, kept) });
                }
            }
            self.targets.extend(wrong.iter().map(|_| Target { only_against: Some(relation), ..Target::default() }));
            passage.pairs.extend(wrong);
        }
        if rng.random_bool(CASELESS) {
            passage.tokens.iter_mut().for_each(|token| token.case = Case::Lower);
        }
        self.passages.push(passage);
        self.kinds.push(sentence.kinds.as_deref());
    }
}

/// Half of a batch's relations are neighbours in their file, which are the easiest to confuse.
fn draw_relations<'a>(split: &'a Split, rng: &mut Rng) -> Vec<&'a Group> {
    let (groups, count) = (&split.training.relations, split.recipe.relations);
    let centre = rng.random_range(0..groups.len());
    let boost = (groups.len() as f64 / count as f64).max(1.0);
    let weight = |&index: &usize| {
        (groups[index].stated.len() as f64).sqrt() * if index.abs_diff(centre) < count / 2 { boost } else { 1.0 }
    };
    let all: Vec<usize> = (0..groups.len()).collect();
    all.sample_weighted(rng, count, weight).expect("the weights are positive").map(|&index| &groups[index]).collect()
}

/// Runs of capitalised words that stand clear of the marked mentions. Where a row marks one pair only, they stand in
/// for the sentence's other names.
fn other_names(passage: &Passage) -> Vec<Range<usize>> {
    let mut names: Vec<Range<usize>> = Vec::new();
    for (index, token) in passage.tokens.iter().enumerate() {
        let capital = token.case != Case::Lower && !token.continues;
        match names.last_mut().filter(|name| name.end == index && (capital || token.continues)) {
            Some(name) => name.end += 1,
            None if capital => names.push(index..index + 1),
            None => {}
        }
    }
    let ids = |range: &Range<usize>| passage.tokens[range.clone()].iter().map(|token: &Token| token.id);
    let clashes = |name: &Range<usize>, mention: &Range<usize>| {
        (name.start <= mention.end && mention.start <= name.end)
            || ids(name).any(|id| ids(mention).any(|other| other == id))
    };
    names.retain(|name| *name != (0..1) && !passage.mentions.iter().any(|mention| clashes(name, mention)));
    names
}

/// Whether only names and a linking word or two part a name from a mention, as in a list whose items share a relation.
fn is_listed_with(passage: &Passage, names: &[Range<usize>], name: &Range<usize>, mention: &Range<usize>) -> bool {
    let between = name.end.min(mention.end)..name.start.max(mention.start);
    let links = between
        .clone()
        .filter(|token| !passage.tokens[*token].continues && !names.iter().any(|name| name.contains(token)));
    links.count() <= 2 + names.iter().filter(|name| between.contains(&name.start)).count()
}
