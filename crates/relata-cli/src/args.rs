//! The command line.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

/// Finds your own relations in text from a few examples of each, or says "none of the above".
#[derive(Parser)]
#[command(
    name = "relata",
    version,
    after_help = "Examples:
  relata classify --examples examples.jsonl pairs.jsonl
  relata extract --examples examples.csv report.md --format graphml > graph.graphml
  relata eval --examples examples.jsonl

Exit status: 0 when every row was answered, 1 when some were not, 2 when nothing could start."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    /// CPU threads [default: one for each core]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Give one answer for each given pair
    #[command(after_help = r#"Examples:
  relata classify --examples examples.jsonl pairs.jsonl
  echo '{"text": "Li Wen set up Kestrel.", "head": "Li Wen", "tail": "Kestrel"}' | relata classify --examples examples.csv"#)]
    Classify(Classify),
    /// Find every relation in text
    #[command(after_help = "Examples:
  relata extract --examples examples.jsonl notes.txt report.md
  relata extract --relations relations.json --terms drugs.txt --format turtle abstracts.jsonl")]
    Extract(Extract),
    /// Save what the examples teach as a model with its relations built in
    #[command(after_help = "Examples:
  relata learn --examples examples.jsonl --out firms.safetensors
  relata classify --model firms.safetensors pairs.jsonl")]
    Learn(Learn),
    /// Train a model
    #[command(after_help = "Examples:
  relata train --data rows.jsonl --out runs/mine
  relata train --data rows.jsonl --out runs/mine --resume
  relata classify --model runs/mine --examples examples.jsonl pairs.jsonl")]
    Train(Train),
    /// Make a smaller, faster model that imitates a trained one
    #[command(after_help = "Example:
  relata distill --teacher runs/mine --data rows.jsonl --out small.safetensors")]
    Distill(Distill),
    /// Measure a model on a benchmark or on your labelled rows, or check your examples
    #[command(after_help = "Examples:
  relata eval --examples examples.jsonl
  relata eval --examples examples.jsonl labelled.jsonl
  relata eval --fewrel val_wiki.json --relations pid2name.json --shots 1,5 --na-rate 0,1,5")]
    Eval(Eval),
    /// Say what a model is, what it was trained on, and which devices there are
    Info(Info),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum DeviceChoice {
    /// A real GPU where it is faster, else the CPU
    Auto,
    Cpu,
    /// Vulkan, Metal or DX12, even through a software adapter
    Gpu,
    #[cfg(feature = "ndarray")]
    Ndarray,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    #[value(alias = "json")]
    Jsonl,
    Csv,
    Graphml,
    #[value(alias = "ttl")]
    Turtle,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ReportFormat {
    Table,
    #[value(alias = "json")]
    Jsonl,
}

/// What to look for, and with which model.
#[derive(Args)]
pub struct Task {
    /// Pairs with their relations: JSON Lines, JSON, CSV or TSV
    #[arg(long, value_name = "FILE")]
    pub examples: Option<PathBuf>,
    /// A JSON map from each relation's name to its description
    #[arg(long, value_name = "FILE")]
    pub relations: Option<PathBuf>,
    /// A model file, or a folder that `train` wrote [default: the bundled model]
    #[arg(long, value_name = "PATH")]
    pub model: Option<PathBuf>,
    /// Where to run
    #[arg(long, value_enum, default_value = "auto")]
    pub device: DeviceChoice,
}

fn none_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (0.0..1.0).contains(rate)).ok_or("give a share that is at least 0 and below 1")
}

#[derive(Args)]
pub struct Classify {
    #[command(flatten)]
    pub task: Task,
    /// The pairs, or - for standard input
    #[arg(default_value = "-")]
    pub input: PathBuf,
    /// The share of pairs expected to have none of the relations [default: 0.15, and more with under four relations]
    #[arg(long, value_name = "P", value_parser = none_rate)]
    pub none_rate: Option<f64>,
    /// [default: table on a terminal, else jsonl]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
}

#[derive(Args)]
pub struct Extract {
    #[command(flatten)]
    pub task: Task,
    /// Text, Markdown, or rows of id, text and entities; - for standard input
    #[arg(default_value = "-")]
    pub input: Vec<PathBuf>,
    /// Take these terms, one a line, as the mentions
    #[arg(long, value_name = "FILE")]
    pub terms: Option<PathBuf>,
    /// The share of pairs expected to have none of the relations
    #[arg(long, value_name = "P", default_value_t = relata::EXTRACT_NONE_RATE, value_parser = none_rate)]
    pub none_rate: f64,
    /// [default: table on a terminal, else jsonl]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
}

