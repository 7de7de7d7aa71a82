//! Jobs built on the solver and the rules: analysis, review, data sets and counting.

mod analysis;
mod audit;
mod backwards;
mod census;
mod grades;
mod last_plies;
mod openings;
mod perft;
mod progressive;
mod puzzle;
pub(crate) mod reason;
mod review;
mod sample;
mod simulation;
mod threads;

pub use analysis::MoveAnalysis;
pub use audit::CacheSample;
pub use census::{Census, Distinct};
pub use grades::{Gradebook, Grades};
pub use openings::{Opening, OpeningBook, OpeningError, OpeningQuery};
pub use perft::{Perft, PerftError};
pub use progressive::Analysis;
pub use puzzle::{Puzzle, PuzzleFinder, PuzzleQuery, Theme};
pub use reason::Reason;
pub use review::{Turn, Verdict};
pub use sample::Sampler;
pub use simulation::Simulation;
