//! `relata classify`.

use anyhow::{Context, Result};
use futures_lite::future::block_on;
use relata::read::Row;

use crate::output::{Kind, Output};
use crate::{Outcome, args, input, task};

pub fn run(arguments: &args::Classify) -> Result<Outcome> {
    let batches = input::batches(input::open(&arguments.input)?, Row::into_pairs);
    let (classifier, _) = task::learn(&arguments.task, &[&arguments.input])?;
    let mut output = Output::new(arguments.format, Kind::Answers, classifier.relations())?;
    let none_rate = arguments.none_rate.unwrap_or(classifier.none_rate());
    let mut answered = 0;
    for batch in batches {
        let rows = batch.with_context(|| input::name(&arguments.input))?;
        for answer in block_on(classifier.classify_rows(rows, answered + 1, none_rate))? {
            answered += 1;
            output.write(answer.map(|row| [row]))?;
        }
        output.flush()?;
    }
    output.finish()
}
