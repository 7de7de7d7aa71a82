//! A position as a notation describes it, and the one place where it is checked.

use super::{BoardStatus, Move, Player, Position, Rules, Square, grid};

/// Why no game can reach a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ImpossiblePosition(String);

macro_rules! impossible {
    ($($message:tt)*) => { Err(ImpossiblePosition(format!($($message)*))) };
}

/// An unchecked position.
#[derive(Clone, Debug)]
pub struct Setup {
    /// By board, then by player.
    pub marks: [[u16; 2]; 9],
    /// Cells that hold a mark of an unnamed player.
    pub unnamed: [u16; 9],
    /// What the notation says of each board, if it says anything.
    pub stated: [Option<BoardStatus>; 9],
    pub side: Player,
    pub forced: Option<Square>,
}

impl Setup {
    pub const fn empty(side: Player) -> Self {
        Self { marks: [[0; 2]; 9], unnamed: [0; 9], stated: [None; 9], side, forced: None }
    }

    pub const fn put(&mut self, cell: Move, player: Player) {
        self.marks[cell.board().index()][player.index()] |= cell.cell().bit();
    }

    pub fn mark_count(&self, player: Player) -> u32 {
        self.marks.iter().map(|marks| marks[player.index()].count_ones()).sum()
    }

    pub fn validate(&self, rules: Rules) -> Result<Position, ImpossiblePosition> {
        let [crosses, noughts] = Player::BOTH.map(|player| self.mark_count(player));
        if self.unnamed == [0; 9] && crosses.abs_diff(noughts) > 1 {
            return impossible!(
                "X has {crosses} marks and O has {noughts}, but the players take turns"
            );
        }
        let mut position = Position::start_with(self.side, rules);
        position.marks = self.marks;
        for board in Square::all() {
            let [crosses, noughts] = self.marks[board.index()];
            let filled = crosses | noughts | self.unnamed[board.index()];
            position.filled[board.index()] = filled;
            let status = self.status(board, rules)?;
            if let BoardStatus::Won(winner) = status {
                position.won[winner.index()] |= board.bit();
            }
            if filled == grid::ALL
                || status != BoardStatus::Undecided && !rules.won_boards_stay_open()
            {
                position.closed |= board.bit();
            }
        }
        if position.won.map(grid::has_line) == [true; 2] {
            return impossible!("both players have three boards in a line");
        }
        position.with_forced_board(self.forced)
    }

    fn status(&self, board: Square, rules: Rules) -> Result<BoardStatus, ImpossiblePosition> {
        let stated = self.stated[board.index()];
        let marks = self.marks[board.index()];
        let unnamed = self.unnamed[board.index()];
        if unnamed != 0 {
            return match stated {
                Some(BoardStatus::Tied) if unnamed == grid::ALL => Ok(BoardStatus::Tied),
                Some(BoardStatus::Won(winner))
                    if grid::has_line(marks[winner.index()] | unnamed) =>
                {
                    Ok(BoardStatus::Won(winner))
                }
                Some(BoardStatus::Won(winner)) => {
                    impossible!("board {board} is marked as won by {winner}, who has no line in it")
                }
                _ => impossible!("board {board} is not won, so each of its cells must be named"),
            };
        }
        let actual = match (marks.map(grid::has_line), stated) {
            ([true, true], _) if !rules.won_boards_stay_open() => {
                return impossible!(
                    "both players have a line in board {board}, which only the open rules allow"
                );
            }
            ([true, true], Some(BoardStatus::Won(winner))) => BoardStatus::Won(winner),
            ([true, true], _) => {
                return impossible!(
                    "both players have a line in board {board}, so it could be X's or O's: \
                     name its owner in the native notation"
                );
            }
            ([true, false], _) => BoardStatus::Won(Player::X),
            ([false, true], _) => BoardStatus::Won(Player::O),
            _ if marks[0] | marks[1] == grid::ALL => BoardStatus::Tied,
            _ => BoardStatus::Undecided,
        };
        match stated {
            Some(stated) if stated != actual => impossible!(
                "board {board} is marked as {}, but its cells show that it is {}",
                describe(stated),
                describe(actual)
            ),
            _ => Ok(actual),
        }
    }
}

fn describe(status: BoardStatus) -> String {
    match status {
        BoardStatus::Undecided => "undecided".into(),
        BoardStatus::Won(winner) => format!("won by {winner}"),
        BoardStatus::Tied => "tied".into(),
    }
}

impl Position {
    /// The same position with another forced board, or with a free move for `None`.
    ///
    /// # Errors
    /// If that board is closed.
    pub fn with_forced_board(&self, board: Option<Square>) -> Result<Self, ImpossiblePosition> {
        match board {
            Some(board) if self.is_closed(board) => {
                impossible!("board {board} is closed, so it cannot be the board to play in")
            }
            _ => Ok(Self { forced: board.filter(|_| self.outcome().is_none()), ..*self }),
        }
    }
}
