//! `relata train` and `relata distill`, mostly on a tiny encoder.

use std::path::Path;
use std::time::Duration;

use crate::{EXAMPLES, PAIRS, Ran, Scratch, command, root, run};

/// Trains the tiny encoder on a few sentences.
pub const TINY: [&str; 7] =
    ["train", "--config", "models/format-1/recipe.toml", "--data", "models/format-1", "--device", "cpu"];

fn train(out: &str, options: &[&str]) -> Ran {
    run(&[&TINY[..], &["--out", out], options].concat(), "")
}

#[test]
fn a_killed_run_resumes_to_the_same_weights() {
    let scratch = Scratch::new();
    train(&scratch.path("whole"), &["--steps", "40"]).succeeded();

    // A checkpoint is written after every step, so the kill often lands in the middle of one.
    let mut child =
        command(&[&TINY[..], &["--steps", "40", "--out", &scratch.path("broken")]].concat()).spawn().unwrap();
    while !Path::new(&scratch.path("broken/checkpoint.safetensors")).exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(!Path::new(&scratch.path("broken/model.safetensors")).exists());
    run(&["train", "--resume", "--device", "cpu", "--out", &scratch.path("broken")], "").succeeded();
    assert!(scratch.read("broken/model.safetensors") == scratch.read("whole/model.safetensors"));

    let log = String::from_utf8(scratch.read("broken/metrics.jsonl")).unwrap();
    let losses: Vec<f64> = log
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["loss"].as_f64().unwrap())
        .collect();
    assert_eq!(losses.len(), 40);
    assert!(losses[30..].iter().sum::<f64>() < 0.9 * losses[..10].iter().sum::<f64>(), "{losses:?}");
    assert!(String::from_utf8(scratch.read("broken/curves.svg")).unwrap().contains("prototypes"));
}

#[test]
fn a_run_is_neither_replaced_unasked_nor_resumed_with_other_settings() {
    let scratch = Scratch::new();
    let out = scratch.path("run");
    train(&out, &["--resume"]).refused("no checkpoint");
    train(&out, &[]).succeeded();
    let first = scratch.read("run/model.safetensors");
    train(&out, &[]).refused("--resume or --force");
    train(&out, &["--resume", "--seed", "2"]).refused("another recipe or other data");
    assert!(scratch.read("run/model.safetensors") == first);
    train(&out, &["--force", "--seed", "2"]).succeeded();
    assert!(scratch.read("run/model.safetensors") != first);
}

#[test]
fn a_checkpoint_of_format_1_opens_whole() {
    let scratch = Scratch::new();
    scratch
        .write("checkpoint.safetensors", std::fs::read(root().join("models/format-1/checkpoint.safetensors")).unwrap());
    train(&scratch.path(""), &["--resume"]).succeeded();
    let tensor = |model: Vec<u8>| {
        let start = 8 + u64::from_le_bytes(model[..8].try_into().unwrap()) as usize;
        let header: serde_json::Value = serde_json::from_slice(&model[8..start]).unwrap();
        let [from, to] =
            [0, 1].map(|end| start + header["pair_hidden.weight"]["data_offsets"][end].as_u64().unwrap() as usize);
        model[from..to].to_vec()
    };
    assert!(
        tensor(scratch.read("model.safetensors"))
            == tensor(std::fs::read(root().join("models/format-1/model.safetensors")).unwrap())
    );
}

#[test]
fn a_bad_recipe_is_refused() {
    let scratch = Scratch::new();
    for (recipe, message) in [
        ("stepz = 3", "unknown field `stepz`"),
        ("steps = 0", "at least 1"),
        ("set_aside = [\"nothing\"]", "one in the data"),
    ] {
        run(&["train", "--config", &scratch.write("r.toml", recipe), "--out", &scratch.path("run")], "")
            .refused(message);
    }
}

#[test]
fn the_bundled_model_is_tuned_offline_on_a_users_rows() {
    let scratch = Scratch::new();
    // relata's own data sets a relation of this name aside, which must not keep the user's rows out.
    let rows =
        std::fs::read_to_string(root().join(EXAMPLES)).unwrap().replace(": \"based in\"", ": \"headquartered in\"");
    let mut tune =
        command(&["train", "--data", &scratch.write("rows.jsonl", rows), "--steps", "3", "--out", &scratch.path("")]);
    Ran::of(tune.env("RELATA_CACHE", scratch.path("cache")).env("HF_ENDPOINT", "no endpoint"), "").succeeded();
    let rows = run(&["classify", "--model", &scratch.path(""), "--examples", EXAMPLES, PAIRS], "").succeeded().rows();
    assert_eq!(rows[0]["relation"], "founded");
    assert!(run(&["info", "--model", &scratch.path("")], "").stdout.contains("your data: 20 sentences, 4 relations"));
}

#[test]
fn distilling_prunes_and_learns_to_imitate() {
    let scratch = Scratch::new();
    let tiny = std::fs::read_to_string(root().join(TINY[2])).unwrap();
    let recipe = scratch.write("r.toml", format!("imitation = 50.0\nintermediate_size = 16\n{tiny}"));
    let out = scratch.path("small");
    run(&["distill", "--teacher", TINY[4], "--config", &recipe, "--data", TINY[4], "--steps", "30", "--out", &out], "")
        .succeeded();
    assert_eq!(
        run(&["info", "--model", &out, "--format", "json"], "").rows()[0]["model"]["encoder"]["intermediate_size"],
        16
    );
    let log = String::from_utf8(scratch.read("small.run/metrics.jsonl")).unwrap();
    let imitation = |line: Option<&str>| {
        serde_json::from_str::<serde_json::Value>(line.unwrap()).unwrap()["parts"]["imitation"].as_f64().unwrap()
    };
    assert!(imitation(log.lines().last()) < imitation(log.lines().next()));
}
