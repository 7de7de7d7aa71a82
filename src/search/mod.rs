//! The searches, and the table, threads and limits that they share.
//!
//! [`proof`] and [`alpha_beta`] answer one exact question: does the attacker win? [`estimate`]
//! finds the likely score, and proves nothing.

pub(crate) mod alpha_beta;
pub(crate) mod checkpoint;
pub(crate) mod contest;
mod crowd;
pub(crate) mod endgame;
pub(crate) mod estimate;
mod expansion;
pub(crate) mod guided;
mod meter;
pub(crate) mod proof;
mod proof_numbers;
pub(crate) mod table;
mod team;
#[cfg(test)]
mod tests;

pub(crate) use alpha_beta::Bounds;
pub use meter::Monitor;
pub(crate) use meter::{Limit, Stopped};
pub(crate) use proof_numbers::{LARGEST as LARGEST_NUMBER, Numbers, Status};
pub(crate) use table::Table;
pub(crate) use team::{Team, Worker};

use crate::game::Move;

/// The proved answer to "does the mover succeed?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// With this move.
    Succeeds(Move),
    Fails,
}

impl Answer {
    pub const fn winning_move(self) -> Option<Move> {
        match self {
            Self::Succeeds(mv) => Some(mv),
            Self::Fails => None,
        }
    }
}