#[derive(Args)]
pub struct Learn {
    #[command(flatten)]
    pub task: Task,
    /// The model file to write
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Method {
    Student,
}

#[derive(Args)]
pub struct Train {
    /// The folder for the model, the checkpoint, the log and the plot [default: the first free one of runs/1, runs/2, ...]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// [default: the recipe's]
    #[arg(long, value_enum)]
    pub method: Option<Method>,
    /// Start from this model, or this BERT encoder: a folder or a name on Hugging Face [default: the recipe's]
    #[arg(long, value_name = "MODEL")]
    pub base: Option<String>,
    #[command(flatten)]
    pub run: Run,
}

#[derive(Args)]
pub struct Distill {
    /// A model file, or a folder that `train` wrote
    #[arg(long, value_name = "DIR")]
    pub teacher: String,
    /// The model file to write. The checkpoint, the log and the plot go in a folder beside it, FILE.run
    #[arg(long, value_name = "FILE", default_value = "student.safetensors")]
    pub out: PathBuf,
    #[command(flatten)]
    pub run: Run,
}

/// What `train` and `distill` share.
#[derive(Args)]
pub struct Run {
    /// Labelled rows: a file or a folder. A recipe's paths are relative to it
    #[arg(long, value_name = "PATH")]
    pub data: Option<PathBuf>,
    /// A TOML recipe [default: one that takes a few minutes]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Scale the run to this many steps
    #[arg(long, value_name = "N")]
    pub steps: Option<usize>,
    /// [default: the recipe's]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Go on from the run's checkpoint
    #[arg(long)]
    pub resume: bool,
    /// Replace the run that is there
    #[arg(long, conflicts_with = "resume")]
    pub force: bool,
    /// Where to run
    #[arg(long, value_enum, default_value = "auto")]
    pub device: DeviceChoice,
}

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    pub task: Task,
    /// Labelled rows to answer. Without them, each example is checked against the others
    #[arg(group = "subject")]
    pub rows: Option<PathBuf>,
    /// Draw FewRel episodes from these labelled rows
    #[arg(long, value_name = "FILE", group = "subject", conflicts_with = "examples")]
    pub fewrel: Option<PathBuf>,
    /// Measure prose F1 on a folder with test.jsonl, relations.json and examples-*.jsonl
    #[arg(long, value_name = "DIR", group = "subject", conflicts_with_all = ["examples", "relations"])]
    pub prose: Option<PathBuf>,
    /// Measure how well the mentions of these sentences are found
    #[arg(long, value_name = "FILE", group = "subject", conflicts_with_all = ["examples", "relations"])]
    pub mentions: Option<PathBuf>,
    /// The model's prior [default: that of extract for prose, else that of classify]
    #[arg(long, value_name = "P", value_parser = none_rate)]
    pub none_rate: Option<f64>,
    /// [default: table on a terminal, else jsonl]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
    #[command(flatten, next_help_heading = "Episodes")]
    pub episodes: Episodes,
}

#[derive(Args)]
pub struct Episodes {
    /// Relations in an episode
    #[arg(long, value_name = "N", value_delimiter = ',', default_value = "5")]
    pub ways: Vec<u16>,
    /// Examples of each
    #[arg(long, value_name = "K", value_delimiter = ',', default_value = "1,5")]
    pub shots: Vec<u16>,
    /// None queries in an episode. With 5 ways, 1 is one in six and 5 is half
    #[arg(long, value_name = "Q", value_delimiter = ',', default_value = "0,1,5")]
    pub na_rate: Vec<u16>,
    /// Episodes for each setting
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub episodes: u32,
    /// Hide the relations' names and descriptions
    #[arg(long)]
    pub no_labels: bool,
    /// Decides the episodes
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
}

#[derive(Args)]
pub struct Info {
    /// A model file, or a folder that `train` wrote [default: the bundled model]
    #[arg(long, value_name = "PATH")]
    pub model: Option<PathBuf>,
    /// [default: table]
    #[arg(long, value_enum)]
    pub format: Option<ReportFormat>,
}
