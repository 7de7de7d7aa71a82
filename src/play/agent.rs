//! A contestant at the board, on one thread.

use super::contestant::{Function, Kind};
use super::protocol::Program;
use super::{Clocks, Contestant, NoMove, PlayError, Strategy, Timing, move_at_level, new_game};
use crate::eval::Networks;
use crate::game::{Game, Level, Move, Position};
use crate::search::play_state::PlayState;
use crate::search::{Budget, ThreadPool, estimate};
use crate::solver::{Query, Settings, SettingsError, Solver};
use fastrand::Rng;
use std::time::Duration;
use web_time::Instant;

/// The engine searches a node more with each ply, since a search tells least in the opening.
const FEWEST_ENGINE_NODES: u32 = 10;
const MOST_ENGINE_NODES: u32 = 46;
/// In the place of a clock.
const TOP_LEVEL_NODES: u64 = 100_000;
/// This share of the engine's moves is only plausible, by this much noise, for more variety.
const PLAUSIBLE_MOVES: f32 = 0.05;
const NOISE: i32 = 100;
/// Small and fixed, so that a game does not depend on the settings.
const TABLE_BYTES: usize = 256 << 10;
const LEVEL_TABLE_BYTES: usize = 2 << 20;
/// The most for a level that is on a clock.
const TIMED_TABLE_BYTES: usize = 64 << 20;

/// A game that is being played. Unlike a [`Game`], it keeps its last position at hand.
pub struct Ongoing {
    pub start: Position,
    pub moves: Vec<Move>,
    pub position: Position,
}

impl Ongoing {
    pub fn after(game: &Game) -> Self {
        let mut moves = Vec::with_capacity(81);
        moves.extend(game.moves());
        Self { start: *game.start(), moves, position: game.position() }
    }

    /// The move must be legal.
    #[inline]
    pub fn play(&mut self, mv: Move) {
        self.position = self.position.after(mv);
        self.moves.push(mv);
    }

    pub fn is_from_empty_board(&self) -> bool {
        self.start == Position::start(self.start.rules())
    }
}

// Each thread writes to its own at every move, so two must not share a cache line.
#[repr(align(128))]
pub struct Agent {
    name: String,
    mind: Mind,
}

enum Mind {
    Random,
    Strategy(Strategy),
    Engine(Box<ThreadPool>),
    Level(Level, Box<Solver>),
    Program(Box<Program>),
    Function(Function),
}

impl Agent {
    /// Each thread of the settings may have two.
    pub fn new(
        contestant: &Contestant,
        timing: &Timing,
        networks: &Networks,
        settings: &Settings,
    ) -> Result<Self, SettingsError> {
        let (instructions, monitor) = (settings.instruction_set(), &settings.monitor);
        let pool = |bytes| ThreadPool::new(1, bytes, networks, instructions, monitor.clone());
        let mind = match &contestant.kind {
            Kind::Random => Mind::Random,
            Kind::Strategy(strategy) => Mind::Strategy(strategy.clone()),
            Kind::Engine => Mind::Engine(pool(TABLE_BYTES)?.into()),
            Kind::Level(level) => {
                let bytes = match timing.control {
                    Some(_) => {
                        TIMED_TABLE_BYTES.min(settings.table_bytes()? / 2 / settings.threads)
                    }
                    None => LEVEL_TABLE_BYTES,
                };
                Mind::Level(*level, Solver::with_pool(pool(bytes)?).into())
            }
            Kind::Program(protocol, command) => {
                Mind::Program(Program::new(*protocol, command, monitor).into())
            }
            Kind::Function(function) => Mind::Function(function.clone()),
        };
        Ok(Self { name: contestant.to_string(), mind })
    }

    pub fn new_game(&mut self) {
        match &mut self.mind {
            Mind::Engine(pool) => pool.clear_table(),
            Mind::Level(_, solver) => new_game(solver),
            Mind::Program(program) => program.new_game(),
            Mind::Random | Mind::Strategy(_) | Mind::Function(_) => {}
        }
    }

    /// A legal move in an unfinished game, made in time. The text of a failure starts with its name.
    #[inline]
    pub fn choose(
        &mut self,
        game: &Ongoing,
        clocks: &mut Clocks,
        rng: &mut Rng,
    ) -> Result<Move, NoMove> {
        match &self.mind {
            Mind::Random => game.position.random_move(rng).ok_or(NoMove::Interrupted),
            Mind::Strategy(strategy) => {
                strategy.choose(&game.position, rng).ok_or(NoMove::Interrupted)
            }
            _ => self.think(game, clocks, rng).map_err(|mut failure| {
                if let NoMove::Failed(PlayError::Forfeit(text) | PlayError::Unusable(text)) =
                    &mut failure
                {
                    *text = format!("{} {text}", self.name);
                }
                failure
            }),
        }
    }

    fn think(
        &mut self,
        game: &Ongoing,
        clocks: &mut Clocks,
        rng: &mut Rng,
    ) -> Result<Move, NoMove> {
        let (position, mut is_timed) = (&game.position, clocks.timing.control.is_some());
        let mut grace = Duration::ZERO;
        if let Mind::Program(program) = &mut self.mind {
            (grace, is_timed) = (program.prepare(game, clocks.timing.startup)?, true);
        }
        let start = Instant::now();
        let chosen = match &mut self.mind {
            Mind::Random | Mind::Strategy(_) => unreachable!("these need no thought"),
            Mind::Engine(pool) => engine_move(pool, position, rng),
            Mind::Level(level, solver) => {
                let time = is_timed.then(|| clocks.time_for_move(position));
                let nodes = (!is_timed && *level == Level::TOP).then_some(TOP_LEVEL_NODES);
                let query = Query::default().with_time(time).with_nodes(nodes);
                let mv = move_at_level(solver, position, *level, &query, rng.u64(..));
                mv.filter(|_| !solver.pool.meter.monitor.is_interrupted())
            }
            Mind::Program(program) => Some(program.choose(game, clocks, grace)?),
            Mind::Function(function) => {
                let mv = function(position).map_err(NoMove::forfeit)?;
                let illegal =
                    |cause| NoMove::forfeit(format!("played the illegal move {mv}: {cause}"));
                Some(position.play(mv).map(|_| mv).map_err(illegal)?)
            }
        };
        let mv = chosen.ok_or(NoMove::Interrupted)?;
        if is_timed {
            clocks.charge(position.side_to_move(), start.elapsed(), grace)?;
        }
        Ok(mv)
    }
}

fn engine_move(pool: &mut ThreadPool, position: &Position, rng: &mut Rng) -> Option<Move> {
    if rng.f32() < PLAUSIBLE_MOVES {
        return PlayState::new(position).plausible_move(pool.play_evaluator(), NOISE, rng);
    }
    let nodes = position.ply().map_or(u32::MAX, |ply| FEWEST_ENGINE_NODES + ply);
    let nodes = nodes.min(MOST_ENGINE_NODES).into();
    estimate::briefly(pool, position, nodes, Budget::UNLIMITED).ok()?.line.first().copied()
}

/// The chance of one numbered game, which depends on the seed and that number alone.
pub fn chance_of_game(seed: u64, number: u64) -> Rng {
    Rng::with_seed(Rng::with_seed(seed).u64(..) ^ number).fork()
}
