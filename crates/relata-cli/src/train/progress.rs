//! Shows a run as it goes, and keeps its log and its plot.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use relata::train::{Observer, Step, write_atomically};

use super::plot;
use crate::say;

pub const LOG: &str = "metrics.jsonl";
const PLOT: &str = "curves.svg";
/// The loss and the time left are averaged over this many steps.
const RECENT: usize = 20;

pub struct Progress {
    folder: PathBuf,
    steps: usize,
    bar: ProgressBar,
    /// The log's file, and how many steps it holds.
    log: Option<(File, usize)>,
}

impl Progress {
    pub fn new(folder: &Path, steps: usize) -> anyhow::Result<Self> {
        let bar =
            ProgressBar::new(steps as u64).with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}")?);
        Ok(Self { folder: folder.to_owned(), steps, bar, log: None })
    }

    /// The file is written afresh after a resume, since it may hold steps that the checkpoint does not.
    fn write_log(&mut self, log: &[Step]) -> std::io::Result<()> {
        let (mut file, written) =
            self.log.take().map_or_else(|| File::create(self.folder.join(LOG)).map(|file| (file, 0)), Ok)?;
        for step in &log[written..] {
            file.write_all((serde_json::to_string(step)? + "\n").as_bytes())?;
        }
        self.log = Some((file, log.len()));
        Ok(())
    }
}

impl Observer for Progress {
    fn stepped(&mut self, log: &[Step]) -> relata::Result<()> {
        let recent = &log[log.len().saturating_sub(RECENT)..];
        let mean = |value: fn(&Step) -> f32| recent.iter().map(value).sum::<f32>() / recent.len() as f32;
        let left = Duration::from_secs_f32(mean(|step| step.seconds) * (self.steps - log.len()) as f32);
        let message = format!("loss {:.3}, {} left", mean(|step| step.loss), HumanDuration(left));
        if self.bar.is_hidden() && log.len().is_multiple_of(self.steps.div_ceil(20)) {
            say(format_args!("step {}/{}: {message}", log.len(), self.steps));
        }
        self.bar.set_position(log.len() as u64);
        self.bar.set_message(message);
        self.write_log(log).map_err(|error| relata::Error::from(error).at(self.folder.join(LOG).display()))
    }

    fn saved(&mut self, log: &[Step]) -> relata::Result<()> {
        if log.len() == self.steps {
            self.bar.finish_and_clear();
            say("Choosing background pairs and calibrating.");
        }
        write_atomically(&self.folder.join(PLOT), plot::curves(log).map_err(std::io::Error::other)?.as_bytes())
    }
}
