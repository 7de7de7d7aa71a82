//! Distinct positions from seeded games.

use super::Split;
use crate::game::{ExactKey, Game, Position, Rules};
use crate::play::{Contestant, Lineup, NoMove, Ongoing, PlayError, Players, Policy};
use crate::solver::{Settings, SettingsError};
use crate::threads::collect_in_order;
use std::collections::{HashSet, VecDeque};
use std::ops::RangeInclusive;

/// A key in the set of those seen, with its share of empty slots and of the old set while it grows.
const BYTES_PER_POSITION: usize = 60;
/// The search for a new position ends after this many games in vain, and as many again for each
/// hundred positions found. Then almost none is left.
const FRUITLESS_GAMES: u64 = 3000;
/// The same where a game may take seconds.
const FRUITLESS_FOREIGN_GAMES: u64 = 200;
/// For each thread in one round of games.
const MOST_TASKS_EACH: u64 = 8;

/// Finds positions of unfinished games, one from each game and none twice. They are the same for
/// one seed on any number of threads.
///
/// ```
/// use uttt::{Policy, Rules, Sampler, Settings};
///
/// let mut sampler = Sampler::new(Rules::Standard, 30..=30, Policy::Random, 1, &Settings::default())?;
/// assert_eq!(sampler.next().and_then(|position| position.ply()), Some(30));
/// # Ok::<(), uttt::SettingsError>(())
/// ```
pub struct Sampler {
    settings: Settings,
    players: Vec<Players>,
    games_per_task: u64,
    fruitless_games: u64,
    opening: Game,
    /// Counted from the end of the opening.
    plies: RangeInclusive<u8>,
    games: u64,
    /// What each game gave that was played ahead.
    waiting: VecDeque<Result<Option<Position>, NoMove>>,
    split: Option<Split>,
    error: Option<PlayError>,
    seen: HashSet<ExactKey>,
    capacity: usize,
}

impl Sampler {
    /// Each game is played to a ply drawn evenly from `plies`. One that ends first gives nothing.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn new(
        rules: Rules,
        plies: RangeInclusive<u8>,
        policy: Policy,
        seed: u64,
        settings: &Settings,
    ) -> Result<Self, SettingsError> {
        Self::from_position(&Position::start(rules), plies, [policy; 2], seed, settings)
    }

    /// As [`Sampler::new`], with games from `start`, and a policy for X and one for O. `plies` still
    /// are marks on the board or, if `start` does not tell its [own](Position::ply), moves from there.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn from_position(
        start: &Position,
        plies: RangeInclusive<u8>,
        policies: [Policy; 2],
        seed: u64,
        settings: &Settings,
    ) -> Result<Self, SettingsError> {
        Self::of(
            &Game::new(*start),
            plies,
            &Lineup::new(policies.map(Contestant::from), seed),
            settings,
        )
    }

    /// As [`Sampler::from_position`], for any players. The games go on from the end of `opening`. A
    /// program that takes openings is given four random plies first, so that its games differ.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn of(
        opening: &Game,
        plies: RangeInclusive<u8>,
        lineup: &Lineup,
        settings: &Settings,
    ) -> Result<Self, SettingsError> {
        let played = opening.position().ply().unwrap_or(0) as u8;
        let plies = match plies.end().checked_sub(played).filter(|_| !plies.is_empty()) {
            Some(last) => plies.start().saturating_sub(played)..=last,
            None => RangeInclusive::new(1, 0),
        };
        let mut players = Players::for_threads(lineup, settings)?;
        for (side, contestant) in lineup.contestants.iter().enumerate() {
            let needs_variety = contestant.is_program() && contestant.takes_openings();
            for players in &mut players {
                players.opens_at_random[side] |= needs_variety;
            }
        }
        let (games_per_task, fruitless_games) = match (lineup.is_instant(), lineup.is_foreign()) {
            (true, _) => (1024, FRUITLESS_GAMES),
            (_, false) => (2, FRUITLESS_GAMES),
            (_, true) => (1, FRUITLESS_FOREIGN_GAMES),
        };
        Ok(Self {
            settings: settings.clone(),
            players,
            games_per_task,
            fruitless_games,
            opening: opening.clone(),
            split: None,
            error: None,
            plies,
            games: 0,
            waiting: VecDeque::new(),
            seen: HashSet::new(),
            capacity: settings.table_bytes()? / BYTES_PER_POSITION,
        })
    }

    /// With only the positions of one part of a data set, or with all for `None`.
    pub fn with_split(mut self, split: impl Into<Option<Split>>) -> Self {
        self.split = split.into();
        self
    }

    /// Why the iterator has ended, if a player could not play or has forfeited.
    pub const fn take_error(&mut self) -> Option<PlayError> {
        self.error.take()
    }

    /// The most positions that the memory can keep apart. The iterator ends there, when games stop
    /// giving new positions, on an [error](Sampler::take_error), and on an interruption.
    pub const fn capacity(&self) -> usize {
        self.capacity
    }

    /// Takes the memory for `count` positions at once, so that a lack of it shows before any work.
    ///
    /// # Errors
    /// If the system refuses it.
    pub fn reserve(&mut self, count: usize) -> Result<(), SettingsError> {
        Ok(self.seen.try_reserve(count).map_err(std::io::Error::from)?)
    }

    fn play_ahead(&mut self) {
        let Self { games, games_per_task, split, ref opening, ref plies, .. } = *self;
        let play = |players: &mut Players, task: usize| {
            let first = games + task as u64 * games_per_task;
            let game = |number| {
                players.start_game(number);
                let mut game = Ongoing::after(opening);
                for _ in 0..players.rng.u8(plies.clone()) {
                    players.advance(&mut game)?;
                }
                let is_wanted = |end: &Position| {
                    end.outcome().is_none() && split.is_none_or(|split| split == Split::of(end))
                };
                Ok(Some(game.position).filter(is_wanted))
            };
            (first..first + games_per_task).map(game).collect::<Vec<_>>()
        };
        // Rounds grow, so that a few positions come at once and many keep the threads busy.
        let tasks_each = (games / games_per_task / 4).clamp(1, MOST_TASKS_EACH);
        let tasks = self.players.len() * tasks_each as usize;
        self.waiting
            .extend(collect_in_order(&mut self.players, 0..tasks, play).into_iter().flatten());
        self.games += games_per_task * tasks as u64;
    }
}

impl Iterator for Sampler {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        let is_full = self.seen.len() >= self.capacity;
        if self.plies.is_empty() || is_full || self.error.is_some() || self.reserve(1).is_err() {
            return None;
        }
        for _ in 0..self.fruitless_games + self.fruitless_games * self.seen.len() as u64 / 100 {
            if self.waiting.is_empty() {
                self.play_ahead();
            }
            if self.settings.monitor.is_interrupted() {
                break;
            }
            match self.waiting.pop_front()? {
                Ok(Some(position)) if self.seen.insert(ExactKey::of(&position)) => {
                    return Some(position);
                }
                Ok(_) => {}
                Err(failure) => {
                    self.error = failure.error();
                    break;
                }
            }
        }
        None
    }
}
