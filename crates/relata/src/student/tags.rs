//! Mentions as tags on words: outside, or the beginning or the inside of a mention of some type.

use std::ops::Range;

use crate::text::tokens::Token;

/// The types of mention. `TERM` is a common-noun phrase, such as a drug or a symptom.
pub(crate) const KINDS: [&str; 7] = ["PER", "ORG", "LOC", "TIME", "NUM", "MISC", TERM];
pub(crate) const TERM: &str = "TERM";
pub(crate) const COUNT: usize = 1 + 2 * KINDS.len();
pub(crate) const OUTSIDE: usize = 0;

pub(crate) fn tag(kind: usize, begins: bool) -> usize {
    1 + 2 * kind + usize::from(!begins)
}

/// The mentions that the logits mark, and their types. A word's first token speaks for the word.
pub(crate) fn decode(tokens: &[Token], logits: &[f32]) -> Vec<(Range<usize>, &'static str)> {
    let mut found: Vec<(Range<usize>, [f32; KINDS.len()])> = Vec::new();
    for (index, (token, logits)) in tokens.iter().zip(logits.chunks_exact(COUNT)).enumerate() {
        let open = found.last_mut().filter(|(range, _)| range.end == index);
        if token.continues {
            open.into_iter().for_each(|(range, _)| range.end += 1);
            continue;
        }
        let total: f32 = logits.iter().map(|logit| logit.exp()).sum();
        let chance = |tag: usize| logits[tag].exp() / total;
        if chance(OUTSIDE) >= 0.5 {
            continue;
        }
        let any_kind = |begins| (0..KINDS.len()).map(|kind| chance(tag(kind, begins))).sum::<f32>();
        let votes = std::array::from_fn(|kind| chance(tag(kind, true)) + chance(tag(kind, false)));
        match open.filter(|_| any_kind(false) > any_kind(true)) {
            Some((range, all)) => {
                range.end += 1;
                all.iter_mut().zip(votes).for_each(|(all, vote)| *all += vote);
            }
            None => found.push((index..index + 1, votes)),
        }
    }
    let winner =
        |votes: [f32; KINDS.len()]| (0..KINDS.len()).max_by(|&a, &b| votes[a].total_cmp(&votes[b])).unwrap_or(0);
    found.into_iter().map(|(range, votes)| (range, KINDS[winner(votes)])).collect()
}
