//! Labelled sentences, tokenised, and split into those that are trained on and those set aside.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

use super::{Recipe, SourceRecipe};
use crate::read::{Fact, Sentence};
use crate::student::tags;
use crate::text::tokens::{Passage, Tokenizer, covering};
use crate::{Error, Relation, Result};

/// One in this many sentences with no relation is set aside, where its source sets relations aside.
const PLAIN_SET_ASIDE: u32 = 6;

/// The contents of one of a recipe's sources.
#[derive(Clone, Debug, Default)]
pub struct Source {
    /// How it is used.
    pub recipe: SourceRecipe,
    /// Its sentences.
    pub sentences: Vec<Sentence>,
    /// The contents of each of its relations files.
    pub relations: Vec<Vec<Relation>>,
}

/// A labelled sentence in tokens.
pub(crate) struct Labelled {
    /// Its tokens and mentions, with no pair chosen yet.
    pub passage: Passage,
    /// The type of each mention, where every mention is listed.
    pub kinds: Option<Vec<usize>>,
    /// Head, tail and relation.
    pub facts: Vec<(usize, usize, usize)>,
    /// Ordered pairs that are known to have no relation.
    pub unrelated: Vec<(usize, usize)>,
    /// The relation that it is a near miss of.
    pub near: Option<usize>,
    /// Whether every related pair is listed.
    pub all_facts: bool,
}

/// Sentences, and for each relation the sentences that state it or nearly do.
#[derive(Default)]
pub(crate) struct Part {
    pub sentences: Vec<Labelled>,
    /// In the order of the relations files, so that neighbours there stay neighbours.
    pub relations: Vec<Group>,
}

pub(crate) struct Group {
    pub relation: usize,
    pub stated: Vec<usize>,
    pub near: Vec<usize>,
}

impl Part {
    fn new(sentences: Vec<Labelled>) -> Self {
        let mut relations: Vec<Group> = Vec::new();
        let mut places = HashMap::new();
        for (index, sentence) in sentences.iter().enumerate() {
            let stated: BTreeSet<usize> = sentence.facts.iter().map(|fact| fact.2).collect();
            for (relation, is_stated) in
                stated.into_iter().map(|relation| (relation, true)).chain(sentence.near.map(|near| (near, false)))
            {
                let place = *places.entry(relation).or_insert(relations.len());
                if place == relations.len() {
                    relations.push(Group { relation, stated: Vec::new(), near: Vec::new() });
                }
                let group = &mut relations[place];
                if is_stated { &mut group.stated } else { &mut group.near }.push(index);
            }
        }
        relations.retain(|group| !group.stated.is_empty());
        relations.sort_by_key(|group| group.relation);
        Self { sentences, relations }
    }
}

pub(crate) struct Split {
    pub recipe: SourceRecipe,
    pub training: Part,
    pub set_aside: Part,
    /// Whether its mentions include common-noun phrases. If not, an unmarked word may be one.
    pub marks_terms: bool,
}

/// All of a run's data.
pub struct Corpus {
    pub(crate) relations: Vec<Relation>,
    pub(crate) splits: Vec<Split>,
    pub(crate) fingerprint: u32,
    /// Rows that could not be used, each with its reason.
    pub skipped: Vec<Error>,
}

