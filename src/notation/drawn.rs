//! A drawn grid: nine lines of nine marks, as on paper or as `uttt show` prints it.

use super::{Kind, Parsed, Reader, mark_symbol, refuse};
use crate::game::{Move, Player, Position, Setup};

const EMPTY: &str = ".·_";
const RULERS: &str = "|+-=│─┼┃━░";

/// The cells of a line, if it holds nothing but cells, rulers and a label before the first ruler.
fn cells(line: &str) -> Option<Vec<Option<Player>>> {
    let is_label =
        |text: &str| text.chars().all(|c| c.is_whitespace() || matches!(c, 'a'..='i' | '1'..='9'));
    let line = match line.split_once(['|', '│']) {
        Some((label, rest)) if is_label(label) => rest,
        _ => line,
    };
    // The drawing marks playable cells and names the boards in its rulers.
    if line.contains('─') {
        return Some(vec![]);
    }
    let line = line.rsplit_once('│').map_or(line, |(inside, _legend)| inside);
    let symbols = line.chars().filter(|&c| !c.is_whitespace() && !RULERS.contains(c));
    symbols
        .map(|symbol| match symbol {
            'x' => Some(Some(Player::X)),
            'o' | '0' => Some(Some(Player::O)),
            _ => (EMPTY.contains(symbol) || symbol == '*').then_some(None),
        })
        .collect()
}

/// Whether a line could be a row of a grid.
fn is_row(line: &str) -> bool {
    cells(&line.to_ascii_lowercase())
        .is_some_and(|cells| cells.len() >= 5 && cells.contains(&None) || cells.len() == 9)
}

pub fn looks_like(text: &str) -> bool {
    text.lines().filter(|line| is_row(line)).count() >= 3
}

pub fn read(text: &str, reader: Reader) -> Parsed<Setup> {
    let mut setup = Setup::new(Player::X);
    let rows: Vec<_> = text.lines().filter_map(cells).filter(|cells| !cells.is_empty()).collect();
    if rows.len() != 9 {
        return refuse!("the grid has {} rows of X, O and `.`, not 9", rows.len());
    }
    for (row, marks) in rows.into_iter().enumerate() {
        if marks.len() != 9 {
            return refuse!("row {} of the grid has {} cells, not 9", row + 1, marks.len());
        }
        for (column, mark) in marks.into_iter().enumerate() {
            mark.inspect(|&player| setup.put(Move::at_row_column(row, column), player));
        }
    }
    if reader.board.is_none() {
        return refuse!(Kind::Ambiguous; "a grid does not say where the next move must go: give `--board a` to `--board i`, or `--board free`"
        );
    }
    let first = reader.first.unwrap_or(Player::X);
    let (own, other) = (setup.mark_count(first), setup.mark_count(first.opponent()));
    if other == own + 1 {
        let second = first.opponent();
        return refuse!(Kind::Ambiguous; "{second} has more marks than {first}; if {second} started, give `--first {second}`"
        );
    }
    setup.side = if own == other { first } else { first.opponent() };
    Ok(setup)
}

pub fn write(position: &Position) -> String {
    let row = |row| {
        (0..9).map(|column| mark_symbol(position, Move::at_row_column(row, column))).collect()
    };
    (0..9).map(row).collect::<Vec<String>>().join("\n")
}
