//! The big board of a [`State`](super::State): all that the static rules look at.
//!
//! It fits three registers, so a search can judge a move by its overview without making it.

use super::class::{Class, Standing};
use super::{ATTACKER, DEFENDER, Outcome, Rules};

pub(super) const FREE_MOVE: u8 = 9;

/// Moves the bits of [`Class::standing`] to the bottom of four 16-bit lanes.
#[inline(always)]
const fn spread(standing: u8) -> u64 {
    (standing as u64 * 0x2000_4000_8001) & 0x0001_0001_0001_0001
}

/// How the boards stand, and whose turn it is where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overview {
    /// For each side, a 16-bit lane for each [`Standing`], holding the set of such boards.
    standings: [u64; 2],
    open: u16,
    /// The free cells of the forced board; none for a free move.
    pub(super) forced_cells: u16,
    pub(super) forced: u8,
    pub(super) mover: u8,
    pub(super) rules: Rules,
}

impl Overview {
    /// With every board closed and nobody's.
    pub(super) const fn blank(rules: Rules, mover: u8) -> Self {
        Self { standings: [0; 2], open: 0, forced_cells: 0, forced: FREE_MOVE, mover, rules }
    }

    #[inline(always)]
    pub(super) fn set_board(&mut self, board: usize, class: &Class) {
        for side in 0..2 {
            let others = self.standings[side] & !(spread(15) << board);
            self.standings[side] = others | spread(class.standing[side]) << board;
        }
        self.open = self.open & !(1 << board) | u16::from(class.free != 0) << board;
    }

    /// Sends the mover to a board with these free cells, or anywhere if it has none.
    #[inline(always)]
    pub(super) const fn send_to(&mut self, board: usize, free: u16) {
        self.forced = if free == 0 { FREE_MOVE } else { board as u8 };
        self.forced_cells = free;
    }

    /// `Some` in a finished game, and inside it the side that won, if one did.
    #[inline(always)]
    #[allow(clippy::option_option)]
    pub fn ending(&self) -> Option<Option<usize>> {
        let owned =
            [self.boards(ATTACKER, Standing::Owned), self.boards(DEFENDER, Standing::Owned)];
        self.rules.outcome(owned, self.open != 0).map(|outcome| match outcome {
            Outcome::Win(winner) => Some(winner.index()),
            Outcome::Draw => None,
        })
    }

    #[inline(always)]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// [`ATTACKER`] or [`DEFENDER`].
    #[inline(always)]
    pub const fn mover(&self) -> usize {
        (self.mover & 1) as usize
    }

    #[inline(always)]
    pub const fn forced(&self) -> Option<usize> {
        if self.forced < FREE_MOVE { Some(self.forced as usize) } else { None }
    }

    /// The boards that are not closed.
    #[inline(always)]
    pub const fn open(&self) -> u16 {
        self.open
    }

    /// The boards in which the mover may play.
    #[inline(always)]
    pub const fn playable(&self) -> u16 {
        if self.forced == FREE_MOVE { self.open } else { 1 << self.forced }
    }

    /// The boards that have a standing for a side.
    #[inline(always)]
    pub const fn boards(&self, side: usize, standing: Standing) -> u16 {
        let lanes = if side == ATTACKER { self.standings[0] } else { self.standings[1] };
        (lanes >> (16 * standing as u32)) as u16
    }

    /// For each side, its owned and its possible boards: all that the big board's lines depend on.
    #[inline(always)]
    pub const fn big_board(&self) -> [u32; 2] {
        [self.standings[0] as u32, self.standings[1] as u32]
    }
}
