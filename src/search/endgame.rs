//! Plain depth-first search for small subtrees, where most nodes of a proof lie.
//!
//! With no network, no proof numbers and no shared table, a node costs a small part of what it
//! does in [`proof`](super::proof). One bad guess can cost this search everything, so it gets few
//! nodes, and gives up when they are spent.

use super::memos::Memos;
use super::table::prefetch;
use crate::eval::network::head_index;
use crate::eval::ordering::Context;
use crate::eval::{InstructionSet, Kernel, Network, Task};
use crate::game::{
    Answer, BoardMoves, LANES, LaneState, Lanes, Move, Rules, SQUARE_LANES, Side, Squares, State,
    Turn,
};

/// The rank of a move that is not to be tried. Any other is a penalty above four bits for a label.
const NO_MOVE: u16 = u16::MAX;
const CELLS: [u16; LANES] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 0, 0, 0, 0, 0, 0];

/// One thread's search of small subtrees.
pub struct Endgame {
    network: Network,
    instruction_set: InstructionSet,
    rules: Rules,
    nodes_left: u32,
    memos: Memos,
    /// By board, the moves of a free move between its two passes.
    unranked: Box<[BoardMoves<[u16; LANES]>; 9]>,
}

/// How the search of a node ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Fails,
    Succeeds(Move),
    OutOfNodes,
}

impl Outcome {
    #[inline(always)]
    const fn answer(self) -> Option<Answer> {
        match self {
            Self::Fails => Some(Answer::Fails),
            Self::Succeeds(mv) => Some(Answer::Succeeds(mv)),
            Self::OutOfNodes => None,
        }
    }
}

impl Endgame {
    pub fn new(network: Network, instruction_set: InstructionSet) -> Self {
        Self {
            network,
            instruction_set,
            rules: Rules::Standard,
            nodes_left: 0,
            memos: Memos::new(),
            unranked: Box::default(),
        }
    }

    /// Forgets earlier results, so that node counts do not depend on them.
    pub const fn clear(&mut self) {
        self.memos.clear();
    }

    /// Searches a state that is not foregone. Returns the answer, unless it takes more than
    /// `nodes`, and the nodes used.
    #[inline]
    pub fn solve(&mut self, state: &State, nodes: u32) -> (Option<Answer>, u32) {
        self.prepare(state.rules(), nodes);
        let answer = self.instruction_set.run(Root { endgame: self, state }).answer();
        (answer, nodes - self.nodes_left)
    }

    /// The answer for a state that is not foregone, if it takes few nodes.
    #[inline(always)]
    pub fn glance<K: Kernel>(
        &mut self,
        kernel: K,
        state: &LaneState,
        turn: Turn,
        nodes: u32,
    ) -> Option<Answer> {
        self.prepare(turn.rules, nodes);
        self.visit(kernel, state, turn).answer()
    }

    #[inline(always)]
    fn prepare(&mut self, rules: Rules, nodes: u32) {
        if self.rules != rules {
            self.rules = rules;
            self.clear();
        }
        self.nodes_left = nodes;
    }

    #[inline(always)]
    fn visit<K: Kernel>(&mut self, kernel: K, state: &LaneState, turn: Turn) -> Outcome {
        let endgame = self;
        match (turn.rules, turn.mover) {
            (Rules::Standard, Side::Attacker) => {
                Node::<true, true> { endgame, state }.visit(kernel)
            }
            (Rules::Standard, Side::Defender) => {
                Node::<true, false> { endgame, state }.visit(kernel)
            }
            (_, Side::Attacker) => Node::<false, true> { endgame, state }.visit(kernel),
            (_, Side::Defender) => Node::<false, false> { endgame, state }.visit(kernel),
        }
    }
}

struct Root<'a> {
    endgame: &'a mut Endgame,
    state: &'a State,
}

impl Task for Root<'_> {
    type Output = Outcome;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Outcome {
        self.endgame.visit(kernel, &LaneState::of(self.state), Turn::of(self.state))
    }
}

/// The parameters give the compiler the [`Turn`], with which it drops the other cases.
struct Node<'a, const IS_STANDARD: bool, const MOVER_ATTACKS: bool> {
    endgame: &'a mut Endgame,
    state: &'a LaneState,
}

