//! What a proof would cost: a short try at it, and then samples of what is left.

use super::session::Session;
use super::{Engine, Query, prove};
use crate::game::{Position, Question, Side};
use crate::search::sampling::{self, Sample};
use crate::search::{Budget, Status, guided, proof};
use fastrand::Rng;
use std::time::Duration;
use web_time::Instant;

/// The try takes this share of the budget, and at most so many nodes for a question.
const TRIAL_SHARE: f64 = 0.4;
const MOST_TRIAL_NODES: u64 = 20_000_000;
/// For each proof that is sampled. The fewest are made whatever the budget.
const FEWEST_WALKS: usize = 2;
const MOST_WALKS: usize = 5000;
/// An answer whose proof looks this many times as dear as the opposite one is not sampled.
const HOPELESS_ODDS: f32 = 30.0;
/// The natural logarithm of the factor between a forecast and the ends of its interval, but for the
/// error of sampling. The first was chosen to fit the errors on solved positions. The second is added
/// for each factor of e beyond those, and is a guess.
const SPREAD: f64 = 0.7;
const SPREAD_GROWTH: f64 = 0.08;
const MEASURED_NODES: f64 = 1e8;
/// Four in five of a normal distribution lie within so many standard deviations.
const DEVIATIONS: f64 = 1.28;
/// The guided search has no samples. This is about what it takes from the empty board under `open`.
const GUIDED_NODES: f64 = 2.4e6;

/// What a proof is expected to cost. It is only an estimate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Forecast {
    /// As likely too few as too many.
    pub nodes: f64,
    /// One proof in ten should take fewer.
    pub nodes_low: f64,
    /// One in ten should take more.
    pub nodes_high: f64,
    /// For `nodes`, at the speed of this solver.
    pub seconds: f64,
}

impl Forecast {
    /// The forecast for a proof that has not ended after `nodes_spent`. It includes those.
    pub fn after(self, nodes_spent: u64) -> Self {
        // The logarithm of the nodes is taken to have a logistic distribution.
        let (median, spent) = (self.nodes.max(1.0), nodes_spent as f64);
        let scale = (self.nodes_high / median).ln().max(SPREAD) / 9f64.ln();
        let longer = 1.0 / (1.0 + (spent / median).powf(1.0 / scale));
        let exceeded_by = |share: f64| median * (1.0 / (longer * share) - 1.0).powf(scale);
        let [nodes_low, nodes, nodes_high] = [0.9, 0.5, 0.1].map(exceeded_by);
        Self { nodes, nodes_low, nodes_high, seconds: self.seconds * nodes / median }
    }
}

/// The walks down the proof of one answer.
struct Survey {
    question: Question,
    prover: Side,
    samples: Vec<Sample>,
}

impl Survey {
    fn mean(&self, of: impl Fn(&Sample) -> f64) -> f64 {
        self.samples.iter().map(of).sum::<f64>() / self.samples.len().max(1) as f64
    }

    /// The mean, and its variance.
    fn nodes(&self) -> (f64, f64) {
        let mean = self.mean(|sample| sample.nodes);
        let spread = self.mean(|sample| (sample.nodes - mean).powi(2));
        // A few walks can agree by chance, so one more is taken to be wholly off.
        (mean, (spread + mean * mean / self.samples.len() as f64) / (self.samples.len() - 1) as f64)
    }

    /// The share of its leaves that went the other way.
    fn doubt(&self) -> f64 {
        self.mean(|sample| f64::from(!sample.is_sound))
    }
}

pub fn forecast(
    session: &mut Session,
    position: Position,
    query: &Query,
    budget: Budget,
) -> Forecast {
    let trial = try_proof(session, position, query, budget);
    let surveys = survey(session, &trial.open, budget);
    let (sampled, variance) = likeliest_proofs(&trial.open, &surveys);
    let all = trial.nodes + sampled;
    let model = SPREAD + SPREAD_GROWTH * (all / MEASURED_NODES).ln().max(0.0);
    let chance = DEVIATIONS * variance.sqrt() / all.max(1.0);
    let factor = if sampled > 0.0 { model.hypot(chance).exp() } else { 1.0 };
    let nodes = if trial.is_guided { GUIDED_NODES.max(2.0 * trial.nodes).min(all) } else { all };
    Forecast {
        nodes,
        nodes_low: (nodes / factor).max(trial.nodes),
        nodes_high: all * factor,
        seconds: trial.time.as_secs_f64() * nodes / trial.nodes.max(1.0),
    }
}

