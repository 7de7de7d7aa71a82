//! `uttt analyze`.

use super::batch::Batch;
use super::data_set::{DataSetOptions, Job};
use super::draft::{Contents, Draft};
use super::input::Entry;
use super::options::{CacheOptions, ResourceOptions};
use super::solve::{advice, effort};
use anyhow::Result;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{Monitor, MoveAnalysis, MoveNotation, Position, Query, Solver, Value, rows};

pub const EXAMPLES: &str = "Examples:
  uttt analyze \"ee ea ac\" --time 5s --svg moves.svg
  uttt analyze --input positions.csv --output moves.csv --distance";

/// The table shows this many moves of a line.
const SHOWN_PLIES: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    data_set: DataSetOptions,
    /// Also draw the moves' values as a heat map
    #[arg(long, value_name = "FILE", conflicts_with = "input", help_heading = "Output")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { data_set, svg, resources, cache } = arguments;
    let (query, to) = (data_set.search.query()?, data_set.to.notation());
    data_set.protect("--svg", svg.as_deref(), cache)?;
    let (batch, mut tally) = data_set.open(Job::Analyze, &query, cache, monitor)?;
    batch.refuse_for_many("--svg", svg.as_deref())?;
    let mut picture = Draft::of("--svg", svg.as_deref(), Contents::SVG)?;
    let report = |batch: &mut Batch,
                  solver: &mut Solver,
                  entry: &Entry,
                  analyses: Vec<MoveAnalysis>,
                  time| {
        let position = &entry.position;
        picture
            .take()
            .map_or(Ok(()), |picture| picture.write(&render::svg(position, &analyses)))?;
        for analysis in analyses.iter().filter(|_| batch.is_many()) {
            tally.add(query.is_answered_by(&analysis.solution));
        }
        if batch.output.is_text() {
            batch.heading(entry);
            batch.output.text(&as_text(position, &analyses, &query, time, to)?);
            batch.output.text(if batch.is_many() { "\n" } else { "" });
        } else if analyses.is_empty() {
            batch.row(entry, rows::analyze(position, &solver.solve(position, &query), None, to))?;
        } else {
            for analysis in &analyses {
                batch
                    .row(entry, rows::analyze(position, &analysis.solution, Some(analysis), to))?;
            }
        }
        Ok(())
    };
    let result =
        cache.with_solver(&resources.settings(monitor), batch.timed(query.time), |solver| {
            batch.search((solver, &query), Solver::analyze, report)
        });
    tally.report(result)
}

fn as_text(
    position: &Position,
    analyses: &[MoveAnalysis],
    query: &Query,
    time: Duration,
    to: MoveNotation,
) -> Result<String> {
    let mut text = render::analysed_board(position, analyses);
    if analyses.is_empty() {
        return Ok(text);
    }
    writeln!(text, "\n  move  result        estimate  sends to  line")?;
    for MoveAnalysis { mv, solution, is_best, .. } in analyses {
        let result = match (solution.value, solution.plies) {
            (Value::Unknown, _) => "not proved".into(),
            (value, Some(plies)) => format!("{value} in {plies}"),
            (value, None) => value.to_string(),
        };
        let estimate =
            if solution.value.is_exact() { String::new() } else { words::score(solution.estimate) };
        let (shown, rest) = solution.line.split_at(solution.line.len().min(SHOWN_PLIES));
        writeln!(
            text,
            "{} {:4}  {}  {estimate:8}  {:8}  {}{}",
            if *is_best { ">" } else { " " },
            to.write(position, &[*mv]),
            render::in_colour_of(solution.value, &format!("{result:12}")),
            rows::sends_to(position, *mv).unwrap_or_default(),
            to.write(position, shown),
            if rest.is_empty() { "" } else { " …" },
        )?;
    }
    let solutions = || analyses.iter().map(|analysis| &analysis.solution);
    let depth = solutions().filter_map(|solution| solution.depth).max();
    writeln!(text, "\n{}", effort(solutions().map(|solution| solution.nodes).sum(), depth, time))?;
    text.extend(solutions().find_map(|solution| advice(solution, query)));
    Ok(text)
}
