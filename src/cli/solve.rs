//! `uttt solve`.

use super::batch::Batch;
use super::data_set::{DataSetOptions, Job};
use super::draft::{Contents, Draft};
use super::foresight::Foresight;
use super::input::Entry;
use super::options::{CacheOptions, ResourceOptions};
use super::output::Cell;
use super::status;
use anyhow::{Context, Result};
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{Ask, CertificateError, Monitor, Move, Position, Query, Solution, Solver, Value, rows};

pub const EXAMPLES: &str = "Examples:
  uttt solve \"ee ea ac\" --time 5s
  uttt solve \"$POSITION\" --distance --rules tied-both
  uttt solve --input positions.csv --output results.csv --time 10s --resume";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    data_set: DataSetOptions,
    /// Ask only whether the side to move wins in at most N plies; with `--ask loss`, whether it loses in so many
    #[arg(long, value_name = "N", conflicts_with_all = ["depth", "distance"], help_heading = "Search")]
    within: Option<u8>,
    /// Write the proof, for `uttt verify`
    #[arg(long, value_name = "FILE", conflicts_with = "input", help_heading = "Output")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { data_set, within, certificate, resources, cache } = arguments;
    let query = data_set.search.query()?.with_within(*within);
    data_set.protect("--certificate", certificate.as_deref(), cache)?;
    let settings = resources.settings(monitor).with_certificates(certificate.is_some());
    let (batch, mut tally) = data_set.open(Job::Solve, &query, cache, monitor)?;
    batch.refuse_for_many("--certificate", certificate.as_deref())?;
    let mut draft = Draft::of("--certificate", certificate.as_deref(), Contents::CERTIFICATE)?;
    let is_watched = !batch.is_many() && (batch.output.is_text() || batch.progress.is_shown());
    let shown = batch.progress.forecast.clone();
    let solve = |solver: &mut Solver, position: &Position, query: &Query| {
        let is_foreseeable = is_watched && query.depth.is_none() && query.within.is_none();
        let foresight = is_foreseeable.then(|| Foresight::start(*position, query, shown.clone()));
        let solution = solver.solve(position, query);
        let is_wanted = !query.is_answered_by(&solution) && !monitor.is_interrupted();
        (solution, foresight.filter(|_| is_wanted))
    };
    let result = cache.with_solver(&settings, batch.timed(query.time), |solver| {
        batch.search(
            (solver, &query),
            solve,
            |batch, solver, entry, (solution, foresight), time| {
                if batch.is_many() {
                    tally.add(query.is_answered_by(&solution));
                }
                report(batch, entry, &solution, Some(&query), time)?;
                if let Some(foresight) = foresight.filter(|_| batch.output.is_text()) {
                    batch.output.text(&foresight.advice(&solution, time).unwrap_or_default());
                }
                let Some(draft) = draft.take() else { return Ok(()) };
                batch.flush()?;
                batch.progress.begin(|| "writing the certificate".into());
                if !certify(draft, solver, &entry.position, (&query, &solution))? {
                    batch.progress.suspend(|| {
                        status::tell(
                            "warning",
                            "no certificate was written, since the proof is not finished",
                        );
                    });
                }
                Ok(())
            },
        )
    });
    tally.report(result)
}

/// With its `query`, the text advises how to search longer.
pub fn report(
    batch: &mut Batch,
    entry: &Entry,
    solution: &Solution,
    query: Option<&Query>,
    time: Duration,
) -> Result<()> {
    if !batch.output.is_text() {
        let within =
            query.and_then(|query| query.within).map(|_| Cell::maybe_flag(solution.within));
        let cells = rows::solve(&entry.position, solution, time, batch.notation);
        return batch.row(entry, cells.into_iter().chain(within));
    }
    let write = |moves: &[Move]| batch.notation.write(&entry.position, moves);
    let (best, line) = (solution.best_move().map(|mv| write(&[mv])), write(&solution.line));
    let text = if batch.is_many() {
        one_line(entry, solution, best, query)
    } else {
        in_full(&entry.position, solution, (best, &line), query, time)?
    };
    batch.output.text(&text);
    Ok(())
}

fn one_line(
    entry: &Entry,
    solution: &Solution,
    best: Option<String>,
    query: Option<&Query>,
) -> String {
    let side = entry.position.side_to_move();
    let within = query.and_then(|query| words::within(solution, query, side));
    let result = within.unwrap_or_else(|| words::result(solution, side));
    let ending = best.map_or("the game is finished".into(), |mv| format!("play {mv}"));
    format!("{}  {result}; {ending}\n", entry.title())
}

fn in_full(
    position: &Position,
    solution: &Solution,
    (best, line): (Option<String>, &str),
    query: Option<&Query>,
    time: Duration,
) -> Result<String> {
    let mut text = render::board(position);
    let side = position.side_to_move();
    writeln!(text, "\nResult:  {}", words::result(solution, side))?;
    if let Some(within) = query.and_then(|query| words::within(solution, query, side)) {
        writeln!(text, "Within:  {within}")?;
    }
    let Some(best) = best else { return Ok(text) };
    let holds_out =
        solution.within == Some(false) && query.is_some_and(|query| query.ask == Ask::Loss);
    let is_proved = solution.value.is_exact() || solution.value == Value::AtLeastDraw || holds_out;
    let guess = |is_guess: bool| if is_guess { "  (a guess)" } else { "" };
    writeln!(text, "Move:    {best}{}", guess(!is_proved))?;
    writeln!(text, "Line:    {line}{}", guess(!solution.value.is_exact() && !holds_out))?;
    writeln!(text, "{}", effort(solution.nodes, solution.depth, time))?;
    text.extend(query.and_then(|query| advice(solution, query)));
    Ok(text)
}

pub fn effort(nodes: u64, depth: Option<u8>, time: Duration) -> String {
    let depth = depth.map(|depth| format!(", depth {depth}")).unwrap_or_default();
    format!(
        "Search:  {} in {:.3} s{depth}",
        words::counted(nodes, "node", "nodes"),
        time.as_secs_f64()
    )
}

/// How to get what was asked for, if the budget did not reach it.
pub fn advice(solution: &Solution, query: &Query) -> Option<String> {
    let lacks_result = !query.is_answered_by(solution);
    let lacks_distance = query.distance
        && matches!(solution.value, Value::Win | Value::Loss)
        && solution.plies.is_none();
    let budget = match (query.depth, query.nodes) {
        (Some(_), _) => "raise or drop --depth",
        (_, Some(_)) => "raise or drop --nodes",
        _ => "give more time, as in --time 10m, or --time none for no limit",
    };
    let start = if lacks_result { "" } else { "The distance is not proved. " };
    (lacks_result || lacks_distance).then(|| format!("\n{start}To search longer, {budget}.\n"))
}

/// Whether there was a proof to write.
fn certify(
    draft: Draft,
    solver: &mut Solver,
    position: &Position,
    (query, solution): (&Query, &Solution),
) -> Result<bool> {
    if query.within.map_or(solution.value == Value::Unknown, |_| solution.within.is_none()) {
        return Ok(false);
    }
    let path = draft.path;
    match draft.complete(|file| solver.certify(position, query, solution, file)) {
        Err(CertificateError::Interrupted) => Ok(false),
        result => result.map(|()| true).with_context(|| format!("cannot write {}", path.display())),
    }
}
