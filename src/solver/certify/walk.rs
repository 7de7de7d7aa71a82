//! The depth-first walk of a strategy. It searches again where the table has forgotten a move or a
//! static rule stood in for one.

use super::Written;
use super::chunk::Chunk;
use super::lanes;
use super::listings::{Listing, Listings, RecentListings};
use super::node::{Node, Path};
use crate::certificate::{CertificateError, Form, Goal, RACE_NODES};
use crate::game::{Answer, Key, Move, Position, Squares};
use crate::search::{Budget, Stopped, ThreadPool, guided, proof, within};

/// Below a node that took no more than this, the table holds little, and asking it costs more than a search.
const UNSTORED_WORK: f32 = 100.0;
/// A listing with more cells left is worth finding from afar, even if the table knows nothing of it.
const RECENT_CELLS: u8 = 24;
const CHUNK_BYTES: usize = 32 << 10;

/// Hands on a chunk, and tells whether anybody waits for more.
pub type Outbox<'a> = &'a mut dyn FnMut(Written<Chunk>) -> bool;

/// What one thread writes the pieces of a strategy with.
pub struct Walker<'a> {
    listings: &'a Listings,
    recent: RecentListings,
    pub pool: &'a mut ThreadPool,
    pub chunk: Chunk,
    next: Listing,
    /// It leads to the node in hand.
    pub path: Path,
    /// Room for [`Walker::listed_move`].
    candidates: Vec<(Move, Key)>,
}

impl<'a> Walker<'a> {
    pub fn new(
        pool: &'a mut ThreadPool,
        listings: &'a Listings,
        root: Position,
        form: Form,
    ) -> Self {
        Self {
            listings,
            recent: RecentListings::new(),
            pool,
            chunk: Chunk { is_compact: form == Form::Compact, ..Chunk::default() },
            next: Listing::default(),
            path: Path::from(root),
            candidates: vec![],
        }
    }

    pub const fn start_piece(&mut self, piece: u32) {
        self.next = Listing { piece, number: 0 };
    }

    pub fn finish_piece(&mut self, subtree: Written<Option<Node>>, send: Outbox) {
        let walked =
            subtree.and_then(|node| node.map_or(Ok(()), |node| self.follow(&node, true, send)));
        if let Err(error) = walked.and_then(|()| self.flush(send)) {
            send(Err(error));
        }
    }

    /// The position, if some of its replies are to be left out as mirror images. Only a delay leaves
    /// any out, so that other certificates need no more than version 1.
    #[inline(always)]
    pub fn symmetric(&mut self, node: &Node) -> Option<Position> {
        node.goal.is_delay().then(|| self.path.position()).filter(Position::is_symmetric)
    }

    /// `is_stored` if the table is likely to know the node.
    pub fn follow(&mut self, node: &Node, mut is_stored: bool, send: Outbox) -> Written {
        let Some(node) = self.advance(node, &mut is_stored)? else { return Ok(()) };
        if !is_stored && lanes::suits(&node) {
            return lanes::list(self, &node, send);
        } else if !self.open_listing(node.key(), node.state.cells_left(), is_stored) {
            return Ok(());
        }
        self.flush_if_full(send)?;
        let (symmetric, depth) = (self.symmetric(&node), self.path.len());
        let outrun = self.race(&node).map_or(Squares::NONE, |plies| {
            within::outrun_cells(self.pool.table(), &node.state, plies)
        });
        for board in node.state.playable().iter() {
            for reply in node.state.class(board).free.iter().map(|cell| Move::at(board, cell)) {
                let next = node.after(reply);
                if symmetric.as_ref().is_some_and(|position| !position.is_first_image(reply)) {
                    self.chunk.put_image(reply, next.is_met().is_some());
                    continue;
                }
                self.chunk.put_reply(reply);
                if outrun.contains(reply.cell().index()) && next.is_met().is_none() {
                    self.chunk.put_search();
                } else if !self.finish(&next)? {
                    self.path.push(reply);
                    self.follow(&next, is_stored, send)?;
                    self.path.truncate(depth);
                }
            }
        }
        self.chunk.close_listing();
        Ok(())
    }

    /// Writes the rest of a node if that is at most one move or one search, and tells whether it was.
    #[inline(always)]
    pub fn finish(&mut self, node: &Node) -> Written<bool> {
        if let Some(is_met) = node.is_met() {
            return if is_met { Ok(true) } else { Err(CertificateError::Unproved) };
        }
        let race = self.race(node);
        // The search stores a move only after a race has failed, and such races are the longest.
        let is_outrun = |plies| {
            within::known_move(self.pool.table(), &node.state, plies).is_none()
                && within::escape(&node.state, plies, &mut { RACE_NODES }).is_some()
        };
        if node.is_provers_turn() && race.is_some_and(is_outrun) {
            self.chunk.put_search();
            return Ok(true);
        }
        let Some(mv) = node.last_move() else { return Ok(false) };
        if self.chunk.is_compact && race.is_none() {
            self.chunk.put_search();
        } else {
            self.put_move(node, mv);
        }
        Ok(true)
    }

