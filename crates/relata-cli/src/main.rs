//! The `relata` command: arguments, files, downloads, progress and tables.

mod args;
mod classify;
mod eval;
mod extract;
mod hub;
mod info;
mod input;
mod model;
mod output;
mod task;
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use args::{Arguments, Command};

// Tensors come and go by the megabyte, and the system's allocator hands such blocks back to the kernel each time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How a command that could start ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Complete,
    SomeRowsFailed,
}

/// Writes a line to standard error. A closed one is no reason to stop.
fn say(message: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", output::printable(&message.to_string()));
}

fn run(Arguments { command, threads }: Arguments) -> Result<Outcome> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).use_current_thread().build_global()?;
    match command {
        Command::Classify(arguments) => return classify::run(&arguments),
        Command::Extract(arguments) => return extract::run(&arguments),
        Command::Learn(arguments) => task::save(&arguments)?,
        Command::Train(arguments) => train::train(&arguments)?,
        Command::Distill(arguments) => train::distill(&arguments)?,
        Command::Eval(arguments) => eval::run(&arguments)?,
        Command::Info(arguments) => info::run(&arguments)?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "relata", &mut script);
            io::stdout().write_all(&script)?;
        }
    }
    Ok(Outcome::Complete)
}

fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(Outcome::Complete) => ExitCode::SUCCESS,
        Ok(Outcome::SomeRowsFailed) => ExitCode::from(1),
        // The reader has what it wanted, as with `| head`.
        Err(error)
            if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            say(format_args!("error: {error:#}"));
            ExitCode::from(2)
        }
    }
}
