//! The searches against the reference, under every rule set.

use crate::reference::{Game, random_games};
use uttt::{
    Ask, Cache, Engine, Monitor, Perft, Position, Query, Rules, Settings, Solution, Solver, Value,
};

const ENGINES: [Engine; 3] = [Engine::Auto, Engine::AlphaBeta, Engine::Proof];

pub fn settings(threads: usize, memory: u64) -> Settings {
    let mut settings = Settings::default();
    settings.threads = threads;
    settings.memory = Some(memory);
    settings
}

pub fn solver(threads: usize) -> Solver {
    Solver::new(&settings(threads, 64 << 20)).unwrap()
}

pub fn query(change: impl FnOnce(&mut Query)) -> Query {
    let mut query = Query::default();
    query.time = None;
    change(&mut query);
    query
}

/// The line must run to the end, and keep the value and any distance with every move.
#[track_caller]
fn check_exact(mut game: Game, solution: &Solution) {
    let (mut value, mut plies) = (solution.value, solution.plies);
    for mv in solution.line.iter().map(Some).chain([None]) {
        let truth = game.solve();
        assert_eq!((value, plies), (truth.0, plies.and(truth.1)), "{solution:?}");
        let Some(&mv) = mv else { break };
        (game, value, plies) = (game.play(mv), value.for_opponent(), plies.map(|plies| plies - 1));
    }
    assert_eq!(game.moves(), [], "{solution:?}");
}

fn late_games(count: usize) -> impl Iterator<Item = (Game, Position)> {
    Rules::ALL.iter().flat_map(move |&rules| random_games(rules, 12).take(count))
}

#[test]
fn every_engine_finds_the_value_the_distance_and_a_line() {
    let mut solver = solver(1);
    for (game, position) in late_games(60) {
        for engine in ENGINES {
            check_exact(game, &solver.solve(&position, &query(|q| q.engine = engine)));
            let solution =
                solver.solve(&position, &query(|q| (q.engine, q.distance) = (engine, true)));
            assert_eq!(solution.plies.is_some(), solution.value != Value::Draw);
            check_exact(game, &solution);
        }
    }
}

#[test]
fn analysis_values_every_move_best_first() {
    let mut solver = solver(2);
    for (game, position) in late_games(25) {
        let analyses = solver.analyze(&position, &query(|q| q.distance = true));
        assert_eq!(analyses.len(), game.moves().len());
        assert!(analyses[0].is_best);
        for analysis in analyses {
            let (value, plies) = game.play(analysis.mv).solve();
            let truth = (value.for_opponent(), plies.map(|plies| plies + 1));
            assert_eq!((analysis.solution.value, analysis.solution.plies), truth, "{position:?}");
            assert_eq!(analysis.is_best, truth == game.solve(), "{position:?}");
        }
    }
}

#[test]
fn a_depth_proves_the_wins_within_it_and_no_others() {
    let mut solver = solver(1);
    for (game, position) in late_games(40) {
        let (value, plies) = game.solve();
        for depth in 1..=12 {
            let solution = solver.solve(&position, &query(|q| q.depth = Some(depth)));
            assert_eq!(solution.value.and(value), Some(value), "{position:?} at depth {depth}");
            assert_eq!(
                solution.plies,
                plies.filter(|&plies| plies <= depth),
                "{position:?} at depth {depth}"
            );
            assert!(solution.value.is_exact() || depth < 12);
        }
    }
}

#[test]
fn a_half_question_gets_just_its_answer() {
    let mut solver = solver(1);
    for (game, position) in late_games(30) {
        let value = game.solve().0;
        let wins = solver.solve(&position, &query(|q| q.ask = Ask::Win));
        assert_eq!(wins.value, if value == Value::Win { value } else { Value::AtMostDraw });
        let loses = solver.solve(&position, &query(|q| q.ask = Ask::Loss));
        assert_eq!(loses.value, if value == Value::Loss { value } else { Value::AtLeastDraw });
        if value != Value::Loss {
            assert_ne!(game.play(loses.best_move().unwrap()).solve().0, Value::Win);
        }
    }
}

