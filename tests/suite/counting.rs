//! Distinct positions, samples and simulations.

use crate::helpers::{LOST, Sandbox, rows, table, uttt};
use crate::reference::random_games;
use crate::searches::settings;
use std::collections::HashSet;
use uttt::{Census, Move, Policy, Position, Reader, Rules, Simulation, Square};

#[test]
fn distinct_positions_match_the_known_counts() {
    let known = table("tests/answers/distinct.csv");
    for threads in ["1", "3"] {
        let counted = uttt("perft 6 --distinct --format csv --threads", &[threads]).rows();
        assert_eq!(counted.len(), known.len());
        for (counted, known) in counted.iter().zip(&known) {
            assert!(known.iter().all(|(column, value)| counted[column] == *value), "{counted:?}");
        }
    }
}

/// The least of a position's mirror images, written out cell by cell.
fn class(position: &Position) -> Option<String> {
    let image = |turn: usize| {
        let square = |index: usize| {
            let (row, column) = (index / 3, index % 3);
            let (row, column) = (
                if turn & 1 == 0 { row } else { 2 - row },
                if turn & 2 == 0 { column } else { 2 - column },
            );
            Square::new(if turn & 4 == 0 { 3 * row + column } else { 3 * column + row }).unwrap()
        };
        let board = |index| {
            let marks: Vec<_> =
                (0..9).map(|cell| position.mark(Move::new(square(index), square(cell)))).collect();
            (
                marks,
                position.board_status(square(index)),
                position.forced_board() == Some(square(index)),
            )
        };
        format!("{:?}", (0..9).map(board).collect::<Vec<_>>())
    };
    (0..8).map(image).min()
}

#[test]
fn a_census_agrees_with_plain_enumeration_from_any_start() {
    let late = Rules::ALL
        .iter()
        .flat_map(|&rules| random_games(rules, 11).take(3))
        .map(|(_, position)| (position, 12));
    // Mirror images arise from these although they are lopsided, or only partly symmetric.
    let early = ["ee", "aa", "ee ea ae", "be eb", "ac ca"].map(|moves| (moves.parse().unwrap(), 3));
    let painted = Reader::default().position(
        "X;X...O....;X/........./........./........./O/........./........./........./.........",
    );
    for (start, plies) in late.chain(early).chain([(painted.unwrap(), 2)]) {
        let (mut census, mut level) =
            (Census::new(&start, &settings(2, 16 << 20)).unwrap(), HashSet::from([start]));
        for _ in 0..plies {
            level = level
                .iter()
                .flat_map(|position: &Position| {
                    position.legal_moves().map(|mv| position.play(mv).unwrap())
                })
                .collect();
            let classes: HashSet<_> = level.iter().map(class).collect();
            let counted = census.next_ply().unwrap();
            assert_eq!(
                (counted.positions, counted.classes),
                (level.len() as u64, classes.len() as u64),
                "{start:?}"
            );
        }
    }
}

#[test]
fn a_census_that_outgrows_its_memory_keeps_its_rows_and_says_so() {
    let run = uttt("perft 9 --distinct --memory 4MiB --format csv", &[]);
    run.says(2, "cannot reach depth 7 within --memory");
    assert_eq!(rows(&run.stdout).len(), 6);
}

#[test]
fn a_sample_is_distinct_and_depends_on_its_seed_alone() {
    for policy in ["random", "engine"] {
        let sample = |options: &str| {
            uttt(&format!("sample --count 70 --ply 3-30 --policy {policy} {options}"), &[]).text()
        };
        let first = sample("--seed 5 --threads 1");
        assert_eq!(first, sample("--seed 5 --threads 3 --portable"));
        assert_ne!(first, sample("--seed 6"));
        let rows = rows(&first);
        let positions: HashSet<Position> =
            rows.iter().map(|row| row["position"].parse().unwrap()).collect();
        let plies: HashSet<u32> =
            positions.iter().map(|position| position.ply().unwrap()).collect();
        assert!(
            positions.len() == 70
                && plies.len() > 15
                && plies.iter().all(|ply| (3..=30).contains(ply))
        );
    }
}

