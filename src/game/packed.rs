//! Every mark of a position in 184 bits, in a form whose mirror images are cheap to follow.

use super::{Move, Player, Position, Rules, Square, Squares, Symmetry};

const FREE_MOVE: u8 = 9;
const SIDE_BITS: u32 = 90;

/// A whole position but for its rule set and who is to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PackedPosition {
    /// For the side that waits, then the side to move: nine bits for the boards that it has won,
    /// then nine for each board's marks. A mark that the notation did not name is in both.
    sides: [u128; 2],
    forced: u8,
}

const fn shift(board: usize) -> usize {
    9 + 9 * board
}

impl PackedPosition {
    pub const BYTES: usize = 25;

    pub fn of(position: &Position) -> Self {
        let side = |player: Player| {
            let marks = |board: usize| {
                position.filled[board] - position.marks[board][player.opponent().index()]
            };
            let won = u128::from(position.won[player.index()].0);
            (0..9).fold(won, |bits, board| bits | u128::from(marks(board).0) << shift(board))
        };
        Self {
            sides: [position.side.opponent(), position.side].map(side),
            forced: position.forced.map_or(FREE_MOVE, |board| board.index() as u8),
        }
    }

    pub fn position(self, side: Player, rules: Rules) -> Position {
        let mut position = Position::start_with(side, rules);
        let by_player = if side == Player::O { self.sides } else { [self.sides[1], self.sides[0]] };
        position.won = by_player.map(|bits| Squares::from_low_bits(bits as u16));
        for board in 0..9 {
            let [x, o] =
                by_player.map(|bits| Squares::from_low_bits((bits >> shift(board)) as u16));
            (position.marks[board], position.filled[board]) = ([x - o, o - x], x | o);
            position.closed |= Squares::only_if(board, x | o == Squares::ALL);
        }
        if !rules.won_boards_stay_open() {
            position.closed |= position.won[0] | position.won[1];
        }
        position.forced = Square::new(self.forced.into());
        position
    }

    pub fn to_bytes(self) -> [u8; Self::BYTES] {
        let mut bytes = [self.forced; Self::BYTES];
        for (chunk, side) in bytes.chunks_exact_mut(12).zip(self.sides) {
            chunk.copy_from_slice(&side.to_le_bytes()[..12]);
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let side = |start: usize| {
            bytes[start..start + 12]
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u128::from(byte))
        };
        Self { sides: [side(0), side(12)], forced: bytes[24] }
    }

    pub fn image(self, symmetry: Symmetry) -> Self {
        let side = |bits: u128| {
            let set = |shift: usize| {
                u128::from(symmetry.of_set(Squares::from_low_bits((bits >> shift) as u16)).0)
            };
            (0..9).fold(set(0), |image, board| {
                image | set(shift(board)) << shift(symmetry.index(board))
            })
        };
        Self { sides: self.sides.map(side), forced: turned(self.forced, symmetry) }
    }

    /// The image of `next`, given that this is the image of the position from which `mv` led there.
    #[inline]
    pub fn image_after(self, mv: Move, next: &Position, symmetry: Symmetry) -> Self {
        let mv = symmetry.of_move(mv);
        let mark = 1 << (shift(mv.board().index()) + mv.cell().index());
        let won = symmetry.of_set(next.won[next.side.opponent().index()]);
        Self {
            sides: [self.sides[1] | mark | u128::from(won.0), self.sides[0]],
            forced: if next.forced.is_some() { mv.cell().index() as u8 } else { FREE_MOVE },
        }
    }

    /// What the next move cannot change. Packed positions sort by it first.
    pub const fn waiting_side(self) -> u128 {
        self.sides[0]
    }

    /// Keeps the order of positions, and has room for one more byte.
    #[inline]
    pub const fn pack(self, byte: u8) -> [u64; 3] {
        let high = self.sides[0] << (128 - SIDE_BITS) | self.sides[1] >> 52;
        let low = (self.sides[1] as u64) << 12 | (self.forced as u64) << 8 | byte as u64;
        [(high >> 64) as u64, high as u64, low]
    }

    #[inline]
    pub const fn unpack([top, middle, low]: [u64; 3]) -> (Self, u8) {
        let high = (top as u128) << 64 | middle as u128;
        let mover = (high << SIDE_BITS >> SIDE_BITS) << 52 | (low >> 12) as u128;
        (
            Self { sides: [high >> (128 - SIDE_BITS), mover], forced: (low >> 8) as u8 & 15 },
            low as u8,
        )
    }
}

const fn turned(forced: u8, symmetry: Symmetry) -> u8 {
    if forced == FREE_MOVE { forced } else { symmetry.index(forced as usize) as u8 }
}
