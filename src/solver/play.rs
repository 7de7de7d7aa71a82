//! Chooses a move in a game: by proof where one looks affordable, and otherwise by estimate.

use super::inquiry::Inquiry;
use super::session::Session;
use super::{Ask, Engine, Solution};
use crate::cache::Fact;
use crate::game::{Move, Position, State, Value};
use crate::search::alpha_beta::{self, NO_HORIZON};
use crate::search::{Limit, estimate, proof};
use std::time::Instant;

/// The shares of what is left of the budget for proving the result, then for a distance.
const PROOF_SHARE: f64 = 0.5;
const DISTANCE_SHARE: f64 = 0.5;
/// The share for the estimate when its move must afterwards be proved to hold a draw.
const ESTIMATE_SHARE: f64 = 0.8;
/// A cautious rate, to turn a time into nodes.
const NODES_PER_SECOND: f64 = 3e6;
/// A proof that looks no larger is tried whatever the budget. Large subtrees of an earlier move's
/// proof are still in the table, so with this no proved win is forgotten.
const FREE_NODES: u64 = 3000;

impl Session<'_> {
    /// `was_winning` is whether the last move chosen was proved to win.
    pub fn choose_move(
        &mut self,
        position: Position,
        was_winning: bool,
        report: &mut dyn FnMut(&Solution),
    ) -> Solution {
        let start = self.team.nodes();
        let mut inquiry = self.open(position, Ask::Result);
        if position.outcome().is_none() {
            self.try_proof(&mut inquiry, was_winning);
            if matches!(inquiry.fact.value, Value::Win | Value::Loss) {
                self.query.distance = true;
                self.find_distance(
                    &mut inquiry,
                    self.limit.share(self.team.nodes(), DISTANCE_SHARE),
                );
            }
            let is_decided = inquiry.fact.plies.is_some() || inquiry.fact.value == Value::Win;
            if !is_decided || inquiry.fact.best.is_none() {
                self.deepen(&mut inquiry, start, report);
            }
            inquiry.line = self.line_to_play(&inquiry);
        }
        inquiry.nodes = self.team.nodes() - start;
        let line = inquiry.line.clone();
        Solution { line, ..inquiry.into_solution() }
    }

    fn try_proof(&mut self, inquiry: &mut Inquiry, was_winning: bool) {
        let (position, limit) =
            (inquiry.position, self.limit.share(self.team.nodes(), PROOF_SHARE));
        // The shortest win need not be the one that the proof-number search found.
        let attacking = State::new(&position, position.side_to_move());
        if let Some(mv) = alpha_beta::known_win(self.team.table(), &attacking) {
            inquiry.learn(Fact { value: Value::Win, best: Some(mv), ..Fact::default() });
        }
        let affordable = self.affordable_nodes(limit);
        for attacker in inquiry.questions.clone() {
            let state = State::new(&position, attacker);
            let is_known = was_winning
                || state.foregone().is_some()
                || proof::known(self.team.table(), &state).is_some();
            let forecast = if is_known {
                0
            } else {
                self.team.evaluator().assess(&state).expected_work() as u64
            };
            let limit = match self.query.engine {
                _ if !inquiry.questions.contains(&attacker) => continue,
                Engine::AlphaBeta => limit.at_most(self.team.nodes(), affordable),
                _ if forecast <= FREE_NODES && affordable < 2 * FREE_NODES => Limit {
                    interruptible: false,
                    ..Limit::NONE.at_most(self.team.nodes(), FREE_NODES)
                },
                _ if forecast <= affordable => {
                    limit.at_most(self.team.nodes(), affordable.saturating_mul(4))
                }
                _ => continue,
            };
            if let Ok(fact) = self.ask(&position, attacker, limit) {
                inquiry.learn(fact);
            }
        }
    }

    fn affordable_nodes(&self, limit: Limit) -> u64 {
        let seconds = match limit.deadline {
            Some(end) => end.saturating_duration_since(Instant::now()).as_secs_f64(),
            // With no limit, a proof that is out of reach would keep the estimate from ever starting.
            None if limit.last_node == u64::MAX => 1.0,
            None => f64::INFINITY,
        };
        ((seconds * NODES_PER_SECOND) as u64).min(limit.last_node.saturating_sub(self.team.nodes()))
    }

    fn deepen(&mut self, inquiry: &mut Inquiry, start: u64, report: &mut dyn FnMut(&Solution)) {
        let share = if inquiry.fact.value.worst() > 0 { ESTIMATE_SHARE } else { 1.0 };
        let limit = self.limit.share(self.team.nodes(), share);
        let position = inquiry.position;
        for depth in 1..=self.query.depth.unwrap_or(NO_HORIZON).max(1) {
            let Ok(estimate) = estimate::search(self.team, &position, depth, limit) else {
                let better = estimate::unfinished(self.team, &position, depth);
                inquiry.estimate = better.or(inquiry.estimate.take());
                return;
            };
            let is_final = estimate.is_final;
            (inquiry.line, inquiry.nodes) = (estimate.line.clone(), self.team.nodes() - start);
            inquiry.estimate = Some(estimate);
            report(&inquiry.clone().into_solution());
            if is_final {
                return;
            }
        }
    }

    /// The estimate's line sets more traps than a proof's first safe move, if it is safe too.
    fn line_to_play(&mut self, inquiry: &Inquiry) -> Vec<Move> {
        let Inquiry { position, fact, estimate, line, .. } = inquiry;
        let guessed = estimate.as_ref().map(|estimate| &estimate.line);
        match (guessed, fact.best) {
            (Some(guessed), Some(safe)) if fact.value.worst() > 0 && guessed[0] != safe => {
                let next = position.after(guessed[0]);
                let holds = match next.outcome() {
                    Some(outcome) => {
                        Value::of_outcome(outcome, position.side_to_move()) != Value::Loss
                    }
                    None => self
                        .ask(&next, next.side_to_move(), self.limit)
                        .is_ok_and(|fact| fact.value == Value::AtMostDraw),
                };
                if holds { guessed.clone() } else { vec![safe] }
            }
            (Some(guessed), _) => guessed.clone(),
            (None, best) if line.first() == best.as_ref() => line.clone(),
            (None, best) => best.into_iter().collect(),
        }
    }
}
