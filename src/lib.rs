//! An exact solver and analysis toolkit for Ultimate Tic-Tac-Toe.
//!
//! A [`Value`] is only ever proved. Guesses live apart from it, in [`Solution::estimate`].
//!
//! ```
//! use uttt::{Position, Query, Settings, Solver, Value};
//!
//! let position: Position = "X;X.XO..XO@;O..XOOXXX/X..X..OO./.X..X..XO/OOO..X.../O.X...O../\
//!                           XX....O../X..X.OX../OOO....X./..O.X...O".parse()?;
//! let mut solver = Solver::new(&Settings::default())?;
//!
//! let solution = solver.solve(&position, &Query::default());
//! assert_eq!(solution.value, Value::Loss);
//!
//! for analysis in solver.analyze(&position, &Query::default()) {
//!     assert_eq!(analysis.solution.value, Value::Loss, "{} does not help", analysis.mv);
//! }
//!
//! let mut certificate = Vec::new();
//! solver.write_certificate(&position, solution.value, &mut certificate)?;
//! assert_eq!(uttt::verify(&certificate[..])?.value, Value::Loss);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Reader`] reads positions under other rule sets, and [`Cache`] keeps results between runs.
//! [`Solver::review`] judges a game, and [`Solver::choose_move`] plays one. [`Perft`] and [`Census`]
//! count, and [`Sampler`] and [`Simulation`] make data. The library never prints and never exits.

mod cache;
mod certificate;
// Shared with the binary, and outside the stable interface.
#[doc(hidden)]
pub mod draft;
mod eval;
mod game;
mod notation;
mod search;
mod solver;
mod study;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;

pub use cache::{Cache, CacheEntry, CacheError, CacheHealth};
pub use certificate::{CertificateError, Claim, MAX_CERTIFICATE_BYTES, verify};
pub use game::{
    BoardStatus, IllegalMove, ImpossiblePosition, Move, Outcome, Player, Position, Rules, Square,
    Value,
};
pub use notation::{Notation, NotationError, NumberedMoves, Reader};
pub use search::Monitor;
pub use solver::{
    Ask, Engine, Job, JobError, ProofTree, Query, Report, Settings, SettingsError, Solution, Solver,
};
pub use study::{
    CacheSample, Census, Distinct, MoveAnalysis, Perft, PerftError, Policy, Sampler, Simulation,
    Turn, Verdict,
};
