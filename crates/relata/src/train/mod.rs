//! Training: recipes, labelled data, and the one loop that every method runs in.

mod checkpoint;
mod corpus;
mod optimizer;
mod recipe;
mod run;
mod student;

pub use checkpoint::write_atomically;
pub use corpus::{Corpus, Source};
pub use recipe::{MethodName, Recipe, SourceRecipe};
pub use run::{Observer, Step};
pub use student::{Base, StudentTraining};
