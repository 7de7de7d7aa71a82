//! Finds nine rows of nine cells among rulers, labels and other text.

use super::Grid;
use crate::game::Player;
use crate::notation::text::Line;
use crate::notation::{Parsed, refuse};

const BARS: [char; 5] = ['|', '│', '┃', '║', '‖'];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Empty,
    /// Empty, and starred as a legal move.
    Playable,
    Mark(Player),
}

type Row = [Cell; 9];

/// The symbols that a grid is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alphabet {
    Dots,
    Dashes,
    /// 0 or a dot is empty, 1 is X, and 2 or -1 is O.
    Digits,
    /// An empty cell shows its number.
    Numbered,
    Blanks,
}

impl Alphabet {
    const ALL: [Self; 5] = [Self::Dots, Self::Dashes, Self::Digits, Self::Numbered, Self::Blanks];

    fn cell(self, word: &str) -> Option<Cell> {
        Some(match (self, word) {
            (Self::Digits, "0" | "." | "0.") => Cell::Empty,
            (Self::Digits, "1" | "1.") => Cell::Mark(Player::X),
            (Self::Digits, "2" | "-1" | "2." | "-1.") | (Self::Dots, "0") => Cell::Mark(Player::O),
            (Self::Digits, _) => return None,
            (_, "x" | "×" | "✕" | "✖" | "❌") => Cell::Mark(Player::X),
            (_, "o" | "○" | "◯" | "⭕") => Cell::Mark(Player::O),
            (_, "*") => Cell::Playable,
            (Self::Dots, "." | "·" | "_" | "•" | "∙" | "□" | "⬜")
            | (Self::Dashes, "-")
            | (Self::Blanks, "") => Cell::Empty,
            (Self::Numbered, _) if word.parse::<u8>().is_ok() => Cell::Empty,
            _ => return None,
        })
    }

    fn words(self, text: &str) -> Vec<&str> {
        let is_ruler = |c: char| "+=░━┼".contains(c) || c == '-' && self == Self::Dots;
        let is_gap = |c: char| {
            c.is_whitespace() || BARS.contains(&c) || ",;[]()'\"`“”>".contains(c) || is_ruler(c)
        };
        text.split(is_gap).filter(|word| !word.is_empty()).collect()
    }

    /// Each word is a cell, or else each character.
    fn cells(self, words: &[&str]) -> Option<Vec<Cell>> {
        let symbols = words.iter().flat_map(|word| word.split_inclusive(|_| true));
        let by_word: Option<Vec<Cell>> = words.iter().map(|word| self.cell(word)).collect();
        by_word
            .filter(|cells| cells.len() == 9)
            .or_else(|| symbols.map(|symbol| self.cell(symbol)).collect())
    }

    fn row(self, line: &str) -> Option<Row> {
        if line.len() > 400
            || line.contains(['─', '═'])
            || self == Self::Dashes && line.contains(['+', '='])
        {
            return None;
        }
        let nine = |text: &str| {
            let words = self.words(text);
            let unlabelled = [(0, 0), (1, 0), (0, 1), (1, 1), (2, 0)].into_iter().filter_map(
                |(before, after)| {
                    let inside = words.get(before..words.len().checked_sub(after)?)?;
                    let mut labels = words[..before].iter().chain(&words[words.len() - after..]);
                    labels.all(|word| is_label(word)).then_some(inside)
                },
            );
            unlabelled.filter_map(|words| self.cells(words)).find_map(|cells| cells.try_into().ok())
        };
        // A key or a small big board may stand to the right.
        let is_aside = |text: &str| text.chars().filter(|c| "xo._*".contains(*c)).count() <= 3;
        let cuts = line.rmatch_indices(BARS).take(1).chain(line.rmatch_indices("   ").take(1));
        let mut texts = [line]
            .into_iter()
            .chain(cuts.filter(|&(at, _)| is_aside(&line[at..])).map(|(at, _)| &line[..at]));
        if self == Self::Blanks { row_of_boxes(line) } else { texts.find_map(nine) }
    }
}

fn is_label(word: &str) -> bool {
    matches!(word.as_bytes(), [b'0'..=b'9' | b'a'..=b'i'] | [b'0'..=b'9' | b'a'..=b'i', b':'])
}

