//! What is proved about a position.

use super::{Outcome, Player, Side};
use std::fmt;

/// What is proved for the side to move, with best play by both. No estimate ever sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    /// The side to move wins.
    Win,
    /// Neither side can force a win.
    Draw,
    /// The side to move loses.
    Loss,
    /// The side to move does not lose.
    AtLeastDraw,
    /// The side to move does not win.
    AtMostDraw,
    /// Nothing is proved.
    #[default]
    Unknown,
}

impl Value {
    pub(crate) const ALL: [Self; 6] =
        [Self::Unknown, Self::Win, Self::Draw, Self::Loss, Self::AtLeastDraw, Self::AtMostDraw];

    /// The word in the `result` column.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Win => "win",
            Self::Draw => "draw",
            Self::Loss => "loss",
            Self::AtLeastDraw => "at-least-draw",
            Self::AtMostDraw => "at-most-draw",
            Self::Unknown => "unknown",
        }
    }

    /// Whether this is a win, a draw or a loss.
    pub const fn is_exact(self) -> bool {
        matches!(self, Self::Win | Self::Draw | Self::Loss)
    }

    /// The same fact from the other side's point of view.
    pub const fn for_opponent(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Loss => Self::Win,
            Self::AtLeastDraw => Self::AtMostDraw,
            Self::AtMostDraw => Self::AtLeastDraw,
            same => same,
        }
    }

    /// What two facts prove together, or `None` if they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        Self::between(self.worst().max(other.worst()), self.best().min(other.best()))
    }

    /// The value with these bounds, in half points.
    pub(crate) fn between(worst: u8, best: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|value| (value.worst(), value.best()) == (worst, best))
    }

    /// Only what the other side is sure to get, with nothing said of what more it might.
    pub(crate) fn least_for_opponent(self) -> Self {
        Self::between(self.for_opponent().worst(), 2).unwrap_or_default()
    }

    /// The lowest score that is still possible, in half points.
    pub(crate) const fn worst(self) -> u8 {
        match self {
            Self::Win => 2,
            Self::Draw | Self::AtLeastDraw => 1,
            _ => 0,
        }
    }

    /// The highest score that is still possible, in half points.
    pub(crate) const fn best(self) -> u8 {
        2 - self.for_opponent().worst()
    }

    pub(crate) fn of_outcome(outcome: Outcome, side: Player) -> Self {
        match outcome {
            Outcome::Draw => Self::Draw,
            Outcome::Win(winner) if winner == side => Self::Win,
            Outcome::Win(_) => Self::Loss,
        }
    }

    /// What it proves for a `mover` on one side of a question that the `successful` side succeeds.
    pub(crate) const fn of_success(mover: Side, successful: Side) -> Self {
        match (mover, successful) {
            (Side::Attacker, Side::Attacker) => Self::Win,
            (Side::Attacker, Side::Defender) => Self::AtMostDraw,
            (Side::Defender, Side::Attacker) => Self::Loss,
            (Side::Defender, Side::Defender) => Self::AtLeastDraw,
        }
    }

    /// The side that succeeds in a question in which the mover is on this side, if this value tells.
    pub(crate) const fn successful_side(self, mover: Side) -> Option<Side> {
        let for_attacker = match mover {
            Side::Attacker => self,
            Side::Defender => self.for_opponent(),
        };
        match for_attacker {
            Self::Win => Some(Side::Attacker),
            Self::Draw | Self::Loss | Self::AtMostDraw => Some(Side::Defender),
            Self::AtLeastDraw | Self::Unknown => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
