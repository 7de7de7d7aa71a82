//! The distance and the line of a position whose value is exact.

use super::Engine;
use super::inquiry::Inquiry;
use super::session::Session;
use crate::cache::Fact;
use crate::game::{ATTACKER, Move, Player, Position, State, Value};
use crate::search::alpha_beta::{self, Reach};
use crate::search::{Limit, Stopped, proof};

/// A win whose line is this short gets its distance unasked, so that it is not needlessly slow.
const SHORT_LINE: usize = 5;
/// The nodes that a distance may take when alpha-beta runs alone and none was asked for.
const UNASKED_DISTANCE_NODES: u64 = 1_000_000;

fn winner(position: &Position, value: Value) -> Player {
    if value == Value::Win { position.side_to_move() } else { position.side_to_move().opponent() }
}

impl Session<'_> {
    pub fn find_line(&mut self, inquiry: &mut Inquiry) {
        inquiry.line = self.line(&inquiry.position, inquiry.fact);
    }

    /// Also replaces the line with one of that length.
    pub fn find_distance(&mut self, inquiry: &mut Inquiry, limit: Limit) {
        let Inquiry { position, fact, line, nodes, .. } = inquiry;
        let limit = match self.query.engine {
            _ if self.query.distance => limit,
            _ if *nodes == 0 => return,
            Engine::AlphaBeta => {
                limit.at_most(self.team.nodes(), UNASKED_DISTANCE_NODES.max(*nodes))
            }
            Engine::Auto if line.len() <= SHORT_LINE => limit.at_most(self.team.nodes(), 1000),
            _ => return,
        };
        if let Ok(exact) = self.distance(position, fact.value, limit) {
            *fact = exact;
            self.remember(position, exact);
            *line = self.line(position, exact);
        }
    }

    /// Deepens the horizon until the win lies within it.
    fn distance(
        &mut self,
        position: &Position,
        value: Value,
        limit: Limit,
    ) -> Result<Fact, Stopped> {
        let state = State::new(position, winner(position, value));
        let deepest = self.query.depth.unwrap_or(u8::MAX);
        for horizon in state.winning_distances().take_while(|&horizon| horizon <= deepest) {
            if alpha_beta::search(self.team, &state, horizon, limit)?.0 == Reach::Wins {
                let fact = Fact { value, plies: Some(horizon), ..Fact::default() };
                return Ok(Fact { best: Some(self.best_move(position, fact)?), ..fact });
            }
        }
        Err(Stopped)
    }

    /// Follows best moves to the end of the game, or as far as the budget allows. Each step is
    /// cached, so that asking again needs no search.
    fn line(&mut self, start: &Position, mut fact: Fact) -> Vec<Move> {
        let (mut position, mut line) = (*start, vec![]);
        while position.outcome().is_none() {
            let known = self.recall(&position);
            let is_usable = known.value == fact.value
                && fact.plies.is_none_or(|plies| known.plies == Some(plies));
            let best = fact.best.or(known.best.filter(|_| is_usable));
            let Some(mv) = best.or_else(|| self.best_move(&position, fact).ok()) else { break };
            if !is_usable || known.best.is_none() {
                self.remember(&position, Fact { best: Some(mv), ..fact });
            }
            line.push(mv);
            position = position.after(mv);
            let plies = fact.plies.map(|plies| plies.saturating_sub(1));
            fact = Fact { value: fact.value.for_opponent(), plies, ..Fact::default() };
        }
        line
    }

    /// A move that keeps the exact value of `fact`, and its distance if it has one.
    fn best_move(&mut self, position: &Position, fact: Fact) -> Result<Move, Stopped> {
        let (side, limit) = (position.side_to_move(), self.limit);
        let found = match (fact.plies, fact.value) {
            (Some(plies), value) => {
                let state = State::new(position, winner(position, value));
                // The loser's best move is one that survives a horizon one ply short.
                let horizon = plies.saturating_sub(u8::from(state.mover() != ATTACKER));
                let (reach, best) = alpha_beta::search(self.team, &state, horizon, limit)?;
                best.or_else(|| position.legal_moves().next())
                    .filter(|_| reach.suits(state.mover()))
            }
            (None, Value::Win) => self.ask(position, side, limit)?.best,
            (None, Value::Draw) => self.ask(position, side.opponent(), limit)?.best,
            (None, _) => self.most_stubborn_move(position),
        };
        found.ok_or(Stopped)
    }

    /// Of the moves of a lost position, the one that took longest to refute.
    fn most_stubborn_move(&self, position: &Position) -> Option<Move> {
        let state = State::new(position, position.side_to_move().opponent());
        state.moves().max_by_key(|&mv| {
            let child = state.after(mv);
            let goes_on = child.settled().is_none();
            (
                goes_on,
                goes_on && !child.mover_settles(),
                proof::work_on(self.team.table(), &child) as u64,
            )
        })
    }
}
