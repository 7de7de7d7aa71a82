//! The searches, and the table, threads and budgets that they share.
//!
//! [`proof`] and [`alpha_beta`] answer one exact question: does the attacker win? [`within`]
//! asks whether it wins soon. [`estimate`] finds the likely score, and proves nothing. A new search needs only a [`pool::Scratch`] of its own.

pub(crate) mod alpha_beta;
mod budget;
pub(crate) mod checkpoint;
pub(crate) mod endgame;
pub(crate) mod estimate;
mod expansion;
mod first_numbers;
pub(crate) mod guided;
mod memos;
mod move_scores;
pub(crate) mod play_state;
mod pool;
pub(crate) mod proof;
mod proof_numbers;
pub(crate) mod sampling;
mod second_opinion;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod tuning;
mod virtual_loss;
pub(crate) mod within;
mod worker;
mod zeroed;

pub(crate) use alpha_beta::Bounds;
pub(crate) use budget::{Budget, Meter, Stopped};
pub(crate) use pool::ThreadPool;
pub(crate) use proof_numbers::{LARGEST as LARGEST_NUMBER, Numbers, Status};
pub(crate) use table::Table;
use worker::Worker;
