//! A state laid out in vector lanes, and the static rules of `tactics.rs` for all the moves of one
//! board at once. `tests.rs` holds the two forms together.
//!
//! A move changes only its own board. So each set of boards after it is the set before, with that
//! board put in or left out as the move's [`effect`] says.

use super::Side::{Attacker, Defender};
use super::class::Standing::{self, Owned, Possible, Spoilable, Threatened};
use super::class::{Marks, effect};
use super::{LANES, Lanes, Overview, SQUARE_LANES, Side, Squares, State};
use crate::game::{Move, Rules};
use std::hint::select_unpredictable;

/// The lane of [`LaneState::sets`] after the eight standings.
const OPEN: usize = 8;
/// Odd numbers without a pattern, by board.
const FINGERPRINT_FACTORS: [[u64; 2]; 9] = {
    let mut factors = [[0; 2]; 9];
    let mut index = 0;
    while index < factors.len() {
        let key = super::Key::salt(1000 + index as u16);
        factors[index] = [key.place | 1, key.check | 1];
        index += 1;
    }
    factors
};

/// What a [`LaneState`] leaves out, so that a search can make it a constant.
#[derive(Clone, Copy)]
pub struct Turn {
    pub rules: Rules,
    pub mover: Side,
}

impl Turn {
    #[inline(always)]
    pub fn of(state: &State) -> Self {
        Self { rules: state.rules(), mover: state.mover() }
    }
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct LaneState {
    classes: [u16; LANES],
    /// Each board's free cells.
    pub free: [u16; LANES],
    /// Sets of boards, in the order of the bits of an [`effect`].
    sets: [u16; LANES],
    /// Two sums of the classes, each times its board's factor. These 128 bits tell the boards from
    /// any others.
    pub fingerprint: [u64; 2],
    /// The order and sizes of these two keep the compiler from reading both in one load, which would
    /// wait for their two stores at the start of every node.
    pub cells_left: u8,
    pub playable: Squares,
}

/// What the static rules say of the moves in one board. A vector has a lane for each cell, and
/// describes the state after that move. For the cells that are not `open`, it may be rough.
#[derive(Default)]
#[repr(align(32))]
pub struct BoardMoves<L> {
    pub board: usize,
    /// The cells that are shown to succeed within three plies.
    pub succeeding: Squares,
    /// Those that need a search. Each of the others fails within three plies, or is no better than
    /// another cell.
    pub open: Squares,
    pub effects: L,
    /// A mask.
    pub gives_free_move: L,
    pub safe_replies: L,
    pub open_boards: L,
    /// Where one more mark by the mover would win the board for the attacker, or spoil it.
    pub ripe_boards: L,
    /// By side.
    pub settling_boards: [L; 2],
}

impl<L: Copy> BoardMoves<L> {
    /// The same with another kind of vector.
    #[inline(always)]
    pub fn map<Other>(&self, convert: impl Fn(L) -> Other) -> BoardMoves<Other> {
        BoardMoves {
            board: self.board,
            succeeding: self.succeeding,
            open: self.open,
            effects: convert(self.effects),
            gives_free_move: convert(self.gives_free_move),
            safe_replies: convert(self.safe_replies),
            open_boards: convert(self.open_boards),
            ripe_boards: convert(self.ripe_boards),
            settling_boards: [convert(self.settling_boards[0]), convert(self.settling_boards[1])],
        }
    }
}

impl LaneState {
    #[inline(always)]
    pub fn of(state: &State) -> Self {
        let mut new = Self {
            classes: [0; LANES],
            free: [0; LANES],
            sets: [0; LANES],
            fingerprint: Self::fingerprint_of(state),
            playable: state.playable(),
            cells_left: 0,
        };
        for board in 0..9 {
            new.classes[board] = state.class_id(board);
            let free = new.marks(Turn::of(state), board).free;
            new.free[board] = free.0;
            new.cells_left += free.len() as u8;
        }
        new.sets[..OPEN].copy_from_slice(bytemuck::cast_slice(&state.standings));
        new.sets[OPEN] = state.open().0;
        new
    }

    #[inline(always)]
    pub fn fingerprint_of(state: &State) -> [u64; 2] {
        (0..9).fold([0; 2], |sums, board| plus_multiple(sums, state.class_id(board).into(), board))
    }

    #[inline(always)]
    pub fn marks(&self, turn: Turn, board: usize) -> &'static Marks {
        &turn.rules.marks()[usize::from(self.classes[board % LANES])][turn.mover]
    }

