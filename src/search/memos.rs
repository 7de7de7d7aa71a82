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

#[test]
fn a_memo_serves_just_the_turns_that_it_proves() {
    use crate::game::{Player, Position, Rules, State};
    let mut state = LaneState::of(&State::new(&Position::start(Rules::Standard), Player::X));
    let (mut memos, win) = (Memos::new(), Answer::Succeeds(Move::at(4, 8)));
    let mut key = |memos: &Memos, playable, mover| {
        state.playable = playable;
        memos.key(&state, mover)
    };
    let turns = [Squares::only(4), Squares::only(0), Squares::ALL];
    let fails = Some(Answer::Fails);
    for (playable, answer, expected) in [
        (Squares::only(4), win, [Some(win), None, Some(win)]),
        (Squares::ALL, win, [Some(win), None, Some(win)]),
        (Squares::only(4), Answer::Fails, [fails, None, None]),
        (Squares::ALL, Answer::Fails, [fails; 3]),
    ] {
        memos.remember(key(&memos, playable, Side::Attacker), answer);
        assert_eq!(turns.map(|turn| memos.recall(key(&memos, turn, Side::Attacker))), expected);
        assert_eq!(memos.recall(key(&memos, playable, Side::Defender)), None);
        memos.clear();
        assert_eq!(memos.recall(key(&memos, playable, Side::Attacker)), None);
    }
}