impl<const IS_STANDARD: bool, const MOVER_ATTACKS: bool> Node<'_, IS_STANDARD, MOVER_ATTACKS> {
    const MOVER: Side = if MOVER_ATTACKS { Side::Attacker } else { Side::Defender };

    #[inline(always)]
    const fn turn(&self) -> Turn {
        Turn {
            rules: if IS_STANDARD { Rules::Standard } else { self.endgame.rules },
            mover: Self::MOVER,
        }
    }

    #[inline(always)]
    fn visit<K: Kernel>(self, kernel: K) -> Outcome {
        if self.endgame.nodes_left == 0 {
            return Outcome::OutOfNodes;
        }
        self.endgame.nodes_left -= 1;
        if self.state.playable.is_single() {
            kernel.enter(Forced(self))
        } else {
            kernel.enter(Free(self))
        }
    }

    #[inline(always)]
    fn recall_or(mut self, search: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        let key = self.endgame.memos.key(self.state, Self::MOVER);
        if let Some(answer) = self.endgame.memos.recall(key) {
            return answer.winning_move().map_or(Outcome::Fails, Outcome::Succeeds);
        }
        let outcome = search(&mut self);
        if let Some(answer) = outcome.answer() {
            self.endgame.memos.remember(key, answer);
        }
        outcome
    }

    /// [`Outcome::Fails`] means that this move does.
    #[inline(always)]
    fn try_move<K: Kernel>(&mut self, kernel: K, board: usize, cell: usize) -> Outcome {
        for marks in self.state.marks_after(self.turn(), board, cell) {
            prefetch(marks);
        }
        let state = &self.state.after(kernel.lanes(), self.turn(), board, cell);
        let endgame = &mut *self.endgame;
        let reply = if MOVER_ATTACKS {
            Node::<IS_STANDARD, false> { endgame, state }.visit(kernel)
        } else {
            Node::<IS_STANDARD, true> { endgame, state }.visit(kernel)
        };
        match reply {
            Outcome::Succeeds(_) => Outcome::Fails,
            Outcome::Fails => Outcome::Succeeds(Move::at(board, cell)),
            Outcome::OutOfNodes => reply,
        }
    }

    /// A lane to a cell. The lower its rank, the sooner a move is tried.
    #[inline(always)]
    fn ranks<L: Lanes>(&self, context: &Context<L>, moves: &BoardMoves<L>, labels: L) -> L {
        let (lanes, turn) = (moves.effects, self.turn());
        let weights = &self.endgame.network.ordering[head_index(turn)];
        let penalties = context.penalties(weights, self.state, turn, moves);
        let is_shut = (lanes.splat(moves.open.0) & lanes.load(&SQUARE_LANES)).is_zero();
        penalties.shift_left::<4>() | labels | is_shut
    }

    #[inline(always)]
    fn try_in_order<K: Kernel>(&mut self, kernel: K, moves: &BoardMoves<K::Lanes>) -> Outcome {
        let lanes = kernel.lanes();
        let mut ranks = self.ranks(&Context::of(lanes, self.state), moves, lanes.load(&CELLS));
        for _ in 0..moves.open.len() {
            let best = ranks.least();
            ranks = ranks | ranks.equals(lanes.splat(best));
            let outcome = self.try_move(kernel, moves.board, usize::from(best % 16));
            if outcome != Outcome::Fails {
                return outcome;
            }
        }
        Outcome::Fails
    }

    /// Half of the free moves need no order, so a first pass finds out.
    #[inline(always)]
    fn try_all_boards<K: Kernel>(&mut self, kernel: K) -> Outcome {
        let (lanes, turn) = (kernel.lanes(), self.turn());
        let (mut boards, mut cells, mut count) = (Squares::NONE, Squares::NONE, 0);
        for board in self.state.playable.iter() {
            let moves = self.state.board_moves(lanes, turn, board);
            if let Some(cell) = moves.succeeding.iter().next() {
                return Outcome::Succeeds(Move::at(board, cell));
            }
            boards |= Squares::only_if(board, !moves.open.is_empty());
            cells |= moves.open;
            count += moves.open.len();
            self.endgame.unranked[board] = moves.map(Lanes::store);
        }
        if count < 2 {
            let Some((board, cell)) = boards.iter().zip(cells.iter()).next() else {
                return Outcome::Fails;
            };
            return self.try_move(kernel, board, cell);
        }
        self.try_boards_in_order(kernel, boards, count)
    }

    /// For `count` moves, which are in [`Endgame::unranked`].
    #[inline(always)]
    fn try_boards_in_order<K: Kernel>(
        &mut self,
        kernel: K,
        boards: Squares,
        count: u32,
    ) -> Outcome {
        let lanes = kernel.lanes();
        let context = Context::of(lanes, self.state);
        // `bests` has each cell's best rank in any board, labelled with that board.
        let (mut ranks, mut bests) = ([lanes.splat(NO_MOVE); 9], lanes.splat(NO_MOVE));
        for board in boards.iter() {
            let moves = self.endgame.unranked[board].map(
                #[inline(always)]
                |stored| lanes.load(&stored),
            );
            ranks[board] = self.ranks(&context, &moves, lanes.splat(board as u16));
            bests = bests.min(ranks[board]);
        }
        for _ in 0..count {
            let best = bests.least();
            let board = usize::from(best % 16);
            let cell = bests.equals(lanes.splat(best)).squares().0.trailing_zeros() as usize;
            let outcome = self.try_move(kernel, board, cell);
            if outcome != Outcome::Fails {
                return outcome;
            }
            let is_tried = lanes.splat(Squares::only(cell).0).equals(lanes.load(&SQUARE_LANES));
            ranks[board] = ranks[board] | is_tried;
            bests = ranks[0];
            for &of_board in &ranks[1..] {
                bests = bests.min(of_board);
            }
        }
        Outcome::Fails
    }
}

/// A node with one board to play in.
struct Forced<N>(N);

impl<const IS_STANDARD: bool, const MOVER_ATTACKS: bool> Task
    for Forced<Node<'_, IS_STANDARD, MOVER_ATTACKS>>
{
    type Output = Outcome;

    /// With less than two moves to try, a memo would cost more than it saves.
    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Outcome {
        let Self(mut node) = self;
        let board = node.state.playable.0.trailing_zeros() as usize;
        let moves = node.state.board_moves(kernel.lanes(), node.turn(), board);
        if let Some(cell) = moves.succeeding.iter().next() {
            Outcome::Succeeds(Move::at(board, cell))
        } else if moves.open.len() >= 2 {
            node.recall_or(
                #[inline(always)]
                |node| node.try_in_order(kernel, &moves),
            )
        } else if let Some(cell) = moves.open.iter().next() {
            node.try_move(kernel, board, cell)
        } else {
            Outcome::Fails
        }
    }
}

/// A node with several boards to play in.
struct Free<N>(N);

impl<const IS_STANDARD: bool, const MOVER_ATTACKS: bool> Task
    for Free<Node<'_, IS_STANDARD, MOVER_ATTACKS>>
{
    type Output = Outcome;

    #[inline(always)]
    fn run<K: Kernel>(self, kernel: K) -> Outcome {
        self.0.recall_or(
            #[inline(always)]
            |node| node.try_all_boards(kernel),
        )
    }
}
