use super::*;
use crate::eval::guide::LAYERS;
use crate::train::proof;

fn proved_samples(rng: &mut Rng) -> Vec<Sample> {
    let mut samples = proof::generate(Networks::built_in().proof, 100, 35, rng).unwrap();
    samples.retain(|sample| matches!(sample.label, Label::Proved { .. }));
    samples.truncate(2000);
    samples
}

fn losses(model: &Model, samples: &[&Sample]) -> [f32; 2] {
    mean_losses(samples.iter().map(|sample| sample.label).zip(model.outputs(samples)))
}

#[test]
fn fitting_lowers_the_losses_and_quantising_keeps_them() {
    let mut rng = Rng::with_seed(1);
    let samples = proved_samples(&mut rng);
    let order: Vec<&Sample> = samples.iter().collect();
    let mut model = Model::new(&mut rng);
    let (mut adam, before) = (Adam::new(&model), losses(&model, &order));
    order.chunks(100).cycle().take(60).for_each(|batch| adam.step(&mut model, batch, 1.0));
    let after = losses(&model, &order);
    assert!(after[0] < 0.8 * before[0] && after[1] < 0.5 * before[1], "{before:?} {after:?}");
    let quantised = costs::losses(&model.quantised().into(), &samples);
    assert!(
        (0..2).all(|loss| (quantised[loss] / after[loss] - 1.0).abs() < 0.04),
        "{quantised:?} {after:?}"
    );
}

#[test]
fn every_layers_gradient_is_the_slope_of_the_loss() {
    let mut rng = Rng::with_seed(2);
    let states = crate::testing::random_positions(1).into_iter().step_by(9);
    let sample = |position| Sample {
        state: Question::about_mover(position).state(),
        label: Label::Played { chance: 0.9 },
    };
    let samples: Vec<Sample> = states.map(sample).collect();
    let (samples, mut model): (Vec<&Sample>, _) = (samples.iter().collect(), Model::new(&mut rng));
    model.0[LAYERS].mapv_inplace(|_| (rng.f32() - 0.5) * 0.1);
    for (layer, gradient) in model.gradient(&samples).0.iter().enumerate() {
        // A step along the gradient, of the length that should change the sum of losses by 0.05.
        let length = 0.05 / gradient.pow2().sum();
        let loss_at = |length: f32| {
            let mut moved = model.clone();
            moved.0[layer].scaled_add(length, gradient);
            losses(&moved, &samples)[0] * samples.len() as f32
        };
        let change = (loss_at(length) - loss_at(-length)) / 2.0;
        assert!((change - 0.05).abs() < 0.002, "layer {layer}: {change}");
    }
}

#[test]
fn the_look_ahead_of_the_built_in_guide_agrees_with_the_guide() {
    let (mut rng, mut samples) = (Rng::with_seed(3), vec![]);
    let mut guide = Guide::new(Networks::built_in().guide, InstructionSet::fastest());
    let positions = crate::testing::random_positions(2);
    (0..40).for_each(|_| look_ahead(&mut guide, &positions, &mut rng, &mut samples));
    let errors = samples
        .iter()
        .map(|sample| sample.label.errors(guide.assess(&[sample.state])[0].outputs()));
    let total = errors
        .fold([0.0; 3], |sums, errors| [0, 1, 2].map(|output| sums[output] + errors[output].abs()));
    let [chance, if_success, if_failure] = total.map(|sum| sum / samples.len() as f32);
    assert!(
        samples.len() > 200 && chance < 0.1 && if_success < 0.5 && if_failure < 0.5,
        "{total:?} {}",
        samples.len()
    );
}

#[test]
fn fitted_costs_follow_the_proofs_and_leave_the_odds_alone() {
    let mut samples = proved_samples(&mut Rng::with_seed(4));
    for sample in &mut samples {
        if let Label::Proved { work, .. } = &mut sample.label {
            *work *= 64.0;
        }
    }
    let ((lessons, held_out), guide) =
        (samples.split_at(samples.len() * 3 / 4), Networks::built_in().guide);
    let (before, after) =
        (costs::losses(&guide, held_out), costs::losses(&costs::fitted(&guide, lessons), held_out));
    assert!(
        after[0].to_bits() == before[0].to_bits() && after[1] < 0.2 * before[1],
        "{before:?} {after:?}"
    );
}

#[test]
fn a_round_gives_a_file_that_loads() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let save = |report: Report| {
        assert!(report.samples > 1000 && report.result_loss.is_finite());
        std::fs::write(file.path(), report.weights)
    };
    train(Options { seed: 1, rounds: 1, games: 40 }, save).unwrap();
    assert!(Network::<crate::eval::guide::Weights>::load(file.path()).is_ok());
}
