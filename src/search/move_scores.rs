//! The play network's scores of moves, with the recent ones remembered. Each deeper search, and each
//! later move of a game, meets most of them again.

use super::play_state::{PlayState, StaticEval};
use super::table::prefetch;
use crate::eval::Evaluator;
use crate::game::{Key, Move};

const SLOTS: usize = 1 << 14;
/// A slot has a score in its low 16 bits, then whether that is certain, and then the top of a key.
const KEY_SHIFT: u32 = 17;

pub struct MoveScores {
    pub evaluator: Evaluator,
    slots: Box<[u64; SLOTS]>,
}

impl MoveScores {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, slots: bytemuck::zeroed_box() }
    }

    /// Makes ready for the moves of a node, and starts to load the slots of those that are wanted.
    #[inline(always)]
    pub fn turn_to(&mut self, node: &PlayState, is_wanted: impl Fn(Move) -> bool) {
        node.turn(&mut self.evaluator);
        node.visit_moves(|mv, key| {
            if is_wanted(mv) {
                prefetch(&self.slots[key.check as usize % SLOTS]);
                node.prefetch(mv);
            }
            true
        });
    }

    /// As [`PlayState::evaluate`]. `key` is that of the position after the move.
    #[inline(always)]
    pub fn of(&mut self, node: &PlayState, mv: Move, key: Key) -> StaticEval {
        let (slot, check) = (&mut self.slots[key.check as usize % SLOTS], key.check >> KEY_SHIFT);
        if *slot >> KEY_SHIFT != check {
            let StaticEval { score, is_certain } = node.evaluate(&mut self.evaluator, mv);
            *slot = check << KEY_SHIFT | u64::from(is_certain) << 16 | u64::from(score as u16);
        }
        StaticEval { score: (*slot as i16).into(), is_certain: *slot >> 16 & 1 == 1 }
    }
}

#[test]
fn a_remembered_score_is_the_one_that_the_network_gives() {
    use crate::eval::{InstructionSet, Networks};
    let evaluator = || Evaluator::new(Networks::built_in().play, InstructionSet::fastest());
    let (mut scores, mut plain) = (MoveScores::new(evaluator()), evaluator());
    let positions = crate::testing::random_positions(10);
    for position in positions.iter().chain(&positions).filter(|it| it.outcome().is_none()) {
        let (node, mut moves) = (PlayState::new(position), vec![]);
        scores.turn_to(&node, |_| true);
        node.visit_moves(|mv, key| {
            let (found, reply) =
                (scores.of(&node, mv, key), node.after(mv).static_eval(&mut plain));
            assert_eq!((found.score, found.is_certain), (-reply.score, reply.is_certain));
            assert_eq!(key, node.after(mv).key());
            moves.push(mv);
            true
        });
        assert!(position.legal_moves().eq(moves));
    }
}
