//! The board to play in, where a text names it by a number that might count from 0 or from 1.

use crate::game::{Move, Player, Position, Square};

/// A forced board, or `None` for a free move.
pub type Board = Option<Square>;

/// What a number may mean. The one that is no board, counted either way, may stand for any.
pub fn by_number(number: i32) -> Vec<Board> {
    let board = |index: i32| usize::try_from(index).ok().and_then(Square::new);
    match number {
        -1 => vec![None],
        0..=9 => vec![board(number), board(number - 1)],
        _ => vec![],
    }
}

/// Those of several meanings that a game could have led to, or all if none could.
pub fn likely(position: &Position, boards: &[Board]) -> Vec<Board> {
    let possible: Vec<Board> =
        boards.iter().copied().filter(|&board| could_follow(position, board)).collect();
    if possible.is_empty() { boards.to_vec() } else { possible }
}

/// Whether the marks of a position allow that its mover was sent to this board.
pub fn could_follow(position: &Position, board: Board) -> bool {
    let (side, is_closed) = (position.side_to_move(), |board: Square| position.is_closed(board));
    let marks = |player: Player| Move::all().filter(move |&mv| position.mark(mv) == Some(player));
    let sends_there = |mv: Move| board.map_or(is_closed(mv.cell()), |board| mv.cell() == board);
    match position.ply() {
        _ if board.is_some_and(is_closed) => false,
        None => true,
        Some(0) => board.is_none(),
        Some(_) if Square::all().any(is_closed) => marks(side.opponent()).any(sends_there),
        // Until a board closes, each player moves in a board once for each time it is sent there,
        // and once more in all for the first move of the game.
        Some(_) => {
            let unanswered = |(player, square): (Player, Square)| {
                let moved = marks(player).filter(|mv| mv.board() == square).count()
                    + usize::from(player == side && board == Some(square));
                marks(player.opponent()).filter(|mv| mv.cell() == square).count() > moved
            };
            marks(side.opponent()).any(sends_there)
                && !Player::BOTH
                    .into_iter()
                    .flat_map(|player| Square::all().map(move |square| (player, square)))
                    .any(unanswered)
        }
    }
}

/// As `--board` takes it.
pub fn name(board: Board) -> String {
    board.map_or("free".into(), |board| board.to_string())
}

pub fn overridden(chosen: Board, stated: Board) -> String {
    let stated = stated.map_or("a free move".into(), |board| format!("board {board} to play in"));
    format!("the text has {stated}, but --board {} is used", name(chosen))
}
