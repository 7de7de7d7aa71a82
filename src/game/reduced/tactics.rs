//! Static rules: facts about a [`State`] that need no search.
//!
//! Each rule may miss a case but never claims a false one. `tests/` checks the searches that use
//! them against a plain search, and `tests.rs` checks each rule alone.

use super::Side::{Attacker, Defender};
use super::class::Standing::{Owned, Possible, Spoilable, Threatened};
use super::overview::Ending;
use super::{Overview, Side, Squares, State};

impl Overview {
    /// Whether `side` could win if its opponent helped.
    #[inline(always)]
    pub fn could_win(&self, side: Side) -> bool {
        self.rules().could_win(self.boards(side, Possible), self.boards(side.opponent(), Owned))
    }

    /// The side that has succeeded already: the game is over, or the attacker cannot win it.
    #[inline(always)]
    pub fn settled(&self) -> Option<Side> {
        match self.ending() {
            Some(Ending::Win(winner)) => Some(winner),
            Some(Ending::Draw) => Some(Defender),
            None => (!self.could_win(Attacker)).then_some(Defender),
        }
    }

    /// The boards in which one mark by `side` wins the game.
    #[inline(always)]
    fn winning_boards(&self, side: Side) -> Squares {
        self.boards(side, Threatened) & self.boards(side, Owned).completing()
    }

    /// The boards in which one mark by `side` settles the question in its favour.
    #[inline(always)]
    pub fn settling_boards(&self, side: Side) -> Squares {
        let vital = self
            .rules()
            .vital_boards(self.boards(Attacker, Possible), self.boards(Defender, Owned));
        let spoiling =
            if side == Defender { vital & self.boards(Defender, Spoilable) } else { Squares::NONE };
        self.winning_boards(side) | spoiling
    }

    /// Whether the mover of an unsettled state can settle it in its favour with one mark.
    #[inline(always)]
    pub fn mover_settles(&self) -> bool {
        self.settling_boards(self.mover()).meets(self.playable())
    }

    /// The `free` cells of `board`, less those that let the opponent succeed with its reply.
    /// It holds for an unsettled state in which [`Overview::mover_settles`] is false.
    #[inline(always)]
    pub fn safe_cells(&self, board: usize, free: Squares) -> Squares {
        // The move may take or block its own board, so only threats elsewhere are certain.
        let threats = self.settling_boards(self.mover().opponent()) - Squares::only(board);
        // A tie can complete a line and end the game before the reply.
        let may_end_by_tie = self.rules().ties_count() && free.is_single();
        let fatal = if threats.is_empty() || may_end_by_tie {
            Squares::NONE
        } else {
            threats | !self.open()
        };
        free - fatal
    }

    /// The safe cells of the forced board; none for a free move.
    #[inline(always)]
    pub fn safe_replies(&self) -> Squares {
        self.safe_cells(self.forced.into(), self.forced_cells)
    }

    /// The side that succeeds within two plies whatever its opponent does, if the rules above show it.
    #[inline(always)]
    pub fn foregone(&self) -> Option<Side> {
        if let Some(side) = self.settled() {
            Some(side)
        } else if self.mover_settles() {
            Some(self.mover())
        } else if !self.forced_cells.is_empty() && self.safe_replies().is_empty() {
            Some(self.mover().opponent())
        } else {
            None
        }
    }
}

impl State {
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
        let needed: [u8; 9] = std::array::from_fn(|board| self.class(board).marks_needed[Attacker]);
        // A mark that must go elsewhere, or into a board that is won, does nothing for a line.
        let next_board = self.forced().filter(|_| self.mover() == Attacker);
        let wasted = |line: Squares| {
            next_board.is_some_and(|board| !line.contains(board) || needed[board] == 0)
        };
        let on_line = |line: Squares| {
            line.iter().map(|board| needed[board]).sum::<u8>() + u8::from(wasted(line))
        };
        let marks = Squares::LINES.into_iter().map(on_line).fold(u8::MAX, u8::min);
        marks.saturating_mul(2).saturating_sub(u8::from(self.mover() == Attacker))
    }
}
