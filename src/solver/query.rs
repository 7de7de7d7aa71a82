//! What the caller asks for, and what it gets.

use crate::game::{Move, Value};
use std::time::Duration;

/// Which search does the proving. Estimates and distances always come from alpha-beta.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Proof-number search for the result, and alpha-beta where that has no answer or the game is
    /// nearly over.
    #[default]
    Auto,
    /// Alpha-beta alone.
    AlphaBeta,
    /// Proof-number search, with nearly all of the budget.
    Proof,
}

/// How much of the result to prove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ask {
    /// Win, draw or loss.
    #[default]
    Result,
    /// Only whether the side to move wins. "No" is [`Value::AtMostDraw`].
    Win,
    /// Only whether it loses. "No" is [`Value::AtLeastDraw`].
    Loss,
}

impl Ask {
    /// Whether `value` holds all that was asked.
    pub fn is_answered_by(self, value: Value) -> bool {
        match self {
            Self::Result => value.is_exact(),
            Self::Win => value.answer(true).is_some(),
            Self::Loss => value.answer(false).is_some(),
        }
    }
}

/// A question and its budget. The search ends at whichever limit comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Query {
    /// Thirty seconds by default.
    pub time: Option<Duration>,
    /// Each thread but the first may overrun it by a few hundred.
    pub nodes: Option<u64>,
    /// In plies. With it, alpha-beta runs alone, whatever the engine.
    pub depth: Option<u8>,
    /// Which search does the proving.
    pub engine: Engine,
    /// How much of the result to prove.
    pub ask: Ask,
    /// Also prove the number of plies with best play: the fastest win, the slowest loss.
    pub distance: bool,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            time: Some(Duration::from_secs(30)),
            nodes: None,
            depth: None,
            engine: Engine::default(),
            ask: Ask::default(),
            distance: false,
        }
    }
}

/// What a search found, for the side to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solution {
    /// What is proved.
    pub value: Value,
    /// The plies to the end of a won or lost game with best play, if that number is proved.
    pub plies: Option<u8>,
    /// The expected score from 0 to 1. It is exactly 1, 0.5 or 0 only if `value` is exact.
    pub estimate: f64,
    /// How play may go. If `value` is exact, every move keeps it; otherwise it is the search's guess.
    pub line: Vec<Move>,
    /// How far alpha-beta looked, if the result or the estimate came from it.
    pub depth: Option<u8>,
    /// The positions expanded.
    pub nodes: u64,
}

impl Solution {
    /// The first move of the line. It secures whatever `value` promises. A finished game has none.
    pub fn best_move(&self) -> Option<Move> {
        self.line.first().copied()
    }
}