    /// For both movers.
    #[inline(always)]
    pub fn marks_after(&self, turn: Turn, board: usize, cell: usize) -> &'static [Marks; 2] {
        &turn.rules.marks()[usize::from(self.marks(turn, board).next[cell])]
    }

    /// The opponent's in a board, after a move of the mover.
    #[inline(always)]
    pub fn marks_in(&self, turn: Turn, mv: Move, board: usize) -> &'static Marks {
        let changed = self.marks(turn, mv.board().index()).next[mv.cell().index()];
        let is_changed = board == mv.board().index();
        let class = select_unpredictable(is_changed, changed, self.classes[board % LANES]);
        &turn.rules.marks()[usize::from(class)][turn.mover.opponent()]
    }

    #[inline(always)]
    pub const fn boards(&self, side: Side, standing: Standing) -> Squares {
        Squares(self.sets[4 * side.index() + standing as usize])
    }

    #[inline(always)]
    pub const fn open(&self) -> Squares {
        Squares(self.sets[OPEN])
    }

    /// After the mover marks a free cell. `lanes` is any vector of the kind to use.
    #[inline(always)]
    pub fn after<L: Lanes>(&self, lanes: L, turn: Turn, board: usize, cell: usize) -> Self {
        let (marks, own) = (self.marks(turn, board), lanes.splat(Squares::only(board).0));
        let squares = lanes.load(&SQUARE_LANES);
        let is_own = squares.equals(own);
        let is_in_set =
            (lanes.splat(marks.effects[cell] >> effect::FIRST_STANDING) & squares).equals(squares);
        let stays_open = marks.effects[cell] & effect::STAYS_OPEN != 0;
        let open = self.open() - Squares::only_if(board, !stays_open);
        let change = u64::from(marks.next[cell]).wrapping_sub(self.classes[board % LANES].into());
        Self {
            classes: is_own
                .choose(lanes.splat(marks.next[cell]), lanes.load(&self.classes))
                .store(),
            free: is_own
                .choose(lanes.splat(marks.next_free[cell].0), lanes.load(&self.free))
                .store(),
            sets: ((lanes.load(&self.sets) - own) | (is_in_set & own)).store(),
            fingerprint: plus_multiple(self.fingerprint, change, board),
            cells_left: self.cells_left
                - select_unpredictable(stays_open, 1, marks.free.len() as u8),
            playable: select_unpredictable(open.contains(cell), Squares::only(cell), open),
        }
    }

    /// With one board to play in, it counts as forced.
    #[inline(always)]
    fn overview(&self, turn: Turn) -> Overview {
        let standings = |side: Side| {
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&self.sets[4 * side.index()..][..4]))
        };
        let mut overview = Overview::blank(turn.rules, turn.mover);
        (overview.standings, overview.open) =
            ([standings(Attacker), standings(Defender)], self.open());
        if self.playable.is_single() {
            let board = self.playable.0.trailing_zeros() as usize;
            overview.send_to(board, Squares(self.free[board % LANES]));
        }
        overview
    }

    /// Whether a tie or the count of boards may matter after the next move. The lanes follow neither.
    #[inline(always)]
    fn needs_more_than_lines(&self, turn: Turn) -> bool {
        // A board that the defender wins cuts the lead by two, and a lead of one has vital boards.
        let is_close = turn.mover == Defender
            && self.boards(Attacker, Possible).len() <= self.boards(Defender, Owned).len() + 3;
        turn.rules.ties_count()
            || turn.rules.majority_wins() && (is_close || self.open().is_single())
    }

    /// The cells of board `own` that are no better than one that is left, at any horizon.
    #[inline(always)]
    fn dominated_cells(&self, marks: &Marks, own: Squares) -> Squares {
        // Twins differ only in where they send, and all closed boards give the same free move.
        let [some, others] = marks.twins.map(|twins| (twins - self.open()).without_first());
        // The marks that close a board all leave the same boards. A free move then lets the
        // opponent do all that a forced one does.
        let closing = marks.closing - some - others;
        let freeing = closing - (self.open() - own);
        some | others | if freeing == closing { freeing.without_first() } else { freeing }
    }

    /// It holds where [`Overview::safe_cells`] does.
    #[inline(always)]
    pub fn board_moves<L: Lanes>(&self, lanes: L, turn: Turn, board: usize) -> BoardMoves<L> {
        let (mover, marks, own) = (turn.mover, self.marks(turn, board), Squares::only(board));
        let effects = lanes.load(&bytemuck::must_cast_ref::<Marks, [[u16; LANES]; 2]>(marks)[0]);
        let (after, all, targets) = (
            After { state: self, turn, effects, own },
            lanes.splat(Squares::ALL.0),
            lanes.load(&SQUARE_LANES),
        );
        let stays_open = effects.has(effect::STAYS_OPEN);
        let open = lanes.splat(self.open().0) - (lanes.splat(own.0) - stays_open);
        let settling_boards = [
            after.winning_boards(Attacker),
            after.winning_boards(Defender) | after.spoiling_boards(),
        ];

        let gives_free_move = (open & targets).is_zero();
        let playable = gives_free_move.choose(open, targets);
        let survives = (settling_boards[mover.opponent()] & playable).is_zero();
        // A move that sends back to its own board has taken that very cell.
        let replies = (lanes.load(&self.free) - (targets & lanes.splat(own.0))) - gives_free_move;
        let threats = settling_boards[mover] - targets;
        let safe_replies = replies - ((threats | (all - open)) - threats.is_zero());
        let cornering = (safe_replies.is_zero() - gives_free_move).squares();

        let mut cells = marks.free - self.dominated_cells(marks, own);
        let (mut succeeding, mut needing_search) = (Squares::NONE, Squares::NONE);
        if self.needs_more_than_lines(turn) {
            let may_tie = if turn.rules.ties_count() { cornering } else { Squares::NONE };
            let class = &turn.rules.classes()[usize::from(self.classes[board % LANES])];
            let special = cells & (class.deciding | may_tie);
            for cell in special.iter() {
                let next = self
                    .after(lanes, turn, board, cell)
                    .overview(Turn { mover: mover.opponent(), ..turn });
                let foregone = next.foregone();
                succeeding |= Squares::only_if(cell, foregone == Some(mover));
                needing_search |= Squares::only_if(cell, foregone.is_none());
            }
            cells = cells - special;
        }
        let surviving = cells & survives.squares();
        BoardMoves {
            board,
            succeeding: succeeding | (surviving & cornering),
            open: needing_search | (surviving - cornering),
            effects,
            gives_free_move,
            safe_replies,
            open_boards: open,
            ripe_boards: after
                .boards(mover, if mover == Attacker { Threatened } else { Spoilable }),
            settling_boards,
        }
    }
}

