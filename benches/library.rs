//! Times the library on the inputs in a job folder, and prints the seconds of each step.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};
use relata::read::{self, Row};
use relata::{Document, EXTRACT_NONE_RATE, MentionSource, Model};

fn timed<T>(work: impl FnOnce() -> relata::Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64()))
}

fn main() -> Result<()> {
    let job = PathBuf::from(std::env::args_os().nth(1).context("give the job's folder")?);
    let rows = |name: &str| read::rows(File::open(job.join(name))?);
    let examples = rows("examples.jsonl")?.map(Row::example).collect::<Result<Vec<_>, _>>()?;
    let pairs = rows("pairs.jsonl")?.map(Row::pair).collect::<Result<Vec<_>, _>>()?;
    let prose = rows("prose.jsonl")?.map(Row::sentence).collect::<Result<Vec<_>, _>>()?;
    let book = fs::read_to_string(job.join("book.txt"))?;

    let (model, load) = timed(Model::bundled)?;
    let (classifier, learn) = timed(|| model.learn(&examples, &[]))?;
    let mut singles =
        pairs[..101].iter().map(|pair| Ok(timed(|| classifier.classify(pair))?.1)).collect::<Result<Vec<_>>>()?;
    singles.sort_by(f64::total_cmp);
    let (_, many) = timed(|| classifier.classify_all(&pairs, classifier.none_rate()))?;
    let documents = prose.iter().map(|row| Document {
        text: &row.text,
        markdown: false,
        mentions: MentionSource::Given(&row.mentions),
    });
    let (_, given) = timed(|| classifier.extract_all(&documents.collect::<Vec<_>>(), EXTRACT_NONE_RATE))?;
    let (_, found) = timed(|| classifier.extract(book.as_str()))?;
    println!(
        "{}",
        serde_json::json!({"load": load, "learn": learn, "one": singles[50], "many": many, "prose": given, "book": found})
    );
    Ok(())
}
