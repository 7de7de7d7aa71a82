//! The reduced form of a position that the searches copy and play on.

use super::class::{self, Class, Marks, effect};
use super::overview::FREE_MOVE;
use super::{Key, Overview};
use crate::game::squares::filling_index;
use crate::game::tables::CLASS_OF_FILLING;
use crate::game::{BoardStatus, Move, Player, Position, Question, Square};
use std::ops::Deref;

/// A position seen as attacker against defender, with each board reduced to its class.
/// It has all the methods of its [`Overview`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    boards_key: Key,
    overview: Overview,
    classes: [u16; 9],
}

impl Deref for State {
    type Target = Overview;

    #[inline(always)]
    fn deref(&self) -> &Overview {
        &self.overview
    }
}

impl State {
    pub fn new(position: &Position, attacker: Player) -> Self {
        let question = Question { position: *position, attacker };
        let classes = std::array::from_fn(|index| {
            let board = Square::at(index);
            match position.board_status(board) {
                BoardStatus::Tied => class::TIED,
                BoardStatus::Won(winner) => {
                    class::won(question.side_of(winner), position.free_cells(board))
                }
                BoardStatus::Undecided => {
                    let sides = [attacker, attacker.opponent()];
                    let marks = sides.map(|player| position.marks[index][player.index()]);
                    CLASS_OF_FILLING[filling_index(marks)]
                }
            }
        });
        let blank = Overview::blank(position.rules, question.mover());
        Self::of_classes(classes, blank, position.forced.map(Square::index))
    }

    fn of_classes(classes: [u16; 9], blank: Overview, forced: Option<usize>) -> Self {
        let mut state = Self { boards_key: Key::default(), overview: blank, classes };
        for (board, id) in classes.into_iter().enumerate() {
            state.boards_key = state.boards_key ^ Key::of_board(board, id);
            state.overview.set_board(board, state.class(board).standing, state.class(board).free);
        }
        if let Some(board) = forced {
            state.overview.send_to(board, state.class(board).free);
        }
        state
    }

    /// The same position with attacker and defender exchanged.
    pub fn swapped(&self) -> Self {
        let classes = std::array::from_fn(|board| self.class(board).swapped);
        Self::of_classes(
            classes,
            Overview::blank(self.rules(), self.mover.opponent()),
            self.forced(),
        )
    }

    /// The overview after the mover marks a free cell.
    #[inline(always)]
    pub fn peek(&self, mv: Move) -> Overview {
        let (board, cell) = (mv.board().index(), mv.cell().index());
        // These spare a look at the next class, which is seldom in the processor's cache.
        let Marks { effects, next_free, .. } = self.marks(board);
        let standings = (effects[cell] >> effect::FIRST_STANDING) as u8;
        let free = next_free[cell];
        let mut next = self.overview;
        next.set_board(board, [standings & 15, standings >> 4], free);
        next.mover = self.mover.opponent();
        next.send_to(cell, if cell == board { free } else { self.class(cell).free });
        next
    }

    /// The state after the mover marks a free cell.
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let (board, overview) = (mv.board().index(), self.peek(mv));
        let id = self.marks(board).next[mv.cell().index()];
        let change = Key::of_board(board, self.classes[board]) ^ Key::of_board(board, id);
        // A copy with one entry overwritten would stall the wide load that next reads it.
        let classes = std::array::from_fn(|other| {
            if other as u16 == board as u16 { id } else { self.classes[other] }
        });
        Self { boards_key: self.boards_key ^ change, overview, classes }
    }

    /// The legal moves, provided that the game is not over.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.playable()
            .iter()
            .flat_map(|board| self.class(board).free.iter().map(move |cell| Move::at(board, cell)))
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        self.boards_key
            ^ Key::of_turn(self.rules().index(), self.mover().index(), self.forced.into())
    }

    /// Gives the key of the state after each move in one board, more cheaply than making them.
    #[inline(always)]
    pub fn keys_after(&self, board: usize) -> impl Fn(usize, bool) -> Key {
        let others = self.boards_key ^ Key::of_board(board, self.classes[board]);
        let next = &self.marks(board).next;
        let (rules, opponent) = (self.rules().index(), self.mover().opponent().index());
        #[inline(always)]
        move |cell, gives_free_move| {
            let forced = if gives_free_move { FREE_MOVE.into() } else { cell };
            others ^ Key::of_board(board, next[cell]) ^ Key::of_turn(rules, opponent, forced)
        }
    }

    #[inline(always)]
    pub const fn class_id(&self, board: usize) -> u16 {
        self.classes[board]
    }

    #[inline(always)]
    pub fn class(&self, board: usize) -> &'static Class {
        &self.rules().classes()[usize::from(self.classes[board])]
    }

    /// The class of a move's board after it.
    #[inline(always)]
    pub fn class_after(&self, mv: Move) -> &'static Class {
        &self.rules().classes()[usize::from(self.marks(mv.board().index()).next[mv.cell().index()])]
    }

    /// What the mover's marks do to a board.
    #[inline(always)]
    pub fn marks(&self, board: usize) -> &'static Marks {
        &self.rules().marks()[usize::from(self.classes[board])][self.mover()]
    }

    /// The number of playable cells, which no game from here can outlast.
    pub fn cells_left(&self) -> u8 {
        (0..9).map(|board| self.class(board).free_count).sum()
    }
}
