//! Jobs built on the solver and the rules: the value of every move, and the size of the move tree.

mod analysis;
mod last_plies;
mod perft;

pub use analysis::MoveAnalysis;
pub use perft::{Perft, PerftError};
