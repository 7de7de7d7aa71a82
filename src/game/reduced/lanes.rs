//! A vector with a 16-bit lane for each square. The kernels of `eval` implement it.

use super::Squares;
use std::ops::{BitAnd, BitOr, Sub};

/// The last seven are idle.
pub const LANES: usize = 16;

/// In each square's lane, the set of that square alone.
pub const SQUARE_LANES: [u16; LANES] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0, 0];

/// As with [`Squares`], `-` takes bits away. A mask has all or none of the bits of each lane. Every
/// method must be inlined, to get its caller's instructions.
pub trait Lanes: Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Sub<Output = Self> {
    /// A vector of the same kind as this one.
    fn load(self, lanes: &[u16; LANES]) -> Self;
    /// The same, with one value in every lane.
    fn splat(self, value: u16) -> Self;
    fn store(self) -> [u16; LANES];
    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// The first nine lanes of a mask.
    fn squares(self) -> Squares;
    /// It wraps round.
    fn plus(self, other: Self) -> Self;
    /// The signed product with a number of 32,768ths, rounded. No lane of `self` may be `i16::MIN`,
    /// whose square wraps round on some processors and saturates on others.
    fn times_fraction(self, fraction: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn shift_left<const BITS: i32>(self) -> Self;
    fn count_bits(self) -> Self;
    /// Each lane must be below 16, and is replaced by that entry of the table.
    fn look_up(self, table: &[u8; 16]) -> Self;
    /// The least of all lanes.
    fn least(self) -> u16;

    #[inline(always)]
    fn is_zero(self) -> Self {
        self.equals(self.splat(0))
    }

    /// A mask of the lanes that have all of these bits.
    #[inline(always)]
    fn has(self, bits: u16) -> Self {
        (self & self.splat(bits)).equals(self.splat(bits))
    }

    /// For a mask: `chosen` in its lanes, and `otherwise` elsewhere.
    #[inline(always)]
    fn choose(self, chosen: Self, otherwise: Self) -> Self {
        (self & chosen) | (otherwise - self)
    }
}
