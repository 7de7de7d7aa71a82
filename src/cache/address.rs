//! The key that a fact is filed under.

use crate::game::{ExactKey, Fact, Position, Rules, Symmetry};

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
