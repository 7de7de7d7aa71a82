//! A depth-first proof of an early win, in which the attacker plays as the play network would.
//!
//! Far from the end, proof numbers mislead: the proof network has seen no proofs from there, and a
//! position that many orders of moves lead to is counted once for each. This search commits to one
//! move instead, and hands over to [`proof`] as soon as that can finish. It only ever adds proved
//! wins to the table, so if its guide is wrong, time is all that is lost.

use super::contest::{Contest, expectation};
use super::proof::{self, Ledger};
use super::{Answer, Limit, Stopped, Team, estimate};
use crate::game::{ATTACKER, Key, Player, Position, State};

/// It is tried with at least this many cells left, for a side that is expected to score this much.
const FEWEST_CELLS: u32 = 58;
const CONFIDENCE: f64 = 0.95;
/// The nodes for the proof-number search at each of the attacker's turns.
const HANDOVER_NODES: u64 = 30_000;
/// The nodes for choosing the attacker's move, and for choosing again if that did not work.
const GUIDE_NODES: [u64; 2] = [3000, 100_000];

/// Whether this search has a chance of proving that `attacker` wins an unfinished game.
pub fn is_promising(team: &mut Team, position: &Position, attacker: Player) -> bool {
    let mut score = || expectation(Contest::new(position).glance(team.play_evaluator()).score);
    position.cells_left() >= FEWEST_CELLS
        && if attacker == position.side_to_move() { score() } else { 1.0 - score() } >= CONFIDENCE
}

/// Whether it has proved that `attacker` wins. `false` proves nothing.
pub fn prove_win(
    team: &mut Team,
    position: &Position,
    attacker: Player,
    ledger: Option<&dyn Ledger>,
    limit: Limit,
) -> Result<bool, Stopped> {
    Guided { team, attacker, ledger, limit, abandoned: vec![] }.wins(position)
}

struct Guided<'a> {
    team: &'a mut Team,
    attacker: Player,
    ledger: Option<&'a dyn Ledger>,
    limit: Limit,
    /// Each of these cost the longest look of the guide, so there are few.
    abandoned: Vec<Key>,
}

impl Guided<'_> {
    fn wins(&mut self, position: &Position) -> Result<bool, Stopped> {
        let (state, start) = (State::new(position, self.attacker), self.team.nodes());
        let is_win = |answer| (answer != Answer::Fails) == (state.mover() == ATTACKER);
        if let Some(side) = state.foregone() {
            return Ok(side == ATTACKER);
        } else if let Some(answer) = proof::known(self.team.table(), &state) {
            return Ok(is_win(answer));
        } else if self.abandoned.contains(&state.key()) {
            return Ok(false);
        }
        let answer = match self.ledger.and_then(|ledger| ledger.recall(position, self.attacker)) {
            Some(answer) => Some(answer),
            None if state.mover() == ATTACKER => self.attack(position)?,
            None => self.meet_every_reply(position)?,
        };
        let Some(answer) = answer else {
            self.abandoned.push(state.key());
            return Ok(false);
        };
        // Even if it was recalled for nothing, the table must not drop it for a cheap entry.
        let work = (self.team.nodes() - start).max(HANDOVER_NODES) as f32;
        proof::store(self.team.table(), &state, answer, work);
        self.ledger.inspect(|ledger| ledger.record(position, self.attacker, answer, work));
        Ok(is_win(answer))
    }

    fn attack(&mut self, position: &Position) -> Result<Option<Answer>, Stopped> {
        let limit = self.limit.at_most(self.team.nodes(), HANDOVER_NODES);
        if let Ok(answer) = proof::prove(self.team, position, self.attacker, None, limit) {
            return Ok(Some(answer));
        }
        for nodes in GUIDE_NODES {
            let guide = estimate::briefly(self.team, position, nodes, self.limit)?;
            if self.team.has_reached(self.limit) {
                return Err(Stopped);
            } else if guide.score >= CONFIDENCE && self.wins(&position.after(guide.line[0]))? {
                return Ok(Some(Answer::Succeeds(guide.line[0])));
            }
        }
        Ok(None)
    }

    fn meet_every_reply(&mut self, position: &Position) -> Result<Option<Answer>, Stopped> {
        for mv in position.legal_moves() {
            if !self.wins(&position.after(mv))? {
                return Ok(None);
            }
        }
        Ok(Some(Answer::Fails))
    }
}
