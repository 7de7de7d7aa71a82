//! The eight symmetries of the square. Each acts on the big grid and on every board alike.

use super::{Move, Position, Square, Squares};

/// A rotation or reflection. It changes nothing about a position but where things are.
// Bit 0 mirrors the columns, bit 1 the rows, and bit 2 then transposes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(usize);

static SQUARE_IMAGES: [[u8; 9]; 8] = {
    let (mut images, mut index) = ([[0; 9]; 8], 0);
    while index < 8 * 9 {
        let (symmetry, square) = (index / 9, index % 9);
        let column = if symmetry & 1 == 0 { square % 3 } else { 2 - square % 3 };
        let row = if symmetry & 2 == 0 { square / 3 } else { 2 - square / 3 };
        images[symmetry][square] =
            if symmetry & 4 == 0 { row * 3 + column } else { column * 3 + row } as u8;
        index += 1;
    }
    images
};

static SET_IMAGES: [[u16; 512]; 8] = {
    let mut images = [[0; 512]; 8];
    let mut index = 0;
    while index < 8 * 512 * 9 {
        let (symmetry, set, square) = (index / (512 * 9), index / 9 % 512, index % 9);
        images[symmetry][set] |= (set as u16 >> square & 1) << Symmetry(symmetry).index(square);
        index += 1;
    }
    images
};

impl Symmetry {
    /// All eight. The first changes nothing.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// Where the square with this index goes.
    pub(crate) const fn index(self, square: usize) -> usize {
        SQUARE_IMAGES[self.0][square] as usize
    }

    /// The symmetry that undoes this one.
    pub const fn inverse(self) -> Self {
        // Only the two quarter turns are not their own inverses.
        match self.0 {
            5 => Self(6),
            6 => Self(5),
            _ => self,
        }
    }

    /// The place in [`Symmetry::ALL`].
    pub(crate) const fn number(self) -> usize {
        self.0
    }

    /// This symmetry followed by another.
    pub const fn then(self, next: Self) -> Self {
        // After a transposition, mirroring the columns mirrors what were the rows.
        let mirrors =
            if self.0 & 4 == 0 { next.0 & 3 } else { (next.0 & 1) << 1 | next.0 >> 1 & 1 };
        Self(self.0 ^ mirrors ^ next.0 & 4)
    }

    pub(crate) const fn of_set(self, set: Squares) -> Squares {
        Squares(SET_IMAGES[self.0][set.index()])
    }

    /// Where a board, or a cell of a board, goes.
    pub const fn of_square(self, square: Square) -> Square {
        Square::at(self.index(square.index()))
    }

    /// Where a move goes.
    pub const fn of_move(self, mv: Move) -> Move {
        Move::new(self.of_square(mv.board()), self.of_square(mv.cell()))
    }

    pub(crate) fn of_line(self, line: &[Move]) -> Vec<Move> {
        line.iter().map(|&mv| self.of_move(mv)).collect()
    }

    /// The mirror image of a position.
    pub fn of_position(self, position: &Position) -> Position {
        let mut image = *position;
        for board in 0..9 {
            image.marks[self.index(board)] = position.marks[board].map(|set| self.of_set(set));
            image.filled[self.index(board)] = self.of_set(position.filled[board]);
        }
        image.won = position.won.map(|set| self.of_set(set));
        image.closed = self.of_set(position.closed);
        image.forced = position.forced.map(|board| self.of_square(board));
        image
    }
}

impl Position {
    /// The number of moves that are mirror images of this one, itself included: those that it is
    /// turned into by the symmetries that leave the position as it is.
    pub fn images_of(&self, mv: Move) -> usize {
        let mut images: Vec<Move> = self.own_symmetries().map(|kept| kept.of_move(mv)).collect();
        images.sort_unstable();
        images.dedup();
        images.len()
    }

    /// The legal moves, with only the first of each set of mirror images.
    pub(crate) fn distinct_moves(&self) -> impl Iterator<Item = Move> {
        self.legal_moves().filter(|&mv| self.is_first_image(mv))
    }

    pub(crate) fn is_first_image(&self, mv: Move) -> bool {
        self.own_symmetries().all(|kept| kept.of_move(mv) >= mv)
    }

    pub(crate) fn is_symmetric(&self) -> bool {
        self.own_symmetries().nth(1).is_some()
    }

    /// Those that leave it as it is.
    fn own_symmetries(&self) -> impl Iterator<Item = Symmetry> {
        let forced = self.forced_board();
        Symmetry::ALL.into_iter().filter(move |symmetry| {
            symmetry.number() == 0
                || forced.map(|board| symmetry.of_square(board)) == forced
                    && symmetry.of_position(self) == *self
        })
    }
}
