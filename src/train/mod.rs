//! Trains the network from nothing, on the program's own games and proofs.
//!
//! Each round plays games and proves positions with the network so far, then fits the network to
//! the samples of the last few rounds. The result depends on the options alone, not on the clock
//! or the number of threads.

mod games;
mod model;
mod optimiser;
mod ordering;
mod proofs;
#[cfg(test)]
mod tests;

use crate::eval::{InstructionSet, Network};
use crate::game::State;
use crate::search::{Monitor, Team};
use fastrand::Rng;
use model::Model;
use optimiser::Optimiser;
use rayon::prelude::*;
use std::collections::VecDeque;
use std::io;

const GAMES_PER_JOB: usize = 100;
const TABLE_BYTES: usize = 16 << 20;
const ROUNDS_KEPT: usize = 4;
const BATCH: usize = 4096;

/// How much to train.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Seeds every random choice.
    pub seed: u64,
    /// The number of rounds.
    pub rounds: usize,
    /// The games of the last round. Earlier rounds, with their weaker networks, play fewer.
    pub games: usize,
}

/// What a round achieved.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// Counted from 1.
    pub round: usize,
    /// The samples that the round added.
    pub samples: usize,
    /// The mean cross-entropy of the result, on samples that were not trained on.
    pub result_loss: f32,
    /// The mean squared error of the cost on the same samples.
    pub cost_loss: f32,
    /// The contents of a `network.bin`.
    pub weights: &'a [u8],
}

/// A state that is not foregone, and what the network should say of it.
#[derive(Clone, Copy)]
struct Sample {
    state: State,
    label: Label,
}

#[derive(Clone, Copy)]
enum Label {
    /// The mover's chance of success, as a game suggests it.
    Played { chance: f32 },
    /// A proof of this many nodes.
    Proved { succeeds: bool, work: f32 },
    /// A proof that was given up after this many.
    Unproved { work: f32 },
}

/// Trains a network, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let mut model = Model::new(&mut rng);
    let mut optimiser = Optimiser::new();
    let mut ordering = ordering::Ordering::new();
    let mut kept: VecDeque<Vec<Sample>> = VecDeque::new();
    // Evaluators borrow their network for good. A few rounds leak a few megabytes.
    let mut network: &'static Network = Box::leak(model.quantised());
    for round in 1..=options.rounds {
        let progress = round as f64 / options.rounds as f64;
        let jobs = (options.games as f64 * progress.powi(2) / GAMES_PER_JOB as f64).ceil();
        // Until the network can tell which proofs are cheap, only late positions are tried.
        let most_cells = u8::try_from(12 + 10 * round).unwrap_or(u8::MAX);
        let mut samples = generate(network, jobs as usize, most_cells, &mut rng)?;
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
        ordering.fit(network, &order);
        let mut fitted = model.quantised();
        ordering.write_into(&mut fitted);
        network = Box::leak(fitted);
        let [result_loss, cost_loss] = model.losses(&held_out);
        let weights = bytemuck::bytes_of(network);
        report(Report { round, samples: new_samples, result_loss, cost_loss, weights })?;
    }
    Ok(())
}

fn generate(
    network: &'static Network,
    jobs: usize,
    most_cells: u8,
    rng: &mut Rng,
) -> io::Result<Vec<Sample>> {
    let job = |mut rng: Rng| {
        let mut team =
            Team::new(1, TABLE_BYTES, network, InstructionSet::fastest(), Monitor::default())?;
        let mut samples = vec![];
        for _ in 0..GAMES_PER_JOB {
            let game = games::play(&mut team, &mut rng, &mut samples);
            proofs::explore(&mut team, &game, most_cells, &mut rng, &mut samples);
        }
        Ok(samples)
    };
    let seeds: Vec<Rng> = (0..jobs).map(|_| rng.fork()).collect();
    Ok(seeds.into_par_iter().map(job).collect::<io::Result<Vec<_>>>()?.concat())
}
