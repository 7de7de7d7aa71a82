//! The build script: lists the classes of small boards (see `class.rs`) as bytes and Rust source.

// These modules are shared with the library, which uses the rest of them.
#[allow(dead_code)]
mod class;
#[allow(dead_code)]
mod side;
#[allow(dead_code)]
#[path = "../squares.rs"]
mod squares;

use class::{Class, Marks, Standing, TIED, effect};
use side::Side;
use squares::{FILLINGS, Squares, filling_index};
use std::{collections::HashMap, env, fs, io, path::Path};

/// Undecided boards take the classes after the won ones.
const FIRST_UNDECIDED: u16 = class::won(Side::Defender, Squares::ALL) + 1;
/// The marks needed for a board that cannot be won. Three times as many still fit a byte.
const NEVER: u8 = 80;

/// The ways in which rule sets differ on a small board.
#[derive(Clone, Copy)]
struct Variant {
    won_stays_open: bool,
    tie_counts: bool,
}

/// In the order that `Rules::classes` expects.
const VARIANTS: [Variant; 3] = [
    Variant { won_stays_open: false, tie_counts: false },
    Variant { won_stays_open: false, tie_counts: true },
    Variant { won_stays_open: true, tie_counts: false },
];

/// The inverse of `filling_index`.
fn filling(mut index: usize) -> [Squares; 2] {
    let mut marks = [Squares::NONE; 2];
    let mut square = 0;
    while index > 0 {
        if !index.is_multiple_of(3) {
            marks[index % 3 - 1] |= Squares::only(square);
        }
        index /= 3;
        square += 1;
    }
    marks
}

/// Whether a board with these marks is neither won nor full.
fn is_undecided(marks: [Squares; 2]) -> bool {
    !marks[0].has_line() && !marks[1].has_line() && !free_cells(marks).is_empty()
}

/// The smallest sets of free cells with which `side` would win the board.
fn winning_sets(marks: [Squares; 2], side: Side) -> Vec<Squares> {
    let unblocked = Squares::LINES.into_iter().filter(|line| !line.meets(marks[side.opponent()]));
    let sets: Vec<Squares> = unblocked.map(|line| line - marks[side]).collect();
    let is_smallest =
        |&set: &Squares| !sets.iter().any(|&other| other != set && (other - set).is_empty());
    let mut smallest: Vec<Squares> = sets.iter().copied().filter(is_smallest).collect();
    smallest.sort_unstable();
    smallest.dedup();
    smallest
}

/// See [`Class::twins`].
fn twins(marks: [Squares; 2]) -> [Squares; 2] {
    let (free, needs) = (free_cells(marks), Side::BOTH.map(|side| winning_sets(marks, side)));
    let are_twins = |one: usize, other: usize| {
        let both = Squares::only(one) | Squares::only(other);
        let exchanged =
            |set: Squares| if (set & both).is_single() { (set | both) - (set & both) } else { set };
        needs.iter().all(|sets| sets.iter().all(|&set| sets.contains(&exchanged(set))))
    };
    let group_of = |cell| free.filter(|other| cell == other || are_twins(cell, other));
    let mut groups: Vec<Squares> = free.iter().map(group_of).collect();
    groups.sort_by_key(|&group| (std::cmp::Reverse(group.len()), group));
    groups.dedup();
    groups.resize(2, Squares::NONE);
    [groups[0], groups[1]]
}

fn free_cells(marks: [Squares; 2]) -> Squares {
    !(marks[0] | marks[1])
}

struct Catalogue {
    /// By `filling_index`; meaningful for undecided fillings only.
    class_of_filling: Vec<u16>,
    /// One filling of each undecided class.
    examples: Vec<[Squares; 2]>,
}

impl Catalogue {
    fn new() -> Self {
        let mut catalogue = Self { class_of_filling: vec![TIED; FILLINGS], examples: vec![] };
        let mut known = HashMap::new();
        for index in 0..FILLINGS {
            let marks = filling(index);
            if is_undecided(marks) {
                let essence = (free_cells(marks), Side::BOTH.map(|side| winning_sets(marks, side)));
                catalogue.class_of_filling[index] = *known.entry(essence).or_insert_with(|| {
                    catalogue.examples.push(marks);
                    FIRST_UNDECIDED + catalogue.examples.len() as u16 - 1
                });
            }
        }
        catalogue
    }

    fn classify(&self, marks: [Squares; 2], variant: Variant) -> u16 {
        match Side::BOTH.into_iter().find(|&side| marks[side].has_line()) {
            Some(side) if variant.won_stays_open => class::won(side, free_cells(marks)),
            Some(side) => class::won(side, Squares::NONE),
            None => self.class_of_filling[filling_index(marks)],
        }
    }

