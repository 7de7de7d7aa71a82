//! A list of nothing but moves, each in a form that speaks for itself or that the reader names.

use super::list::{List, Written};
use super::notation::MoveNotation as N;
use crate::game::Move;

/// A word in letters, as `5-1`, in compass points or algebraic, with its notation.
pub fn read_word(word: &str) -> Option<(Move, N)> {
    let notation = match word.as_bytes() {
        [_, b'-', _] => N::BoardCell,
        [_, b'0'..=b'9'] => N::Algebraic,
        [_, _] => N::Letters,
        _ if word.contains('/') => N::Compass,
        _ => return None,
    };
    Some((notation.read_move(word)?, notation))
}

/// What follows a move number such as `1.` or `1...` at the start of a word.
pub fn after_move_number(word: &str) -> Option<&str> {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_dots = rest.trim_start_matches('.');
    // `4.4` is no numbered move.
    let is_decimal = !after_dots.is_empty() && after_dots.bytes().all(|b| b.is_ascii_digit());
    (rest.len() < word.len() && after_dots.len() < rest.len() && !is_decimal).then_some(after_dots)
}

/// `numbers` says what bare numbers mean, if it is the index or row and column.
pub fn list(text: &str, numbers: Option<N>) -> List {
    let words = text.lines().enumerate().flat_map(|(line, text)| {
        let words = text.split(|c: char| c.is_whitespace() || c == ',');
        words.map(move |word| (line, after_move_number(word).unwrap_or(word)))
    });
    let mut words = words.filter(|(_, word)| !word.is_empty());
    let mut notation = None;
    let next = || {
        let (line, word) = words.next()?;
        let mut text = word.to_owned();
        let read = match (word.parse::<usize>(), numbers) {
            (Ok(index), Some(N::Index)) => Move::from_index(index).zip(numbers),
            (Ok(row), Some(N::RowColumn)) => {
                let column = words.next().map_or("", |(_, word)| word);
                text = format!("{word} {column}").trim_end().into();
                column
                    .parse()
                    .ok()
                    .and_then(|column| Move::from_row_column(row, column))
                    .zip(numbers)
            }
            _ => read_word(word),
        };
        notation = notation.or(read.map(|(_, notation)| notation));
        Some(Written { text, line, mv: read.map(|(mv, _)| mv) })
    };
    let written = std::iter::from_fn(next).take(List::LONGEST).collect();
    List { written, notation: notation.or(numbers).unwrap_or(N::Letters), sides: vec![] }
}