    /// The plies that are left, if the checker's own search would be the race.
    #[inline(always)]
    fn race(&self, Node { state, goal, .. }: &Node) -> Option<u8> {
        let is_race = goal.is_delay() && !state.rules().last_mover_can_lose();
        goal.horizon.filter(|_| self.chunk.is_compact && is_race)
    }

    /// Writes an unfinished node up to the opponent's turn, and returns that unless the goal is met.
    #[inline(always)]
    pub fn advance(&mut self, node: &Node, is_stored: &mut bool) -> Written<Option<Node>> {
        if !node.is_provers_turn() {
            return Ok(Some(*node));
        }
        let mv = self.choose(node, is_stored)?;
        self.put_move(node, mv);
        self.path.push(mv);
        let node = node.after(mv);
        Ok((!self.finish(&node)?).then_some(node))
    }

    /// Opens a listing, unless it can refer to an earlier one.
    #[inline(always)]
    pub fn open_listing(&mut self, key: Key, cells_left: u8, is_stored: bool) -> bool {
        let earlier = if is_stored || cells_left > RECENT_CELLS {
            self.listings.get_or_add(key, self.next, cells_left)
        } else {
            self.recent.get_or_add(key, self.next)
        };
        if let Some(listing) = earlier {
            self.chunk.put_reference(listing);
        } else {
            self.next.number += 1;
            self.chunk.open_listing();
        }
        earlier.is_none()
    }

    /// A move that meets the goal: for choice, one that needs nothing more to be written.
    fn choose(&mut self, node: &Node, is_stored: &mut bool) -> Written<Move> {
        let Node { state, goal, .. } = node;
        let at_once = goal.horizon.and_then(|plies| {
            let has_raced = self.race(node).is_some();
            let escape = (!has_raced).then(|| within::escape(state, plies, &mut { RACE_NODES }));
            escape.flatten().or_else(|| within::known_move(self.pool.table(), state, plies))
        });
        if let Some(mv) = at_once.filter(|&mv| node.after(mv).is_met() == Some(true)) {
            return Ok(mv);
        }
        // In the smallest subtrees, looking for one takes a quarter of the time and saves 3% of the bytes.
        if let Some(mv) = is_stored.then(|| self.listed_move(node)).flatten().or(at_once) {
            return Ok(mv);
        }
        if !*is_stored && let Some(mv) = node.only_safe_move() {
            return Ok(mv);
        }
        let mut known = None;
        if goal.horizon.is_none() {
            known = is_stored.then(|| proof::known(self.pool.table(), state)).flatten();
            *is_stored =
                known.is_some() && proof::work_on(self.pool.table(), state) > UNSTORED_WORK;
            known = known.or_else(|| proof::at_a_glance(self.pool, state));
        }
        *is_stored |= known.is_none();
        let answer = known.map_or_else(|| prove(self.pool, &self.path.position(), *goal), Ok)?;
        answer.winning_move().ok_or(CertificateError::Unproved)
    }

    /// A move to a position that is listed already.
    #[inline(always)]
    fn listed_move(&mut self, node: &Node) -> Option<Move> {
        let state = &node.state;
        self.candidates.clear();
        for board in state.playable().iter() {
            for cell in state.safe_cells(board, state.class(board).free).iter() {
                let key = node.after(Move::at(board, cell)).key();
                self.listings.prefetch(key);
                self.candidates.push((Move::at(board, cell), key));
            }
        }
        let is_listed = |key| self.listings.get(key, self.next.piece).is_some();
        self.candidates.iter().find(|&&(_, key)| is_listed(key)).map(|&(mv, _)| mv)
    }

    #[inline(always)]
    fn put_move(&mut self, node: &Node, mv: Move) {
        self.chunk.put_move(mv, node.state.forced().is_none());
    }

    #[inline(always)]
    pub fn flush_if_full(&mut self, send: Outbox) -> Written {
        let bytes = self.chunk.text.len() + size_of_val(&self.chunk.references[..]);
        if bytes >= CHUNK_BYTES { self.flush(send) } else { Ok(()) }
    }

    fn flush(&mut self, send: Outbox) -> Written {
        if self.pool.meter.monitor.is_interrupted() {
            return Err(CertificateError::Interrupted);
        }
        if send(Ok(self.chunk.take(self.next.piece))) {
            Ok(())
        } else {
            Err(CertificateError::Interrupted)
        }
    }
}

/// The answer for a position in which the goal is neither met nor missed, if it can be met.
pub fn prove(pool: &mut ThreadPool, position: &Position, goal: Goal) -> Written<Answer> {
    let question = goal.question(*position);
    if !position.could_win(question.attacker) {
        return Err(CertificateError::Unproved);
    }
    let answer = match goal.horizon {
        Some(plies) => within::search(pool, question, plies, Budget::UNLIMITED),
        None => guided::answer(pool, question, Budget::UNLIMITED),
    };
    let answer = answer.map_err(|Stopped| CertificateError::Interrupted)?;
    if question.is_won_by_attacker(answer) == goal.must_win {
        Ok(answer)
    } else {
        Err(CertificateError::Unproved)
    }
}