struct Trial {
    open: Vec<Question>,
    nodes: f64,
    time: Duration,
    /// The guided search was on its way when the try ended.
    is_guided: bool,
}

fn try_proof(session: &mut Session, position: Position, query: &Query, budget: Budget) -> Trial {
    // It is the only measure of speed, so even the smallest budget has some of it.
    const FEWEST_NODES: u64 = 5000;
    let mut inquiry = session.open(position, query.ask);
    let (start, first_node, mut is_guided) = (Instant::now(), session.pool.meter.nodes(), false);
    let whole = session.share(budget, TRIAL_SHARE);
    for (index, question) in inquiry.questions.clone().into_iter().enumerate() {
        if !inquiry.questions.contains(&question) {
            continue;
        }
        let is_last = index > 0 || inquiry.questions.len() == 1;
        let turn = session.share(whole, if is_last { 1.0 } else { 0.5 });
        let turn = session.limit(turn, MOST_TRIAL_NODES);
        let least =
            Budget { interruptible: false, ..session.limit(Budget::UNLIMITED, FEWEST_NODES) };
        let proving = Query { depth: None, engine: Engine::Proof, ..*query };
        let asked = prove::ask(session, question, &proving, least).or_else(|_| {
            if guided::is_promising(session.pool, question) {
                is_guided |= guided::prove_win(session.pool, question, None, turn).is_err();
            }
            prove::ask(session, question, &proving, turn)
        });
        if let Ok(fact) = asked {
            session.learn(&mut inquiry, fact);
        }
    }
    let nodes = (session.pool.meter.nodes() - first_node) as f64;
    Trial { open: inquiry.questions, nodes, time: start.elapsed(), is_guided }
}

/// Walks in turn down the proof of each answer that a question may have.
fn survey(session: &mut Session, questions: &[Question], budget: Budget) -> Vec<Survey> {
    let mut surveys = vec![];
    for &question in questions {
        let state = question.state();
        let numbers = proof::status(session.pool.table(), &state)
            .map_or_else(|| sampling::first_numbers(session.pool, &[state])[0], Status::numbers);
        for (prover, own, other) in [
            (state.mover(), numbers.success, numbers.failure),
            (state.mover().opponent(), numbers.failure, numbers.success),
        ] {
            let is_possible = own <= HOPELESS_ODDS * other;
            surveys.extend(is_possible.then(|| Survey { question, prover, samples: vec![] }));
        }
    }
    let (mut rng, unlimited) =
        (Rng::with_seed(1), Budget { interruptible: false, ..Budget::UNLIMITED });
    for round in 0..MOST_WALKS {
        let budget = if round < FEWEST_WALKS { unlimited } else { budget };
        for Survey { question, prover, samples } in &mut surveys {
            match sampling::walk(session.pool, *question, *prover, &mut rng, budget) {
                Ok(sample) => samples.push(sample),
                Err(_) => return surveys,
            }
        }
    }
    surveys
}

/// The nodes of the answers that the leaves bear out best, and the variance of that sum. A win
/// makes the later question needless.
fn likeliest_proofs(questions: &[Question], surveys: &[Survey]) -> (f64, f64) {
    let (mut nodes, mut variance) = (0.0, 0.0);
    for &question in questions {
        let is_about_it =
            |survey: &&Survey| survey.question == question && survey.samples.len() > 1;
        let rank = |survey: &Survey| (survey.doubt(), survey.nodes().0);
        let likeliest = surveys
            .iter()
            .filter(is_about_it)
            .reduce(|best, other| if rank(other) < rank(best) { other } else { best });
        let Some(survey) = likeliest else { continue };
        (nodes, variance) = (nodes + survey.nodes().0, variance + survey.nodes().1);
        if survey.prover == Side::Attacker {
            break;
        }
    }
    (nodes, variance)
}
