//! Finds a model's file and the device to run it on.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use relata::{Device, Model, Pair, Relation, limits};

use crate::args::DeviceChoice;
use crate::input;

/// What `train` calls the model in its folder.
pub const FILE: &str = "model.safetensors";
/// Less input than this is answered before a GPU has started and compiled its kernels.
const WORTH_A_GPU: u64 = 2 << 20;

/// The device for a long job, such as training.
pub fn device(choice: DeviceChoice) -> Result<Device> {
    Ok(match choice {
        DeviceChoice::Auto => Device::gpu().ok().filter(Device::is_real_gpu).unwrap_or_else(Device::cpu),
        DeviceChoice::Cpu => Device::cpu(),
        DeviceChoice::Gpu => Device::gpu()?,
        #[cfg(feature = "ndarray")]
        DeviceChoice::Ndarray => Device::ndarray(),
    })
}

/// The bundled model, or the one at `path`.
pub fn load(path: Option<&Path>, device: &Device) -> Result<Model> {
    let Some(path) = path else { return Ok(Model::from_bytes(relata::BUNDLED, device)?) };
    let file = if path.is_dir() { path.join(FILE) } else { path.to_owned() };
    Model::from_bytes(input::bytes(&file, limits::MODEL_BYTES)?, device).with_context(|| file.display().to_string())
}

/// The model on the chosen device. For large inputs, `auto` times a real GPU against the CPU.
pub fn load_for(path: Option<&Path>, choice: DeviceChoice, inputs: &[impl AsRef<Path>]) -> Result<Model> {
    if choice != DeviceChoice::Auto {
        return load(path, &device(choice)?);
    }
    let on_cpu = load(path, &Device::cpu())?;
    let size: u64 = inputs.iter().filter_map(|input| input.as_ref().metadata().ok()).map(|file| file.len()).sum();
    if size < WORTH_A_GPU {
        return Ok(on_cpu);
    }
    let gpu = device(choice)?;
    let on_gpu = gpu.is_real_gpu().then(|| load(path, &gpu).ok()).flatten();
    let faster = |on_gpu: &Model| trial(on_gpu).and_then(|gpu| Ok(gpu < trial(&on_cpu)?)).unwrap_or(false);
    Ok(on_gpu.filter(faster).unwrap_or(on_cpu))
}

/// How long a warmed-up model takes over a few batches.
fn trial(model: &Model) -> Result<Duration> {
    let text = "After a long search, and much against the advice of its bankers, the board of Norbank made Omar Diaz its chief clerk.";
    let pairs = vec![Pair::new(text, "Omar Diaz", "Norbank")?; 128];
    let classifier = model.learn(&[], &[Relation::named("works for")])?;
    classifier.classify_all(&pairs, 0.5)?;
    let start = Instant::now();
    classifier.classify_all(&pairs, 0.5)?;
    Ok(start.elapsed())
}
