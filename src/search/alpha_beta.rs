//! Exact alpha-beta: does the attacker win within so many plies?
//!
//! The window is null, so a node ends at the first move that succeeds. The network only orders
//! the moves. Deepening the horizon step by step gives the distance of a win.

use super::expansion::ExactScratch;
use super::proof_numbers::Numbers;
use super::table::Entry;
use super::tuning::alpha_beta::{SHARED_DEPTH, SHORT_HORIZON};
use super::{Budget, Stopped, Table, ThreadPool, Worker, proof};
use crate::game::{Answer, Key, Move, Side, State};

pub(super) const SALT: Key = Key::salt(1);
/// A horizon that no game reaches.
pub const NO_HORIZON: u8 = u8::MAX;

/// What a search to a horizon shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// The attacker cannot win at all.
    Never,
    /// The attacker cannot win within the horizon.
    NotYet,
    /// The attacker wins within the horizon.
    Wins,
}

/// Searches an unsettled state. If its mover gets its way, the move does that; where every move
/// does, there may be none.
pub fn search(
    pool: &mut ThreadPool,
    state: &State,
    horizon: u8,
    budget: Budget,
) -> Result<(Reach, Option<Move>), Stopped> {
    pool.run(budget, |worker, scratch| {
        AlphaBeta { worker, scratch, is_short: horizon <= SHORT_HORIZON }.reach(state, horizon)
    })
}

/// For an attacker to move: the winning move, if the table still holds one.
pub fn known_win(table: &Table, state: &State) -> Option<Move> {
    let bounds = Bounds::unpack(table.get(state.key() ^ SALT)?);
    bounds.best.filter(|_| bounds.wins_in != NO_HORIZON)
}

/// What the table knows of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The attacker wins within this many plies; [`NO_HORIZON`] if that is not known.
    pub wins_in: u8,
    /// The defender holds out for this many; [`NO_HORIZON`] if it does for ever.
    pub holds_for: u8,
    /// The move behind whichever bound is the mover's.
    pub best: Option<Move>,
}

impl Bounds {
    pub(super) const UNKNOWN: Self = Self { wins_in: NO_HORIZON, holds_for: 0, best: None };

    pub(super) fn unpack(entry: Entry) -> Self {
        let [wins_in, holds_for, best, ..] = entry.payload.to_le_bytes();
        Self { wins_in, holds_for, best: Move::unpack(best) }
    }

    pub(super) fn pack(self) -> u64 {
        u32::from_le_bytes([self.wins_in, self.holds_for, Move::pack(self.best), 0]).into()
    }

    /// `horizon` must be less than [`NO_HORIZON`].
    pub(super) fn decide(self, horizon: u8) -> Option<Reach> {
        match self.holds_for {
            NO_HORIZON => Some(Reach::Never),
            _ if self.wins_in <= horizon => Some(Reach::Wins),
            plies => (plies >= horizon).then_some(Reach::NotYet),
        }
    }
}

impl Reach {
    /// Whether this is what `mover` plays for.
    pub fn suits(self, mover: Side) -> bool {
        (mover == Side::Attacker) == (self == Self::Wins)
    }
}

/// What a mover has when every move so far has failed it.
fn worst_for(mover: Side) -> Reach {
    if mover == Side::Attacker { Reach::Never } else { Reach::Wins }
}

/// The last plies, where the static rules see too far: they would count a win beyond the horizon.
fn plain(state: &State, horizon: u8) -> (Reach, Option<Move>) {
    match state.settled() {
        Some(Side::Attacker) => return (Reach::Wins, None),
        Some(_) => return (Reach::Never, None),
        None if horizon == 0 => return (Reach::NotYet, None),
        None => {}
    }
    let is_too_late = horizon == 1
        && state.mover() == Side::Attacker
        && !state.rules().last_mover_can_lose()
        && !state.mover_settles();
    let mut result = worst_for(state.mover());
    for mv in state.moves() {
        let reach = plain(&state.after(mv), horizon - 1).0;
        if reach.suits(state.mover()) {
            return (reach, Some(mv));
        }
        result = result.max(reach);
        if is_too_late && result == Reach::NotYet {
            break;
        }
    }
    (result, None)
}

struct AlphaBeta<'a, 'w> {
    worker: &'a mut Worker<'w>,
    scratch: &'a mut ExactScratch,
    /// The whole search is too small to repay the network.
    is_short: bool,
}

