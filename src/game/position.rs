//! A legal position, and the rules in their plain form.

use super::{Move, Player, Rules, Square, Squares};

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This player won.
    Win(Player),
    /// Nobody won.
    Draw,
}

/// How one small board stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BoardStatus {
    /// Neither won nor full.
    Undecided,
    /// This player was the first to make a line in it.
    Won(Player),
    /// Full, with no line.
    Tied,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// No move follows the end of a game.
    #[error("the game is already over")]
    GameOver,
    /// This player had to play in this board.
    #[error("{0} was sent to board {1}")]
    WrongBoard(Player, Square),
    /// This board takes no more marks.
    #[error("board {0} is closed")]
    ClosedBoard(Square),
    /// The cell holds a mark.
    #[error("that cell is taken")]
    Taken,
}

/// A position under a rule set. It is always legal, and prints in the native notation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// By board, then by player.
    pub(super) marks: [[Squares; 2]; 9],
    /// The cells that hold a mark. In a decided board the notation may not have said whose.
    pub(super) filled: [Squares; 9],
    pub(super) won: [Squares; 2],
    pub(super) closed: Squares,
    pub(super) side: Player,
    pub(super) forced: Option<Square>,
    pub(super) rules: Rules,
}

impl Position {
    /// The empty board, with X to move.
    pub const fn start(rules: Rules) -> Self {
        Self::start_with(Player::X, rules)
    }

    pub(crate) const fn start_with(side: Player, rules: Rules) -> Self {
        Self {
            marks: [[Squares::NONE; 2]; 9],
            filled: [Squares::NONE; 9],
            won: [Squares::NONE; 2],
            closed: Squares::NONE,
            side,
            forced: None,
            rules,
        }
    }

    /// The rule set.
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// Whose turn it is.
    pub const fn side_to_move(&self) -> Player {
        self.side
    }

    /// The board that must be played in. It is `None` for a free move and in a finished game.
    pub const fn forced_board(&self) -> Option<Square> {
        self.forced
    }

    /// The number of marks, unless a closed board was given without its cells.
    pub fn ply(&self) -> Option<u32> {
        let painted_over = Square::all().any(|board| self.is_painted_over(board));
        (!painted_over).then(|| self.filled.iter().map(|cells| cells.len()).sum())
    }

    /// The mark in a cell, if it holds one and the notation said whose.
    pub fn mark(&self, cell: Move) -> Option<Player> {
        let marks = self.marks[cell.board().index()];
        Player::BOTH.into_iter().find(|player| marks[player.index()].contains(cell.cell().index()))
    }

    /// The [mark](Position::mark) of each cell, by its [index](Move::index).
    pub fn cells(&self) -> [Option<Player>; 81] {
        std::array::from_fn(|index| self.mark(Move::at(index / 9, index % 9)))
    }

    /// The number of small boards that a player has won.
    pub const fn boards_won(&self, player: Player) -> u32 {
        self.won[player.index()].len()
    }

    /// Whether a move is legal and wins its small board.
    pub fn wins_board(&self, mv: Move) -> bool {
        self.play(mv).is_ok_and(|next| next.won != self.won)
    }

    /// Whether a move is legal and lets the opponent play on in any open board.
    pub fn gives_free_move(&self, mv: Move) -> bool {
        self.play(mv).is_ok_and(|next| next.forced.is_none() && next.outcome().is_none())
    }

    /// How a small board stands.
    pub fn board_status(&self, board: Square) -> BoardStatus {
        match Player::BOTH
            .into_iter()
            .find(|player| self.won[player.index()].contains(board.index()))
        {
            Some(winner) => BoardStatus::Won(winner),
            None if self.is_closed(board) => BoardStatus::Tied,
            None => BoardStatus::Undecided,
        }
    }

