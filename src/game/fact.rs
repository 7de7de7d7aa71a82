//! What is proved about one position, and what it means when two such facts clash.

use super::{Move, Position, Symmetry, Value};
use std::fmt;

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
    /// A value with no move and no distance.
    pub fn of(value: Value) -> Self {
        Self { value, ..Self::default() }
    }

    /// Whether it has a move wherever its value promises the mover anything.
    pub const fn is_secured(self) -> bool {
        self.best.is_some() || self.value.worst() == 0
    }

    /// What both facts say together of `position`.
    pub fn combine(self, other: Self, position: &Position) -> Result<Self, Contradiction> {
        self.and(other).ok_or(Contradiction { position: *position, claims: [self, other] })
    }

    /// As [`Fact::combine`], for facts whose position is not at hand.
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
        Self::of(value.for_opponent())
    }

    /// What a position's value proves of the position after any move.
    pub fn after_any(value: Value) -> Self {
        Self::of(value.least_for_opponent())
    }

    pub fn costing(self, nodes: u64) -> Self {
        Self { cost: (u64::BITS - nodes.leading_zeros()) as u8, ..self }
    }

    /// The same fact about a mirror image of the position.
    pub fn mirrored(self, symmetry: Symmetry) -> Self {
        Self { best: self.best.map(|mv| symmetry.of_move(mv)), ..self }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.value)?;
        self.plies.map_or(Ok(()), |plies| write!(f, " in {plies}"))
    }
}

/// Two facts about one position that cannot both be true. It is the only sign that a fault in a
/// search, in memory or in a source of results ever gives, so the user must hear of it.
#[derive(Clone, Copy, Debug)]
pub struct Contradiction {
    pub position: Position,
    pub claims: [Fact; 2],
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { position, claims: [one, other] } = self;
        write!(
            f,
            "two results contradict each other: {position:?} is `{one}` by one and `{other}` by the other"
        )
    }
}
