//! The two parts that the players have in one question.

use std::ops::{Index, IndexMut};

/// A player's part in the question "does the attacker win?".
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// It succeeds by winning.
    Attacker,
    /// It succeeds by drawing or winning.
    Defender,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    #[inline(always)]
    pub const fn opponent(self) -> Self {
        match self {
            Self::Attacker => Self::Defender,
            Self::Defender => Self::Attacker,
        }
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl<T> Index<Side> for [T; 2] {
    type Output = T;

    #[inline(always)]
    fn index(&self, side: Side) -> &T {
        &self[side as usize]
    }
}

impl<T> IndexMut<Side> for [T; 2] {
    #[inline(always)]
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self[side as usize]
    }
}
