//! Measures a model: on FewRel's episodes, on prose, and on a user's own labelled rows.

mod counts;
mod episodes;
mod labelled;
mod prose;

pub use counts::{Counts, Report};
pub use episodes::{Accuracy, EpisodeReport, Episodes, Pool};
pub use labelled::{Checked, cross_check, score_answers};
pub use prose::{ProseReport, mention_f1, prose_f1};
