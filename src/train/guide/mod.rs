//! Trains the guide on its own look-ahead, beside the games and proofs that teach the proof network.
//!
//! The look-ahead carries what proofs teach to positions that are far too large to prove.

pub mod costs;
mod model;
#[cfg(test)]
mod tests;

use super::{Label, Options, Report, Sample, games, in_jobs, mean_losses, walks};
use crate::eval::{Guide, InstructionSet, Network, Networks};
use crate::game::{Player, Position, Question};
use fastrand::Rng;
use model::{Adam, Model};
use std::io;

const BATCH: usize = 4096;
/// A step of a walk costs far less than a game and its proofs.
const WALKS_PER_GAME: usize = 4;

/// Trains a guide from random weights, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let mut rng = Rng::with_seed(options.seed);
    let mut model = Model::new(&mut rng);
    let mut adam = Adam::new(&model);
    for round in 1..=options.rounds {
        let pupil = Network::from(model.quantised());
        let samples =
            in_jobs(&Networks::built_in(), options.games, &mut rng, |pool, rng, samples| {
                let game = games::play(pool, rng, samples);
                walks::explore(pool, &game, u8::MAX, rng, samples);
                let mut guide = Guide::new(pupil.clone(), InstructionSet::fastest());
                (0..WALKS_PER_GAME).for_each(|_| look_ahead(&mut guide, &game, rng, samples));
            })?;
        let mut order: Vec<&Sample> = samples.iter().collect();
        let held_out = order.split_off(order.len() - order.len() / 40);
        rng.shuffle(&mut order);
        let pace = 1.0 - (round - 1) as f32 / options.rounds as f32;
        order.chunks(BATCH).for_each(|batch| adam.step(&mut model, batch, pace));
        let labels = held_out.iter().map(|sample| sample.label);
        let [result_loss, cost_loss] = mean_losses(labels.zip(model.outputs(&held_out)));
        let weights = &Network::from(model.quantised()).to_bytes();
        report(Report {
            round,
            samples: order.len(),
            result_loss,
            cost_loss: Some(cost_loss),
            weights,
        })?;
    }
    Ok(())
}

/// Walks down from any ply of `game` as a proof would, and labels each state by its children.
fn look_ahead(guide: &mut Guide, game: &[Position], rng: &mut Rng, samples: &mut Vec<Sample>) {
    let (position, attacker) = (game[rng.usize(..game.len())], Player::BOTH[rng.usize(..2)]);
    let mut next =
        Some(Question { position, attacker }).filter(|root| root.state().foregone().is_none());
    while let Some(question) = next {
        let state = question.state();
        let Some(moves) = walks::open_moves(&state).filter(|moves| !moves.is_empty()) else {
            let succeeds = walks::open_moves(&state).is_none();
            return samples.push(Sample { state, label: Label::Proved { succeeds, work: 1.0 } });
        };
        let outlooks = guide.assess(&moves.iter().map(|&mv| state.after(mv)).collect::<Vec<_>>());
        let children: Vec<walks::Child> =
            moves.iter().map(|&mv| question.after(mv)).zip(outlooks).collect();
        let outlooks = || children.iter().map(|(_, outlook)| outlook);
        let best = walks::cheapest(&children).map(|(_, outlook)| outlook);
        let label = Label::Foreseen {
            chance: outlooks().map(|outlook| 1.0 - outlook.chance()).fold(0.0, f32::max),
            if_success: 1.0 + best.map_or(0.0, |outlook| outlook.work_if(false)),
            if_failure: 1.0 + outlooks().map(|outlook| outlook.work_if(true)).sum::<f32>(),
        };
        samples.push(Sample { state, label });
        next = walks::follow(&children, rng);
    }
}
