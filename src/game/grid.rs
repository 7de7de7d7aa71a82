//! Sets of squares of a 3x3 grid, as nine-bit masks: bit 0 is `a`, top left, and bit 8 is `i`.
//!
//! The same masks describe the cells of a small board and the boards of the big one.

/// All nine squares.
pub const ALL: u16 = 0x1ff;

/// The rows, the columns and the two diagonals.
pub const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

/// The number of ways to fill a grid with X, O and empty.
pub const FILLINGS: usize = 19_683;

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
    while set <= ALL {
        let facts = &mut table[set as usize];
        let mut common = ALL;
        let mut line = 0;
        while line < LINES.len() {
            let missing = LINES[line] & !set;
            if missing == 0 {
                facts.on_some_line |= LINES[line];
                common &= LINES[line];
            } else if missing.is_power_of_two() {
                facts.completing |= missing;
            }
            line += 1;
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

#[inline]
const fn facts(set: u16) -> &'static Facts {
    &FACTS[(set & ALL) as usize]
}

/// Whether `set` holds three in a row.
#[inline]
pub const fn has_line(set: u16) -> bool {
    facts(set).on_some_line != 0
}

/// The squares of all the lines that lie within `set`.
#[inline]
pub const fn on_some_line(set: u16) -> u16 {
    facts(set).on_some_line
}

/// The squares without which `set` would lose its last line.
#[inline]
pub const fn on_every_line(set: u16) -> u16 {
    facts(set).on_every_line
}

/// The squares outside `set` that would complete a line with it.
#[inline]
pub const fn completing(set: u16) -> u16 {
    facts(set).completing
}

/// Numbers a filling in base 3: square `a` is the lowest digit, X is 1 and O is 2.
#[inline]
pub const fn filling_index(marks: [u16; 2]) -> usize {
    facts(marks[0]).ternary as usize + 2 * facts(marks[1]).ternary as usize
}

/// The squares of `set`, in reading order.
#[inline]
pub fn squares(mut set: u16) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let square = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        square
    })
}