#[test]
fn a_small_budget_is_kept_and_never_makes_a_guess_look_proved() {
    let (mut solver, mut unproved) = (solver(1), 0);
    for (_, position) in Rules::ALL.iter().flat_map(|&rules| random_games(rules, 28).take(15)) {
        let value = solver.solve(&position, &query(|_| ())).value;
        for (nodes, engine) in
            [0, 1, 7, 60, 900].into_iter().flat_map(|nodes| ENGINES.map(|engine| (nodes, engine)))
        {
            let solution =
                solver.solve(&position, &query(|q| (q.nodes, q.engine) = (Some(nodes), engine)));
            assert!(solution.nodes <= nodes, "{solution:?}");
            assert_eq!(solution.value.and(value), Some(value), "{position:?}");
            assert_eq!([0.0, 0.5, 1.0].contains(&solution.estimate), solution.value.is_exact());
            assert!(position.play(solution.best_move().unwrap()).is_ok());
            unproved += usize::from(!solution.value.is_exact());
        }
    }
    assert!(unproved > 200);
}

/// Proof numbers need 1.5 million nodes here. The guided search would take most of the budget.
#[test]
fn an_early_blunder_gets_the_whole_budget_of_the_proof_search() {
    let text = "X;....@....;X.X.O..../.XX.O..../O.....X.O/..O...X../....X.XO./........./OO.O...../.O.....X./...X.....";
    let position = uttt::Reader::new(Rules::MostBoards).position(text).unwrap();
    assert_eq!(solver(1).solve(&position, &query(|q| q.nodes = Some(2_500_000))).value, Value::Win);
}

/// It takes 41,000 nodes, or a million if a near horizon's defences are tried first at a far one.
#[test]
fn deepening_does_not_cling_to_the_moves_of_a_near_horizon() {
    let text = "X;.O.@X....;.X..OO.X./.OX.O..O./..OX...OX/OX.O...O./O..XXX.../....OXXXO/X.X..O..O/..OXOOXX./XX.O.....";
    let position = uttt::Reader::new(Rules::MostBoards).position(text).unwrap();
    let query = query(|q| (q.nodes, q.distance) = (Some(200_000), true));
    assert_eq!(solver(1).solve(&position, &query).plies, Some(19));
}

/// These are too large for the reference, so the checker of certificates stands in for it.
#[test]
fn threads_and_a_crowded_table_agree_with_a_checked_proof() {
    let mut alone = solver(1);
    let mut teams = [(1, 1 << 20), (2, 64 << 20), (3, 1 << 20), (8, 16 << 20)]
        .map(|(threads, memory)| Solver::new(&settings(threads, memory)).unwrap());
    for &rules in Rules::ALL {
        let mut checked = 0;
        for (_, position) in random_games(rules, if rules == Rules::Open { 36 } else { 42 }) {
            let solution = alone.solve(&position, &query(|q| q.nodes = Some(80_000)));
            // A shorter search would end before a second thread joined it.
            if !solution.value.is_exact() || solution.nodes < 20_000 {
                continue;
            }
            let mut certificate = vec![];
            alone.write_certificate(&position, solution.value, &mut certificate).unwrap();
            assert_eq!(uttt::verify(&certificate[..]).unwrap().value, solution.value);
            for team in &mut teams {
                assert_eq!(
                    team.solve(&position, &query(|q| q.engine = Engine::Proof)).value,
                    solution.value,
                    "{position:?}"
                );
                let by_alpha_beta = team.solve(
                    &position,
                    &query(|q| (q.engine, q.nodes) = (Engine::AlphaBeta, Some(200_000))),
                );
                assert_eq!(
                    by_alpha_beta.value.and(solution.value),
                    Some(solution.value),
                    "{position:?}"
                );
            }
            checked += 1;
            if checked == 3 {
                break;
            }
        }
    }
    // On a busy machine a helper may wake too late for all of those, so this goes on until each has had its turn.
    let hard = crate::helpers::HARD.parse().unwrap();
    for team in &mut teams {
        let has_all_searched = |_| {
            let is_done = team.nodes_by_thread().iter().all(|&nodes| nodes > 1000);
            assert!(is_done || team.solve(&hard, &query(|_| ())).value == Value::Draw);
            is_done
        };
        assert!((0..1000).any(has_all_searched), "a thread never searched");
    }
}

