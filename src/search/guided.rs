//! A depth-first proof of an early win under `open`, in which the attacker plays as the play network would.
//!
//! There many orders of moves lead to one position, and proof numbers mislead, because they count it
//! once for each. This search commits to one move instead, and hands over to [`proof`] as soon as
//! that can finish. It only ever adds proved wins to the table, so if its guide is wrong, time is all
//! that is lost. Under the other rules, proof numbers alone find early wins several times as fast.

use super::play_state::{PlayState, expectation};
use super::proof::{self, ProofStore};
pub use super::tuning::guided::BUDGET_SHARE;
use super::tuning::guided::{CONFIDENCE, FEWEST_CELLS, GUIDE_NODES, HANDOVER_NODES, LEAST_WORK};
use super::{Budget, Stopped, ThreadPool, estimate};
use crate::eval::Evaluator;
use crate::game::{Answer, Key, Question, Rules, Side};

/// Whether this search has a chance of proving that the attacker wins an unfinished game.
pub fn is_promising(pool: &mut ThreadPool, question: Question) -> bool {
    // The play network takes time to load, and most questions never need it.
    applies(question) && promise(pool.play_evaluator(), question).is_some()
}

fn applies(question: Question) -> bool {
    question.position.rules() == Rules::Open && question.position.cells_left() >= FEWEST_CELLS
}

/// The attacker's expected score, if this search has that chance.
pub fn promise(play_evaluator: &mut Evaluator, question: Question) -> Option<f64> {
    if !applies(question) {
        return None;
    }
    let eval = PlayState::new(&question.position).static_eval(play_evaluator);
    let for_mover = expectation(eval.score);
    let for_attacker = if question.mover() == Side::Attacker { for_mover } else { 1.0 - for_mover };
    (for_attacker >= CONFIDENCE).then_some(for_attacker)
}

/// Whether it has proved that the attacker wins. `false` proves nothing.
pub fn prove_win(
    pool: &mut ThreadPool,
    question: Question,
    store: Option<&dyn ProofStore>,
    budget: Budget,
) -> Result<bool, Stopped> {
    Guided { pool, store, budget, abandoned: vec![] }.wins(question)
}

/// Answers an unsettled question as `solve` would: with this search if it is promising, and then
/// with proof numbers.
pub fn answer(
    pool: &mut ThreadPool,
    question: Question,
    budget: Budget,
) -> Result<Answer, Stopped> {
    if is_promising(pool, question) {
        // What it proves is in the table, also if it is stopped.
        let _ = prove_win(pool, question, None, pool.meter.share(budget, BUDGET_SHARE));
    }
    proof::prove(pool, question, None, budget)
}

struct Guided<'a> {
    pool: &'a mut ThreadPool,
    store: Option<&'a dyn ProofStore>,
    budget: Budget,
    /// Each of these cost the longest look of the guide, so there are few.
    abandoned: Vec<Key>,
}

impl Guided<'_> {
    fn wins(&mut self, question: Question) -> Result<bool, Stopped> {
        let (state, start) = (question.state(), self.pool.meter.nodes());
        if let Some(side) = state.foregone() {
            return Ok(side == Side::Attacker);
        } else if let Some(answer) = proof::known(self.pool.table(), &state) {
            return Ok(question.is_won_by_attacker(answer));
        } else if self.abandoned.contains(&state.key()) {
            return Ok(false);
        }
        let answer = match self.store.and_then(|store| store.recall(question)) {
            Some(answer) => Some(answer),
            None if state.mover() == Side::Attacker => self.attack(question)?,
            None => self.meet_every_reply(question)?,
        };
        let Some(answer) = answer else {
            self.abandoned.push(state.key());
            return Ok(false);
        };
        // Even if it was recalled for nothing, the table must not drop it for a cheap entry.
        let work = (self.pool.meter.nodes() - start).max(LEAST_WORK) as f32;
        proof::store(self.pool.table(), &state, answer, work);
        self.store.inspect(|store| store.record(question, answer, work));
        Ok(question.is_won_by_attacker(answer))
    }

    fn attack(&mut self, question: Question) -> Result<Option<Answer>, Stopped> {
        let budget = self.pool.meter.limit(self.budget, HANDOVER_NODES);
        if let Ok(answer) = proof::prove(self.pool, question, None, budget) {
            return Ok(Some(answer));
        }
        for nodes in GUIDE_NODES {
            let guide = estimate::briefly(self.pool, &question.position, nodes, self.budget)?;
            if self.pool.meter.has_spent(self.budget) {
                return Err(Stopped);
            } else if guide.score >= CONFIDENCE && self.wins(question.after(guide.line[0]))? {
                return Ok(Some(Answer::Succeeds(guide.line[0])));
            }
        }
        Ok(None)
    }

    fn meet_every_reply(&mut self, question: Question) -> Result<Option<Answer>, Stopped> {
        for mv in question.position.legal_moves() {
            if !self.wins(question.after(mv))? {
                return Ok(None);
            }
        }
        Ok(Some(Answer::Fails))
    }
}
