//! Precision, recall and F1.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::ser::SerializeStruct;

/// What was found, what should have been, and how much of that is the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Answers that were right.
    pub right: usize,
    /// Answers that were given.
    pub found: usize,
    /// Answers that should have been given.
    pub wanted: usize,
}

fn percent(part: usize, whole: usize) -> f64 {
    100.0 * part as f64 / whole.max(1) as f64
}

impl Counts {
    /// In percent.
    pub fn precision(&self) -> f64 {
        percent(self.right, self.found)
    }

    /// In percent.
    pub fn recall(&self) -> f64 {
        percent(self.right, self.wanted)
    }

    /// In percent.
    pub fn f1(&self) -> f64 {
        percent(2 * self.right, self.found + self.wanted)
    }
}

impl Serialize for Counts {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Counts", 5)?;
        fields.serialize_field("precision", &self.precision())?;
        fields.serialize_field("recall", &self.recall())?;
        fields.serialize_field("f1", &self.f1())?;
        fields.serialize_field("found", &self.found)?;
        fields.serialize_field("wanted", &self.wanted)?;
        fields.end()
    }
}

/// The counts of each relation, by name.
#[derive(Clone, Debug, Default)]
pub struct Report(pub BTreeMap<String, Counts>);

impl Report {
    /// The counts of all relations together, for micro-averages.
    pub fn total(&self) -> Counts {
        let sum = |part: fn(&Counts) -> usize| self.0.values().map(part).sum();
        Counts {
            right: sum(|counts| counts.right),
            found: sum(|counts| counts.found),
            wanted: sum(|counts| counts.wanted),
        }
    }

    pub(super) fn of(&mut self, relation: &str) -> &mut Counts {
        self.0.entry(relation.to_owned()).or_default()
    }
}
