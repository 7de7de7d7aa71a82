//! Rows side by side.

use crate::helpers::{HARD, LOST, Sandbox, rows};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Mutex;
use uttt::{Cache, Engine, Monitor, MoveAnalysis, Position, Query, Settings, Solver, Value};

#[test]
fn easy_rows_are_the_same_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    let positions = sandbox.run("sample -n 700 --ply 50-60 --format csv", &[]).text();
    let analysed = |threads| {
        let command = format!("analyze --input - --format csv --no-cache --threads {threads}");
        sandbox.pipe(&command, positions.clone()).text()
    };
    let alone = analysed(1);
    assert!(alone.lines().count() > 2000);
    assert!(analysed(2) == alone && analysed(5) == alone);
}

#[test]
fn a_hard_row_runs_again_on_all_threads_and_keeps_its_place() {
    let mut solver = Solver::new(&Settings::default().with_threads(3)).unwrap();
    let positions = [LOST, "ee", LOST, "ea", LOST].map(|text| text.parse::<Position>().unwrap());
    let (runs, mut reported) = (Mutex::new(vec![]), vec![]);
    let job = |solver: &mut Solver, (row, position): &(usize, Position), query: &Query| {
        runs.lock().unwrap().push((*row, solver.nodes_by_thread().len()));
        solver.solve(position, query)
    };
    let query = Query::default().with_time(None).with_nodes(1_200_000);
    let result =
        solver.batch(positions.into_iter().enumerate(), &query, job, |_, row, found, _| {
            reported.push((row.0, found.nodes > 1_100_000));
            Ok::<(), ()>(())
        });
    assert_eq!(result, Ok(()));
    assert_eq!(reported, [(0, false), (1, true), (2, false), (3, true), (4, false)]);
    let mut runs = runs.into_inner().unwrap();
    runs.sort_unstable();
    assert_eq!(runs, [(0, 1), (1, 1), (1, 3), (2, 1), (3, 1), (3, 3), (4, 1)]);
}

#[test]
fn an_error_or_an_interruption_ends_an_endless_batch() {
    let monitor = Monitor::default();
    let mut solver =
        Solver::new(&Settings::default().with_threads(2).with_monitor(&monitor)).unwrap();
    let (rows, query) = (std::iter::repeat(HARD.parse::<Position>().unwrap()), Query::default());
    assert_eq!(solver.batch(rows.clone(), &query, Solver::solve, |_, _, _, _| Err(7)), Err(7));
    let interrupt = |_: &mut Solver, _, _, _| {
        monitor.interrupt();
        Ok::<(), ()>(())
    };
    assert_eq!(solver.batch(rows, &query, Solver::solve, interrupt), Ok(()));
}

#[test]
fn a_row_is_answered_while_the_input_is_silent_and_a_closed_output_ends_the_run() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("solve --input - --threads 3", &[]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    writeln!(input, "position\n{LOST}").unwrap();
    assert!(BufReader::new(output).lines().next().unwrap().unwrap().starts_with(LOST));
    writeln!(input, "{LOST}").unwrap();
    child.wait().unwrap();
}

#[test]
fn a_row_that_runs_again_keeps_the_distances_of_its_short_wins() {
    let sandbox = Sandbox::new();
    let positions = sandbox.run("sample -n 8 --ply 52-56 --format csv", &[]).text();
    let folder = tempfile::TempDir::new().unwrap();
    let mut solver = Solver::new(&Settings::default().with_threads(2)).unwrap();
    solver.replace_cache(Cache::open(folder.path().join("cache"), &Monitor::default()).ok());
    let query = Query::default().with_time(None);
    let rows = rows(&positions).into_iter().map(|row| row["position"].parse::<Position>().unwrap());
    let job = |solver: &mut Solver, position: &Position, query: &Query| {
        if solver.nodes_by_thread().len() == 1 {
            // The trial caches the results without distances, and then runs out.
            solver.analyze(position, &query.with_engine(Engine::Proof));
            solver.solve(&"ee".parse().unwrap(), query);
        }
        solver.analyze(position, query)
    };
    let mut short = 0;
    let check = |_: &mut Solver, _, moves: Vec<MoveAnalysis>, _| {
        for MoveAnalysis { solution, .. } in moves {
            if solution.value != Value::Draw && solution.line.len() <= 3 {
                assert!(solution.plies.is_some());
                short += usize::from(solution.line.len() > 1);
            }
        }
        Ok::<(), ()>(())
    };
    solver.batch(rows, &query, job, check).unwrap();
    assert!(short > 0);
}
