//! Plain depth-first search for small subtrees, where most nodes of a proof lie.
//!
//! With no network, no proof numbers and no shared table, a node costs a small part of what it
//! does in [`proof`](super::proof). One bad guess can cost this search everything, so it gets few
//! nodes, and gives up when they are spent.

use crate::eval::features::Roles;
use crate::eval::network::head_index;
use crate::eval::{InstructionSet, Kernel, Network, Task, ordering};
use crate::game::{Answer, Key, Move, Rules, Side, State};

const MEMO_BITS: u32 = 13;

/// A recent result: the key, with its lowest bit replaced by whether the mover succeeds.
type Memo = Key;

/// One thread's search of small subtrees.
pub struct Endgame {
    network: Network,
    instruction_set: InstructionSet,
    nodes_left: u32,
    /// Moves with their promise above them, for all nodes on the path, as a stack.
    moves: Vec<i32>,
    /// Small enough to stay in the processor's cache. Like the table, it checks 64 bits and more.
    memos: Vec<Memo>,
}

impl Endgame {
    pub const fn new(network: Network, instruction_set: InstructionSet) -> Self {
        Self { network, instruction_set, nodes_left: 0, moves: vec![], memos: vec![] }
    }

    /// Forgets earlier results, so that node counts do not depend on them.
    pub fn clear(&mut self) {
        self.memos.clear();
    }

    /// Searches a state that is not foregone. Returns the answer, unless it takes more than
    /// `nodes`, and the nodes used.
    pub fn solve(&mut self, state: &State, nodes: u32) -> (Option<Answer>, u32) {
        self.memos.resize(1 << MEMO_BITS, Memo::default());
        self.nodes_left = nodes;
        let (kernel, endgame) = (self.instruction_set, &mut *self);
        let answer = match (state.rules(), state.mover()) {
            (Rules::Standard, Side::Attacker) => kernel.run(Node::<true, true> { endgame, state }),
            (Rules::Standard, Side::Defender) => kernel.run(Node::<true, false> { endgame, state }),
            (_, Side::Attacker) => kernel.run(Node::<false, true> { endgame, state }),
            (_, Side::Defender) => kernel.run(Node::<false, false> { endgame, state }),
        };
        (answer, nodes - self.nodes_left)
    }

    /// Pushes the moves that the static rules leave open, or returns one that they show to succeed.
    #[inline(always)]
    fn list_moves(&mut self, state: &State) -> Option<Move> {
        let (weights, roles) = (&self.network.ordering[head_index(state)], Roles::of(state));
        state.open_moves(
            #[inline(always)]
            |mv, next| {
                let promise =
                    ordering::promise(weights, ordering::features(state, roles, mv, &next));
                self.moves.push(promise << 8 | i32::from(Move::pack(Some(mv))));
            },
        )
    }

    #[inline(always)]
    const fn slot(key: Key) -> usize {
        (key.place >> (u64::BITS - MEMO_BITS)) as usize
    }

    /// Whether the mover succeeds, if that is remembered.
    #[inline(always)]
    fn recall(&self, key: Key) -> Option<bool> {
        let memo = self.memos[Self::slot(key)];
        (memo.check == key.check && memo.place | 1 == key.place | 1).then_some(memo.place & 1 == 1)
    }

    #[inline(always)]
    fn remember(&mut self, key: Key, succeeds: bool) {
        self.memos[Self::slot(key)] = Memo { place: key.place & !1 | u64::from(succeeds), ..key };
    }

    /// Takes the most promising of the moves from `index` on. Most nodes need only their first.
    #[inline(always)]
    fn take_best(&mut self, index: usize) -> Option<Move> {
        let (first, others) = self.moves[index..].split_first_mut()?;
        let mut best = *first;
        for other in others {
            (best, *other) = (best.max(*other), best.min(*other));
        }
        Move::unpack(best as u8)
    }
}

/// The parameters repeat what the state says. With them the compiler drops the other cases.
struct Node<'a, const IS_STANDARD: bool, const MOVER_ATTACKS: bool> {
    endgame: &'a mut Endgame,
    state: &'a State,
}

impl<const IS_STANDARD: bool, const MOVER_ATTACKS: bool> Task
    for Node<'_, IS_STANDARD, MOVER_ATTACKS>
{
    type Output = Option<Answer>;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Option<Answer> {
        let Self { endgame, state } = self;
        let rules = if IS_STANDARD { Rules::Standard } else { state.rules() };
        let state =
            &state.restated(rules, if MOVER_ATTACKS { Side::Attacker } else { Side::Defender });
        endgame.nodes_left = endgame.nodes_left.checked_sub(1)?;
        let first = endgame.moves.len();
        let mut answer = Some(endgame.list_moves(state).map_or(Answer::Fails, Answer::Succeeds));
        let mut index = first;
        while answer == Some(Answer::Fails)
            && let Some(mv) = endgame.take_best(index)
        {
            index += 1;
            let child = &state.after(mv);
            let key = child.key();
            let child_succeeds = endgame.recall(key).or_else(
                #[inline(always)]
                || {
                    let found = if MOVER_ATTACKS {
                        kernel.enter(Node::<IS_STANDARD, false> { endgame, state: child })
                    } else {
                        kernel.enter(Node::<IS_STANDARD, true> { endgame, state: child })
                    };
                    let succeeds = found? != Answer::Fails;
                    endgame.remember(key, succeeds);
                    Some(succeeds)
                },
            );
            answer = child_succeeds
                .map(|succeeds| if succeeds { Answer::Fails } else { Answer::Succeeds(mv) });
        }
        endgame.moves.truncate(first);
        answer
    }
}
