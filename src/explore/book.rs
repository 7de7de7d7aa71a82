//! The published opening lines, which `scripts/findings.py` works out with `uttt openings`.

use crate::game::ExactKey;
use crate::{Move, Position, Rules};
use std::collections::HashMap;
use std::sync::LazyLock;

const TABLE: &str = include_str!("../../data/findings/openings.csv");

/// For each canonical position, its moves with their estimates, the best first.
type Book = HashMap<(Rules, ExactKey), Vec<(Move, f64)>>;

static BOOK: LazyLock<Book> = LazyLock::new(|| {
    let mut book = Book::new();
    for (position, mv, estimate) in TABLE.lines().filter_map(read_row) {
        let (key, symmetry) = ExactKey::canonical(&position);
        let moves = book.entry((position.rules(), key)).or_default();
        let mv = symmetry.of_move(mv);
        // Two orders of moves may reach one position.
        if moves.iter().all(|&(known, _)| known != mv) {
            moves.push((mv, estimate));
        }
    }
    book
});

fn read_row(row: &str) -> Option<(Position, Move, f64)> {
    let mut cells = row.split(',');
    let start = Position::start(cells.next()?.parse().ok()?);
    let moves: Vec<Move> = cells.next()?.split(' ').flat_map(str::parse).collect();
    let (&last, before) = moves.split_last()?;
    Some((*start.along(before).last()?, last, cells.next()?.parse().ok()?))
}

fn moves(position: &Position) -> impl Iterator<Item = (Move, f64)> + use<> {
    let (key, symmetry) = ExactKey::canonical(position);
    let known = BOOK.get(&(position.rules(), key)).into_iter().flatten();
    known.map(move |&(mv, estimate)| (symmetry.inverse().of_move(mv), estimate))
}

/// For each of a position's moves in the book: its main line, and what its player is expected to score.
pub fn lines(position: &Position) -> Vec<(Vec<Move>, f64)> {
    let line = |first: Move| {
        let (mut line, mut reached) = (vec![first], position.after(first));
        while let Some((mv, _)) = moves(&reached).next() {
            line.push(mv);
            reached = reached.after(mv);
        }
        line
    };
    moves(position).map(|(mv, estimate)| (line(mv), estimate)).collect()
}
