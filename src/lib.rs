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
//! | To | Use |
//! | --- | --- |
//! | Read or build a position or a game | [`Reader`], [`Setup`], [`Game`] |
//! | Know what a proof would cost | [`Solver::forecast`] |
//! | Keep results between runs | [`Cache`] |
//! | Show results as they come | [`Analysis`] and [`Solver::advance`] |
//! | Judge a game, or play one | [`Solver::review`], [`Solver::choose_move`], [`Level`], [`Clock`] |
//! | Say why, or practise | [`Turn::reason`], [`PuzzleFinder`] |
//! | Find the best lines | [`Solver::openings`], [`OpeningBook`] |
//! | Count, or make data | [`Perft`], [`Census`], [`Sampler`], [`Simulation`] |
//! | Draw | [`render`] |
//! | Share a proof among machines | [`ProofTree`], [`Lemma`], [`verify_folder`] |
//!
//! The library never prints and never exits, so pass [`Solver::take_warnings`] on to the user.
//!
//! # Features
//!
//! - `cli`, on by default, builds the `uttt` command. The library needs nothing of it.
//! - `serde` makes positions, moves, games, queries and results serializable.

mod cache;
mod certificate;
// Shared with the binary, and outside the stable interface.
#[doc(hidden)]
pub mod draft;
mod eval;
// Likewise.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod explore;
mod game;
mod monitor;
mod notation;
mod play;
pub mod render;
// Shared with the binary and the Python module, and outside the stable interface.
#[doc(hidden)]
pub mod rows;
mod search;
mod solver;
mod study;
#[cfg(test)]
mod testing;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod train;
mod tree;

pub use cache::{Cache, CacheEntry, CacheError, CacheHealth};
pub use certificate::{
    BareClaims, CertificateError, Claim, FolderClaim, Lemma, LemmaError, MAX_CERTIFICATE_BYTES,
    TOP_CERTIFICATE, verify, verify_folder,
};
pub use game::{
    BoardStatus, CanonicalKey, Game, IllegalMove, ImpossibleKind, ImpossiblePosition, Level, Move,
    Outcome, Player, Position, Rules, Seat, Setup, Square, Symmetry, Value,
};
pub use monitor::Monitor;
/// The earlier name of [`MoveNotation`].
#[doc(no_inline)]
pub use notation::MoveNotation as NumberedMoves;
pub use notation::{
    MoveNotation, Notation, NotationError, NotationErrorKind, Reader, Reading, Repair, Slip,
};
pub use play::{Clock, Policy};
pub use solver::{Ask, Engine, Forecast, Query, Settings, SettingsError, Solution, Solver};
pub use study::{
    Analysis, CacheSample, Census, Distinct, Gradebook, Grades, MoveAnalysis, Opening, OpeningBook,
    OpeningError, OpeningQuery, Perft, PerftError, Puzzle, PuzzleFinder, PuzzleQuery, Reason,
    Sampler, Simulation, Theme, Turn, Verdict,
};
pub use tree::{Job, JobError, JobErrorKind, ProofTree, Report};
