//! Fits the guide's costs to the nodes that this solver really spends on large proofs.
//!
//! Such proofs are dear and so few. Only the heads' two costs change, by least squares.

use crate::eval::guide::{HEAD_SHIFT, SHIFT, WIDTH, Weights};
use crate::eval::{Guide, InstructionSet, Network, Networks};
use crate::game::{Side, State};
use crate::train::{Label, Options, Report, Sample, games, in_jobs, mean_losses, walks};
use fastrand::Rng;
use ndarray::{Array1, Array2};
use std::io;

/// Ridge regression's pull of each weight to where it was, as a number of samples.
const PULL: f32 = 30.0;

/// Fits the costs of the built-in guide, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let (mut rng, mut networks) = (Rng::with_seed(options.seed), Networks::built_in());
    let (built_in, mut kept) = (networks.guide.clone(), vec![]);
    for round in 1..=options.rounds {
        let mut samples = in_jobs(&networks, options.games, &mut rng, |pool, rng, samples| {
            let game = games::play(pool, rng, &mut vec![]);
            walks::large_proofs(pool, &game, rng, samples);
        })?;
        let held_out = samples.split_off(samples.len() - samples.len() / 10);
        kept.extend(&samples);
        networks.guide = fitted(&built_in, &kept);
        let [result_loss, cost_loss] = losses(&networks.guide, &held_out);
        let (samples, weights) = (samples.len(), &networks.guide.to_bytes());
        report(Report { round, samples, result_loss, cost_loss: Some(cost_loss), weights })?;
    }
    Ok(())
}

fn losses(network: &Network<Weights>, samples: &[Sample]) -> [f32; 2] {
    let mut guide = Guide::new(network.clone(), InstructionSet::fastest());
    mean_losses(
        samples.iter().map(|sample| (sample.label, guide.assess(&[sample.state])[0].outputs())),
    )
}

fn fitted(network: &Network<Weights>, samples: &[Sample]) -> Network<Weights> {
    let mut guide = Guide::new(network.clone(), InstructionSet::fastest());
    let mut weights: Box<Weights> = bytemuck::zeroed_box();
    bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(bytemuck::bytes_of(&**network));
    let (unit, head_unit) = ((1 << SHIFT) as f32, (1 << HEAD_SHIFT) as f32);
    for (mover, output) in Side::BOTH.into_iter().flat_map(|mover| [(mover, 1), (mover, 2)]) {
        let is_lesson = |sample: &&Sample| {
            sample.state.mover() == mover
                && matches!(sample.label, Label::Proved { succeeds, .. } if succeeds == (output == 1))
        };
        let lessons: Vec<&Sample> = samples.iter().filter(is_lesson).collect();
        let states: Vec<State> = lessons.iter().map(|sample| sample.state).collect();
        let (head, activations) = (&mut weights.heads[mover], guide.activations(&states));
        let inputs = Array2::from_shape_fn((states.len(), WIDTH + 1), |(row, input)| {
            activations[row].get(input).map_or(1.0, |&activation| f32::from(activation) / unit)
        });
        let shortfall = |(sample, activations): (&&Sample, _)| {
            -sample.label.errors(head.outlook(activations).outputs())[output]
        };
        let change =
            ridge_regression(&inputs, &lessons.iter().zip(activations).map(shortfall).collect());
        for (weight, change) in head.weights[output].iter_mut().zip(&change) {
            *weight = weight.saturating_add((change * head_unit).round() as i16);
        }
        head.biases[output] += (change[WIDTH] * head_unit * unit).round() as i32;
    }
    weights.into()
}

/// Solves the normal equations by conjugate gradients.
fn ridge_regression(inputs: &Array2<f32>, targets: &Array1<f32>) -> Array1<f32> {
    let matrix =
        (inputs.t().dot(inputs) + Array2::<f32>::eye(inputs.ncols()) * PULL).mapv(f64::from);
    let mut residual = inputs.t().dot(targets).mapv(f64::from);
    let (mut solution, mut direction) = (Array1::zeros(residual.len()), residual.clone());
    for _ in 0..inputs.ncols() {
        let (error, image) = (residual.dot(&residual), matrix.dot(&direction));
        if error < 1e-9 {
            break;
        }
        let length = error / direction.dot(&image);
        solution.scaled_add(length, &direction);
        residual.scaled_add(-length, &image);
        direction = &residual + direction * (residual.dot(&residual) / error);
    }
    solution.mapv(|weight: f64| weight as f32)
}

#[test]
fn fitted_costs_follow_the_proofs_and_leave_the_odds_alone() {
    let rng = &mut Rng::with_seed(4);
    let mut samples = super::proof::generate(Networks::built_in().proof, 300, 35, rng).unwrap();
    samples.retain(|sample| matches!(sample.label, Label::Proved { .. }));
    samples.truncate(2000);
    for sample in &mut samples {
        if let Label::Proved { work, .. } = &mut sample.label {
            *work *= 64.0;
        }
    }
    let ((lessons, held_out), guide) =
        (samples.split_at(samples.len() * 3 / 4), Networks::built_in().guide);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), fitted(&guide, lessons).to_bytes()).unwrap();
    let loaded = Network::load(file.path()).unwrap();
    let (before, after) = (losses(&guide, held_out), losses(&loaded, held_out));
    assert!(
        after[0].to_bits() == before[0].to_bits() && after[1] < 0.2 * before[1],
        "{before:?} {after:?}"
    );
}