impl AlphaBeta<'_, '_> {
    fn reach(&mut self, state: &State, horizon: u8) -> Result<(Reach, Option<Move>), Stopped> {
        let cells_left = state.cells_left();
        let horizon = horizon.min(cells_left);
        let for_good = |reach| {
            if reach == Reach::NotYet && horizon == cells_left { Reach::Never } else { reach }
        };
        if state.fewest_plies_to_win() > horizon {
            return Ok((for_good(Reach::NotYet), None));
        }
        let key = state.key() ^ SALT;
        let entry = self.worker.table.get(key);
        let mut bounds = entry.map_or(Bounds::UNKNOWN, Bounds::unpack);
        if let Some(reach) = bounds.decide(horizon) {
            return Ok((for_good(reach), bounds.best));
        }
        match (state.mover(), proof::known(self.worker.table, state)) {
            (Side::Attacker, Some(Answer::Fails)) => return Ok((Reach::Never, None)),
            (Side::Defender, Some(Answer::Succeeds(mv))) => return Ok((Reach::Never, Some(mv))),
            _ => {}
        }
        let start = self.worker.nodes();
        self.worker.count_node()?;
        let first = self.scratch.children.len();
        let result =
            if horizon < 3 { Ok(plain(state, horizon)) } else { self.try_moves(state, horizon) };
        self.scratch.children.truncate(first);
        let result = result.map(|(reach, best)| (for_good(reach), best));
        if let Ok((reach, best)) = result {
            match reach {
                Reach::Wins => bounds.wins_in = horizon,
                Reach::NotYet => bounds.holds_for = horizon,
                Reach::Never => bounds.holds_for = NO_HORIZON,
            }
            bounds.best = best.or(bounds.best);
        } else {
            // The entry only marks the way to the finished subtrees, for a checkpoint. It must
            // not undo what another thread has found.
            bounds = self.worker.table.get(key).map_or(bounds, Bounds::unpack);
        }
        let work = entry.map_or(0.0, |entry| entry.work) + self.worker.work_since(start);
        self.worker.table.put(key, Entry { payload: bounds.pack(), work });
        result
    }

    /// The table's move gets no precedence. Almost any move holds out to a near horizon, and one that
    /// loses in the end is dear to defend at a far one.
    fn try_moves(&mut self, state: &State, horizon: u8) -> Result<(Reach, Option<Move>), Stopped> {
        let (mover, first) = (state.mover(), self.scratch.children.len());
        if let Some(mv) = self.scratch.expand(self.worker.table, state, SALT) {
            return Ok((worst_for(mover.opponent()), Some(mv)));
        }
        let end = self.scratch.children.len();
        let children = &mut self.scratch.children[first..];
        // Three plies from the horizon, a move that the static rules leave open nearly always fails.
        let is_judged = !self.is_short && horizon > 3;
        if is_judged {
            self.scratch.first_numbers.recall(children);
        }
        for child in &mut *children {
            let known = self
                .worker
                .table
                .get(child.key)
                .and_then(|entry| Bounds::unpack(entry).decide(horizon - 1));
            child.numbers = match known {
                Some(reach) if reach.suits(mover) => return Ok((reach, Some(child.mv))),
                Some(_) => Numbers::SUCCEEDS,
                None if is_judged => child.numbers,
                None => Numbers { success: 1.0, failure: 1.0 },
            };
        }
        if is_judged {
            self.scratch.first_numbers.complete(&mut self.scratch.evaluator, state, children);
        }
        children.sort_by(|a, b| a.numbers.failure.total_cmp(&b.numbers.failure));
        let virtual_losses = self.worker.virtual_losses.filter(|_| horizon >= SHARED_DEPTH);
        let mut result = worst_for(mover);
        for index in first..end {
            // All threads take the first move together: it most often ends the node.
            if let Some(virtual_losses) = virtual_losses.filter(|_| index > first) {
                virtual_losses
                    .prefer_vacant(&mut self.scratch.children[index..end], |child| child.key);
            }
            let child = self.scratch.children[index];
            virtual_losses.inspect(|virtual_losses| virtual_losses.enter(child.key));
            let searched = self.reach(&state.after(child.mv), horizon - 1);
            virtual_losses.inspect(|virtual_losses| virtual_losses.leave(child.key));
            let reach = searched?.0;
            if reach.suits(mover) {
                return Ok((reach, Some(child.mv)));
            }
            result = result.max(reach);
        }
        Ok((result, None))
    }
}
