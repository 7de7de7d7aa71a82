//! Trains the network. `docs/network.md` has the command that made `data/network.bin`.

use clap::Parser;
use std::path::PathBuf;
use std::time::Instant;
use std::{fs, io};

/// Train uttt's network from its own games and proofs
#[derive(Parser)]
struct Arguments {
    /// The file for the weights, written after each round
    output: PathBuf,
    /// Seeds every random choice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Rounds of playing, proving and fitting
    #[arg(long, default_value_t = 12)]
    rounds: usize,
    /// Games in the last round; earlier rounds play fewer
    #[arg(long, default_value_t = 100_000)]
    games: usize,
}

fn main() -> io::Result<()> {
    let Arguments { output, seed, rounds, games } = Arguments::parse();
    let start = Instant::now();
    uttt::train::train(uttt::train::Options { seed, rounds, games }, |report| {
        eprintln!(
            "round {}/{rounds}: {} new samples, result loss {:.4}, cost loss {:.4}, {:.0} s",
            report.round,
            report.samples,
            report.result_loss,
            report.cost_loss,
            start.elapsed().as_secs_f64()
        );
        fs::write(&output, report.weights)
    })
}
