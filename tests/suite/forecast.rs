//! What a proof is expected to cost.

use crate::helpers::{DRAWN, HARD, Sandbox, table, uttt};
use crate::searches::{query, solver};
use uttt::{Position, Rules};

#[test]
fn most_forecasts_come_near_the_proofs_that_follow() {
    let (mut solver, mut ratios) = (solver(1), vec![]);
    let is_middling = |row: &&crate::helpers::Row| {
        row["prototype_nodes"]
            .parse()
            .is_ok_and(|nodes: u64| (2_000_000..9_000_000).contains(&nodes))
    };
    for row in table("data/solve-suite.csv").iter().filter(is_middling).take(8) {
        let position: Position = row["position"].parse().unwrap();
        let forecast = solver.forecast(&position, &query(|query| query.nodes = Some(200_000)));
        assert!(forecast.nodes_low < forecast.nodes && forecast.nodes < forecast.nodes_high);
        ratios.push(forecast.nodes / solver.solve(&position, &query(|_| ())).nodes as f64);
    }
    assert!(ratios.iter().filter(|ratio| (0.33..3.0).contains(*ratio)).count() >= 6, "{ratios:?}");
}

#[test]
fn a_proof_that_goes_on_is_forecast_to_take_longer() {
    let small =
        solver(1).forecast(&HARD.parse().unwrap(), &query(|query| query.nodes = Some(30_000)));
    assert!((small.after(0).nodes / small.nodes - 1.0).abs() < 1e-6);
    let mut earlier = small;
    for spent in [small.nodes as u64 / 2, small.nodes as u64, 10 * small.nodes as u64, u64::MAX] {
        let later = small.after(spent);
        assert!(spent as f64 <= later.nodes_low && later.nodes_low < later.nodes_high, "{later:?}");
        assert!(later.nodes > earlier.nodes && later.seconds > earlier.seconds, "{later:?}");
        earlier = later;
    }
}

#[test]
fn the_empty_board_gets_only_powers_of_ten() {
    let start = Position::start(Rules::Standard);
    let huge = solver(1).forecast(&start, &query(|query| query.nodes = Some(0)));
    assert!((1e13..1e20).contains(&huge.nodes), "{huge:?}");
    let row = uttt("forecast --nodes 0 --threads 1 --format csv", &[]).row();
    let powers = ["nodes_low", "nodes", "nodes_high", "seconds"]
        .map(|name| format!("{:e}", row[name].parse::<f64>().unwrap()));
    assert!(
        powers.iter().all(|power| power.starts_with("1e")) && powers[0] != powers[2],
        "{powers:?}"
    );
    let text = uttt("forecast --nodes 0", &[]).text();
    assert!(text.contains("it cannot tell more") && !text.contains("0 years"), "{text}");
}

#[test]
fn the_command_counts_nothing_for_what_is_known() {
    let sandbox = Sandbox::new();
    let forecast = || sandbox.run("forecast --nodes 1000000 --format csv", &[DRAWN]).row();
    let easy = forecast();
    assert!(easy["nodes"] != "0" && easy["nodes_low"] == easy["nodes_high"]);
    sandbox.run("solve", &[DRAWN]).text();
    assert_eq!(forecast()["nodes"], "0");
    assert!(uttt("forecast --nodes 0", &[]).text().contains("This is an estimate"));
}

#[test]
fn an_unproved_solve_says_what_budget_would_do() {
    assert!(uttt("solve --nodes 20000", &[HARD]).text().contains("would probably do"));
    let hopeless = uttt("solve --nodes 20000", &[]).text();
    assert!(!hopeless.contains("Forecast") && !hopeless.contains("would probably do"));
    assert!(!uttt("solve", &[DRAWN]).text().contains("Forecast"));
}