/// A row whose empty cells are blank, so that only the bars tell where each is.
fn row_of_boxes(line: &str) -> Option<Row> {
    let parts: Vec<Vec<char>> = line.split(BARS).map(|part| part.chars().collect()).collect();
    let [first, inner @ .., last] = &parts[..] else { return None };
    let width = inner.iter().map(Vec::len).max().filter(|&width| width > 0)?;
    // Between boards, bars are doubled or set close together.
    let is_box = |part: &&Vec<char>| {
        part.len() + 1 >= width && !part.is_empty() || part.iter().any(|c| !c.is_whitespace())
    };
    let mut boxes: Vec<Vec<char>> = inner.iter().filter(is_box).cloned().collect();
    if boxes.len() == 11 && [3, 7].iter().all(|&gap| boxes[gap].iter().all(|c| c.is_whitespace())) {
        boxes = boxes.chunks(4).flat_map(|band| &band[..3]).cloned().collect();
    }
    // Without a frame, the ends of the line are boxes too.
    if matches!(boxes.len(), 1 | 7) {
        let shown = &first[first.len().saturating_sub(width)..];
        boxes.insert(0, [&vec![' '; width - shown.len()], shown].concat());
    }
    if matches!(boxes.len(), 2 | 8) {
        boxes.push(last.iter().copied().chain(std::iter::repeat(' ')).take(width).collect());
    }
    let cell = |symbols: &[char]| Alphabet::Blanks.cell(symbols.iter().collect::<String>().trim());
    let cells: Vec<Cell> = match boxes.len() {
        9 => boxes.iter().map(|symbols| cell(symbols)).collect::<Option<_>>()?,
        3 => {
            let places = three_places(width, &boxes)?;
            boxes
                .iter()
                .flat_map(|symbols| {
                    places.map(|place| cell(symbols.get(place..=place).unwrap_or_default()))
                })
                .collect::<Option<_>>()?
        }
        _ => return None,
    };
    cells.try_into().ok()
}

/// Three evenly spread places in a box, at which all its marks stand.
fn three_places(width: usize, boxes: &[Vec<char>]) -> Option<[usize; 3]> {
    let spread = |step: usize| {
        let spare = width - 1 - 2 * step;
        [spare / 2, spare.div_ceil(2)].map(|first| [first, first + step, first + 2 * step])
    };
    let holds_all = |places: &[usize; 3]| {
        boxes.iter().all(|symbols| {
            symbols.iter().enumerate().all(|(at, c)| c.is_whitespace() || places.contains(&at))
        })
    };
    (1..=(width - 1) / 2).rev().take(3).flat_map(spread).find(holds_all)
}

fn has_marks(row: &Row) -> bool {
    row.iter().any(|cell| matches!(cell, Cell::Mark(_)))
}

/// The grids in the alphabet that explains the most marks and lines.
pub fn find(lines: &[Line], in_comments: bool) -> Vec<Grid> {
    if lines.len() < 9 {
        return vec![];
    }
    let grids = |alphabet: Alphabet| {
        let visible = lines.iter().enumerate().filter(|(_, line)| line.is_comment == in_comments);
        let rows: Vec<(usize, Row)> =
            visible.filter_map(|(index, line)| Some((index, alphabet.row(&line.text)?))).collect();
        let is_adjacent = |one: &(usize, Row), next: &(usize, Row)| {
            let bars = |index: usize| lines[index].text.matches(BARS).count();
            let is_ruler = |line: &Line| {
                !line.text.contains(char::is_alphabetic)
                    || line.text.contains('─') && !line.text.contains('┌')
            };
            rows.len() == 9
                || lines[one.0 + 1..next.0].iter().all(is_ruler)
                    && (alphabet != Alphabet::Blanks || bars(one.0) == bars(next.0))
        };
        let blocks = rows.chunk_by(is_adjacent).flat_map(|block| without_rulers(block, lines));
        let grids: Vec<Grid> = blocks.map(|rows| Grid::of_rows(&rows, alphabet)).collect();
        // Zeros that stand for empty cells would be far too many noughts.
        let is_likely = |grid: &Grid| {
            alphabet != Alphabet::Dots
                || grid.cells.iter().filter(|&&cell| cell == Cell::Mark(Player::O)).count() < 64
                    && (grid.cells.contains(&Cell::Empty)
                        || !['0', 'o'].iter().all(|&sign| {
                            lines[grid.lines.clone()].iter().any(|line| line.text.contains(sign))
                        }))
        };
        let is_marked =
            grids.iter().any(|grid| grid.cells.iter().any(|cell| matches!(cell, Cell::Mark(_))));
        if grids.iter().all(is_likely) && (is_marked || alphabet != Alphabet::Numbered) {
            grids
        } else {
            vec![]
        }
    };
    Alphabet::ALL.into_iter().rev().map(grids).max_by_key(Vec::len).unwrap_or_default()
}

