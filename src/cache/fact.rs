//! What is proved about one position, and the key that it is filed under.

use crate::game::{ExactKey, Move, Position, Rules, Symmetry, Value};

/// Proved knowledge of an unfinished position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fact {
    pub value: Value,
    /// A move that secures the value. With `plies`, it also keeps to that distance.
    pub best: Option<Move>,
    /// The exact distance of a win or a loss.
    pub plies: Option<u8>,
    /// The number of binary digits of the nodes that the proof took.
    pub cost: u8,
}

impl Fact {
    /// What both facts say together, or `None` if they contradict each other.
    pub fn and(self, other: Self) -> Option<Self> {
        if self.plies.zip(other.plies).is_some_and(|(one, two)| one != two) {
            return None;
        }
        let merit = |fact: &Self| (fact.value.worst(), fact.plies.is_some(), fact.best.is_some());
        Some(Self {
            value: self.value.and(other.value)?,
            best: if merit(&other) > merit(&self) { other.best } else { self.best },
            plies: self.plies.or(other.plies),
            cost: self.cost.max(other.cost),
        })
    }

    /// What a move proves of its position, given the value of the position after it.
    pub fn secured_by(mv: Move, next: Value) -> Self {
        let value = next.least_for_opponent();
        Self { value, best: (value != Value::Unknown).then_some(mv), ..Self::default() }
    }

    /// What a position's value proves of the position after the move that secures it.
    pub fn after_best(value: Value) -> Self {
        Self { value: value.for_opponent(), ..Self::default() }
    }

    /// What a position's value proves of the position after any move.
    pub fn after_any(value: Value) -> Self {
        Self { value: value.least_for_opponent(), ..Self::default() }
    }

    pub fn costing(self, nodes: u64) -> Self {
        Self { cost: (u64::BITS - nodes.leading_zeros()) as u8, ..self }
    }

    /// The same fact about a mirror image of the position.
    pub fn mirrored(self, symmetry: Symmetry) -> Self {
        Self { best: self.best.map(|mv| symmetry.of_move(mv)), ..self }
    }
}

/// The same for all mirror images of a position. Files are sorted by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address {
    /// An index into [`Rules::ALL`].
    pub rules: u8,
    pub key: ExactKey,
}

impl Address {
    /// Also the symmetry that turns `position` into the image that is filed.
    pub fn of(position: &Position) -> (Self, Symmetry) {
        let (key, symmetry) = ExactKey::canonical(position);
        (Self { rules: position.rules().index() as u8, key }, symmetry)
    }

    pub fn position(self) -> Option<Position> {
        self.key.position(*Rules::ALL.get(usize::from(self.rules))?)
    }
}

pub type Record = (Address, Fact);
