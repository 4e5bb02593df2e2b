//! Tells which mentions in a sentence name the same thing.

use crate::Mention;

/// For each mention, the index of the first of its fullest forms: "Quill" goes with "Mara Quill".
///
/// Only a person's name is shortened so. "Oslo" is not "Oslo City Council".
pub(super) fn entities(text: &str, mentions: &[Mention]) -> Vec<usize> {
    let names: Vec<String> = mentions.iter().map(|mention| text[mention.span.clone()].to_lowercase()).collect();
    let words: Vec<Vec<&str>> = names.iter().map(|name| name.split_whitespace().collect()).collect();
    let is_person = |index: usize| {
        mentions[index].kind.as_deref().is_some_and(|kind| ["per", "person"].contains(&kind.to_lowercase().as_str()))
    };
    let first_like = |index: usize| words.iter().position(|other| *other == words[index]).unwrap_or(index);
    let entity = |index: usize| {
        let short = &words[index];
        let shortens = |&full: &usize| {
            let long = &words[full];
            is_person(full) && long.len() > short.len() && (long.starts_with(short) || long.ends_with(short))
        };
        let mut fuller = (0..mentions.len()).filter(|_| is_person(index)).filter(shortens).map(first_like);
        // A surname that two people share stands for neither.
        fuller.next().filter(|&full| fuller.all(|other| other == full)).unwrap_or_else(|| first_like(index))
    };
    (0..mentions.len()).map(entity).collect()
}
