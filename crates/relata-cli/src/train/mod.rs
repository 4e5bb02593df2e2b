//! `relata train` and `relata distill`.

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
const DISTILLING: &str = include_str!("../../../../recipes/distill.toml");
const CHECKPOINT: &str = "checkpoint.safetensors";
const SETTINGS: &str = "run.json";

/// What a run was started with, so that `--resume` needs no other argument.
#[derive(Serialize, Deserialize)]
struct Settings {
    recipe: Recipe,
    data: Option<PathBuf>,
}

pub fn train(arguments: &args::Train) -> Result<()> {
    let numbered = |number: usize| Path::new("runs").join(number.to_string());
    let free = (1..).find(|&number| !numbered(number).exists()).unwrap_or(1);
    let folder =
        arguments.out.clone().unwrap_or_else(|| numbered(if arguments.run.resume { (free - 1).max(1) } else { free }));
    let mut settings = settings(&arguments.run, &folder, TUNING)?;
    let recipe = &mut settings.recipe;
    recipe.method = arguments.method.map_or(recipe.method, |args::Method::Student| MethodName::Student);
    recipe.base = arguments.base.clone().unwrap_or_else(|| recipe.base.clone());
    run(&arguments.run, &settings, &folder, &folder.join(model::FILE))
}

pub fn distill(arguments: &args::Distill) -> Result<()> {
    let folder = arguments.out.with_added_extension("run");
    let mut settings = settings(&arguments.run, &folder, DISTILLING)?;
    ensure!(settings.recipe.imitation > 0.0, "a recipe for distilling needs an imitation above 0");
    ensure!(
        arguments.teacher == "bundled" || Path::new(&arguments.teacher).exists(),
        "there is no teacher at {}",
        arguments.teacher
    );
    settings.recipe.base.clone_from(&arguments.teacher);
    run(&arguments.run, &settings, &folder, &arguments.out)
}

/// Trains in `folder` and writes the model to `out`. What is there already is replaced only when asked for.
fn run(arguments: &args::Run, settings: &Settings, folder: &Path, out: &Path) -> Result<()> {
    let checkpoint = folder.join(CHECKPOINT);
    if arguments.resume {
        let was_stopped_early = folder.join(SETTINGS).exists() && !out.exists();
        ensure!(checkpoint.exists() || was_stopped_early, "{} holds no checkpoint to resume from", folder.display());
    } else if let Some(taken) = [out, &checkpoint, &folder.join(progress::LOG)].into_iter().find(|path| path.exists()) {
        ensure!(arguments.force, "{} exists: add --resume or --force, or choose another --out", taken.display());
    }
    let device = model::device(arguments.device)?;
    let sources = data::sources(&settings.recipe, settings.data.as_deref())?;
    let training = StudentTraining::new(settings.recipe.clone(), base(&settings.recipe.base)?, &sources)?;
    for reason in &training.corpus().skipped {
        say(format_args!("warning: a row is left out: {reason}"));
    }

    fs::create_dir_all(folder).with_context(|| input::name(folder))?;
    if arguments.force && checkpoint.exists() {
        fs::remove_file(&checkpoint).with_context(|| input::name(&checkpoint))?;
    }
    if !checkpoint.exists() {
        write_atomically(&folder.join(SETTINGS), &serde_json::to_vec_pretty(settings)?)?;
    }
    say(format_args!(
        "Training for {} steps on the {}, into {}",
        settings.recipe.steps,
        device.name(),
        folder.display()
    ));
    let bytes = training.run(&device, &checkpoint, &mut Progress::new(folder, settings.recipe.steps)?)?;
    write_atomically(out, &bytes)?;
    say(format_args!("Done. Use it with --model {}", out.display()));
    Ok(())
}

fn settings(arguments: &args::Run, folder: &Path, default: &str) -> Result<Settings> {
    let saved = folder.join(SETTINGS);
    let mut settings = if arguments.resume && saved.exists() {
        serde_json::from_slice(&input::bytes(&saved, limits::ROW_BYTES)?).with_context(|| input::name(&saved))?
    } else {
        Settings { recipe: Recipe::from_toml(default)?, data: None }
    };
    if let Some(path) = &arguments.config {
        settings.recipe = Recipe::from_toml(&read::decode(&input::bytes(path, limits::ROW_BYTES)?))
            .with_context(|| input::name(path))?;
    }
    let recipe = &mut settings.recipe;
    if recipe.sources.is_empty() {
        recipe.sources = Recipe::from_toml(TUNING)?.sources;
    }
    recipe.steps = arguments.steps.unwrap_or(recipe.steps);
    recipe.seed = arguments.seed.unwrap_or(recipe.seed);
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
