//! The order of moves in subtrees that are too small to repay the network.
//!
//! A move's penalty is a sum of learnt bytes, each from a table of sixteen. What the moves of a board
//! share picks the table, and what tells them apart picks the entry. So one vector look-up serves
//! the whole board.

use crate::game::Side::{Attacker, Defender};
use crate::game::class::Standing::{Owned, Possible};
use crate::game::class::{effect, summary};
use crate::game::{BoardMoves, LANES, LaneState, Lanes, SQUARE_LANES, Side, Squares, Turn};

/// The number of look-ups for a board.
pub const FEATURES: usize = 12;

/// A board's role for each side: on none of its lines, on one, on all, or the last of one.
const ROLE_PAIRS: usize = 4 * 4;
/// Each side's strength in a board.
const STRENGTH_PAIRS: usize = 6 * 6;
/// From 0 to 9.
const BOARD_COUNTS: usize = 10;

// Where each feature's tables start.
const CELL_USE: usize = 0;
const ATTACKER_STANDING: usize = CELL_USE + ROLE_PAIRS * STRENGTH_PAIRS;
const DEFENDER_STANDING: usize = ATTACKER_STANDING + ROLE_PAIRS * BOARD_COUNTS;
/// The other features are about the board that is sent to. They have a table for each count.
const TARGET: usize = DEFENDER_STANDING + ROLE_PAIRS * BOARD_COUNTS;
pub const TABLES: usize = (TARGET + (FEATURES - 3) * BOARD_COUNTS).next_power_of_two();

/// The tables for one rule set and mover.
pub type Weights = [[u8; 16]; TABLES];

/// For each set of possible boards, each board's role if no line is one board short.
static ROLES: [[u16; LANES]; 512] = {
    let mut roles = [[0; LANES]; 512];
    let mut index = 0;
    while index < 512 * 9 {
        let (set, board) = (Squares((index / 9) as u16), index % 9);
        roles[index / 9][board] =
            set.on_some_line().contains(board) as u16 + set.on_every_line().contains(board) as u16;
        index += 1;
    }
    roles
};

/// What the moves of all boards share.
pub struct Context<L> {
    /// By side, a lane to a board.
    roles: [L; 2],
    /// The two together, four times the attacker's plus the defender's.
    role_pairs: [u16; LANES],
    open_boards: usize,
}

#[inline(always)]
fn roles<L: Lanes>(lanes: L, state: &LaneState, side: Side) -> L {
    let possible = state.boards(side, Possible);
    let last = lanes.splat((state.boards(side, Owned).completing() & possible).0);
    lanes.load(&ROLES[possible.index()])
        | (lanes.splat(3) - (last & lanes.load(&SQUARE_LANES)).is_zero())
}

/// Two numbers below 4 as one index.
#[inline(always)]
fn pair<L: Lanes>(high: L, low: L) -> L {
    high.shift_left::<2>() | low
}

impl<L: Lanes> Context<L> {
    #[inline(always)]
    pub fn of(lanes: L, state: &LaneState) -> Self {
        let roles = [roles(lanes, state, Attacker), roles(lanes, state, Defender)];
        Self {
            roles,
            role_pairs: pair(roles[0], roles[1]).store(),
            open_boards: state.open().len() as usize,
        }
    }

    /// For each feature, its table and each move's entry in it.
    #[inline(always)]
    pub fn features(
        &self,
        state: &LaneState,
        turn: Turn,
        moves: &BoardMoves<L>,
    ) -> [(usize, L); FEATURES] {
        let BoardMoves { board, effects, gives_free_move, safe_replies, settling_boards, .. } =
            *moves;
        let (three, fifteen) = (effects.splat(3), effects.splat(15));

        // What the mark does to its own board.
        let own_roles = usize::from(self.role_pairs[board % LANES]);
        let strengths = usize::from(state.marks(turn, board).strengths);
        let without_it = (state.boards(Attacker, Possible) - Squares::only(board)).on_some_line();
        let importance = own_roles * BOARD_COUNTS + without_it.len() as usize;
        let standings = effects.shift_right::<{ effect::FIRST_STANDING as i32 }>();

        // What the board that it sends to offers. A free move has zeros for all of these.
        let roles = [self.roles[0] - gives_free_move, self.roles[1] - gives_free_move];
        let nearnesses =
            effects.load(&state.summaries).shift_right::<{ summary::NEARNESS as i32 }>()
                - gives_free_move;
        let nearness = [nearnesses.shift_right::<2>(), nearnesses & three];
        let replies = safe_replies.count_bits();
        let few_replies = replies.min(three);
        let calm_replies = (safe_replies - moves.awkward_boards).count_bits().min(three);
        let threats = (effects.splat(2) - settling_boards[Attacker].is_zero())
            | (effects.splat(1) - settling_boards[Defender].is_zero());
        let target = |feature: usize| TARGET + feature * BOARD_COUNTS + self.open_boards;
        [
            (CELL_USE + own_roles * STRENGTH_PAIRS + strengths, effects & fifteen),
            (ATTACKER_STANDING + importance, standings & fifteen),
            (DEFENDER_STANDING + importance, standings.shift_right::<4>() & fifteen),
            (target(0), replies),
            (target(1), nearnesses),
            (target(2), pair(roles[Attacker], nearness[Attacker])),
            (target(3), pair(roles[Attacker], nearness[Defender])),
            (target(4), pair(roles[Defender], nearness[Defender])),
            (target(5), pair(roles[Attacker], calm_replies)),
            (target(6), pair(few_replies, calm_replies)),
            (target(7), pair(threats, few_replies)),
            (target(8), pair(roles[Attacker], roles[Defender])),
        ]
    }

    /// The lower, the sooner a move should be tried. Each is below 4,096.
    #[inline(always)]
    pub fn penalties(
        &self,
        weights: &Weights,
        state: &LaneState,
        turn: Turn,
        moves: &BoardMoves<L>,
    ) -> L {
        let mut sum = moves.effects.splat(0);
        for (table, entries) in &self.features(state, turn, moves) {
            sum = sum.plus(entries.look_up(&weights[table % TABLES]));
        }
        sum
    }
}
