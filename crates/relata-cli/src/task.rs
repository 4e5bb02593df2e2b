//! Teaches a model the task that the arguments name.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use relata::read::Place;
use relata::{Classifier, Example, Model, Relation};

use crate::{args, input, model, say};

/// Learns from a file of examples, if there is one. Returns its examples too.
pub fn learn_from(
    model: &Model,
    path: Option<&Path>,
    relations: &[Relation],
) -> Result<(Classifier, Vec<(Place, Example)>)> {
    let (file, placed) =
        path.map_or(Ok(Default::default()), |path| input::examples(path).map(|placed| (input::name(path), placed)))?;
    ensure!(path.is_none() || !placed.is_empty() || !relations.is_empty(), "{file} has no examples");
    for warning in relata::warnings(&placed, relations) {
        say(format_args!("warning: {file}: {warning}"));
    }
    let examples: Vec<Example> = placed.iter().map(|(_, example)| example.clone()).collect();
    match model.learn(&examples, relations) {
        Ok(classifier) => Ok((classifier, placed)),
        Err(error) => {
            // The library knows an example by its number, and the user by its line.
            for (place, example) in &placed {
                model.check(&example.pair).with_context(|| format!("{file}: {place}"))?;
            }
            Err(error.into())
        }
    }
}

/// Loads the model and teaches it. `inputs` are the files that it will answer.
pub fn learn(task: &args::Task, inputs: &[impl AsRef<Path>]) -> Result<(Classifier, Vec<(Place, Example)>)> {
    let from_stdin = inputs.iter().map(AsRef::as_ref).chain(task.examples.as_deref()).chain(task.relations.as_deref());
    ensure!(from_stdin.filter(|path| *path == "-").count() < 2, "standard input can be read only once: name a file");
    let model = model::load_for(task.model.as_deref(), task.device, inputs)?;
    let is_taught = task.examples.is_some() || task.relations.is_some() || !model.info().relations.is_empty();
    ensure!(is_taught, "say which relations to look for, with --examples FILE or --relations FILE");
    learn_from(&model, task.examples.as_deref(), &input::relations(task.relations.as_deref())?)
}

/// `relata learn`.
pub fn save(arguments: &args::Learn) -> Result<()> {
    let out = &arguments.out;
    ensure!(arguments.force || !out.exists(), "{} exists: choose another name, or add --force", out.display());
    let (classifier, _) = learn(&arguments.task, &[] as &[&Path])?;
    relata::train::write_atomically(out, &classifier.to_model_bytes()?)?;
    say(format_args!("Wrote {} with {} relations built in.", out.display(), classifier.relations().len()));
    Ok(())
}
