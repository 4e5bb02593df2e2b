//! A user's relations, and which of them each example shows.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Encoded, PairVector, Shot};
use crate::error::excerpt;
use crate::network::Weights;
use crate::text::is_none_label;
use crate::{Error, Example, Relation, Result, limits};

/// The tensor that holds a built-in task's examples: as vectors, without their text.
const VECTORS: &str = "task.examples";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Task {
    /// Those that were described, then those that only examples name.
    pub relations: Vec<Relation>,
    /// For each example, the index of its relation.
    pub examples: Vec<Option<usize>>,
}

impl Task {
    pub fn new(examples: &[Example], described: &[Relation]) -> Result<Self> {
        limits::EXAMPLES.check(examples.len())?;
        let (mut relations, mut indices) = (Vec::new(), HashMap::new());
        let mut index = |relation: Relation| {
            *indices.entry(relation.name.clone()).or_insert_with(|| {
                relations.push(relation);
                relations.len() - 1
            })
        };
        for relation in described.iter().filter(|relation| !is_none_label(&relation.name)) {
            index(relation.clone());
        }
        let examples: Vec<_> = examples
            .iter()
            .map(|example| example.relation.as_deref().map(|name| index(Relation::named(name))))
            .collect();
        limits::RELATIONS.check(relations.len())?;
        if relations.is_empty() {
            return Err(Error::NoRelations);
        }
        let is_empty =
            |(index, relation): &(usize, &Relation)| relation.label().is_none() && !examples.contains(&Some(*index));
        if let Some((_, relation)) = relations.iter().enumerate().find(is_empty) {
            return Err(Error::EmptyRelation { name: excerpt(&relation.name) });
        }
        Ok(Self { relations, examples })
    }

    /// Adds the examples' vectors to a model's weights.
    pub fn store(shots: &[Shot], weights: &mut Weights) {
        let vectors = shots.iter().flat_map(|shot| shot.pair.iter());
        let values: Vec<f32> =
            vectors.flat_map(|vector| vector.views.iter().copied().chain([vector.related])).collect();
        weights.insert(VECTORS, &[2 * shots.len(), PairVector::LENGTH], &values);
    }

    /// The vectors of this built-in task's examples.
    pub fn vectors(&self, weights: &Weights) -> Result<Vec<Arc<Encoded>>> {
        if self.examples.iter().flatten().any(|&relation| relation >= self.relations.len()) {
            return Err(Error::ForeignFile { kind: "model with built-in relations" });
        }
        let table = weights.table(VECTORS, &[2 * self.examples.len(), PairVector::LENGTH])?;
        let pair =
            |example: usize| Arc::new([0, 1].map(|order| PairVector::from_row(&table.select([2 * example + order]))));
        Ok((0..self.examples.len()).map(pair).collect())
    }
}
