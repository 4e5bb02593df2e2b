//! Rows in and rows out: what the command and the npm package both do with a classifier.

use serde_json::Value;

use crate::read::Row;
use crate::{Classifier, Document, Error, MentionSource, Result, write};

/// A row that could not be answered.
#[derive(Debug)]
pub struct Failure {
    /// The row's id.
    pub id: Value,
    /// Why, and where.
    pub error: Box<Error>,
}

impl Failure {
    /// The failure of the row with this id.
    pub fn new(id: Value, error: Error) -> Self {
        Self { id, error: Box::new(error) }
    }
}

impl Classifier {
    /// One output row for each input row. Rows with no id are numbered from `first`.
    pub async fn classify_rows(
        &self,
        rows: Vec<Row>,
        first: usize,
        none_rate: f64,
    ) -> Result<Vec<Result<Value, Failure>>> {
        let rows: Vec<_> =
            rows.into_iter().zip(first..).map(|(row, number)| (row.envelope(number), row.pair())).collect();
        let pairs: Vec<_> = rows.iter().filter_map(|(_, pair)| pair.as_ref().ok().cloned()).collect();
        let mut answers = self.classify_async(&pairs, none_rate).await?.into_iter();
        let answer = |(envelope, pair): (write::Envelope, Result<_>)| {
            let answered = pair.and_then(|pair| {
                let answer =
                    answers.next().expect("one answer for each pair").map_err(|error| error.at(envelope.place))?;
                Ok(envelope.answer(&pair, &answer, self.relations()))
            });
            answered.map_err(|error| Failure::new(envelope.id, error))
        };
        Ok(rows.into_iter().map(answer).collect())
    }

    /// The output rows of each document. `style` says how to read a row that lists no `entities`; its text is not used.
    pub async fn extract_rows(
        &self,
        rows: Vec<Row>,
        first: usize,
        style: Document<'_>,
        none_rate: f64,
    ) -> Result<Vec<Result<Vec<Value>, Failure>>> {
        let rows: Vec<_> =
            rows.into_iter().zip(first..).map(|(row, number)| (row.envelope(number), row.document())).collect();
        let documents = rows.iter().filter_map(|(_, document)| document.as_ref().ok()).map(|(text, given)| Document {
            text,
            markdown: style.markdown,
            mentions: given.as_deref().map_or(style.mentions, MentionSource::Given),
        });
        let mut found = self.extract_async(&documents.collect::<Vec<_>>(), none_rate).await?.into_iter();
        let triples = |(envelope, document): (write::Envelope, Result<(String, _)>)| {
            let answered = document.and_then(|(text, _)| {
                let triples =
                    found.next().expect("one result for each document").map_err(|error| error.at(envelope.place))?;
                Ok(envelope.triples(&text, &triples))
            });
            answered.map_err(|error| Failure::new(envelope.id, error))
        };
        Ok(rows.into_iter().map(triples).collect())
    }
}
