//! What a move does and what a player threatens, in the terms that players use.

use super::{BoardStatus, Move, Outcome, Player, Position, Square, Squares};

impl Position {
    /// Whether a move is legal and takes a cell with which the opponent would have won that board.
    pub fn blocks_board(&self, mv: Move) -> bool {
        let threats = self.winning_cells(mv.board(), self.side.opponent());
        threats.contains(mv.cell().index()) && self.play(mv).is_ok()
    }

    /// Whether a move is legal and lets the opponent win a board with the next one.
    pub fn gives_board(&self, mv: Move) -> bool {
        self.play(mv).is_ok_and(|next| next.can_win_board())
    }

    pub(crate) fn can_win_board(&self) -> bool {
        self.playable()
            .iter()
            .any(|board| !self.winning_cells(Square::at(board), self.side).is_empty())
    }

    /// The empty cells of a board with which `player` would win it.
    fn winning_cells(&self, board: Square, player: Player) -> Squares {
        if self.board_status(board) != BoardStatus::Undecided {
            return Squares::NONE;
        }
        self.marks[board.index()][player.index()].completing() & self.free_cells(board)
    }

    /// The boards that `player` has room to win, and each of which would complete its line.
    pub(crate) fn needed_boards(&self, player: Player) -> Vec<Square> {
        let has_room = |board: &Square| {
            self.board_status(*board) == BoardStatus::Undecided
                && (!self.marks[board.index()][player.opponent().index()]).has_line()
        };
        self.owned()[player.index()].completing().iter().map(Square::at).filter(has_room).collect()
    }

    /// In a game that was won by three boards in a line, those boards.
    pub(crate) fn winning_line(&self) -> Option<[Square; 3]> {
        let owned = self.owned()[self.winner()?.index()];
        let line = Squares::LINES.into_iter().find(|&line| (line - owned).is_empty())?;
        line.iter().map(Square::at).collect::<Vec<_>>().try_into().ok()
    }

    pub(crate) fn winner(&self) -> Option<Player> {
        match self.outcome()? {
            Outcome::Win(winner) => Some(winner),
            Outcome::Draw => None,
        }
    }

    /// A move that ends the game in its player's favour.
    pub(crate) fn win_in_one(&self) -> Option<Move> {
        self.legal_moves().find(|&mv| self.after(mv).winner() == Some(self.side))
    }

    /// Whether a legal move ends the game as a loss, or lets the opponent win with the next one.
    pub(crate) fn loses_at_once(&self, mv: Move) -> bool {
        let next = self.after(mv);
        next.winner() == Some(next.side) || next.win_in_one().is_some()
    }
}
