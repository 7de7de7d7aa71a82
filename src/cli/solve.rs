//! `uttt solve`.

use super::batch::Batch;
use super::data_set::{DataSetOptions, Job};
use super::draft::{Contents, Draft};
use super::input::Entry;
use super::options::{CacheOptions, ResourceOptions};
use super::status;
use anyhow::{Context, Result};
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{CertificateError, Monitor, Move, Position, Query, Solution, Solver, Value, rows};

pub const EXAMPLES: &str = "Examples:
  uttt solve \"ee ea ac\" --time 5s
  uttt solve \"$POSITION\" --distance --rules tied-both
  uttt solve --input positions.csv --output results.csv --time 10s --resume";

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    data_set: DataSetOptions,
    /// Write the proof, for `uttt verify`
    #[arg(long, value_name = "FILE", conflicts_with = "input", help_heading = "Output")]
    certificate: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { data_set, certificate, resources, cache } = arguments;
    let query = data_set.search.query()?;
    data_set.protect("--certificate", certificate.as_deref(), cache)?;
    let settings = resources.settings(monitor).with_certificates(certificate.is_some());
    let (batch, mut tally) = data_set.open(Job::Solve, &query, cache, monitor)?;
    batch.refuse_for_many("--certificate", certificate.as_deref())?;
    let mut draft = Draft::of("--certificate", certificate.as_deref(), Contents::CERTIFICATE)?;
    let result = cache.with_solver(&settings, batch.timed(query.time), |solver| {
        batch.search((solver, &query), Solver::solve, |batch, solver, entry, solution, time| {
            if batch.is_many() {
                tally.add(solution.value, query.ask);
            }
            report(batch, entry, &solution, Some(&query), time)?;
            let Some(draft) = draft.take() else { return Ok(()) };
            batch.flush()?;
            batch.progress.begin(|| "writing the certificate".into());
            if !certify(draft, solver, &entry.position, solution.value)? {
                batch.progress.suspend(|| {
                    status::tell(
                        "warning",
                        "no certificate was written, since the proof is not finished",
                    );
                });
            }
            Ok(())
        })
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
        return batch.row(entry, rows::solve(&entry.position, solution, time, batch.notation));
    }
    let write = |moves: &[Move]| batch.notation.write(&entry.position, moves);
    let (best, line) = (solution.best_move().map(|mv| write(&[mv])), write(&solution.line));
    let text = if batch.is_many() {
        one_line(entry, solution, best)
    } else {
        in_full(&entry.position, solution, (best, &line), query, time)?
    };
    batch.output.text(&text);
    Ok(())
}

fn one_line(entry: &Entry, solution: &Solution, best: Option<String>) -> String {
    let result = words::result(solution, entry.position.side_to_move());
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
    writeln!(text, "\nResult:  {}", words::result(solution, position.side_to_move()))?;
    let Some(best) = best else { return Ok(text) };
    let is_proved = solution.value.is_exact() || solution.value == Value::AtLeastDraw;
    let guess = |is_guess: bool| if is_guess { "  (a guess)" } else { "" };
    writeln!(text, "Move:    {best}{}", guess(!is_proved))?;
    writeln!(text, "Line:    {line}{}", guess(!solution.value.is_exact()))?;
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
    let lacks_result = !query.ask.is_answered_by(solution.value);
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
fn certify(draft: Draft, solver: &mut Solver, position: &Position, value: Value) -> Result<bool> {
    if value == Value::Unknown {
        return Ok(false);
    }
    let path = draft.path;
    match draft.complete(|file| solver.write_certificate(position, value, file)) {
        Err(CertificateError::Interrupted) => Ok(false),
        result => result.map(|()| true).with_context(|| format!("cannot write {}", path.display())),
    }
}
