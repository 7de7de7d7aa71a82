//! Static rules: facts about a [`State`] that need no search.
//!
//! Each rule may miss a case but never claims a false one. `tests/` checks the searches that use
//! them against a plain search, and `tests.rs` checks each rule alone.

use super::class::Standing::{Owned, Possible, Spoilable, Threatened};
use super::{ATTACKER, DEFENDER, Move, Overview, State, grid};

impl Overview {
    /// Whether `side` could win if its opponent helped.
    #[inline(always)]
    pub fn could_win(&self, side: usize) -> bool {
        self.rules().could_win(self.boards(side, Possible), self.boards(1 - side, Owned))
    }

    /// The side that has succeeded already: the game is over, or the attacker cannot win it.
    #[inline(always)]
    pub fn settled(&self) -> Option<usize> {
        match self.ending() {
            Some(winner) => Some(winner.unwrap_or(DEFENDER)),
            None => (!self.could_win(ATTACKER)).then_some(DEFENDER),
        }
    }

    /// The boards in which one mark by `side` wins the game.
    #[inline(always)]
    fn winning_boards(&self, side: usize) -> u16 {
        self.boards(side, Threatened) & grid::completing(self.boards(side, Owned))
    }

    /// The boards in which one mark by `side` settles the question in its favour.
    #[inline(always)]
    pub fn settling_boards(&self, side: usize) -> u16 {
        let possible = self.boards(ATTACKER, Possible);
        let mut vital = grid::on_every_line(possible);
        if self.rules().majority_wins() {
            if possible.count_ones() > self.boards(DEFENDER, Owned).count_ones() + 1 {
                vital = 0;
            } else if !grid::has_line(possible) {
                vital = possible;
            }
        }
        let spoiling = if side == DEFENDER { vital & self.boards(DEFENDER, Spoilable) } else { 0 };
        self.winning_boards(side) | spoiling
    }

    /// Whether the mover of an unsettled state can settle it in its favour with one mark.
    #[inline(always)]
    pub fn mover_settles(&self) -> bool {
        self.settling_boards(self.mover()) & self.playable() != 0
    }

    /// The `free` cells of `board`, less those that let the opponent succeed with its reply.
    /// It holds for an unsettled state in which [`Overview::mover_settles`] is false.
    #[inline(always)]
    pub fn safe_cells(&self, board: usize, free: u16) -> u16 {
        // The move may take or block its own board, so only threats elsewhere are certain.
        let threats = self.settling_boards(1 - self.mover()) & !(1 << board);
        // A tie can complete a line and end the game before the reply.
        let may_end_by_tie = self.rules().ties_count() && free.is_power_of_two();
        let fatal = if threats == 0 || may_end_by_tie { 0 } else { threats | !self.open() };
        free & !fatal
    }

    /// The safe cells of the forced board; none for a free move.
    #[inline(always)]
    pub fn safe_replies(&self) -> u16 {
        self.safe_cells(self.forced.into(), self.forced_cells)
    }

    /// The side that succeeds within two plies whatever its opponent does, if the rules above show it.
    #[inline(always)]
    pub fn foregone(&self) -> Option<usize> {
        if let Some(side) = self.settled() {
            Some(side)
        } else if self.mover_settles() {
            Some(self.mover())
        } else if self.forced_cells != 0 && self.safe_replies() == 0 {
            Some(1 - self.mover())
        } else {
            None
        }
    }
}

impl State {
    /// Shows `visit` each move that the static rules leave open, with the overview after it. It
    /// stops at a move that they show to succeed, and returns that. A move that is left out fails
    /// within three plies. It holds where [`Overview::safe_cells`] does.
    #[inline(always)]
    pub fn open_moves(&self, mut visit: impl FnMut(Move, Overview)) -> Option<Move> {
        for board in grid::squares(self.playable()) {
            for cell in grid::squares(self.safe_cells(board, self.class(board).free)) {
                let mv = Move::at(board, cell);
                let next = self.peek(mv);
                match next.foregone() {
                    Some(side) if side == self.mover() => return Some(mv),
                    Some(_) => {}
                    None => visit(mv, next),
                }
            }
        }
        None
    }

    /// The numbers of plies that a win by the attacker might take, in rising order.
    pub fn winning_distances(&self) -> impl Iterator<Item = u8> + use<> {
        let step = if self.rules().last_mover_can_lose() { 1 } else { 2 };
        (self.fewest_plies_to_win()..=self.cells_left()).step_by(step)
    }

    /// A number of plies before which the attacker cannot have won.
    pub fn fewest_plies_to_win(&self) -> u8 {
        if self.rules().last_mover_can_lose() {
            return 1;
        }
        let needed: [u8; 9] = std::array::from_fn(|board| self.class(board).marks_needed[ATTACKER]);
        let on_line = |line: u16| grid::squares(line).map(|board| needed[board]).sum::<u8>();
        let marks = grid::LINES.into_iter().map(on_line).fold(u8::MAX, u8::min);
        marks.saturating_mul(2).saturating_sub(u8::from(self.mover() == ATTACKER))
    }
}
