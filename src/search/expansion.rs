//! Lists the moves of a node that the static rules leave open.

use super::Worker;
use super::proof_numbers::Numbers;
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

impl Worker<'_> {
    /// Pushes the children of an unsettled state that are not foregone, and starts to load their
    /// table entries. If instead a move succeeds within three plies, returns it; the caller then
    /// drops whatever was pushed.
    #[inline(always)]
    pub(super) fn expand(&mut self, state: &State, salt: Key) -> Option<Move> {
        if state.mover_settles() {
            return state.moves().find(|&mv| state.peek(mv).settled() == Some(state.mover()));
        }
        state.open_moves(
            #[inline(always)]
            |mv, next| {
                let child = state.with(mv, next);
                let key = child.key() ^ salt;
                self.table.prefetch(key);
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
