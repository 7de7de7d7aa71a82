//! One way to understand a text as moves, whether or not they are legal.

use super::notation::MoveNotation;
use crate::game::{Move, Player, Position};

#[derive(Clone)]
pub struct Written {
    pub text: String,
    /// Counted from 0.
    pub line: usize,
    /// `None` if the text is no move in this notation.
    pub mv: Option<Move>,
}

#[derive(Clone)]
pub struct List {
    pub written: Vec<Written>,
    pub notation: MoveNotation,
    /// Who made the first move, or each move, if the text says.
    pub sides: Vec<Player>,
}

impl List {
    /// Longer than any game with a slip, so the rest of a list need not be looked at.
    pub const LONGEST: usize = 100;

    pub fn moves(&self) -> impl Iterator<Item = Option<Move>> + Clone {
        self.written.iter().map(|written| written.mv)
    }

    /// The moves before the first that is not legal.
    pub fn legal_start(&self, from: &Position) -> Vec<Move> {
        let play = |position: &mut Position, mv: Option<Move>| {
            *position = position.play(mv?).ok()?;
            mv
        };
        self.moves().scan(*from, play).collect()
    }

    pub fn is_legal(&self, from: &Position) -> bool {
        are_legal(from, self.moves())
    }

    /// The moves that are in the board that the move before them names. In a wrong notation, about
    /// one in nine is. Where only cells are written all are, which shows little.
    pub fn links(&self) -> usize {
        let is_link = |pair: &&[Written]| {
            pair[0].mv.zip(pair[1].mv).is_some_and(|(mv, next)| mv.cell() == next.board())
        };
        let links = self.written.windows(2).filter(is_link).count();
        if self.notation == MoveNotation::Cells { links / 4 } else { links }
    }
}

pub fn are_legal(from: &Position, moves: impl IntoIterator<Item = Option<Move>>) -> bool {
    moves.into_iter().try_fold(*from, |position, mv| position.play(mv?).ok()).is_some()
}
