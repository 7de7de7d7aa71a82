//! Move lists: letters, digits, compass points, algebraic squares and bare numbers.

use super::{Kind, NotationError, NumberedMoves, Parsed, quoted};
use crate::game::{Move, Position, Square};

const COMPASS: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];

/// Reads a lower-case move in any form that cannot be mistaken for another.
pub fn read_move(word: &str) -> Option<Move> {
    let from_one = |digit: u8| Square::new(usize::from(digit).wrapping_sub(b'1'.into()));
    let point = |name: &str| Square::new(COMPASS.iter().position(|&point| point == name)?);
    if let Some((board, cell)) = word.split_once('/') {
        return Some(Move::new(point(board)?, point(cell)?));
    }
    match *word.as_bytes() {
        [board, b'-', cell] => Some(Move::new(from_one(board)?, from_one(cell)?)),
        [_, b'0'..=b'9'] => read_algebraic(word),
        ref letters => Move::from_letters(letters),
    }
}

/// `a1` is at the bottom left of the 9x9 grid.
pub fn read_algebraic(word: &str) -> Option<Move> {
    let &[file @ b'a'..=b'i', rank @ b'1'..=b'9'] = word.as_bytes() else { return None };
    Some(Move::at_row_column((b'9' - rank).into(), (file - b'a').into()))
}

pub fn algebraic(mv: Move) -> String {
    let (row, column) = mv.row_column();
    format!("{}{}", Square::at(column), 9 - row)
}

/// The words of a list, without move numbers such as `1.` or `1...`.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let unnumbered = |word| {
        let rest = str::trim_start_matches(word, |c: char| c.is_ascii_digit());
        let after_dots = rest.trim_start_matches('.');
        // `4.4` is no numbered move; left whole, it is refused.
        let is_decimal = !after_dots.is_empty() && after_dots.bytes().all(|b| b.is_ascii_digit());
        if rest.len() < word.len() && after_dots.len() < rest.len() && !is_decimal {
            after_dots
        } else {
            word
        }
    };
    text.split(|c: char| c.is_whitespace() || c == ',')
        .map(unnumbered)
        .filter(|word| !word.is_empty())
}

/// Plays a lower-case list of moves, and returns them with the position that they lead to.
pub fn play(
    from: &Position,
    text: &str,
    numbers: Option<NumberedMoves>,
) -> Parsed<(Vec<Move>, Position)> {
    let (mut moves, mut position) = (vec![], *from);
    let mut words = words(text);
    while let Some(word) = words.next() {
        let mut written = word.to_owned();
        let mv = match (word.parse::<usize>(), numbers) {
            (Err(_), _) => {
                read_move(word).ok_or("this is not a move, such as `ea`, `5-1`, `C/NW` or `d6`")
            }
            (Ok(_), None) => Err("a bare number is ambiguous. Give `--notation index` \
                 (9 x board + cell, from 0) or `--notation row-col` (two numbers a move)"),
            (Ok(index), Some(NumberedMoves::Index)) => {
                Move::from_index(index).ok_or("an index runs from 0 to 80")
            }
            (Ok(row), Some(NumberedMoves::RowColumn)) => {
                let column = words.next().inspect(|column| written = format!("{word} {column}"));
                match column.map(str::parse) {
                    Some(Ok(column @ 0..9)) if row < 9 => Ok(Move::at_row_column(row, column)),
                    Some(_) => Err("rows and columns run from 0 to 8"),
                    None => Err("this row has no column"),
                }
            }
        };
        let refusal = |kind, why: &dyn std::fmt::Display| NotationError {
            kind,
            message: format!("move {}, {}: {why}", moves.len() + 1, quoted(&written)),
        };
        let is_bare_number = numbers.is_none() && word.parse::<usize>().is_ok();
        let kind = if is_bare_number { Kind::Ambiguous } else { Kind::Malformed };
        let mv = mv.map_err(|why| refusal(kind, &why))?;
        position = position.play(mv).map_err(|why| refusal(Kind::IllegalMove(why), &why))?;
        moves.push(mv);
    }
    Ok((moves, position))
}