/// The grids of a block of rows. A ruler or a line of labels can look like a row of empty cells.
fn without_rulers(mut block: &[(usize, Row)], lines: &[Line]) -> Vec<[(usize, Row); 9]> {
    let is_labels = |&(index, row): &(usize, Row)| {
        !has_marks(&row) && lines[index].text.contains(|c: char| c.is_ascii_digit() && c != '0')
    };
    let is_counting = |&(index, _): &(usize, Row)| {
        lines[index].text.replace(|c: char| !c.is_ascii_digit(), "") == "012012012"
    };
    while block.len() % 9 != 0
        && block.first().is_some_and(|row| is_labels(row) || is_counting(row))
    {
        block = &block[1..];
    }
    while block.len() % 9 != 0 && block.last().is_some_and(|row| is_labels(row) || is_counting(row))
    {
        block = &block[..block.len() - 1];
    }
    let is_ruler: fn(usize) -> bool = match block.len() {
        11 => |index| index % 4 == 3,
        13 => |index| index % 4 == 0,
        17 => |index| index % 2 == 1,
        19 => |index| index % 2 == 0,
        length if length % 9 == 0 => |_| false,
        _ => return vec![],
    };
    let (rulers, rows): (Vec<_>, Vec<_>) =
        block.iter().enumerate().partition(|&(index, _)| is_ruler(index));
    if rulers.iter().any(|(_, (_, row))| has_marks(row)) {
        return vec![];
    }
    rows.as_chunks::<9>().0.iter().map(|rows| rows.map(|(_, &row)| row)).collect()
}

/// Refuses text that looks like a grid. It is for text in which [`find`] found none.
pub fn refuse_broken(lines: &[Line]) -> Parsed<()> {
    let is_drawn = |c: char| "xo.-_*·+=#░─┼012".contains(c) || BARS.contains(&c);
    let is_sketch = |line: &&Line| {
        let symbols = || line.text.chars().filter(|c| !c.is_whitespace());
        !line.is_comment
            && symbols().count() >= 3
            && 4 * symbols().filter(|&c| is_drawn(c)).count() >= 3 * symbols().count()
    };
    let is_row = |line: &&Line| {
        line.text.contains(['x', 'o', '.', '_', '·', '0']) && !line.text.contains(['─', '/'])
    };
    let sketches: Vec<&Line> = lines.iter().filter(is_sketch).collect();
    let is_wide = |line: &&Line| line.text.chars().filter(|&c| is_drawn(c)).count() >= 7;
    let is_small = sketches.len() == lines.iter().filter(|line| !line.is_filler()).count()
        && !sketches.iter().any(|line| line.text.contains(char::is_numeric));
    if sketches.len() < 3 || !is_small && sketches.iter().copied().filter(is_wide).count() < 3 {
        return Ok(());
    }
    let count = |alphabet: &Alphabet| {
        sketches.iter().filter(|line| alphabet.row(&line.text).is_some()).count()
    };
    let alphabet = Alphabet::ALL.into_iter().rev().max_by_key(count).unwrap_or(Alphabet::Dots);
    let rows: Vec<&Line> = sketches
        .iter()
        .copied()
        .filter(|line| is_row(line) || alphabet.row(&line.text).is_some())
        .collect();
    let Some(index) = rows.iter().position(|line| alphabet.row(&line.text).is_none()) else {
        return refuse!("the grid has {} rows, not 9", rows.len());
    };
    match alphabet.cells(&alphabet.words(&rows[index].text)) {
        Some(cells) => refuse!("row {} of the grid has {} cells, not 9", index + 1, cells.len()),
        None => refuse!(
            "this looks like a grid, but its row {} is not nine cells of X, O and one sign for an empty cell",
            index + 1
        ),
    }
}
