//! Trains the play network by self-play: it learns what a short search says, now and over the
//! next moves.

use super::model::Model;
use super::optimiser::Optimiser;
use super::{Label, Options, Report, Sample, in_jobs};
use crate::eval::{Network, Networks};
use crate::game::{Position, Rules, State};
use crate::search::estimate::{self, Estimate};
use crate::search::play_state::{PlayState, expectation};
use crate::search::{Budget, ThreadPool};
use fastrand::Rng;
use std::collections::VecDeque;
use std::io;

const ROUNDS_KEPT: usize = 12;
/// How often a sample is fitted, on average, over the rounds that keep it.
const USES: usize = 3;
const BATCH: usize = 8192;
/// A search starts no new depth after this many nodes, in the first round and in the last.
const NODES: [f64; 2] = [8.0, 60.0];
/// How much a position's label follows the rest of the game rather than its own search.
const FORESIGHT: f64 = 0.7;
/// The shares of moves that are random, and that are only plausible.
const RANDOM_MOVES: f32 = 0.03;
const PLAUSIBLE_MOVES: f32 = 0.12;
/// The most that noise adds to a move's score when a plausible one is chosen.
const NOISE: i32 = 150;
/// Each game draws one of these.
const RULES: [Rules; 10] = {
    use Rules::{MostBoards, Open, Standard, TiedBoth};
    [Standard, Standard, Standard, MostBoards, MostBoards, MostBoards, Open, Open, Open, TiedBoth]
};

/// Trains a play network, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let (mut model, mut optimiser) = (Model::new(&mut rng), Optimiser::new());
    let mut kept: VecDeque<Vec<Sample>> = VecDeque::new();
    let mut play = Network::from(model.quantised());
    for round in 1..=options.rounds {
        let progress = round as f64 / options.rounds as f64;
        let nodes = (NODES[0] + (NODES[1] - NODES[0]) * progress) as u64;
        let networks = Networks { play, ..Networks::built_in() };
        let samples = in_jobs(&networks, options.games, &mut rng, |pool, rng, samples| {
            play_game(pool, nodes, rng, samples);
        })?;
        let (new_samples, [result_loss, _]) =
            (samples.len(), model.losses(&samples[..samples.len() / 40]));
        kept.push_back(samples);
        if kept.len() > ROUNDS_KEPT {
            kept.pop_front();
        }
        let is_last = round == options.rounds;
        let batches = (new_samples * USES * if is_last { 4 } else { 1 }).div_ceil(BATCH);
        for step in 0..batches {
            let mut draw = || {
                let samples = &kept[rng.usize(..kept.len())];
                &samples[rng.usize(..samples.len())]
            };
            let batch: Vec<&Sample> = (0..BATCH.min(new_samples)).map(|_| draw()).collect();
            let fade = if is_last { 1.0 - step as f32 / batches as f32 } else { 1.0 };
            optimiser.step(&mut model, &batch, fade * (1.0 - 0.85 * progress as f32).powf(1.5));
        }
        play = model.quantised().into();
        let weights = &play.to_bytes();
        report(Report { round, samples: new_samples, result_loss, cost_loss: None, weights })?;
    }
    Ok(())
}

fn play_game(pool: &mut ThreadPool, nodes: u64, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let mut position = Position::start(RULES[rng.usize(..RULES.len())]);
    let opening = rng.usize(..=8).saturating_sub(2);
    // Each position with its search's score, and whether the search's move was played.
    let mut game: Vec<(Position, f64, bool)> = vec![];
    pool.clear_table();
    while !PlayState::new(&position).static_eval(pool.play_evaluator()).is_certain {
        let Ok(Estimate { score, line, .. }) =
            estimate::briefly(pool, &position, nodes, Budget::UNLIMITED)
        else {
            return;
        };
        let luck = rng.f32();
        let mv = if game.len() < opening || luck < RANDOM_MOVES {
            position.random_move(rng).unwrap_or(line[0])
        } else if luck < RANDOM_MOVES + PLAUSIBLE_MOVES {
            PlayState::new(&position)
                .plausible_move(pool.play_evaluator(), NOISE, rng)
                .unwrap_or(line[0])
        } else {
            line[0]
        };
        game.push((position, score, mv == line[0]));
        position = position.after(mv);
    }
    let mut label = expectation(PlayState::new(&position).static_eval(pool.play_evaluator()).score);
    for (position, score, was_followed) in game.into_iter().rev() {
        let foresight = if was_followed { FORESIGHT } else { 0.0 };
        label = foresight * (1.0 - label) + (1.0 - foresight) * score;
        let state = State::new(&position, position.side_to_move().opponent());
        samples.push(Sample { state, label: Label::Played { chance: label as f32 } });
    }
}