#[test]
fn a_sample_ends_when_the_positions_run_out() {
    let run = uttt("sample --count 100 --ply 1", &[]);
    run.says(2, "only 81 distinct positions");
    assert_eq!(rows(&run.stdout).len(), 81);
    uttt("sample --ply 9-3", &[]).says(2, "rising range");
    uttt("sample --count 100000000 --memory 8MiB", &[]).says(2, "--memory");
}

#[test]
fn a_sample_pipes_on_with_its_rules_and_unproved_rows_are_counted() {
    let (sandbox, sample) =
        (Sandbox::new(), uttt("sample --count 5 --ply 10 --rules open", &[]).text());
    for command in ["solve", "analyze"] {
        let run =
            sandbox.pipe(&format!("{command} --input - --nodes 100 --format csv"), sample.clone());
        let rows = rows(&run.stdout);
        run.says(0, &format!("{0} of {0} rows are not fully proved", rows.len()));
        assert!(rows.len() >= 5 && rows.iter().all(|row| row["rules"] == "open"));
    }
}

#[test]
fn analysis_has_the_columns_for_rules_of_thumb() {
    let rows = uttt("analyze --format csv", &[LOST]).rows();
    let free: HashSet<_> = rows
        .iter()
        .map(|row| (row["sends_to"] == "free", row["gives_free_move"].as_str()))
        .collect();
    assert_eq!(free, HashSet::from([(true, "true"), (false, "false")]));
    assert_eq!(
        [&rows[0]["x_boards"], &rows[0]["o_boards"], &rows[0]["cells_left"]],
        ["1", "2", "31"]
    );
}

#[test]
fn random_games_match_an_independent_run_on_any_number_of_threads() {
    for (rules, rates) in [("standard", [0.4115, 0.3660]), ("most-boards", [0.4916, 0.4357])] {
        let run = |threads| {
            uttt("simulate --games 100000 --format csv --rules", &[rules, "--threads", threads])
                .row()
        };
        let row = run("1");
        assert_eq!(row, run("3"));
        let number = |column: &str| row[column].parse::<f64>().unwrap();
        for (side, rate) in ["x", "o"].into_iter().zip(rates) {
            assert!((number(&format!("{side}_wins")) / 1e5 - rate).abs() < 0.006, "{row:?}");
            let width = number(&format!("{side}_rate_high")) - number(&format!("{side}_rate_low"));
            assert!((width - 2.0 * 1.96 * (rate * (1.0 - rate) / 1e5).sqrt()).abs() < 1e-4);
        }
        let by_line = number("ended_by_line") / (number("x_wins") + number("o_wins"));
        assert_eq!(by_line < 1.0, rules == "most-boards");
    }
}

#[test]
fn the_estimate_of_possible_games_covers_the_true_count() {
    fn games(position: &Position) -> u64 {
        position.legal_moves().map(|mv| games(&position.play(mv).unwrap())).sum::<u64>().max(1)
    }
    for (_, position) in random_games(Rules::Standard, 11).take(12) {
        let run = |games, policy| {
            Simulation::run(&position, games, policy, 1, &settings(2, 16 << 20)).unwrap()
        };
        let ((estimate, error), truth) =
            (run(100_000, Policy::Random).possible_games().unwrap(), games(&position) as f64);
        assert!(
            (estimate - truth).abs() <= 4.0 * error && error < 0.1 * truth,
            "{estimate} {error} {truth}"
        );
        assert_eq!(run(3, Policy::Engine).possible_games(), None);
    }
}

#[test]
fn the_engine_plays_at_random_only_in_a_games_first_four_plies() {
    let simulate = |position: &Position| {
        Simulation::run(position, 40, Policy::Engine, 1, &settings(1, 16 << 20)).unwrap()
    };
    let wins_at_once = |(_, position): &(_, Position)| {
        let wins =
            |mv| position.play(mv).unwrap().outcome() == Some(uttt::Outcome::Win(uttt::Player::X));
        position.legal_moves().any(wins) && position.legal_moves().count() > 3
    };
    for (_, position) in random_games(Rules::Standard, 25).filter(wins_at_once).take(5) {
        let simulation = simulate(&position);
        assert_eq!((simulation.x_wins, simulation.plies()), (40, 40), "{position:?}");
    }
    assert_eq!(uttt("sample --count 81 --ply 1 --policy engine", &[]).rows().len(), 81);
}
