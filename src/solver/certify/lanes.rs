//! The walk of a subtree that the table knows nothing of, where nearly all of a certificate lies.
//!
//! It is for `standard` rules and no horizon. There the opponent's own move never meets the prover's
//! goal, and the static rules tell for all replies at once which of them one mark punishes.

use super::Written;
use super::node::{AttackerMarks, Node};
use super::walk::{Outbox, Walker};
use crate::certificate::Goal;
use crate::eval::{Kernel, Task};
use crate::game::{Answer, LaneState, Lanes, Move, Rules, SQUARE_LANES, Side, Squares, Turn};
use crate::search::proof;

/// A move that takes more nodes to find is left to the general walk.
const GLANCE_NODES: u32 = 100;

/// Whether [`list`] can walk a node's subtree.
pub fn suits(node: &Node) -> bool {
    node.goal.horizon.is_none() && node.state.rules() == Rules::Standard
}

/// Writes an unfinished node at which the opponent is to move.
pub fn list(walker: &mut Walker, node: &Node, send: Outbox) -> Written {
    let instruction_set = walker.pool.instruction_set();
    let (subtree, state) =
        (&mut Subtree { walker, goal: node.goal, send }, &LaneState::of(&node.state));
    let (marks, is_free) = (node.marks, node.state.forced().is_none());
    if node.goal.must_win {
        instruction_set.run(Replies::<true> { subtree, state, marks, is_free })
    } else {
        instruction_set.run(Replies::<false> { subtree, state, marks, is_free })
    }
}

struct Subtree<'a, 'p> {
    walker: &'a mut Walker<'p>,
    goal: Goal,
    send: Outbox<'a>,
}

struct Replies<'a, 'w, 'p, const MUST_WIN: bool> {
    subtree: &'a mut Subtree<'w, 'p>,
    state: &'a LaneState,
    marks: AttackerMarks,
    is_free: bool,
}

impl<const MUST_WIN: bool> Task for Replies<'_, '_, '_, MUST_WIN> {
    type Output = Written;

    #[inline(always)]
    fn run<K: Kernel>(mut self, kernel: K) -> Written {
        let (lanes, state) = (kernel.lanes(), self.state);
        let forced = (!self.is_free).then(|| state.playable.0.trailing_zeros() as usize);
        let key = self.marks.key(state.fingerprint, forced, None);
        if !self.subtree.walker.open_listing(key, state.cells_left, false) {
            return Ok(());
        }
        self.subtree.walker.flush_if_full(self.subtree.send)?;
        for board in state.playable.iter() {
            let moves = state.board_moves(lanes, Self::OPPONENT, board);
            let playable =
                moves.gives_free_move.choose(moves.open_boards, lanes.load(&SQUARE_LANES));
            let settling = (moves.settling_boards[Self::PROVER.mover] & playable).store();
            let safe_replies = moves.safe_replies.store();
            let freeing = moves.gives_free_move.squares();
            for cell in Squares(state.free[board]).iter() {
                let reply = Move::at(board, cell);
                self.subtree.walker.chunk.put_reply(reply);
                let is_free = freeing.contains(cell);
                if settling[cell] == 0 {
                    self.answer(kernel, reply, is_free, Squares(safe_replies[cell]))?;
                } else if self.subtree.walker.chunk.is_compact {
                    self.subtree.walker.chunk.put_search();
                } else {
                    let board = settling[cell].trailing_zeros() as usize;
                    let marks = state.marks_in(Self::OPPONENT, reply, board);
                    let last = Move::at(board, marks.finishing_cell.into());
                    self.subtree.walker.chunk.put_move(last, is_free);
                }
            }
        }
        self.subtree.walker.chunk.close_listing();
        Ok(())
    }
}

impl<const MUST_WIN: bool> Replies<'_, '_, '_, MUST_WIN> {
    const PROVER: Turn = Turn {
        rules: Rules::Standard,
        mover: if MUST_WIN { Side::Attacker } else { Side::Defender },
    };
    const OPPONENT: Turn = Turn { mover: Self::PROVER.mover.opponent(), ..Self::PROVER };

    /// Writes what follows a reply that one mark does not punish.
    #[inline(always)]
    fn answer<K: Kernel>(
        &mut self,
        kernel: K,
        reply: Move,
        is_free: bool,
        safe: Squares,
    ) -> Written {
        let (state, marks) = Self::after(kernel, self.state, self.marks, Self::OPPONENT, reply);
        let Subtree { walker, goal, send } = self.subtree;
        let depth = walker.path.len();
        walker.path.push(reply);
        debug_assert!(Node::new(&walker.path.position(), *goal).is_met().is_none());
        let mv = if safe.is_single() {
            Some(Move::at(reply.cell().index(), safe.0.trailing_zeros() as usize))
        } else {
            let answer =
                proof::endgame(walker.pool).glance(kernel, &state, Self::PROVER, GLANCE_NODES);
            answer.and_then(Answer::winning_move)
        };
        let Some(mv) = mv else {
            // The search that came this way may have found the rest in the table.
            let node = Node::new(&walker.path.position(), *goal);
            walker.follow(&node, true, send)?;
            walker.path.truncate(depth);
            return Ok(());
        };
        walker.chunk.put_move(mv, is_free);
        walker.path.push(mv);
        let (state, marks) = Self::after(kernel, &state, marks, Self::PROVER, mv);
        let is_free = !state.open().contains(mv.cell().index());
        kernel.enter(Replies::<MUST_WIN> {
            subtree: self.subtree,
            state: &state,
            marks,
            is_free,
        })?;
        self.subtree.walker.path.truncate(depth);
        Ok(())
    }

    #[inline(always)]
    fn after<K: Kernel>(
        kernel: K,
        state: &LaneState,
        marks: AttackerMarks,
        turn: Turn,
        mv: Move,
    ) -> (LaneState, AttackerMarks) {
        let board = mv.board().index();
        let next = state.after(kernel.lanes(), turn, board, mv.cell().index());
        (next, marks.after(mv, turn.mover, !next.open().contains(board)))
    }
}
