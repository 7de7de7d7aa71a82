//! A whole position as one number, with no chance of a collision.
//!
//! Marks inside a decided board cannot affect later play, so they are left out. Cache files store
//! these numbers: `docs/formats.md` fixes their meaning.

use super::squares::filling_index;
use super::tables::{RANK_OF_FILLING, UNDECIDED_FILLINGS};
use super::{BoardStatus, Player, Position, Rules, Setup, Square, Squares, Symmetry};
use std::hint::select_unpredictable;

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
        Digits::of(position).key(Symmetry::ALL[0])
    }

    /// The least key among a position's mirror images, and the symmetry that leads to that image.
    pub fn canonical(position: &Position) -> (Self, Symmetry) {
        let digits = Digits::of(position);
        // The first digit mostly rules out all images but one.
        let mut starts = [0; 8];
        for (start, symmetry) in starts.iter_mut().zip(Symmetry::ALL) {
            *start = usize::from(digits.digit(symmetry, 0)) << 3 | symmetry.number();
        }
        let least = starts.into_iter().fold(usize::MAX, Ord::min);
        let image = |symmetry| (digits.key(symmetry), symmetry);
        let mut best = image(Symmetry::ALL[least % 8]);
        for start in starts.into_iter().filter(|start| (1..8).contains(&(start ^ least))) {
            best = std::cmp::min_by_key(best, image(Symmetry::ALL[start % 8]), |image| image.0);
        }
        best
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

/// A position's boards, in a form that gives their digits in any mirror image without a branch.
struct Digits<'a> {
    position: &'a Position,
    /// None in a decided board. An empty board has the rank 0.
    marks: [[Squares; 2]; 9],
    /// What a decided board adds to that, and the free cells that it also adds.
    outcomes: [(u16, Squares); 9],
}

impl<'a> Digits<'a> {
    #[inline(always)]
    fn of(position: &'a Position) -> Self {
        let (mut marks, mut outcomes) = (position.marks, [(0, Squares::NONE); 9]);
        for board in 0..9 {
            let [is_x, is_o] = position.won.map(|won| u16::from(won.contains(board)));
            let is_closed = position.closed.contains(board);
            let is_decided = u16::from(is_closed) + is_x + is_o > 0;
            let first = TIED + is_x + is_o * (1 + 512);
            let free = select_unpredictable(is_closed, Squares::NONE, !position.filled[board]);
            outcomes[board] = select_unpredictable(is_decided, (first, free), outcomes[board]);
            marks[board] = select_unpredictable(is_decided, [Squares::NONE; 2], marks[board]);
        }
        Self { position, marks, outcomes }
    }

    /// The digit of one board of a mirror image.
    #[inline(always)]
    fn digit(&self, symmetry: Symmetry, board: usize) -> u16 {
        let source = symmetry.inverse().index(board);
        let ([x, o], (first, free)) = (self.marks[source], self.outcomes[source]);
        let rank = RANK_OF_FILLING[filling_index([symmetry.of_set(x), symmetry.of_set(o)])];
        rank + first + symmetry.of_set(free).0
    }

    fn key(&self, symmetry: Symmetry) -> ExactKey {
        let mut boards = 0;
        for board in 0..9 {
            boards = boards * RADIX + u128::from(self.digit(symmetry, board));
        }
        let Position { forced, side, .. } = self.position;
        let forced = forced.map_or(FREE_MOVE, |board| symmetry.index(board.index()));
        ExactKey(boards * 20 + (forced * 2 + side.index()) as u128)
    }
}
