//! The reduced, fast form of a position that the searches play on, and the static rules about it.

pub mod class;
mod overview;
mod side;
mod state;
mod tactics;
#[cfg(test)]
mod tests;
mod zobrist;

use super::Squares;

pub use overview::Overview;
pub use side::Side;
pub use state::State;
pub use zobrist::Key;
