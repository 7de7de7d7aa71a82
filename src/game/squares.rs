//! Sets of squares of a 3x3 grid. They hold the cells of a small board or the boards of the big one.

use std::ops::{BitAnd, BitOr, BitOrAssign, Not, Sub};

/// The number of ways to fill a grid with X, O and empty.
pub const FILLINGS: usize = 19_683;

/// A bit for each square: bit 0 is `a`, top left, and bit 8 is `i`.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct Squares(pub u16);

/// What the lines of the grid make of one set.
#[derive(Clone, Copy)]
struct Facts {
    on_some_line: u16,
    on_every_line: u16,
    completing: u16,
    ternary: u16,
}

static FACTS: [Facts; 512] = {
    let mut table = [Facts { on_some_line: 0, on_every_line: 0, completing: 0, ternary: 0 }; 512];
    let mut set = 0u16;
    while set <= Squares::ALL.0 {
        let facts = &mut table[set as usize];
        let mut common = Squares::ALL.0;
        let mut index = 0;
        while index < Squares::LINES.len() {
            let line = Squares::LINES[index].0;
            let missing = line & !set;
            if missing == 0 {
                facts.on_some_line |= line;
                common &= line;
            } else if missing.is_power_of_two() {
                facts.completing |= missing;
            }
            index += 1;
        }
        facts.on_every_line = common & facts.on_some_line;
        let mut square = 9;
        while square > 0 {
            square -= 1;
            facts.ternary = facts.ternary * 3 + (set >> square & 1);
        }
        set += 1;
    }
    table
};

impl Squares {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(0x1ff);
    /// The rows, the columns and the two diagonals.
    pub const LINES: [Self; 8] = [
        Self(0o007),
        Self(0o070),
        Self(0o700),
        Self(0o111),
        Self(0o222),
        Self(0o444),
        Self(0o421),
        Self(0o124),
    ];

    #[inline(always)]
    pub const fn only(square: usize) -> Self {
        Self(1 << square)
    }

    /// That square alone, or none.
    #[inline(always)]
    pub const fn only_if(square: usize, holds: bool) -> Self {
        Self((holds as u16) << square)
    }

    /// The set in the lowest nine bits.
    #[inline(always)]
    pub const fn from_low_bits(bits: u16) -> Self {
        Self(bits & Self::ALL.0)
    }

    /// From 0 to 511, for tables.
    #[inline(always)]
    pub const fn index(self) -> usize {
        (self.0 & Self::ALL.0) as usize
    }

    #[inline(always)]
    pub const fn contains(self, square: usize) -> bool {
        self.0 >> square & 1 == 1
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn is_single(self) -> bool {
        self.0.is_power_of_two()
    }

    #[inline(always)]
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn len(self) -> u32 {
        self.0.count_ones()
    }

    #[inline(always)]
    pub const fn without_first(self) -> Self {
        Self(self.0 & self.0.wrapping_sub(1))
    }

    /// In reading order.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let square = (bits != 0).then(|| bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            square
        })
    }

    /// Those of its squares that pass a test.
    #[inline(always)]
    pub fn filter(self, passes: impl Fn(usize) -> bool) -> Self {
        self.iter().fold(Self::NONE, |kept, square| kept | Self::only_if(square, passes(square)))
    }

    /// Whether it holds three in a row.
    #[inline(always)]
    pub const fn has_line(self) -> bool {
        !self.on_some_line().is_empty()
    }

    /// The squares of all the lines that lie within it.
    #[inline(always)]
    pub const fn on_some_line(self) -> Self {
        Self(FACTS[self.index()].on_some_line)
    }

    /// The squares without which it would lose its last line.
    #[inline(always)]
    pub const fn on_every_line(self) -> Self {
        Self(FACTS[self.index()].on_every_line)
    }

    /// The squares outside it that would complete a line with it.
    #[inline(always)]
    pub const fn completing(self) -> Self {
        Self(FACTS[self.index()].completing)
    }
}

/// Numbers a filling in base 3: square `a` is the lowest digit, X is 1 and O is 2.
#[inline]
pub const fn filling_index(marks: [Squares; 2]) -> usize {
    FACTS[marks[0].index()].ternary as usize + 2 * FACTS[marks[1].index()].ternary as usize
}

impl BitAnd for Squares {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Squares {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Squares {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for Squares {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Not for Squares {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::ALL - self
    }
}
