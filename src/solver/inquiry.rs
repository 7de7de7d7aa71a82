//! One position's way from nothing known to a solution.

use super::{Ask, Solution};
use crate::cache::Fact;
use crate::game::{Move, Player, Position, Value};
use crate::search::estimate::Estimate;

/// Unproved estimates are rounded to this step, and kept one step away from 0, 0.5 and 1.
const STEPS: f64 = 10_000.0;
/// The power to which an estimate's odds are raised. `scripts/calibration.py` shows the fit.
const SHARPNESS: f64 = 1.2;

#[derive(Clone)]
pub struct Inquiry {
    pub position: Position,
    pub fact: Fact,
    /// The players of whom it is still to be asked whether they win, the likelier first.
    pub questions: Vec<Player>,
    /// A line that keeps an exact value.
    pub line: Vec<Move>,
    pub estimate: Option<Estimate>,
    /// The horizon of the exact alpha-beta, if it ran.
    pub horizon: Option<u8>,
    pub nodes: u64,
}

impl Inquiry {
    pub fn new(position: Position, ask: Ask) -> Self {
        let side = position.side_to_move();
        let questions = match ask {
            Ask::Result => vec![side, side.opponent()],
            Ask::Win => vec![side],
            Ask::Loss => vec![side.opponent()],
        };
        let mut inquiry = Self {
            position,
            fact: Fact::default(),
            questions,
            line: vec![],
            estimate: None,
            horizon: None,
            nodes: 0,
        };
        if let Some(outcome) = position.outcome() {
            let value = Value::of_outcome(outcome, side);
            inquiry.learn(Fact {
                value,
                plies: (value != Value::Draw).then_some(0),
                ..Fact::default()
            });
        }
        inquiry
    }

    pub fn learn(&mut self, fact: Fact) {
        // Only a forged cache can clash with a search, and then the search is right.
        self.fact = self.fact.and(fact).unwrap_or(fact);
        let (value, side) = (self.fact.value, self.position.side_to_move());
        self.questions.retain(|&attacker| value.answer(attacker == side).is_none());
    }

    /// Forgets what was not asked, so that a warm cache gives the same answer as a cold run.
    pub fn keep_to(&mut self, ask: Ask) {
        let about_mover = ask == Ask::Win;
        if ask != Ask::Result && self.position.outcome().is_none() {
            let value = self
                .fact
                .value
                .answer(about_mover)
                .map_or(Value::Unknown, |wins| Value::of_answer(about_mover, wins));
            if value != self.fact.value {
                self.fact = Fact {
                    value,
                    best: self.fact.best.filter(|_| value.worst() > 0),
                    ..Fact::default()
                };
            }
        }
    }

    pub fn into_solution(self) -> Solution {
        let Fact { value, best, plies, .. } = self.fact;
        let Some(estimate) = self.estimate.filter(|_| !value.is_exact()) else {
            let estimate = within(0.5, value);
            return Solution {
                value,
                plies,
                estimate,
                line: self.line,
                depth: self.horizon,
                nodes: self.nodes,
            };
        };
        let line = match best {
            Some(safe) if value.worst() > 0 && estimate.line.first() != Some(&safe) => vec![safe],
            _ => estimate.line,
        };
        Solution {
            value,
            plies,
            estimate: within(calibrated(estimate.score), value),
            line,
            depth: Some(estimate.depth),
            nodes: self.nodes,
        }
    }
}

/// The network learns from imperfect play, which keeps its scores nearer to even than the truth is.
fn calibrated(score: f64) -> f64 {
    let [good, bad] = [score, 1.0 - score].map(|share| share.powf(SHARPNESS));
    good / (good + bad)
}

/// A score within what is proved, and never one that could be taken for a proof that there is not.
pub fn within(score: f64, value: Value) -> f64 {
    if value.is_exact() {
        return f64::from(value.worst()) / 2.0;
    }
    let bound = |half_points: u8| f64::from(half_points) * STEPS / 2.0;
    let steps =
        (score * STEPS).round().clamp(bound(value.worst()) + 1.0, bound(value.best()) - 1.0);
    let nudge = if (steps - bound(1)).abs() < 0.5 { (score - 0.5).signum() } else { 0.0 };
    (steps + nudge) / STEPS
}
