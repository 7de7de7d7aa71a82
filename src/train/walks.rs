//! Samples with proved results and measured costs.
//!
//! The positions should be those that a hard proof meets. So a walk descends from a game as a
//! proof would: the likely winner plays its best move and the loser any. Moves along the way are
//! proved from an empty table, the dear ones more rarely. The large subtrees inside those proofs
//! are samples too, at no further cost.

use super::{Label, Sample};
use crate::eval::Outlook;
use crate::game::{Answer, Player, Position, Question, State};
use crate::search::proof::{self, ProofStore};
use crate::search::{Budget, ThreadPool};
use fastrand::Rng;
use std::sync::Mutex;

/// The nodes that one step of a walk spends on average, by the network's own forecast.
const WORK_PER_STEP: f32 = 110.0;
const DEAREST_PROOF: f32 = 1_000_000.0;
/// Subtrees of this size are sometimes kept, and those ten times as large always.
const SMALLEST_SUBTREE: f32 = 80.0;

/// Adds the samples of a walk from the later part of `game`. It proves only positions with at
/// most `most_cells` left to play.
pub fn explore(
    pool: &mut ThreadPool,
    game: &[Position],
    most_cells: u8,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) {
    let start = game[rng.usize(game.len() * 2 / 5..game.len())];
    let attacker = Player::BOTH[rng.usize(..2)];
    let mut next = State::new(&start, attacker).foregone().is_none().then_some(start);
    while let Some(position) = next {
        next = step(pool, &position, attacker, most_cells, rng, samples);
    }
}

fn step(
    pool: &mut ThreadPool,
    position: &Position,
    attacker: Player,
    most_cells: u8,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) -> Option<Position> {
    let state = State::new(position, attacker);
    let mut children: Vec<(Position, Outlook)> = vec![];
    for mv in state.moves() {
        let child = state.after(mv);
        match child.foregone() {
            Some(side) if side == state.mover() => return None,
            Some(_) => {}
            None => children.push((position.after(mv), pool.evaluator().assess(&child))),
        }
    }
    let by_price =
        |(_, outlook): &&(Position, Outlook)| 2 * outlook.failure_cost + outlook.logit.max(0);
    let best = *children.iter().min_by_key(by_price)?;
    let any = *rng.choice(&children)?;
    let (chosen, outlook) = if rng.f32() < 0.3 { best } else { any };
    let work = outlook.expected_work();
    if state.cells_left() <= most_cells && work < DEAREST_PROOF && rng.f32() < WORK_PER_STEP / work
    {
        label(pool, &chosen, attacker, work, rng, samples);
    }
    if rng.f32() > best.1.chance() {
        return Some(best.0);
    }
    // A proof spends most of its nodes on the loser's most stubborn moves.
    let other = *rng.choice(&children)?;
    Some(if other.1.success_cost > any.1.success_cost { other.0 } else { any.0 })
}

fn label(
    pool: &mut ThreadPool,
    position: &Position,
    attacker: Player,
    forecast: f32,
    rng: &mut Rng,
    samples: &mut Vec<Sample>,
) {
    pool.clear_table();
    let (start, subtrees) = (pool.nodes(), Subtrees::default());
    let budget = Budget::UNLIMITED.at_most(start, (20.0 * forecast) as u64 + 4000);
    let answer =
        proof::prove(pool, Question { position: *position, attacker }, Some(&subtrees), budget);
    let root = State::new(position, attacker);
    for (state, answer, work) in subtrees.0.into_inner().unwrap_or_default() {
        if state != root && rng.f32() < work / (10.0 * SMALLEST_SUBTREE) {
            samples.push(Sample { state, label: proved(answer, work) });
        }
    }
    let work = (pool.nodes() - start) as f32;
    let label = answer.map_or(Label::Unproved { work }, |answer| proved(answer, work));
    samples.push(Sample { state: root, label });
}

fn proved(answer: Answer, work: f32) -> Label {
    Label::Proved { succeeds: answer != Answer::Fails, work }
}

#[derive(Default)]
struct Subtrees(Mutex<Vec<(State, Answer, f32)>>);

impl ProofStore for Subtrees {
    fn recall_at(&self) -> f32 {
        f32::INFINITY
    }

    fn record_at(&self) -> f32 {
        SMALLEST_SUBTREE
    }

    fn recall(&self, _: Question) -> Option<Answer> {
        None
    }

    fn record(&self, question: Question, answer: Answer, work: f32) {
        if let Ok(mut samples) = self.0.lock() {
            samples.push((question.state(), answer, work));
        }
    }
}
