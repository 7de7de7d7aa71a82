//! The threads and the knowledge that related searches share. The budget and the query are not
//! part of it: each step is a plain function that is given its own.

use super::Ask;
use super::inquiry::Inquiry;
use super::knowledge::Knowledge;
use crate::game::{Fact, Position, Question, Side, Value};
use crate::search::{Budget, ThreadPool, proof};

pub struct Session<'a> {
    pub pool: &'a mut ThreadPool,
    pub known: Knowledge,
    /// A batch's trial of this same job was cut short, so what the cache says may be half done.
    pub follows_trial: bool,
}

impl Session<'_> {
    /// An inquiry with all that is known, and with its likelier question first.
    pub fn open(&mut self, position: Position, ask: Ask) -> Inquiry {
        let mut inquiry = Inquiry::new(position, ask);
        if position.outcome().is_none() {
            self.learn(&mut inquiry, self.known.recall(&position));
            inquiry.is_from_cache =
                inquiry.questions.is_empty() && self.known.noted(&position).value == Value::Unknown;
        }
        // Late in a game, a needless question costs less than the network that would spare it.
        if let [first, second] = inquiry.questions[..]
            && position.cells_left() > u32::from(proof::LATE_CELLS)
            && self.chance_of_a_win(second) > self.chance_of_a_win(first)
        {
            inquiry.questions.reverse();
        }
        inquiry
    }

    fn chance_of_a_win(&mut self, question: Question) -> f32 {
        let state = question.state();
        if state.foregone().is_some() {
            // It costs nothing to ask, and may make the other question needless.
            return f32::MAX;
        }
        let for_mover = self.pool.evaluator().assess(&state).chance();
        if state.mover() == Side::Attacker { for_mover } else { 1.0 - for_mover }
    }

    pub fn learn(&mut self, inquiry: &mut Inquiry, fact: Fact) {
        inquiry.set_fact(self.known.combine(&inquiry.position, inquiry.fact, fact));
        self.halt_if_contradicted();
    }

    /// What is left of the budget is then better spent on a second try.
    pub fn halt_if_contradicted(&mut self) {
        if !self.known.is_second_try() && self.known.is_contradicted() {
            self.pool.meter.cutoff = Some(Budget::SPENT);
        }
    }

    /// `budget`, but at most `nodes` from now.
    pub fn limit(&self, budget: Budget, nodes: u64) -> Budget {
        self.pool.meter.limit(budget, nodes)
    }

    /// This share of what is left of `budget`.
    pub fn share(&self, budget: Budget, share: f64) -> Budget {
        self.pool.meter.share(budget, share)
    }

    pub fn has_spent(&self, budget: Budget) -> bool {
        self.pool.meter.has_spent(budget)
    }

    /// Charges the nodes of `work` to the inquiry.
    pub fn counted<R>(
        &mut self,
        inquiry: &mut Inquiry,
        work: impl FnOnce(&mut Self, &mut Inquiry) -> R,
    ) -> R {
        let start = self.pool.meter.nodes();
        let result = work(self, inquiry);
        inquiry.nodes += self.pool.meter.nodes() - start;
        result
    }
}