    fn undecided(&self, marks: [Squares; 2], variant: Variant) -> Class {
        let free = free_cells(marks);
        let mut class = with_free_cells(free);
        class.twins = twins(marks);
        class.swapped = self.classify([marks[1], marks[0]], variant);
        for side in Side::BOTH {
            let sets = winning_sets(marks, side);
            let needed = sets.iter().map(|set| set.len()).min();
            let ways = sets.iter().filter(|set| Some(set.len()) == needed).count();
            class.marks_needed[side] = needed.map_or(NEVER, |marks| marks as u8);
            class.strength[side] = match needed {
                None => 0,
                Some(1) => 4 + u8::from(ways > 1),
                Some(2) => 2 + u8::from(ways > 1),
                Some(_) => 1,
            };
            class.standing[side] = bit(Standing::Possible, needed.is_some() || variant.tie_counts)
                | bit(Standing::Threatened, needed == Some(1));
            for cell in free.iter() {
                let mut after = marks;
                after[side] |= Squares::only(cell);
                class.next[side][cell] = self.classify(after, variant);
                class.deciding |= Squares::only_if(cell, !is_undecided(after));
                let through_cell = sets.iter().filter(|set| set.contains(cell));
                let usefulness = through_cell.map(|set| 4 - set.len() as u8).max();
                class.cell_use[cell] |= usefulness.unwrap_or(0) << (2 * side.index());
            }
        }
        class
    }

    fn table(&self, variant: Variant) -> Vec<Class> {
        let mut table = vec![tied(variant)];
        for side in Side::BOTH {
            table.extend((0..=Squares::ALL.0).map(|free| won(side, Squares(free))));
        }
        table.extend(self.examples.iter().map(|&marks| self.undecided(marks, variant)));
        for id in 0..table.len() {
            for side in Side::BOTH {
                let possible_for_opponent =
                    |id: usize| table[id].has(side.opponent(), Standing::Possible);
                let spoilable = possible_for_opponent(id)
                    && table[id]
                        .free
                        .iter()
                        .any(|cell| !possible_for_opponent(table[id].next[side][cell].into()));
                table[id].standing[side] |= bit(Standing::Spoilable, spoilable);
            }
        }
        table
    }
}

fn marks_of(table: &[Class], class: &Class, mover: Side) -> Marks {
    let after = |cell: usize| &table[usize::from(class.next[mover][cell])];
    let winning = class.free.filter(|cell| after(cell).has(mover, Standing::Owned));
    let spoiling = class.free.filter(|cell| !after(cell).has(mover.opponent(), Standing::Possible));
    let mut marks = Marks {
        finishing_cell: winning.iter().chain(spoiling.iter()).next().unwrap_or(0) as u8,
        next: class.next[mover],
        free: class.free,
        strengths: 6 * class.strength[Side::Attacker] + class.strength[Side::Defender],
        twins: class.twins,
        ..Marks::default()
    };
    for cell in class.free.iter() {
        let next = after(cell);
        let standings =
            u16::from(next.standing[Side::Attacker] | next.standing[Side::Defender] << 4);
        let stays_open = if next.free.is_empty() { 0 } else { effect::STAYS_OPEN };
        marks.effects[cell] =
            u16::from(class.cell_use[cell]) | standings << effect::FIRST_STANDING | stays_open;
        marks.closing |= Squares::only_if(cell, next.free.is_empty());
        marks.next_free[cell] = next.free;
    }
    marks
}

fn bit(standing: Standing, holds: bool) -> u8 {
    u8::from(holds) << standing as u8
}

fn owned(holds: bool) -> u8 {
    bit(Standing::Owned, holds) | bit(Standing::Possible, holds)
}

fn with_free_cells(free: Squares) -> Class {
    Class { free, free_count: free.len() as u8, marks_needed: [NEVER; 2], ..Class::default() }
}

fn tied(variant: Variant) -> Class {
    Class {
        swapped: TIED,
        standing: [owned(variant.tie_counts); 2],
        ..with_free_cells(Squares::NONE)
    }
}

fn won(side: Side, free: Squares) -> Class {
    let mut class = with_free_cells(free);
    class.swapped = class::won(side.opponent(), free);
    class.standing[side] = owned(true);
    class.marks_needed[side] = 0;
    class.deciding = if free.is_single() { free } else { Squares::NONE };
    for cell in free.iter() {
        let after = class::won(side, free - Squares::only(cell));
        class.next[0][cell] = after;
        class.next[1][cell] = after;
    }
    class
}

fn main() -> io::Result<()> {
    let catalogue = Catalogue::new();
    let tables = VARIANTS.map(|variant| catalogue.table(variant));
    let undecided: Vec<[Squares; 2]> =
        (0..FILLINGS).map(filling).filter(|&marks| is_undecided(marks)).collect();
    let mut ranks = vec![0; FILLINGS];
    for (rank, &marks) in undecided.iter().enumerate() {
        ranks[filling_index(marks)] = rank;
    }
    // Debug output of these types is valid Rust.
    let source = format!(
        "pub const CLASS_COUNT: usize = {};\n\
         pub static CLASS_OF_FILLING: [u16; FILLINGS] = {:?};\n\
         pub static RANK_OF_FILLING: [u16; FILLINGS] = {ranks:?};\n\
         pub static UNDECIDED_FILLINGS: [[Squares; 2]; {}] = {undecided:?};\n",
        tables[0].len(),
        catalogue.class_of_filling,
        undecided.len(),
    );
    for file in ["reduced/build_tables", "reduced/class", "reduced/side", "squares"] {
        println!("cargo::rerun-if-changed=src/game/{file}.rs");
    }
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out_dir).join("classes.bin"), bytemuck::cast_slice(&tables.concat()))?;
    let mut marks = vec![];
    for table in &tables {
        marks.extend(
            table.iter().flat_map(|class| Side::BOTH.map(|mover| marks_of(table, class, mover))),
        );
    }
    fs::write(Path::new(&out_dir).join("marks.bin"), bytemuck::cast_slice(&marks))?;
    fs::write(Path::new(&out_dir).join("tables.rs"), source)
}
