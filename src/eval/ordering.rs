//! A move's promise at a glance: the sum of four learnt numbers. It orders the moves of subtrees
//! that are too small to repay the network.

use super::features::Roles;
use crate::game::class::Standing::Possible;
use crate::game::{ATTACKER, Move, Overview, State, grid};

/// A board's role, and each side's strength in it.
const BOARD_KINDS: usize = 12 * 36;
/// The number of safe replies, from 0 to 9, or a free move.
const MOBILITIES: usize = 11;

const EFFECT: usize = 0;
const TARGET: usize = EFFECT + BOARD_KINDS * 16;
const LINES: usize = TARGET + (BOARD_KINDS + 1) * MOBILITIES;
const THREATS: usize = LINES + 16 * 10 * 4;
const PER_HEAD: usize = THREATS + MOBILITIES * 16;

/// The numbers for one rule set and mover. The length is a power of two, to spare bounds checks.
pub type Weights = [i16; PER_HEAD.next_power_of_two()];

#[inline(always)]
fn board_kind(state: &State, roles: Roles, board: usize) -> usize {
    let [attacker, defender] = state.class(board).strength;
    roles.get(board) * 36 + usize::from(attacker * 6 + defender)
}

/// The places in [`Weights`] that describe a move, given the overview that it leads to.
#[inline(always)]
pub fn features(state: &State, roles: Roles, mv: Move, next: &Overview) -> [usize; 4] {
    let (board, cell) = (mv.board().index(), mv.cell().index());
    let (target, mobility) = match next.forced() {
        Some(_) => (board_kind(state, roles, cell), next.safe_replies().count_ones() as usize),
        None => (BOARD_KINDS, MOBILITIES - 1),
    };
    let [attacker, defender] = state.class_after(mv).standing;
    let fate = usize::from(attacker & 3 | (defender & 3) << 2);
    let on_lines = grid::on_some_line(next.boards(ATTACKER, Possible)).count_ones() as usize;
    let threats = |side| next.settling_boards(side).count_ones().min(3) as usize;
    [
        EFFECT
            + board_kind(state, roles, board) * 16
            + usize::from(state.class(board).cell_use[cell]),
        TARGET + target * MOBILITIES + mobility,
        LINES + (fate * 10 + on_lines) * 4 + roles.get(board) / 3,
        THREATS + mobility * 16 + threats(0) * 4 + threats(1),
    ]
}

/// The higher, the sooner the move should be tried.
#[inline(always)]
pub fn promise(weights: &Weights, features: [usize; 4]) -> i32 {
    let weight = |feature: usize| i32::from(weights[features[feature] % weights.len()]);
    weight(0) + weight(1) + weight(2) + weight(3)
}
