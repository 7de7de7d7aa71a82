//! The order of moves in subtrees that are too small to repay the network.
//!
//! A move's penalty is a sum of learnt bytes, each from a table of sixteen. What the moves of a board
//! share picks the table, and what tells them apart picks the entry. So one vector look-up serves
//! the whole board.

use crate::game::Side::{Attacker, Defender};
use crate::game::class::Standing::{Owned, Possible, Spoilable, Threatened};
use crate::game::class::effect;
use crate::game::{BoardMoves, LANES, LaneState, Lanes, SQUARE_LANES, Side, Squares, Turn};

/// A board's role for each side: on none of its lines, on one, on all, or the last of one.
const ROLE_PAIRS: usize = 4 * 4;
/// Each side's strength in a board.
const STRENGTH_PAIRS: usize = 6 * 6;
const STAGES: usize = 16;

/// How many tables each feature has, in the order of [`Context::features`].
const TABLE_COUNTS: [usize; 9] = [
    ROLE_PAIRS * STRENGTH_PAIRS,
    4 * STAGES,
    STAGES,
    10,
    STAGES,
    STRENGTH_PAIRS * 2,
    STRENGTH_PAIRS,
    ROLE_PAIRS * 4,
    4 * 4,
];
/// The number of look-ups for a board.
pub const FEATURES: usize = TABLE_COUNTS.len();
/// Where each feature's tables start, and then where the last one's end.
const FIRST_TABLES: [usize; FEATURES + 1] = {
    let (mut firsts, mut feature) = ([0; FEATURES + 1], 0);
    while feature < FEATURES {
        firsts[feature + 1] = firsts[feature] + TABLE_COUNTS[feature];
        feature += 1;
    }
    firsts
};
pub const TABLES: usize = FIRST_TABLES[FEATURES].next_power_of_two();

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

/// What the moves of all boards share. A board is *ripe* for the attacker if it lies on a possible
/// line and one mark wins it, and for the defender if one mark spoils it for the attacker.
pub struct Context<L> {
    /// A lane to a board.
    attacker_roles: L,
    /// Four times the attacker's role, plus the defender's.
    role_pairs: [u16; LANES],
    /// A lane to a board, with a bit for each side for which it is ripe.
    ripeness: L,
    /// A third of the cells left.
    stage: usize,
    /// A bit for each side that has a ripe board which would settle the question.
    threats: usize,
    /// Two bits for each side's number of ripe boards.
    ripe_counts: usize,
    // Sets of boards, the same in every lane.
    on_line: L,
    on_every_line: L,
    /// Those with at most one cell that sends to an open board.
    cramped: L,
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

/// Whether each of two sets has a member, as two bits.
#[inline(always)]
fn any_pair<L: Lanes>(high: L, low: L) -> L {
    (high.splat(2) - high.is_zero()) | (low.splat(1) - low.is_zero())
}

/// The size of a set, or 3 if it is larger.
#[inline(always)]
fn few<L: Lanes>(set: L) -> L {
    set.count_bits().min(set.splat(3))
}

impl<L: Lanes> Context<L> {
    #[inline(always)]
    pub fn of(lanes: L, state: &LaneState) -> Self {
        let roles = [roles(lanes, state, Attacker), roles(lanes, state, Defender)];
        let possible = state.boards(Attacker, Possible);
        let (on_line, on_every_line) = (possible.on_some_line(), possible.on_every_line());
        let winnable = state.boards(Attacker, Threatened) & on_line;
        let spoilable = state.boards(Defender, Spoilable) & on_line;
        let exits = lanes.load(&state.free) & lanes.splat(state.open().0);
        let later_exits = exits & exits.plus(lanes.splat(u16::MAX));
        let squares = lanes.load(&SQUARE_LANES);
        Self {
            attacker_roles: roles[Attacker],
            role_pairs: pair(roles[Attacker], roles[Defender]).store(),
            ripeness: any_pair(
                squares & lanes.splat(winnable.0),
                squares & lanes.splat(spoilable.0),
            ),
            stage: usize::from(state.cells_left / 3).min(STAGES - 1),
            threats: 2 * usize::from(winnable.meets(state.boards(Attacker, Owned).completing()))
                + usize::from(spoilable.meets(on_every_line)),
            ripe_counts: (4 * winnable.len().min(3) + spoilable.len().min(3)) as usize,
            on_line: lanes.splat(on_line.0),
            on_every_line: lanes.splat(on_every_line.0),
            cramped: lanes.splat((later_exits.is_zero().squares() & state.open()).0),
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
        let BoardMoves { board, effects: lanes, gives_free_move, safe_replies, .. } = *moves;
        let (own, squares) = (lanes.splat(Squares::only(board).0), lanes.load(&SQUARE_LANES));
        let (marks, stays_open) = (state.marks(turn, board), moves.effects.has(effect::STAYS_OPEN));

        // The move's own board.
        let own_roles = usize::from(self.role_pairs[board % LANES]);
        let strengths = usize::from(marks.strengths);
        let entrances = (lanes.load(&state.free) & own).equals(own).squares().len() as usize;
        let exits = (lanes.splat(marks.free.0) - squares) & moves.open_boards & stays_open;
        let calm_exits = exits - (moves.ripe_boards & self.on_line);

        // What kind of move it is, and what it threatens.
        let is_free = lanes.splat(1) & gives_free_move;
        let kind = (lanes.splat(2) - stays_open) | is_free;
        let threats = moves.settling_boards[turn.mover];
        let pressure = (lanes.splat(2) - threats.is_zero()) | is_free;
        let all_threats =
            any_pair(moves.settling_boards[Attacker], moves.settling_boards[Defender]);

        // The replies. A free move has none that count.
        let forcing = safe_replies & moves.open_boards;
        let forcing_count = forcing.count_bits().min(lanes.splat(7));
        let to_vital_board = lanes.splat(1) - (forcing & self.on_every_line).is_zero();
        let returns = any_pair(squares & own, safe_replies & own);

        let is_forced = usize::from(state.playable.is_single());
        let mut features = [
            (own_roles * STRENGTH_PAIRS + strengths, moves.effects & lanes.splat(15)),
            (self.threats * STAGES + self.stage, pair(few(safe_replies), few(threats))),
            (self.stage, forcing_count.shift_left::<1>() | to_vital_board),
            (entrances, pair(few(safe_replies & self.cramped), kind)),
            (self.stage, pair(self.ripeness - gives_free_move, pressure)),
            (strengths * 2 + is_forced, pair(self.attacker_roles - gives_free_move, pressure)),
            (strengths, pair(few(calm_exits), pressure)),
            (own_roles * 4 + self.threats, pair(returns, kind)),
            (self.ripe_counts, pair(all_threats, kind)),
        ];
        for ((table, _), first) in features.iter_mut().zip(FIRST_TABLES) {
            *table += first;
        }
        features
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
