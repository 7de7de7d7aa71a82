//! Solving a slice at a time.

use crate::helpers::HARD;
use crate::reference::random_games;
use crate::searches::{query, settings, solver};
use std::time::Duration;
use uttt::{Analysis, Monitor, Position, Rules, Solver, Value};

const ENDLESS: Duration = Duration::MAX;

#[test]
fn every_slice_tells_the_truth_and_the_last_tells_all() {
    let (mut solver, mut partial) = (solver(2), 0);
    for (game, position) in Rules::ALL.iter().flat_map(|&rules| random_games(rules, 12).take(20)) {
        let truth = |mv| game.play(mv).solve();
        let mut analysis = Analysis::of_moves(&position, &query(|q| q.distance = true));
        for micros in [0, 20, 50, 200] {
            solver.advance(&mut analysis, Duration::from_micros(micros));
            let solution = analysis.solution();
            assert!(solution.value.and(game.solve().0).is_some(), "{position:?}");
            assert!(
                solution.value.for_opponent().and(truth(solution.best_move().unwrap()).0).is_some()
            );
            assert_eq!(analysis.moves().len(), game.moves().len());
            assert!(analysis.moves().iter().all(|choice| {
                choice.solution.value.for_opponent().and(truth(choice.mv).0).is_some()
            }));
            partial += usize::from(!solution.value.is_exact());
        }
        solver.advance(&mut analysis, ENDLESS);
        assert!(analysis.is_finished());
        assert_eq!(
            (analysis.solution().value, analysis.solution().plies),
            game.solve(),
            "{position:?}"
        );
        for choice in analysis.moves() {
            let (value, plies) = truth(choice.mv);
            assert_eq!(
                (choice.solution.value, choice.solution.plies),
                (value.for_opponent(), plies.map(|plies| plies + 1))
            );
            assert!(
                choice
                    .solution
                    .line
                    .iter()
                    .fold(game, |game, &mv| game.play(mv))
                    .moves()
                    .is_empty()
            );
        }
    }
    assert!(partial >= 80);
}

#[test]
fn slices_add_up_and_the_next_position_starts_from_their_table() {
    let finish = |solver: &mut Solver, position: &Position| {
        let (mut analysis, mut slices) = (Analysis::of_position(position, &query(|_| ())), 0);
        while !analysis.is_finished() {
            solver.advance(&mut analysis, Duration::from_millis(1));
            slices += 1;
        }
        (analysis.solution(), slices)
    };
    let (mut warm, position) = (solver(1), HARD.parse().unwrap());
    let (solution, slices) = finish(&mut warm, &position);
    assert!(solution.value == Value::Draw && slices > 3);
    let next = position.play(solution.best_move().unwrap()).unwrap();
    let (again, cold) = (finish(&mut warm, &next).0, finish(&mut solver(1), &next).0);
    assert!(
        again.value == Value::Draw && again.nodes < cold.nodes * 3 / 4,
        "{} {}",
        again.nodes,
        cold.nodes
    );
}

#[test]
fn an_interruption_ends_a_slice_within_a_few_thousand_nodes_and_a_budget_ends_the_analysis() {
    let monitor = Monitor::default();
    let mut solver = Solver::new(&settings(2, 64 << 20).with_monitor(&monitor)).unwrap();
    let mut analysis =
        Analysis::of_moves(&"ee ea".parse().unwrap(), &query(|q| q.nodes = Some(400_000)));
    let at_interruption = std::thread::scope(|scope| {
        scope.spawn(|| solver.advance(&mut analysis, ENDLESS));
        while monitor.nodes() < 20_000 {
            std::thread::yield_now();
        }
        monitor.interrupt();
        monitor.nodes()
    });
    assert!(monitor.nodes() - at_interruption < 5000 && !analysis.is_finished());
    monitor.resume();
    solver.advance(&mut analysis, ENDLESS);
    assert!(analysis.is_finished() && monitor.nodes() < 405_000);
    assert!(
        analysis.moves().iter().all(
            |choice| choice.solution.value == Value::Unknown && choice.solution.depth > Some(4)
        )
    );
}
