//! The top of a strategy, which is cut into pieces for the threads.
//!
//! A piece is some steps through the top, which the threads take in turn, and then one small
//! subtree, which a thread walks on its own.

use super::Written;
use super::node::{Node, Path};
use super::walk::{Walker, prove};
use crate::certificate::Goal;
use crate::game::{Move, Position};
use crate::search::{proof, within};

/// A subtree whose proof took no more nodes than this is one thread's.
const PIECE_WORK: f32 = 20_000.0;

enum Step {
    /// With the reply that leads to the position, unless that is the root.
    Visit(Option<Move>, Position, Goal),
    /// With whether the position after it is settled.
    Image(Move, bool),
    Close,
}

/// What is left of it.
pub struct Top {
    /// The next is the last.
    steps: Vec<Step>,
    pieces: u32,
}

impl Top {
    pub fn new(position: &Position, goal: Goal) -> Self {
        Self { steps: vec![Step::Visit(None, *position, goal)], pieces: 0 }
    }

    /// Takes the steps of the next piece, if any is left.
    pub fn start_piece(&mut self, walker: &mut Walker) -> Option<Written<Option<Node>>> {
        if self.steps.is_empty() {
            return None;
        }
        walker.start_piece(self.pieces);
        self.pieces += 1;
        Some(self.walk(walker))
    }

    /// Returns the small subtree that it came to, unless the strategy ended first.
    fn walk(&mut self, walker: &mut Walker) -> Written<Option<Node>> {
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Visit(reply, position, goal) => {
                    reply.inspect(|&reply| walker.chunk.put_reply(reply));
                    walker.path = Path::from(position);
                    let node = Node::new(&position, goal);
                    if walker.finish(&node)? {
                        continue;
                    } else if is_small(walker, &node)? {
                        return Ok(Some(node));
                    }
                    self.enter(walker, &node)?;
                }
                Step::Image(mv, is_settled) => walker.chunk.put_image(mv, is_settled),
                Step::Close => walker.chunk.close_listing(),
            }
        }
        Ok(None)
    }

    /// Writes a large node up to its replies, which become steps.
    fn enter(&mut self, walker: &mut Walker, node: &Node) -> Written {
        if let Some(node) = walker.advance(node, &mut true)?
            && walker.open_listing(node.key(), node.state.cells_left(), true)
        {
            let (symmetric, position) = (walker.symmetric(&node), walker.path.position());
            let step = |mv| match symmetric {
                Some(position) if !position.is_first_image(mv) => {
                    Step::Image(mv, node.after(mv).is_met().is_some())
                }
                _ => Step::Visit(Some(mv), position.after(mv), node.goal.a_ply_later()),
            };
            let replies: Vec<Step> = position.legal_moves().map(step).collect();
            self.steps.push(Step::Close);
            self.steps.extend(replies.into_iter().rev());
        }
        Ok(())
    }
}

fn is_small(walker: &mut Walker, node: &Node) -> Written<bool> {
    if node.state.foregone().is_some() {
        return Ok(true);
    }
    prove(walker.pool, &walker.path.position(), node.goal)?;
    let work_on = if node.goal.horizon.is_some() { within::work_on } else { proof::work_on };
    Ok(work_on(walker.pool.table(), &node.state) <= PIECE_WORK)
}
