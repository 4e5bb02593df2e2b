//! Opens files and standard input, and reads rows ahead of the model.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::mpsc;

use anyhow::{Context, Result};
use relata::limits::{self, Limit};
use relata::read::{self, Place, Row, Sentence};
use relata::{Error, Example, Relation};

/// The most rows, and bytes of text, that are answered together.
const BATCH_ROWS: usize = 256;
const BATCH_BYTES: usize = 4 << 20;

/// What messages call a path.
pub fn name(path: &Path) -> String {
    if path == "-" { "standard input".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == "-" {
        return Ok(Box::new(io::stdin()));
    }
    anyhow::ensure!(!path.is_dir(), "{} is a folder, and a file is needed", name(path));
    Ok(Box::new(File::open(path).with_context(|| name(path))?))
}

/// A whole file, unless it is past the limit.
pub fn bytes(path: &Path, limit: Limit) -> Result<Vec<u8>> {
    let size = path.metadata().map_or(0, |file| file.len() as usize);
    limit.check(size).with_context(|| name(path))?;
    let mut bytes = Vec::with_capacity(size);
    open(path)?.take(limit.most as u64 + 1).read_to_end(&mut bytes).with_context(|| name(path))?;
    limit.check(bytes.len()).with_context(|| name(path))?;
    Ok(bytes)
}

/// A file's labelled sentences. The first bad row is an error.
pub fn sentences(path: &Path) -> Result<Vec<Sentence>> {
    read::rows(open(path)?).and_then(|rows| rows.map(Row::sentence).collect()).with_context(|| name(path))
}

/// A file's examples, with their places. The first bad row is an error.
pub fn examples(path: &Path) -> Result<Vec<(Place, Example)>> {
    read::rows(open(path)?).and_then(read::examples).with_context(|| name(path))
}

pub fn relations(path: Option<&Path>) -> Result<Vec<Relation>> {
    path.map_or(Ok(Vec::new()), |path| read::relations(&bytes(path, limits::ROW_BYTES)?).with_context(|| name(path)))
}

/// Reads rows on another thread, and hands over as many as are ready: large batches from a file, and one row at a time
/// from a program that waits for each answer.
pub fn batches(
    input: impl Read + Send + 'static,
    expand: fn(Row) -> Vec<Row>,
) -> impl Iterator<Item = Result<Vec<Row>, Error>> {
    let (sender, receiver) = mpsc::sync_channel(BATCH_ROWS);
    std::thread::spawn(move || match read::rows(input) {
        Ok(rows) => rows.flat_map(expand).try_for_each(|row| {
            // A large row takes several places in the queue, which bounds the queue's bytes too.
            let places = (row.size() * BATCH_ROWS / BATCH_BYTES).min(BATCH_ROWS);
            sender.send(Some(Ok(row))).ok()?;
            (0..places).try_for_each(|_| sender.send(None).ok())
        }),
        Err(error) => sender.send(Some(Err(error))).ok(),
    });
    std::iter::from_fn(move || {
        Some([receiver.recv().ok()?].into_iter().chain(receiver.try_iter().take(BATCH_ROWS - 1)).flatten().collect())
    })
}
