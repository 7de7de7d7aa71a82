//! What the exact searches work with, and the listing of the moves that the static rules leave open.

use super::endgame::Endgame;
use super::pool::Scratch;
use super::proof_numbers::Numbers;
use super::{Table, ThreadPool};
use crate::eval::{Evaluator, InstructionSet, Networks};
use crate::game::{Key, Move, State};

/// A move that needs searching.
#[derive(Clone, Copy)]
pub struct Child {
    pub state: State,
    /// The state's key with the search's salt.
    pub key: Key,
    pub mv: Move,
    pub numbers: Numbers,
    pub work: f32,
}

pub struct ExactScratch {
    pub evaluator: Evaluator,
    /// The children of every node on the current path, as a stack.
    pub children: Vec<Child>,
    pub endgame: Endgame,
}

impl Scratch for ExactScratch {
    fn new(networks: &Networks, instruction_set: InstructionSet) -> Self {
        Self {
            evaluator: Evaluator::new(networks.proof.clone(), instruction_set),
            children: vec![],
            endgame: Endgame::new(networks.proof.clone(), instruction_set),
        }
    }

    fn forget(&mut self) {
        self.endgame.clear();
    }
}

impl ThreadPool {
    /// The calling thread's evaluator of the proof network.
    pub fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.scratch::<ExactScratch>().evaluator
    }
}

impl ExactScratch {
    /// Pushes the children of an unsettled state that are not foregone, and starts to load their
    /// table entries. If instead a move succeeds within three plies, returns it; the caller then
    /// drops whatever was pushed.
    #[inline(always)]
    pub fn expand(&mut self, table: &Table, state: &State, salt: Key) -> Option<Move> {
        if state.mover_settles() {
            return state.moves().find(|&mv| state.peek(mv).settled() == Some(state.mover()));
        }
        state.open_moves(
            #[inline(always)]
            |mv, next| {
                let child = state.with(mv, next);
                let key = child.key() ^ salt;
                table.prefetch(key);
                self.children.push(Child {
                    state: child,
                    key,
                    mv,
                    numbers: Numbers::FAILS,
                    work: 0.0,
                });
            },
        )
    }
}
