use super::model::Model;
use super::optimiser::Optimiser;
use super::*;

#[test]
fn training_is_the_same_on_any_number_of_threads_and_differs_by_seed() {
    let weights = |threads, seed, for_play| {
        let mut last = vec![];
        let keep = |report: Report| {
            last = report.weights.to_vec();
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let train = if for_play { play::train } else { proof::train };
        pool.install(|| train(Options { seed, rounds: 1, games: 40 }, keep)).unwrap();
        last
    };
    for for_play in [false, true] {
        let first = weights(1, 1, for_play);
        assert!(first == weights(3, 1, for_play));
        assert!(first != weights(2, 2, for_play));
    }
}

#[test]
fn fitting_lowers_the_losses_and_quantising_keeps_them() {
    let mut rng = Rng::with_seed(1);
    let mut samples = proof::generate(Networks::built_in().proof, 100, 35, &mut rng).unwrap();
    samples.retain(|sample| matches!(sample.label, Label::Proved { .. }));
    let (mut model, mut optimiser) = (Model::new(&mut rng), Optimiser::new());
    let before = model.losses(&samples);
    let order: Vec<&Sample> = samples.iter().collect();
    order.chunks(512).cycle().take(80).for_each(|batch| optimiser.step(&mut model, batch, 1.0));
    let after = model.losses(&samples);
    assert!(after[0] < 0.7 * before[0] && after[1] < 0.7 * before[1], "{before:?} {after:?}");
    let mut evaluator =
        crate::eval::Evaluator::new(model.quantised().into(), InstructionSet::fastest());
    let mut loss = |sample: &Sample| {
        let Label::Proved { succeeds, .. } = sample.label else { return None };
        Some(-(evaluator.assess(&sample.state).chance() - f32::from(!succeeds)).abs().ln())
    };
    let losses: Vec<f32> = samples.iter().filter_map(&mut loss).collect();
    assert!((losses.iter().sum::<f32>() / losses.len() as f32 - after[0]).abs() < 0.01);
}

#[test]
fn a_fitted_move_order_makes_small_proofs_smaller() {
    let with_order = |order: &ordering::Ordering| order.put_into(&Networks::built_in().proof);
    let mut order = ordering::Ordering::new();
    let blank = with_order(&order);
    order.fit(&blank, 100, &mut Rng::with_seed(1)).unwrap();
    let positions = crate::testing::random_positions(40);
    let nodes = |network| -> u32 {
        let mut endgame = crate::search::endgame::Endgame::new(network, InstructionSet::fastest());
        let states = crate::testing::questions(&positions).map(|(_, _, state)| state);
        let small = states.filter(|state| state.cells_left() <= 20 && state.foregone().is_none());
        small.map(|state| endgame.solve(&state, 10_000).1).sum()
    };
    let (before, after) = (nodes(blank), nodes(with_order(&order)));
    assert!(after * 10 < before * 8, "{before} {after}");
}
