//! A small board as the searches see it: a state of an automaton.
//!
//! Two boards are of one class when they have the same free cells and each side needs the same
//! sets of those cells to win. No later play can tell them apart. `build_tables.rs` lists the
//! classes at compile time, so that the program starts at once.

use super::{Side, Squares};

/// The class of a tied board.
pub const TIED: u16 = 0;

/// The class of a board that `side` has won. `free` is empty unless won boards stay in play.
pub const fn won(side: Side, free: Squares) -> u16 {
    1 + side as u16 * 512 + free.0
}

/// What a board can be to one side. Each is a bit of [`Class::standing`].
#[derive(Clone, Copy)]
pub enum Standing {
    /// It counts towards the side's lines.
    Owned,
    /// It counts, or may yet count.
    Possible,
    /// The side can win it with one mark.
    Threatened,
    /// With one mark the side can make it impossible for the opponent.
    Spoilable,
}

/// What is known of one class. Arrays of two are indexed by [`Side`].
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Class {
    /// The class after a side marks a free cell.
    pub next: [[u16; 9]; 2],
    /// The cells that may be played.
    pub free: Squares,
    /// The cells whose marking, by either side, may decide or close the board.
    pub deciding: Squares,
    /// The class with the sides exchanged.
    pub swapped: u16,
    /// The number of cells in `free`.
    pub free_count: u8,
    /// A bit for each [`Standing`].
    pub standing: [u8; 2],
    /// The fewest marks that win the board: 0 if it is won, 80 if it cannot be.
    pub marks_needed: [u8; 2],
    /// How near the side is to winning an undecided board, from 0 (it cannot) to 5 (two threats).
    pub strength: [u8; 2],
    /// Two bits a side for each cell: 0 it is of no use, 1 it starts a line, 2 it makes a threat,
    /// 3 it wins the board. The attacker has the low bits.
    pub cell_use: [u8; 9],
}

impl Class {
    #[inline(always)]
    pub const fn has(&self, side: Side, standing: Standing) -> bool {
        self.standing[side.index()] >> standing as u8 & 1 == 1
    }

    /// One side's two bits of [`Class::cell_use`].
    #[inline(always)]
    pub const fn use_to(&self, side: Side, cell: usize) -> usize {
        (self.cell_use[cell] >> (2 * side.index()) & 3) as usize
    }
}
