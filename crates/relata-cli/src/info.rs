//! `relata info`.

use std::io::{self, Write};

use anyhow::Result;
use relata::Device;
use serde_json::json;

use crate::args::{self, ReportFormat};
use crate::{model, output};

pub fn run(arguments: &args::Info) -> Result<()> {
    let model = model::load(arguments.model.as_deref(), &Device::cpu())?;
    let (info, gpu, threads) = (model.info(), Device::gpu(), rayon::current_num_threads());
    let name = arguments.model.as_ref().map_or("bundled".to_owned(), |path| path.display().to_string());
    if arguments.format == Some(ReportFormat::Jsonl) {
        let gpu = gpu.ok().map(|gpu| json!({"name": gpu.name(), "software": !gpu.is_real_gpu()}));
        return Ok(writeln!(
            io::stdout(),
            "{}",
            json!({"name": name, "model": info, "devices": {"cpu": {"threads": threads}, "gpu": gpu}})
        )?);
    }
    let encoder = info.encoder;
    let mut lines = vec![
        ("Model", format!("{name}: a {}, {:.1} million numbers", info.method, info.parameters as f64 / 1e6)),
        (
            "Encoder",
            format!(
                "BERT, {} layers, {} wide, {} word pieces",
                encoder.num_hidden_layers, encoder.hidden_size, encoder.vocab_size
            ),
        ),
        ("Background", format!("{} pairs", info.background_pairs)),
    ];
    for run in info.training {
        lines.push(("Trained", format!("{} steps from {}, seed {}, on", run.steps, run.base, run.seed)));
        lines.extend(run.data.iter().map(|source| ("", format!("- {source}"))));
    }
    let names: Vec<&str> = info.relations.iter().map(|relation| relation.name.as_str()).collect();
    lines.push((
        "Relations",
        if names.is_empty() { "yours, from examples or descriptions".to_owned() } else { names.join(", ") },
    ));
    lines.push(("CPU", format!("{threads} threads")));
    lines.push((
        "GPU",
        match gpu {
            Ok(gpu) if gpu.is_real_gpu() => gpu.name().to_owned(),
            Ok(gpu) => format!("{}: a software adapter, which auto passes over", gpu.name()),
            Err(error) => error.to_string(),
        },
    ));
    lines.iter().try_for_each(|(label, text)| Ok(writeln!(io::stdout(), "{label:<11}{}", output::printable(text))?))
}
