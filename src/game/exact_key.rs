//! A whole position as one number, with no chance of a collision.
//!
//! Marks inside a decided board cannot affect later play, so they are left out. Cache files store
//! these numbers: `docs/formats.md` fixes their meaning.

use super::squares::filling_index;
use super::tables::{RANK_OF_FILLING, UNDECIDED_FILLINGS};
use super::{BoardStatus, Player, Position, Rules, Setup, Square, Squares, Symmetry};

/// Undecided boards take the digits below this one, and won boards those above it.
const TIED: u16 = UNDECIDED_FILLINGS.len() as u16;
const RADIX: u128 = TIED as u128 + 1 + 2 * 512;
const FREE_MOVE: usize = 9;

/// Identifies a position under one rule set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ExactKey(pub u128);

/// The same for two positions exactly if, under one rule set, they are mirror images of each other
/// once the marks in decided boards are left out. Such positions have the same value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CanonicalKey(u128);

impl CanonicalKey {
    /// The key as a number, which later releases keep. It does not hold the rule set.
    pub const fn to_u128(self) -> u128 {
        self.0
    }
}

impl Position {
    /// The key that all mirror images of this position share.
    pub fn canonical_key(&self) -> CanonicalKey {
        CanonicalKey(ExactKey::canonical(self).0.0)
    }

    /// The mirror image that stands for all of them, and the symmetry that leads to it.
    pub fn canonical(&self) -> (Self, Symmetry) {
        let symmetry = ExactKey::canonical(self).1;
        (symmetry.of_position(self), symmetry)
    }
}

impl ExactKey {
    #[inline]
    pub fn of(position: &Position) -> Self {
        let digit = |board: Square| match position.board_status(board) {
            BoardStatus::Undecided => RANK_OF_FILLING[filling_index(position.marks[board.index()])],
            BoardStatus::Tied => TIED,
            BoardStatus::Won(winner) => {
                TIED + 1 + winner.index() as u16 * 512 + position.free_cells(board).0
            }
        };
        let boards = Square::all().fold(0, |key, board| key * RADIX + u128::from(digit(board)));
        let turn = position.forced.map_or(FREE_MOVE, Square::index) * 2 + position.side.index();
        Self(boards * 20 + turn as u128)
    }

    /// The least key among a position's mirror images, and the symmetry that leads to that image.
    pub fn canonical(position: &Position) -> (Self, Symmetry) {
        let images = Symmetry::ALL.map(|turn| (Self::of(&turn.of_position(position)), turn));
        images
            .into_iter()
            .fold(images[0], |least, image| if image.0 < least.0 { image } else { least })
    }

    /// The position with this key, if there is one. Its decided boards come without their marks.
    pub fn position(self, rules: Rules) -> Option<Position> {
        let turn = (self.0 % 20) as usize;
        let mut setup = Setup::new(Player::BOTH[turn % 2]);
        setup.forced = Square::new(turn / 2);
        let mut boards = self.0 / 20;
        for board in (0..9).rev() {
            let digit = (boards % RADIX) as u16;
            boards /= RADIX;
            match digit {
                0..TIED => setup.marks[board] = UNDECIDED_FILLINGS[usize::from(digit)],
                TIED => {
                    (setup.stated[board], setup.unnamed[board]) =
                        (Some(BoardStatus::Tied), Squares::ALL);
                }
                _ => {
                    let won = digit - TIED - 1;
                    setup.stated[board] =
                        Some(BoardStatus::Won(Player::BOTH[usize::from(won / 512)]));
                    setup.unnamed[board] = !Squares::from_low_bits(won);
                }
            }
        }
        setup.build(rules).ok().filter(|position| Self::of(position) == self)
    }
}
