//! What kind of idea a puzzle has.

use crate::game::{BoardStatus, Move, Position, Value};
use crate::study::reason::{Course, Win, squeeze};
use std::fmt;

/// Something that is true of a puzzle's solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Theme {
    /// The move wins its board.
    TakesBoard,
    /// The move takes a cell with which the opponent would have won that board.
    Block,
    /// The move does neither.
    Quiet,
    /// Another move would win a board, and this one does not.
    DeclinesBoard,
    /// The move lets the opponent win a board.
    Sacrifice,
    /// The move lets the opponent play in any open board.
    GivesFreeMove,
    /// The player may choose among the open boards.
    FreeMove,
    /// The move fills its board with no line.
    Tie,
    /// Every reply to the winning move gives a free move or a board.
    Zugzwang,
    /// Wherever the defence leaves the line, it loses at once.
    Forced,
    /// The line is won by the number of boards.
    Count,
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::TakesBoard => "takes-board",
            Self::Block => "block",
            Self::Quiet => "quiet",
            Self::DeclinesBoard => "declines-board",
            Self::Sacrifice => "sacrifice",
            Self::GivesFreeMove => "gives-free-move",
            Self::FreeMove => "free-move",
            Self::Tie => "tie",
            Self::Zugzwang => "zugzwang",
            Self::Forced => "forced",
            Self::Count => "count",
        })
    }
}

pub fn of(position: &Position, mv: Move, value: Value, line: &[Move]) -> Vec<Theme> {
    let (next, takes, blocks) =
        (position.after(mv), position.wins_board(mv), position.blocks_board(mv));
    let goes_on = |win: &Win| value == Value::Win && win.course != Course::AtOnce;
    let win = Win::by(*position, mv, line).filter(goes_on);
    let is_forced = |win: &Win| matches!(win.course, Course::EveryReply | Course::Forced);
    let themes = [
        (Theme::TakesBoard, takes),
        (Theme::Block, blocks),
        (Theme::Quiet, !takes && !blocks),
        (Theme::DeclinesBoard, !takes && position.can_win_board()),
        (Theme::Sacrifice, position.gives_board(mv)),
        (Theme::GivesFreeMove, position.gives_free_move(mv)),
        (Theme::FreeMove, position.forced_board().is_none()),
        (Theme::Tie, next.board_status(mv.board()) == BoardStatus::Tied),
        (Theme::Zugzwang, win.is_some() && squeeze(&next).is_some()),
        (Theme::Forced, win.as_ref().is_some_and(is_forced)),
        (Theme::Count, win.is_some_and(|win| win.end.winning_line().is_none())),
    ];
    themes.into_iter().filter_map(|(theme, holds)| holds.then_some(theme)).collect()
}