    /// How the game ended, or `None` while it goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.rules.outcome(self.owned(), self.closed != Squares::ALL)
    }

    /// The legal moves in alphabetical order. A finished game has none.
    #[inline]
    pub fn legal_moves(&self) -> impl Iterator<Item = Move> + use<> {
        let filled = self.filled;
        self.playable()
            .iter()
            .flat_map(move |board| (!filled[board]).iter().map(move |cell| Move::at(board, cell)))
    }

    #[inline]
    pub(crate) fn playable(&self) -> Squares {
        match self.forced {
            Some(board) => board.alone(),
            None if self.outcome().is_some() => Squares::NONE,
            None => !self.closed,
        }
    }

    /// The number of legal moves.
    #[inline]
    pub(crate) fn move_count(&self) -> u32 {
        self.playable().iter().map(|board| 9 - self.filled[board].len()).sum()
    }

    /// Any legal move, each as likely as the others.
    #[inline]
    pub(crate) fn random_move(&self, rng: &mut fastrand::Rng) -> Option<Move> {
        self.legal_moves().nth(rng.u32(..self.move_count().max(1)) as usize)
    }

    /// The empty cells of the boards that are not closed.
    pub fn cells_left(&self) -> u32 {
        Square::all().map(|board| self.free_cells(board).len()).sum()
    }

    /// Whether a player has three boards in a line.
    pub(crate) fn has_line(&self) -> bool {
        self.owned().into_iter().any(Squares::has_line)
    }

    /// The position after a move.
    ///
    /// # Errors
    /// If the move is not legal here.
    #[inline]
    pub fn play(&self, mv: Move) -> Result<Self, IllegalMove> {
        match self.forced {
            Some(board) if board != mv.board() => Err(IllegalMove::WrongBoard(self.side, board)),
            None if self.outcome().is_some() => Err(IllegalMove::GameOver),
            _ if self.is_closed(mv.board()) => Err(IllegalMove::ClosedBoard(mv.board())),
            _ if self.is_filled(mv) => Err(IllegalMove::Taken),
            _ => Ok(self.after(mv)),
        }
    }

    /// The position after a move that is known to be legal.
    #[inline(always)]
    pub(crate) fn after(&self, mv: Move) -> Self {
        let (board, side) = (mv.board(), self.side.index());
        let mut next = *self;
        next.marks[board.index()][side] |= mv.cell().alone();
        next.filled[board.index()] |= mv.cell().alone();
        let has_winner = (self.won[0] | self.won[1]).contains(board.index());
        let wins = !has_winner && next.marks[board.index()][side].has_line();
        if wins {
            next.won[side] |= board.alone();
        }
        if next.filled[board.index()] == Squares::ALL || wins && !self.rules.won_boards_stay_open()
        {
            next.closed |= board.alone();
        }
        next.side = self.side.opponent();
        let sent = !next.is_closed(mv.cell()) && next.outcome().is_none();
        next.forced = sent.then_some(mv.cell());
        next
    }

    /// This position and the one after each move, up to the first that is not legal.
    pub(crate) fn along(&self, moves: &[Move]) -> Vec<Self> {
        let mut moves = moves.iter();
        std::iter::successors(Some(*self), |position| position.play(*moves.next()?).ok()).collect()
    }

    /// Whether `player` could still win if the opponent helped. `false` is a proof; `true` is not.
    #[inline]
    pub(crate) fn could_win(&self, player: Player) -> bool {
        let opponent = player.opponent().index();
        let owned = self.owned();
        let mut possible = owned[player.index()];
        for board in (!(self.closed | self.won[0] | self.won[1])).iter() {
            let has_room = (!self.marks[board][opponent]).has_line();
            possible |= Squares::only_if(board, has_room || self.rules.ties_count());
        }
        self.rules.could_win(possible, owned[opponent])
    }

    /// The boards that count for X and for O.
    #[inline]
    pub(super) fn owned(&self) -> [Squares; 2] {
        let tied = self.closed - (self.won[0] | self.won[1]);
        self.won.map(|won| if self.rules.ties_count() { won | tied } else { won })
    }

    pub(crate) const fn is_closed(&self, board: Square) -> bool {
        self.closed.contains(board.index())
    }

    /// Whether a cell holds a mark, even if the notation did not say whose.
    pub const fn is_filled(&self, cell: Move) -> bool {
        self.filled[cell.board().index()].contains(cell.cell().index())
    }

    /// Whether a closed board was given as one letter, without its cells.
    pub(crate) fn is_painted_over(&self, board: Square) -> bool {
        self.is_closed(board) && self.marks[board.index()] == [Squares::NONE; 2]
    }

    pub(crate) const fn marks_in(&self, board: Square, player: Player) -> Squares {
        self.marks[board.index()][player.index()]
    }

    /// The cells of a board that can still be played.
    pub(crate) fn free_cells(&self, board: Square) -> Squares {
        if self.is_closed(board) { Squares::NONE } else { !self.filled[board.index()] }
    }
}
