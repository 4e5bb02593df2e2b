//! `relata train`.

mod data;
mod plot;
mod progress;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use relata::train::{Base, MethodName, Recipe, StudentTraining, write_atomically};
use relata::{Device, limits, read};
use serde::{Deserialize, Serialize};

use self::progress::Progress;
use crate::{args, hub, input, model, say};

const TUNING: &str = include_str!("../../../../recipes/tune.toml");
const CHECKPOINT: &str = "checkpoint.safetensors";
const SETTINGS: &str = "run.json";

/// What a run was started with, so that `--resume` needs no other argument.
#[derive(Serialize, Deserialize)]
struct Settings {
    recipe: Recipe,
    data: Option<PathBuf>,
}

pub fn run(arguments: &args::Train) -> Result<()> {
    let folder = folder(arguments)?;
    let settings = settings(arguments, &folder)?;
    let device = model::device(arguments.device)?;
    let sources = data::sources(&settings.recipe, settings.data.as_deref())?;
    let training = StudentTraining::new(settings.recipe.clone(), base(&settings.recipe.base)?, &sources)?;
    for reason in &training.corpus().skipped {
        say(format_args!("warning: a row is left out: {reason}"));
    }

    fs::create_dir_all(&folder).with_context(|| input::name(&folder))?;
    let (checkpoint, out) = (folder.join(CHECKPOINT), folder.join(model::FILE));
    if arguments.force && checkpoint.exists() {
        fs::remove_file(&checkpoint).with_context(|| input::name(&checkpoint))?;
    }
    if !checkpoint.exists() {
        write_atomically(&folder.join(SETTINGS), &serde_json::to_vec_pretty(&settings)?)?;
    }
    say(format_args!(
        "Training for {} steps on the {}, into {}",
        settings.recipe.steps,
        device.name(),
        folder.display()
    ));
    let bytes = training.run(&device, &checkpoint, &mut Progress::new(&folder, settings.recipe.steps)?)?;
    write_atomically(&out, &bytes)?;
    say(format_args!("Wrote {}. Use it with --model {}", out.display(), folder.display()));
    Ok(())
}

/// The folder to train into. One that holds a run is used only when asked for.
fn folder(arguments: &args::Train) -> Result<PathBuf> {
    let numbered = |number: usize| Path::new("runs").join(number.to_string());
    let free = (1..).find(|&number| !numbered(number).exists()).unwrap_or(1);
    let folder =
        arguments.out.clone().unwrap_or_else(|| numbered(if arguments.resume { (free - 1).max(1) } else { free }));
    let holds = |file| folder.join(file).exists();
    if arguments.resume {
        ensure!(
            holds(CHECKPOINT) || (holds(SETTINGS) && !holds(model::FILE)),
            "{} holds no checkpoint to resume from",
            folder.display()
        );
    } else {
        let taken = [CHECKPOINT, model::FILE, progress::LOG].into_iter().any(holds);
        ensure!(
            arguments.force || !taken,
            "{} holds a run already: add --resume or --force, or choose another --out",
            folder.display()
        );
    }
    Ok(folder)
}

fn settings(arguments: &args::Train, folder: &Path) -> Result<Settings> {
    let saved = folder.join(SETTINGS);
    let mut settings = if arguments.resume && saved.exists() {
        serde_json::from_slice(&input::bytes(&saved, limits::ROW_BYTES)?).with_context(|| input::name(&saved))?
    } else {
        Settings { recipe: Recipe::from_toml(TUNING)?, data: None }
    };
    if let Some(path) = &arguments.config {
        settings.recipe = Recipe::from_toml(&read::decode(&input::bytes(path, limits::ROW_BYTES)?))
            .with_context(|| input::name(path))?;
    }
    let recipe = &mut settings.recipe;
    if recipe.sources.is_empty() {
        recipe.sources = Recipe::from_toml(TUNING)?.sources;
    }
    recipe.method = arguments.method.map_or(recipe.method, |args::Method::Student| MethodName::Student);
    recipe.steps = arguments.steps.unwrap_or(recipe.steps);
    recipe.seed = arguments.seed.unwrap_or(recipe.seed);
    recipe.base = arguments.base.clone().unwrap_or_else(|| recipe.base.clone());
    settings.data = arguments.data.as_ref().map(std::path::absolute).transpose()?.or(settings.data);
    Ok(settings)
}

fn base(name: &str) -> Result<Base> {
    let path = Path::new(name);
    let is_ours = path.is_file() || (path.is_dir() && !path.join(relata::Pretrained::FILES[0]).exists());
    Ok(match name {
        "bundled" => Base::Student(model::load(None, &Device::cpu())?),
        _ if is_ours => Base::Student(model::load(Some(path), &Device::cpu())?),
        _ => Base::Encoder(hub::encoder(name)?),
    })
}
