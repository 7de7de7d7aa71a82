//! A move's promise without the network: the sum of four learnt numbers. It orders the moves of
//! subtrees that are too small to repay the network.
//!
//! Each number comes from a table of its own, and the four tables lie one after another.

use super::features::Roles;
use crate::game::Side::{Attacker, Defender};
use crate::game::class::Standing::Possible;
use crate::game::{Move, Overview, State};

/// A board's role, and each side's strength in it.
const BOARD_KINDS: usize = 12 * 6 * 6;
/// The values of [`Class::cell_use`](crate::game::class::Class::cell_use).
const CELL_USES: usize = 16;
/// The number of safe replies, from 0 to 9, or a free move.
const MOBILITIES: usize = 11;
/// Whether a board is owned, and whether it is possible, for each side.
const FATES: usize = 16;
/// From 0 to 9.
const BOARD_COUNTS: usize = 10;
/// The roles that a board can have for the attacker.
const ATTACKER_ROLES: usize = 4;
/// From 0 to 3 or more boards in which one mark settles the question.
const THREAT_COUNTS: usize = 4;

/// What the mark does: by the kind of its board, and the use of its cell.
const EFFECT: usize = 0;
/// Where it sends: by the kind of that board or a free move, and the opponent's mobility.
const TARGET: usize = EFFECT + BOARD_KINDS * CELL_USES;
/// What becomes of the lines: by its board's fate, the boards left on the attacker's lines, and
/// its board's role.
const LINES: usize = TARGET + (BOARD_KINDS + 1) * MOBILITIES;
/// How sharp it leaves the game: by the opponent's mobility, and each side's threats.
const THREATS: usize = LINES + FATES * BOARD_COUNTS * ATTACKER_ROLES;
const PER_HEAD: usize = THREATS + MOBILITIES * THREAT_COUNTS * THREAT_COUNTS;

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
    let cell_use = usize::from(state.class(board).cell_use[cell]);
    let (target, mobility) = match next.forced() {
        Some(_) => (board_kind(state, roles, cell), next.safe_replies().len() as usize),
        None => (BOARD_KINDS, MOBILITIES - 1),
    };
    let [attacker, defender] = state.class_after(mv).standing;
    let fate = usize::from(attacker & 3 | (defender & 3) << 2);
    let on_lines = next.boards(Attacker, Possible).on_some_line().len() as usize;
    let attacker_role = roles.get(board) / 3;
    let threats = |side| (next.settling_boards(side).len() as usize).min(THREAT_COUNTS - 1);
    [
        EFFECT + board_kind(state, roles, board) * CELL_USES + cell_use,
        TARGET + target * MOBILITIES + mobility,
        LINES + (fate * BOARD_COUNTS + on_lines) * ATTACKER_ROLES + attacker_role,
        THREATS
            + (mobility * THREAT_COUNTS + threats(Attacker)) * THREAT_COUNTS
            + threats(Defender),
    ]
}

/// The higher, the sooner the move should be tried.
#[inline(always)]
pub fn promise(weights: &Weights, features: [usize; 4]) -> i32 {
    let weight = |feature: usize| i32::from(weights[features[feature] % weights.len()]);
    weight(0) + weight(1) + weight(2) + weight(3)
}
