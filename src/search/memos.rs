//! The recent results of one thread's [`endgame`](super::endgame) search.
//!
//! A result belongs to the boards and the mover, wherever the mover was sent. So a winning move
//! also serves a free move, and failure with a free move serves every forced one.

use crate::game::{Answer, LaneState, Move, Side, Squares};

/// Few enough slots to stay in the processor's nearest cache.
const SLOT_BITS: u32 = 11;
/// With this bit, those below it are a winning move. Without it, they are the boards that fail.
const SUCCEEDS: u16 = 1 << 9;

pub struct Memos {
    /// Each is a fingerprint. The slot stands for its top bits, which so make room for the result.
    slots: Box<[[u64; 2]; 1 << SLOT_BITS]>,
    /// A part of every fingerprint. Changing it forgets all memos at once.
    era: u64,
}

/// Where a state's memo belongs, and what it is without a result.
#[derive(Clone, Copy)]
pub struct MemoKey {
    slot: usize,
    blank: [u64; 2],
    playable: Squares,
}

impl Memos {
    pub fn new() -> Self {
        Self { slots: bytemuck::zeroed_box(), era: 1 }
    }

    pub const fn clear(&mut self) {
        self.era = self.era.wrapping_add(0x9e37_79b9_7f4a_7c15);
    }

    #[inline(always)]
    pub fn key(&self, state: &LaneState, mover: Side) -> MemoKey {
        let [place, check] = state.fingerprint;
        let place = if mover == Side::Attacker { place } else { !place };
        MemoKey {
            slot: (place >> (u64::BITS - SLOT_BITS)) as usize,
            blank: [place << SLOT_BITS, check ^ self.era],
            playable: state.playable,
        }
    }

    #[inline(always)]
    pub fn recall(&self, MemoKey { slot, blank, playable }: MemoKey) -> Option<Answer> {
        let [first, check] = self.slots[slot];
        if check != blank[1] || (first ^ blank[0]) >> SLOT_BITS != 0 {
            None
        } else if first as u16 & SUCCEEDS == 0 {
            (playable - Squares::from_low_bits(first as u16)).is_empty().then_some(Answer::Fails)
        } else {
            let mv = Move::unpack(first as u8)?;
            playable.contains(mv.board().index()).then_some(Answer::Succeeds(mv))
        }
    }

    #[inline(always)]
    pub fn remember(&mut self, MemoKey { slot, blank, playable }: MemoKey, answer: Answer) {
        let result = match answer {
            Answer::Fails => playable.0,
            Answer::Succeeds(mv) => SUCCEEDS | u16::from(Move::pack(Some(mv))),
        };
        self.slots[slot] = [blank[0] | u64::from(result), blank[1]];
    }
}
