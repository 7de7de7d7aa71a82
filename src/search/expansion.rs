//! What the exact searches work with, and the listing of the moves that the static rules leave open.

use super::endgame::Endgame;
use super::first_numbers::FirstNumbers;
use super::pool::Scratch;
use super::proof_numbers::Numbers;
use super::table::prefetch;
use super::{Table, ThreadPool};
use crate::eval::{Evaluator, Guide, InstructionSet, Kernel, Networks, Task};
use crate::game::{Key, LaneState, Lanes, Move, State, Turn};

/// A move that needs searching.
#[derive(Clone, Copy)]
pub struct Child {
    /// The key of the state after it, with the search's salt.
    pub key: Key,
    pub mv: Move,
    pub numbers: Numbers,
    pub work: f32,
}

pub struct ExactScratch {
    pub evaluator: Evaluator,
    pub guide: Guide,
    pub first_numbers: FirstNumbers,
    /// The children of every node on the current path, as a stack.
    pub children: Vec<Child>,
    pub endgame: Endgame,
    instruction_set: InstructionSet,
}

impl Scratch for ExactScratch {
    fn new(networks: &Networks, instruction_set: InstructionSet) -> Self {
        Self {
            evaluator: Evaluator::new(networks.proof.clone(), instruction_set),
            guide: Guide::new(networks.guide.clone(), instruction_set),
            first_numbers: FirstNumbers::new(),
            children: vec![],
            endgame: Endgame::new(networks.proof.clone(), instruction_set),
            instruction_set,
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
        self.instruction_set.run(Expand { children: &mut self.children, table, state, salt })
    }
}

struct Expand<'a> {
    children: &'a mut Vec<Child>,
    table: &'a Table,
    state: &'a State,
    salt: Key,
}

impl Task for Expand<'_> {
    type Output = Option<Move>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Option<Move> {
        let Self { children, table, state, salt } = self;
        if state.mover_settles() {
            return state.moves().find(|&mv| state.peek(mv).settled() == Some(state.mover()));
        }
        let in_lanes = LaneState::of(state);
        for board in state.playable().iter() {
            let moves = in_lanes.board_moves(kernel.lanes(), Turn::of(state), board);
            if let Some(cell) = moves.succeeding.iter().next() {
                return Some(Move::at(board, cell));
            }
            let (key_after, freeing) = (state.keys_after(board), moves.gives_free_move.squares());
            for cell in moves.open.iter() {
                let key = key_after(cell, freeing.contains(cell)) ^ salt;
                table.prefetch(key);
                prefetch(state.class_after(Move::at(board, cell)));
                children.push(Child {
                    key,
                    mv: Move::at(board, cell),
                    numbers: Numbers::FAILS,
                    work: 0.0,
                });
            }
        }
        None
    }
}
