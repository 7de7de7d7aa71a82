//! The players of the games that are sampled and simulated.

use crate::eval::Networks;
use crate::game::{Move, Position};
use crate::search::play_state::PlayState;
use crate::search::{Budget, ThreadPool, estimate};
use crate::solver::{Settings, SettingsError};
use fastrand::Rng;

/// An engine plays a game's first plies at random, so that games differ.
const RANDOM_PLIES: u32 = 4;
const ENGINE_NODES: u64 = 100;
/// This share of the engine's moves is only plausible, by this much noise, for more variety.
const PLAUSIBLE_MOVES: f32 = 0.05;
const NOISE: i32 = 100;
/// Small and fixed, so that a game does not depend on the settings.
const TABLE_BYTES: usize = 256 << 10;

/// How both sides choose their moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// Every legal move is equally likely.
    #[default]
    Random,
    /// A search of a few hundred nodes, with a little noise. A game's first four plies are random.
    Engine,
}

/// Plays numbered games. A game depends on the seed and its number alone.
pub struct Players {
    /// `None` plays at random.
    engine: Option<ThreadPool>,
    seed: u64,
    pub rng: Rng,
}

impl Players {
    pub fn new(
        policy: Policy,
        seed: u64,
        networks: &Networks,
        settings: &Settings,
    ) -> Result<Self, SettingsError> {
        let (instructions, monitor) = (settings.instruction_set(), settings.monitor.clone());
        let pool = || ThreadPool::new(1, TABLE_BYTES, networks, instructions, monitor);
        let engine = (policy == Policy::Engine).then(pool).transpose()?;
        let mut players = Self { engine, seed, rng: Rng::with_seed(seed) };
        players.set_seed(seed);
        Ok(players)
    }

    /// For the games that start from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = Rng::with_seed(seed).u64(..);
    }

    pub fn start_game(&mut self, number: u64) {
        self.rng = Rng::with_seed(self.seed ^ number).fork();
        self.engine.as_mut().map(ThreadPool::clear_table);
    }

    /// `None` in a finished game, and after an interruption.
    #[inline]
    pub fn choose(&mut self, position: &Position) -> Option<Move> {
        let is_opening = || position.ply().is_some_and(|ply| ply < RANDOM_PLIES);
        match &mut self.engine {
            Some(pool) if !is_opening() && position.outcome().is_none() => {
                if self.rng.f32() < PLAUSIBLE_MOVES {
                    PlayState::new(position).plausible_move(
                        pool.play_evaluator(),
                        NOISE,
                        &mut self.rng,
                    )
                } else {
                    estimate::briefly(pool, position, ENGINE_NODES, Budget::UNLIMITED)
                        .ok()?
                        .line
                        .first()
                        .copied()
                }
            }
            _ => position.random_move(&mut self.rng),
        }
    }
}