#[test]
fn a_proof_resumed_on_several_threads_agrees_with_a_checked_one() {
    let position: Position = crate::helpers::HARD.parse().unwrap();
    let (mut alone, mut certificate) = (solver(1), vec![]);
    let cold = alone.solve(&position, &query(|_| ()));
    alone.write_certificate(&position, cold.value, &mut certificate).unwrap();
    let truth = uttt::verify(&certificate[..]).unwrap().value;
    for threads in [2, 3, 8] {
        let (folder, mut resumed, mut by_helpers) = (tempfile::TempDir::new().unwrap(), 0, 0);
        let value = (0..200).find_map(|_| {
            let is_resumed = folder.path().join("cache.resume").exists();
            let mut solver = solver(threads);
            solver
                .replace_cache(Cache::open(folder.path().join("cache"), &Monitor::default()).ok());
            let value = solver.solve(&position, &query(|q| q.nodes = Some(cold.nodes / 3))).value;
            assert_eq!((value.and(truth), solver.take_warnings()), (Some(truth), vec![]));
            if is_resumed {
                resumed += 1;
                by_helpers += solver.nodes_by_thread()[1..].iter().sum::<u64>();
            }
            value.is_exact().then_some(value)
        });
        assert!(
            value == Some(truth) && resumed > 0 && by_helpers > 0,
            "{threads}: {resumed} {by_helpers}"
        );
    }
}

/// These end before a helper is woken. The unit tests of the searches wake them at once.
#[test]
fn every_thread_count_agrees_with_the_reference() {
    let games: Vec<_> = Rules::ALL
        .iter()
        .flat_map(|&rules| random_games(rules, 16).take(5))
        .map(|(game, position)| (game.solve(), position))
        .collect();
    for threads in [1, 2, 3, 4, 8] {
        let mut solver = solver(threads);
        for ((truth, position), engine) in
            games.iter().flat_map(|game| ENGINES.map(|engine| (game, engine)))
        {
            let solution =
                solver.solve(position, &query(|q| (q.engine, q.distance) = (engine, true)));
            assert_eq!((solution.value, solution.plies), *truth, "{position:?}");
        }
    }
}

#[test]
fn a_warm_cache_gives_true_answers_without_a_search() {
    let folder = tempfile::TempDir::new().unwrap();
    let mut solver = solver(1);
    for (distance, is_warm) in [(false, false), (false, true), (true, false), (true, true)] {
        drop(solver.replace_cache(None));
        solver.replace_cache(Some(
            Cache::open(folder.path().join("cache"), &Monitor::default()).unwrap(),
        ));
        for (game, position) in late_games(40) {
            let solution = solver.solve(&position, &query(|q| q.distance = distance));
            check_exact(game, &solution);
            assert!(!is_warm || solution.nodes == 0, "{position:?}");
        }
    }
}

#[test]
fn perft_agrees_with_the_reference_to_the_end_of_the_game() {
    let counters = [
        Perft::new(&settings(3, 1 << 20)).unwrap(),
        Perft::without_hashing(&settings(1, 1 << 20)).unwrap(),
    ];
    for (cells, deepest) in [(9, 10), (25, 5)] {
        for (game, position) in
            Rules::ALL.iter().flat_map(|&rules| random_games(rules, cells).take(6))
        {
            for depth in 0..=deepest {
                let expected = Ok(game.perft(depth));
                assert!(
                    counters.iter().all(|perft| perft.count(&position, depth) == expected),
                    "{position:?} {depth}"
                );
            }
        }
    }
}
