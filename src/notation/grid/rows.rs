//! Finds nine rows of nine cells among rulers, labels and other text.

use super::Grid;
use super::alphabet::{Alphabet, BARS, Cell, Row};
use crate::game::Player;
use crate::notation::text::Line;
use crate::notation::{Parsed, refuse};

/// For its labels, and a key or a remark beside it.
const MOST_LETTERS_IN_A_ROW: usize = 40;

fn has_marks(row: &Row) -> bool {
    row.iter().any(|cell| matches!(cell, Cell::Mark(_)))
}

/// The grids in the alphabet that finds the most. Of two that find as many, the one in which the
/// sides have about as many marks is right.
pub fn find(lines: &[Line], in_comments: bool) -> Vec<Grid> {
    if lines.len() < 9 {
        return vec![];
    }
    let is_balanced = |grid: &Grid| {
        let count = |player| grid.cells.iter().filter(|&&cell| cell == Cell::Mark(player)).count();
        count(Player::X).abs_diff(count(Player::O)) <= 1
    };
    let could_be_row = |&index: &usize| {
        let (line, is_letter) =
            (&lines[index], |c: char| c.is_ascii_alphabetic() && c != 'x' && c != 'o');
        let letters = line.text.matches(is_letter).count();
        line.is_comment == in_comments
            && line.text.len() >= letters + 8
            && letters <= MOST_LETTERS_IN_A_ROW
    };
    let candidates: Vec<usize> = (0..lines.len()).filter(could_be_row).collect();
    let found =
        Alphabet::ALL.into_iter().rev().map(|alphabet| find_in(alphabet, lines, &candidates));
    found.max_by_key(|grids| (grids.len(), grids.iter().all(is_balanced))).unwrap_or_default()
}

fn find_in(alphabet: Alphabet, lines: &[Line], candidates: &[usize]) -> Vec<Grid> {
    let rows: Vec<(usize, Row)> = candidates
        .iter()
        .filter_map(|&index| Some((index, alphabet.row(&lines[index].text)?)))
        .collect();
    let bars = |index: usize| lines[index].text.matches(BARS).count();
    // Lines of numbers, or of nothing, are a grid only if some cell is marked.
    let needs_a_mark = |index: usize| {
        alphabet == Alphabet::Numbered || alphabet == Alphabet::Blanks && bars(index) == 0
    };
    if rows.iter().all(|(index, row)| needs_a_mark(*index) && !has_marks(row)) {
        return vec![];
    }
    let is_ruler = |line: &Line| {
        !line.text.contains(char::is_alphabetic)
            || line.text.contains('─') && !line.text.contains('┌')
    };
    let is_adjacent = |&(one, _): &(usize, Row), &(next, _): &(usize, Row)| {
        rows.len() == 9
            || lines[one + 1..next].iter().all(is_ruler)
                && (alphabet != Alphabet::Blanks || bars(one) == bars(next))
    };
    let blocks = rows.chunk_by(is_adjacent).flat_map(|block| without_rulers(block, lines));
    blocks.map(|rows| Grid::of_rows(&rows, alphabet)).collect()
}

/// The grids of a block of rows. A ruler or a line of labels can look like a row of empty cells.
fn without_rulers(mut block: &[(usize, Row)], lines: &[Line]) -> Vec<[(usize, Row); 9]> {
    let is_labels = |&(index, row): &(usize, Row)| {
        !has_marks(&row) && lines[index].text.contains(|c: char| c.is_ascii_digit() && c != '0')
    };
    let is_counting = |&(index, _): &(usize, Row)| {
        lines[index].text.replace(|c: char| !c.is_ascii_digit(), "") == "012012012"
    };
    while !block.len().is_multiple_of(9)
        && block.first().is_some_and(|row| is_labels(row) || is_counting(row))
    {
        block = &block[1..];
    }
    while !block.len().is_multiple_of(9)
        && block.last().is_some_and(|row| is_labels(row) || is_counting(row))
    {
        block = &block[..block.len() - 1];
    }
    if let [(first, top), (second, _), .., (ninth, _), (last, _)] = *block
        && block.len() == 10
    {
        // A table's empty header, or the big board on one line.
        if !has_marks(&top) && second == first + 2 {
            block = &block[1..];
        } else if last > ninth + 1
            || lines[last].text.trim().len() != lines[ninth].text.trim().len()
        {
            block = &block[..9];
        }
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
