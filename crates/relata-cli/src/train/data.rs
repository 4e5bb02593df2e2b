//! Reads the labelled data that a recipe names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use relata::read;
use relata::train::{Recipe, Source};

use crate::{input, say};

macro_rules! own_data {
    ($($field:literal),*) => {
        [$((
            include_str!(concat!("../../../../data/", $field, ".jsonl")),
            include_str!(concat!("../../../../data/", $field, ".relations.json")),
        )),*]
    };
}

/// relata's own sentences and their relations, field by field.
static OWN: [(&str, &str); 8] =
    own_data!("business", "everyday", "history", "law", "medicine", "news", "science", "software");

pub fn sources(recipe: &Recipe, data: Option<&Path>) -> Result<Vec<Source>> {
    ensure!(
        data.is_none() || recipe.sources.iter().any(|source| !source.paths.is_empty()),
        "no source in the recipe has paths, so --data would not be read"
    );
    let mut sources = Vec::new();
    for settings in &recipe.sources {
        let mut source = Source { recipe: settings.clone(), ..Source::default() };
        let paths: Vec<PathBuf> = match data {
            None if settings.paths == [Path::new(".")] => continue,
            None => settings.paths.clone(),
            Some(data) => {
                settings.paths.iter().map(|path| if path == "." { data.to_owned() } else { data.join(path) }).collect()
            }
        };
        if paths.is_empty() {
            for (sentences, relations) in OWN {
                source.sentences.extend(read::rows(sentences.as_bytes())?.map(|row| row.sentence()).collect::<Result<
                    Vec<_>,
                    _,
                >>(
                )?);
                source.relations.push(read::relations(relations.as_bytes())?);
            }
        }
        for path in paths {
            for file in if path.is_dir() { files_in(&path)? } else { vec![path] } {
                if file.ends_with("pid2name.json") || file.to_string_lossy().ends_with("relations.json") {
                    source.relations.push(input::relations(Some(&file))?);
                } else {
                    source.sentences.extend(input::sentences(&file)?);
                }
            }
        }
        sources.push(source);
    }
    Ok(sources)
}

/// A folder's data files. Those whose names say that they are for measuring are left out.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>());
    let mut files = entries.with_context(|| input::name(folder))?;
    files.sort();
    files.retain(|file| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_data =
            [".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt"].iter().any(|ending| name.ends_with(ending));
        let measures = name
            .split(|mark: char| !mark.is_alphabetic())
            .any(|word| ["val", "valid", "validation", "dev", "test"].contains(&word));
        if is_data && measures {
            say(format_args!("Leaving out {}, which is named as a file for measuring.", file.display()));
        }
        is_data && !measures && file.is_file()
    });
    Ok(files)
}
