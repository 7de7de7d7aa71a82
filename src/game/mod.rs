//! The rules. This is the only layer that knows how the rule sets differ.
//!
//! [`Position`] follows the rules plainly and keeps every mark. [`State`] is its reduced, fast
//! form for the searches.

pub(crate) mod class;
mod coordinates;
mod exact_key;
pub(crate) mod grid;
mod overview;
mod portrait;
mod position;
mod rules;
mod setup;
mod state;
mod symmetry;
mod tactics;
#[cfg(test)]
mod tests;
mod value;
mod zobrist;

mod tables {
    use super::{class::Class, grid::FILLINGS};
    include!(concat!(env!("OUT_DIR"), "/tables.rs"));
}

pub use coordinates::{Move, Player, Square};
pub(crate) use exact_key::ExactKey;
pub(crate) use overview::Overview;
pub(crate) use portrait::Portrait;
pub use position::{BoardStatus, IllegalMove, Outcome, Position};
pub use rules::Rules;
pub use setup::ImpossiblePosition;
pub(crate) use setup::Setup;
pub(crate) use state::{ATTACKER, DEFENDER, State};
pub(crate) use symmetry::Symmetry;
pub use value::Value;
pub(crate) use zobrist::Key;
