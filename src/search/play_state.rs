//! A position in which both sides play to win, and its score without search.

use super::table::prefetch;
use crate::eval::Evaluator;
use crate::eval::network::UNIT;
use crate::game::class::effect;
use crate::game::{Key, Move, Position, Side, Squares, State};
use fastrand::Rng;

const SALT: Key = Key::salt(2);
/// A score is the log-odds of the mover's expected result, in [`UNIT`]s. Only the end of the game
/// scores more than this.
pub const SURE: i32 = 12 * UNIT;

/// The expected result, from 0 to 1.
pub fn expectation(score: i32) -> f64 {
    1.0 / (1.0 + (-f64::from(score) / f64::from(UNIT)).exp())
}

/// A position seen both ways. Each view has static rules that the other lacks.
#[derive(Clone, Copy)]
pub struct PlayState {
    attacking: State,
    /// The play network sees this one: its safe moves are those that do not lose at once.
    defending: State,
}

/// A score without search.
#[derive(Clone, Copy, Default)]
pub struct StaticEval {
    pub score: i32,
    /// The static rules gave it, so no search would change it.
    pub is_certain: bool,
}

impl PlayState {
    pub fn new(position: &Position) -> Self {
        let attacking = State::new(position, position.side_to_move());
        Self { attacking, defending: attacking.swapped() }
    }

    #[inline]
    pub fn after(&self, mv: Move) -> Self {
        Self { attacking: self.defending.after(mv), defending: self.attacking.after(mv) }
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.defending.key() ^ SALT
    }

    /// Shows `visit` each legal move with the key after it, until it returns `false`.
    #[inline(always)]
    pub fn visit_moves(&self, mut visit: impl FnMut(Move, Key) -> bool) {
        let state = &self.attacking;
        for board in state.playable().iter() {
            let (key_after, marks) = (state.keys_after(board), state.marks(board));
            for cell in marks.free.iter() {
                let closes = marks.effects[cell] & effect::STAYS_OPEN == 0;
                let open = state.open() - Squares::only_if(board, closes);
                if !visit(Move::at(board, cell), key_after(cell, !open.contains(cell)) ^ SALT) {
                    return;
                }
            }
        }
    }

    /// Starts to load what it takes to evaluate a move and to make it.
    #[inline(always)]
    pub fn prefetch(&self, mv: Move) {
        prefetch(self.attacking.class_after(mv));
        prefetch(self.defending.marks(mv.board().index()));
        let target = self.defending.class_id(mv.cell().index());
        prefetch(&self.defending.rules().marks()[usize::from(target)][Side::Attacker]);
    }

    pub fn cells_left(&self) -> u8 {
        self.attacking.cells_left()
    }

    /// For the mover.
    pub fn static_eval(&self, evaluator: &mut Evaluator) -> StaticEval {
        let assess = || evaluator.assess(&self.defending).logit;
        static_eval(&self.defending, || self.attacking.foregone(), assess)
    }

    /// The move that looks best when each score is raised by less than `noise`, at random.
    pub fn plausible_move(
        &self,
        evaluator: &mut Evaluator,
        noise: i32,
        rng: &mut Rng,
    ) -> Option<Move> {
        let mut best = None;
        self.turn(evaluator);
        for mv in self.attacking.moves() {
            best = best.max(Some((self.evaluate(evaluator, mv).score + rng.i32(0..noise), mv)));
        }
        best.map(|(_, mv)| mv)
    }

    /// Makes the evaluator ready for this position's moves.
    #[inline(always)]
    pub fn turn(&self, evaluator: &mut Evaluator) {
        evaluator.turn_to(&self.attacking);
    }

    /// A legal move's score for the mover. The evaluator must have been [turned](PlayState::turn).
    #[inline(always)]
    pub fn evaluate(&self, evaluator: &mut Evaluator, mv: Move) -> StaticEval {
        let child = self.attacking.after(mv);
        let assess = || evaluator.assess_child(&self.attacking, mv.board().index(), &child).logit;
        let reply = static_eval(&child, || self.defending.peek(mv).foregone(), assess);
        StaticEval { score: -reply.score, ..reply }
    }
}

#[inline(always)]
fn static_eval(
    defending: &State,
    foregone_if_attacking: impl FnOnce() -> Option<Side>,
    assess: impl FnOnce() -> i32,
) -> StaticEval {
    let certain = |score| StaticEval { score, is_certain: true };
    // Sooner is better, and a finished game is soonest.
    let won = || {
        SURE + 1 + i32::from(defending.cells_left()) + 100 * i32::from(defending.ending().is_some())
    };
    let (least, most) = match defending.foregone() {
        Some(Side::Attacker) => return certain(-won()),
        Some(_) => match foregone_if_attacking() {
            Some(Side::Attacker) => return certain(won()),
            Some(_) => return certain(0),
            None => (0, SURE),
        },
        None => (-SURE, if defending.could_win(Side::Defender) { SURE } else { 0 }),
    };
    StaticEval { score: assess().clamp(least, most), is_certain: false }
}
