//! The proof numbers that the network gives a new node, with the recent ones remembered.
//!
//! A proof returns to the same nodes again and again, and the table holds nothing of the children
//! that it has not yet tried.

use super::expansion::Child;
use super::proof_numbers::Numbers;
use crate::eval::Evaluator;
use crate::game::State;

const SLOTS: usize = 1 << 14;

/// Each slot has 32 bits of a key, and the top halves of two floats. A false hit, one in billions,
/// would only mislead the search a little.
pub struct FirstNumbers(Box<[u64; SLOTS]>);

impl FirstNumbers {
    pub fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    /// The evaluator must have been [turned to](Evaluator::turn_to) the parent.
    #[inline(always)]
    pub fn of(&mut self, evaluator: &mut Evaluator, parent: &State, child: &Child) -> Numbers {
        let (slot, check) =
            (&mut self.0[child.key.check as usize % SLOTS], child.key.check >> 32 | 1);
        if *slot >> 32 != check {
            let outlook =
                evaluator.assess_child(parent, child.mv.board().index(), &parent.after(child.mv));
            let Numbers { success, failure } = Numbers::of_outlook(outlook);
            *slot =
                check << 32 | u64::from(success.to_bits() & 0xffff_0000 | failure.to_bits() >> 16);
        }
        let halves = *slot as u32;
        Numbers {
            success: f32::from_bits(halves & 0xffff_0000),
            failure: f32::from_bits(halves << 16),
        }
    }
}
