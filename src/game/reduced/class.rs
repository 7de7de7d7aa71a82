//! A small board as the searches see it: a state of an automaton.
//!
//! Two boards are of one class when they have the same free cells and each side needs the same
//! sets of those cells to win. No later play can tell them apart. `build_tables.rs` lists the
//! classes at compile time, so that the program starts at once.

use super::{Side, Squares};
use bytemuck::{Pod, Zeroable};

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
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Class {
    /// The class after a side marks a free cell.
    pub next: [[u16; 9]; 2],
    /// The cells that may be played.
    pub free: Squares,
    /// The cells whose marking, by either side, may decide or close the board.
    pub deciding: Squares,
    /// The two largest groups of cells that can change places without changing who needs which.
    pub twins: [Squares; 2],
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
    pub padding: [u8; 2],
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

/// What each of one side's marks does to a board of one class: all that a search in vector lanes
/// needs of the class, in one cache line. The arrays are by cell.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Marks {
    /// The bits of [`effect`].
    pub effects: [u16; 9],
    /// The class after the mark, and its free cells.
    pub next: [u16; 9],
    pub next_free: [Squares; 9],
    pub free: Squares,
    /// Six times the attacker's [`Class::strength`], plus the defender's.
    pub strengths: u8,
    /// A cell whose mark wins the board, or else one that spoils it for the opponent, if there is any.
    pub finishing_cell: u8,
    /// The cells whose mark leaves no free one.
    pub closing: Squares,
    pub twins: [Squares; 2],
}

/// What a mark does, as bits. The lowest four are its [`Class::cell_use`].
pub mod effect {
    use super::{Side, Standing};

    /// From here on: the attacker's four standings after the mark, the defender's, and whether the
    /// board is still open.
    pub const FIRST_STANDING: u32 = 4;
    pub const STAYS_OPEN: u16 = 1 << (FIRST_STANDING + 8);

    pub const fn leaves(side: Side, standing: Standing) -> u16 {
        1 << (FIRST_STANDING as usize + 4 * side.index() + standing as usize)
    }
}
