//! Trains the proof network on games, and on proofs of positions from them.

use super::model::Model;
use super::optimiser::Optimiser;
use super::{GAMES_PER_JOB, Options, Report, Sample, games, in_jobs, ordering, walks};
use crate::eval::{Network, Networks};
use fastrand::Rng;
use std::collections::VecDeque;
use std::io;

const ROUNDS_KEPT: usize = 4;
/// The move order needs fewer games than the network.
const GAMES_PER_ORDERING_GAME: usize = 10;
const BATCH: usize = 4096;

/// Trains a proof network, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let mut model = Model::new(&mut rng);
    let mut optimiser = Optimiser::new();
    let mut ordering = ordering::Ordering::new();
    let mut kept: VecDeque<Vec<Sample>> = VecDeque::new();
    let mut network = Network::from(model.quantised());
    for round in 1..=options.rounds {
        let progress = round as f64 / options.rounds as f64;
        // Earlier rounds, with their weaker networks, play fewer games.
        let games = (options.games as f64 * progress.powi(2)).ceil();
        // Until the network can tell which proofs are cheap, only late positions are tried.
        let most_cells = u8::try_from(12 + 10 * round).unwrap_or(u8::MAX);
        let mut samples = generate(network.clone(), games as usize, most_cells, &mut rng)?;
        let held_out = samples.split_off(samples.len() - samples.len() / 40);
        let new_samples = samples.len();
        kept.push_back(samples);
        if kept.len() > ROUNDS_KEPT {
            kept.pop_front();
        }
        let mut order: Vec<&Sample> = kept.iter().flatten().collect();
        rng.shuffle(&mut order);
        let passes = if round == options.rounds { 2 } else { 1 };
        let batches = (passes * order.len().div_ceil(BATCH)).max(options.games / GAMES_PER_JOB / 4);
        for (step, batch) in order.chunks(BATCH).cycle().take(batches).enumerate() {
            // The rate falls to nothing in each round, so that each round ends on a usable network.
            optimiser.step(&mut model, batch, 1.0 - step as f32 / batches as f32);
        }
        ordering.fit(&network, games as usize / GAMES_PER_ORDERING_GAME, &mut rng)?;
        let mut fitted = model.quantised();
        ordering.write_into(&mut fitted);
        network = fitted.into();
        let [result_loss, cost_loss] = model.losses(&held_out);
        let weights = &network.to_bytes();
        report(Report {
            round,
            samples: new_samples,
            result_loss,
            cost_loss: Some(cost_loss),
            weights,
        })?;
    }
    Ok(())
}

pub(super) fn generate(
    proof: Network,
    games: usize,
    most_cells: u8,
    rng: &mut Rng,
) -> io::Result<Vec<Sample>> {
    in_jobs(&Networks { proof, ..Networks::built_in() }, games, rng, |pool, rng, samples| {
        let game = games::play(pool, rng, samples);
        walks::explore(pool, &game, most_cells, rng, samples);
    })
}