#[inline(always)]
fn plus_multiple(sums: [u64; 2], number: u64, board: usize) -> [u64; 2] {
    let [first, second] = FINGERPRINT_FACTORS[board];
    [
        sums[0].wrapping_add(number.wrapping_mul(first)),
        sums[1].wrapping_add(number.wrapping_mul(second)),
    ]
}

/// The big board after each move in one board.
struct After<'a, L> {
    state: &'a LaneState,
    turn: Turn,
    effects: L,
    /// That board.
    own: Squares,
}

impl<L: Lanes> After<'_, L> {
    /// One set for the moves that leave their board with a standing, and another for the rest.
    #[inline(always)]
    fn either(&self, side: Side, standing: Standing, with: Squares, without: Squares) -> L {
        let lanes = self.effects;
        lanes
            .has(effect::leaves(side, standing))
            .choose(lanes.splat(with.0), lanes.splat(without.0))
    }

    #[inline(always)]
    fn boards(&self, side: Side, standing: Standing) -> L {
        let (lanes, own) = (self.effects, self.effects.splat(self.own.0));
        (lanes.splat(self.state.boards(side, standing).0) - own)
            | (lanes.has(effect::leaves(side, standing)) & own)
    }

    #[inline(always)]
    fn winning_boards(&self, side: Side) -> L {
        let owned = self.state.boards(side, Owned);
        let completing = if side == self.turn.mover {
            self.either(side, Owned, (owned | self.own).completing(), owned.completing())
        } else {
            self.effects.splat(owned.completing().0)
        };
        self.boards(side, Threatened) & completing
    }

    #[inline(always)]
    fn spoiling_boards(&self) -> L {
        let (possible, lost) =
            (self.state.boards(Attacker, Possible), self.state.boards(Defender, Owned));
        let rules = self.turn.rules;
        // The attacker's own mark spoils nothing for it.
        let vital = if self.turn.mover == Defender {
            self.either(
                Attacker,
                Possible,
                rules.vital_boards(possible, lost),
                rules.vital_boards(possible - self.own, lost),
            )
        } else {
            self.effects.splat(rules.vital_boards(possible, lost).0)
        };
        self.boards(Defender, Spoilable) & vital
    }
}
