//! What a certificate claims, and the strategies that it takes to prove that.

use crate::game::{Outcome, Player, Position, Question, Value};

/// What a valid certificate proves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// With its rule set.
    pub position: Position,
    /// For the side to move.
    pub value: Value,
}

/// What one strategy must achieve against every reply.
#[derive(Clone, Copy)]
pub struct Goal {
    pub player: Player,
    /// Otherwise a draw is enough.
    pub must_win: bool,
}

impl Claim {
    /// In the order in which they are written. An unknown value has none.
    pub(crate) fn goals(&self) -> Vec<Goal> {
        let (mover, other) =
            (self.position.side_to_move(), self.position.side_to_move().opponent());
        let wins = |player| Goal { player, must_win: true };
        let holds = |player| Goal { player, must_win: false };
        match self.value {
            Value::Win => vec![wins(mover)],
            Value::Loss => vec![wins(other)],
            Value::Draw => vec![holds(mover), holds(other)],
            Value::AtLeastDraw => vec![holds(mover)],
            Value::AtMostDraw => vec![holds(other)],
            Value::Unknown => vec![],
        }
    }
}

impl Goal {
    pub const fn word(self) -> &'static str {
        if self.must_win { "wins" } else { "does-not-lose" }
    }

    /// The question whose answer shows whether the goal can be met.
    pub const fn question(self, position: Position) -> Question {
        let attacker = if self.must_win { self.player } else { self.player.opponent() };
        Question { position, attacker }
    }

    /// Whether the goal is met or missed here, or `None` if play must go on.
    #[inline]
    pub fn is_met(self, position: &Position) -> Option<bool> {
        match position.outcome() {
            Some(Outcome::Win(winner)) => Some(winner == self.player),
            Some(Outcome::Draw) => Some(!self.must_win),
            // Shortcut: a side that would not win even with every board still open to it, does not win.
            None => (!self.must_win && !position.could_win(self.player.opponent())).then_some(true),
        }
    }
}