impl Corpus {
    pub(crate) fn new(recipe: &Recipe, sources: &[Source], tokenizer: &Tokenizer) -> Result<Self> {
        let mut hasher = crc32fast::Hasher::new();
        let mut corpus = Self { relations: Vec::new(), splits: Vec::new(), fingerprint: 0, skipped: Vec::new() };
        // The relations' numbers by name: first those that sources share, then each separate source's own.
        let mut names = vec![HashMap::new(); sources.len() + 1];
        let spaces =
            sources.iter().zip(1..).map(|(source, own)| (source, if source.recipe.separate { own } else { 0 }));
        let mut set_aside = HashSet::new();
        for (source, space) in spaces.clone() {
            for file in &source.relations {
                let last = (file.len() as f64 * source.recipe.set_aside).ceil() as usize;
                let registered: Vec<usize> =
                    file.iter().map(|relation| corpus.register(&mut names[space], relation)).collect();
                set_aside.extend(&registered[file.len() - last..]);
            }
        }
        for (source, space) in spaces.clone() {
            for name in source.sentences.iter().flat_map(relation_names) {
                corpus.register(&mut names[space], &Relation::named(name));
            }
        }
        let known = |name: &String| {
            let id = names.iter().rev().find_map(|ids| ids.get(name).copied());
            id.ok_or_else(|| Error::wrong("a relation in the recipe", "one in the data", name))
        };
        set_aside.extend(recipe.set_aside.iter().map(known).collect::<Result<Vec<usize>>>()?);
        for name in &recipe.symmetric {
            corpus.relations[known(name)?].symmetric = true;
        }
        for (source, space) in spaces {
            let ids = &names[space];
            let holds_set_aside = |sentence| relation_names(sentence).any(|name| set_aside.contains(&ids[name]));
            let sets_aside = source.sentences.iter().any(holds_set_aside);
            let (mut training, mut held) = (Vec::new(), Vec::new());
            for sentence in &source.sentences {
                let spans: Vec<_> = sentence.mentions.iter().map(|mention| &mention.span).collect();
                let facts: Vec<_> = sentence.facts.iter().map(|fact| (fact.head, fact.tail, &fact.relation)).collect();
                hasher.update(&serde_json::to_vec(&(&sentence.text, spans, facts))?);
                let by_lot = sets_aside
                    && relation_names(sentence).next().is_none()
                    && crc32fast::hash(sentence.text.as_bytes()).is_multiple_of(PLAIN_SET_ASIDE);
                let part = if by_lot || holds_set_aside(sentence) { &mut held } else { &mut training };
                match corpus.label(sentence, tokenizer, ids) {
                    Ok(labelled) => part.push(labelled),
                    Err(error) => {
                        corpus.skipped.push(error.at(format!("\"{}\"", crate::error::excerpt(&sentence.text))))
                    }
                }
            }
            let (training, mut held) = (Part::new(training), Part::new(held));
            held.relations.retain(|group| set_aside.contains(&group.relation));
            if training.relations.is_empty() {
                return Err(Error::TooFew {
                    what: format!("rows with a relation in {}", source.recipe.name),
                    found: 0,
                    needed: 1,
                });
            }
            let marks_terms = source
                .sentences
                .iter()
                .flat_map(|sentence| &sentence.mentions)
                .any(|mention| mention.kind.as_deref() == Some(tags::TERM));
            corpus.splits.push(Split { recipe: source.recipe.clone(), training, set_aside: held, marks_terms });
        }
        corpus.relations.iter().filter_map(Relation::label).for_each(|label| hasher.update(label.as_bytes()));
        corpus.fingerprint = hasher.finalize();
        Ok(corpus)
    }

    /// A relation is known by its name and by its title, so that `P17` in one source is `country` in another.
    fn register(&mut self, ids: &mut HashMap<String, usize>, relation: &Relation) -> usize {
        let name = relation.title.as_ref().unwrap_or(&relation.name);
        let id = *ids.entry(name.clone()).or_insert_with(|| {
            self.relations.push(Relation { name: name.clone(), title: None, ..relation.clone() });
            self.relations.len() - 1
        });
        *ids.entry(relation.name.clone()).or_insert(id)
    }

    fn label(&self, sentence: &Sentence, tokenizer: &Tokenizer, ids: &HashMap<String, usize>) -> Result<Labelled> {
        let tokens = tokenizer.tokens(&sentence.text, 0..sentence.text.len())?;
        let mentions = sentence.mentions.iter().map(|mention| covering(&tokens, &sentence.text, &mention.span));
        let mentions: Vec<Range<usize>> = mentions.collect::<Result<_>>()?;
        let mut facts: Vec<_> = sentence
            .facts
            .iter()
            .filter_map(|fact| Some((fact.head, fact.tail, ids[fact.relation.as_ref()?])))
            .collect();
        let reversed = facts
            .iter()
            .filter(|fact| self.relations[fact.2].symmetric)
            .map(|&(head, tail, relation)| (tail, head, relation));
        facts = facts.iter().copied().chain(reversed).collect::<BTreeSet<_>>().into_iter().collect();
        let unrelated = if sentence.all_facts {
            let pair = |fact: &Fact| (fact.head, fact.tail);
            let listed: HashSet<_> =
                facts.iter().map(|fact| (fact.0, fact.1)).chain(sentence.unsure.iter().map(pair)).collect();
            crate::student::all_pairs(mentions.len()).into_iter().filter(|pair| !listed.contains(pair)).collect()
        } else {
            sentence.facts.iter().filter(|fact| fact.relation.is_none()).map(|fact| (fact.head, fact.tail)).collect()
        };
        let kind = |kind: &Option<String>| tags::KINDS.iter().position(|known| Some(*known) == kind.as_deref());
        let kinds = sentence.mentions.iter().map(|mention| kind(&mention.kind)).collect::<Option<_>>();
        Ok(Labelled {
            passage: tokenizer.window(&tokens, mentions, Vec::new())?,
            kinds: kinds.filter(|_| sentence.all_mentions),
            facts,
            unrelated,
            near: sentence.near.as_ref().map(|name| ids[name]),
            all_facts: sentence.all_facts,
        })
    }
}

fn relation_names(sentence: &Sentence) -> impl Iterator<Item = &str> {
    sentence.facts.iter().filter_map(|fact| fact.relation.as_deref()).chain(sentence.near.as_deref())
}
