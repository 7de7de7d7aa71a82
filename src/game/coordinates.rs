//! Players, squares and moves.

use super::Squares;
use std::fmt;

/// One of the two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Player {
    /// Crosses, who start unless a position says otherwise.
    X,
    /// Noughts.
    O,
}

impl Player {
    pub(crate) const BOTH: [Self; 2] = [Self::X, Self::O];

    /// The other side.
    pub const fn opponent(self) -> Self {
        match self {
            Self::X => Self::O,
            Self::O => Self::X,
        }
    }

    pub(crate) const fn index(self) -> usize {
        self as usize
    }
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["X", "O"][self.index()])
    }
}

/// A board of the big grid or a cell of a board: `a` to `i` in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square with this index, from 0 (`a`) to 8 (`i`).
    pub const fn new(index: usize) -> Option<Self> {
        if index < 9 { Some(Self(index as u8)) } else { None }
    }

    /// The square with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        Self::new((letter.to_ascii_lowercase() as usize).wrapping_sub('a' as usize))
    }

    /// The nine squares in reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..9).map(Self)
    }

    /// From 0 (`a`) to 8 (`i`).
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn at(index: usize) -> Self {
        debug_assert!(index < 9);
        Self(index as u8)
    }

    pub(crate) const fn alone(self) -> Squares {
        Squares::only(self.index())
    }

    pub(crate) const fn letter(self) -> u8 {
        b'a' + self.0
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", char::from(self.letter()))
    }
}

/// A cell of a board. It is written board first: `ea` is the top left cell of the centre board.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(u8);

impl Move {
    /// The move into `cell` of `board`.
    pub const fn new(board: Square, cell: Square) -> Self {
        Self(board.0 << 4 | cell.0)
    }

    /// The board that is played in.
    pub const fn board(self) -> Square {
        Square(self.0 >> 4)
    }

    /// The cell that is marked, which names the opponent's board.
    pub const fn cell(self) -> Square {
        Square(self.0 & 15)
    }

    pub(crate) const fn at(board: usize, cell: usize) -> Self {
        Self::new(Square::at(board), Square::at(cell))
    }

    /// The move at a place of the 9x9 grid, counted from 0 at the top left.
    pub(crate) const fn at_row_column(row: usize, column: usize) -> Self {
        Self::at(row / 3 * 3 + column / 3, row % 3 * 3 + column % 3)
    }

    /// The move at a row and column of the 9x9 grid, each from 0 at the top left to 8.
    pub const fn from_row_column(row: usize, column: usize) -> Option<Self> {
        if row < 9 && column < 9 { Some(Self::at_row_column(row, column)) } else { None }
    }

    /// The row and the column in the 9x9 grid, counted from 0 at the top left.
    pub const fn row_column(self) -> (usize, usize) {
        let (board, cell) = (self.board().index(), self.cell().index());
        (board / 3 * 3 + cell / 3, board % 3 * 3 + cell % 3)
    }

    /// The move with this [index](Move::index), from 0 to 80.
    pub const fn from_index(index: usize) -> Option<Self> {
        if index < 81 { Some(Self::at(index / 9, index % 9)) } else { None }
    }

    /// 9 x board + cell, from 0 (`aa`) to 80 (`ii`).
    pub const fn index(self) -> usize {
        9 * self.board().index() + self.cell().index()
    }

    /// The 81 cells, in the order of their indices.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..81).map(|index| Self::at(index / 9, index % 9))
    }

    /// One byte: 16 x board + cell, or 255 for no move.
    pub(crate) fn pack(mv: Option<Self>) -> u8 {
        mv.map_or(u8::MAX, |mv| mv.0)
    }

    pub(crate) fn unpack(byte: u8) -> Option<Self> {
        (byte >> 4 < 9 && byte & 15 < 9).then_some(Self(byte))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.board(), self.cell())
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
