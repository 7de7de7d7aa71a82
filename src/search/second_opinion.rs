//! The guide's proof numbers for the new children of a large node.
//!
//! They are too dear to work out twice, so they go into the table, where all threads find them.

use super::expansion::{Child, ExactScratch};
use super::proof_numbers::{Numbers, Status};
use super::table::Entry;
use super::tuning::proof::{GUIDE_WORK, GUIDED_BUDGET, GUIDED_SIZE, GUIDED_SPREAD, SMALL_SIZE};
use super::{Table, Worker};
use crate::game::State;

impl ExactScratch {
    /// The children from `first` on are those of `parent`, and have their numbers.
    #[inline(always)]
    pub fn consult_guide(&mut self, worker: &mut Worker, parent: &State, first: usize) {
        let numbers = || self.children[first..].iter().map(|child| child.numbers);
        if numbers().all(|child| child.failure >= GUIDED_SIZE)
            && numbers().map(|child| child.success).sum::<f32>() >= GUIDED_SIZE
            && worker.nodes_left() >= GUIDED_BUDGET
        {
            self.judge_again(worker.table, parent, first);
            worker.poll_at_next_node();
        }
    }

    #[cold]
    fn judge_again(&mut self, table: &Table, parent: &State, first: usize) {
        let children = &mut self.children[first..];
        let best = children.iter().map(|child| child.numbers.failure).fold(f32::INFINITY, f32::min);
        let matters = |child: &&mut Child| {
            let Numbers { success, failure } = child.numbers;
            child.work == 0.0
                && child.numbers.size() > SMALL_SIZE
                && (failure < best * GUIDED_SPREAD || success > GUIDED_SIZE)
        };
        let children: Vec<&mut Child> = children.iter_mut().filter(matters).collect();
        let states: Vec<State> = children.iter().map(|child| parent.after(child.mv)).collect();
        let outlooks = self.guide.assess(&states);
        for ((child, state), outlook) in children.into_iter().zip(&states).zip(outlooks) {
            child.numbers = Numbers::of_guide(outlook, self.evaluator.assess(state));
            child.work = GUIDE_WORK;
            table.put(
                child.key,
                Entry { payload: Status::Open(child.numbers).pack(), work: child.work },
            );
        }
    }
}
