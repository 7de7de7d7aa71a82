//! Counts the last plies of a move tree from the boards' numbers of free cells.

use crate::game::class::{Class, Standing};
use crate::game::{Rules, Side, Squares, State};

const LANE_BITS: usize = 7;

/// For each set of boards, a 1 in each member's lane.
static LANES: [u64; 512] = {
    let mut table = [0; 512];
    let mut set = 1;
    while set < 512 {
        table[set] = table[set >> 1] << LANE_BITS | set as u64 & 1;
        set += 1;
    }
    table
};

/// Adds up the lanes of `counts` that belong to `boards`. The sum must fit a lane.
#[inline(always)]
fn sum_over(boards: Squares, counts: u64) -> u64 {
    let chosen = counts & (LANES[boards.index()] * 127);
    chosen.wrapping_mul(LANES[511]) >> (8 * LANE_BITS) & 127
}

/// The numbers that change with every move. They fit in registers.
#[derive(Clone, Copy)]
struct Tally {
    /// Each board's free cells, in its lane.
    counts: u64,
    total: u64,
    open: Squares,
    owned: [Squares; 2],
    playable: Squares,
    mover: Side,
}

struct Boards {
    rules: Rules,
    classes: [&'static Class; 9],
}

/// The move sequences of 1 to 4 plies from an unfinished game.
pub fn count(state: &State, depth: u8) -> u64 {
    let mut boards =
        Boards { rules: state.rules(), classes: std::array::from_fn(|board| state.class(board)) };
    let tally = Tally {
        counts: (0..9)
            .map(|board| u64::from(state.class(board).free_count) << (LANE_BITS * board))
            .sum(),
        total: state.cells_left().into(),
        open: state.open(),
        owned: Side::BOTH.map(|side| state.boards(side, Standing::Owned)),
        playable: state.playable(),
        mover: state.mover(),
    };
    match depth {
        1 => tally.moves(),
        2 => boards.two_plies(tally),
        3 => boards.three_plies(tally),
        _ => boards.each_move(tally, Boards::three_plies),
    }
}

/// The deepest count that [`count`] makes.
pub const DEEPEST: u8 = 4;

impl Tally {
    #[inline(always)]
    fn moves(self) -> u64 {
        sum_over(self.playable, self.counts)
    }

    #[inline(always)]
    const fn sent_to(self, cell: usize) -> Self {
        let playable = if self.open.contains(cell) { Squares::only(cell) } else { self.open };
        Self { playable, mover: self.mover.opponent(), ..self }
    }
}

impl Boards {
    /// The tally and the board's class after a move, or `None` if it ends the game.
    #[inline(always)]
    fn after(
        &self,
        mut tally: Tally,
        board: usize,
        cell: usize,
    ) -> Option<(Tally, &'static Class)> {
        let old = self.classes[board];
        let new = &self.rules.classes()[usize::from(old.next[tally.mover][cell])];
        let mut lost = 1;
        if old.deciding.contains(cell) {
            lost = u64::from(old.free_count - new.free_count);
            tally.open = tally.open - Squares::only_if(board, new.free.is_empty());
            for side in Side::BOTH {
                tally.owned[side] |= Squares::only_if(board, new.has(side, Standing::Owned));
            }
            if self.rules.outcome(tally.owned, !tally.open.is_empty()).is_some() {
                return None;
            }
        }
        tally.counts -= lost << (LANE_BITS * board);
        tally.total -= lost;
        Some((tally.sent_to(cell), new))
    }

    #[inline(always)]
    fn each_move(&mut self, tally: Tally, count: impl Fn(&mut Self, Tally) -> u64) -> u64 {
        let mut sum = 0;
        for board in tally.playable.iter() {
            let old = self.classes[board];
            for cell in old.free.iter() {
                if let Some((next, class)) = self.after(tally, board, cell) {
                    self.classes[board] = class;
                    sum += count(self, next);
                    self.classes[board] = old;
                }
            }
        }
        sum
    }

    fn three_plies(&mut self, tally: Tally) -> u64 {
        self.each_move(
            tally,
            #[inline(always)]
            |boards, tally| boards.two_plies(tally),
        )
    }

    #[inline(always)]
    fn two_plies(&self, tally: Tally) -> u64 {
        let mut sum = 0;
        for board in tally.playable.iter() {
            let class = self.classes[board];
            // A quiet move leaves the replies as they were, less its own cell.
            let quiet = class.free - class.deciding;
            sum += sum_over(quiet, tally.counts) - u64::from(quiet.contains(board));
            if !(quiet - tally.open).is_empty() {
                sum += sum_over(quiet - tally.open, LANES[511]) * (tally.total - 1);
            }
            for cell in class.deciding.iter() {
                sum += self.after(tally, board, cell).map_or(0, |(next, _)| next.moves());
            }
        }
        sum
    }
}
