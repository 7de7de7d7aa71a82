//! `uttt analyze`.

use super::batch::{self, Batch};
use super::options::{CacheOptions, PositionOptions, ResourceOptions, SearchOptions};
use super::output::{Cell, OutputOptions};
use super::solve::{advice, effort};
use crate::render::board::{self, Label};
use crate::render::words;
use anstyle::{AnsiColor, Style};
use anyhow::Result;
use std::fmt::Write;
use std::time::{Duration, Instant};
use uttt::{BoardStatus, Monitor, Move, MoveAnalysis, Position, Query, Solution, Value};

pub const EXAMPLES: &str = "Examples:
  uttt analyze \"ee ea ac\" --time 5s
  uttt analyze --input positions.csv --output moves.csv --distance";

const COLUMNS: [&str; 12] = [
    "ply",
    "side",
    "move",
    "result",
    "plies",
    "estimate",
    "best",
    "sends_to",
    "wins_board",
    "line",
    "depth",
    "nodes",
];
/// The table shows this many moves of a line.
const SHOWN_PLIES: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { positions, search, output, resources, cache } = arguments;
    let query = search.query()?;
    batch::protect_cache(output, cache.file.path().as_deref())?;
    let batch = Batch::open((positions, output), &COLUMNS, query.time, monitor)?;
    cache.with_solver(&resources.settings(monitor), |solver| {
        batch.run(|batch, entry| {
            let (position, start) = (&entry.position, Instant::now());
            let analyses = solver.analyze(position, &query);
            batch.warn(solver.cache());
            if batch.output.is_text() {
                batch.heading(entry);
                batch.output.text(&as_text(position, &analyses, &query, start.elapsed())?);
                batch.output.text(if batch.is_many() { "\n" } else { "" });
            } else if analyses.is_empty() {
                batch.row(entry, cells(position, &solver.solve(position, &query), None))?;
            } else {
                for analysis in &analyses {
                    batch.row(entry, cells(position, &analysis.solution, Some(analysis)))?;
                }
            }
            Ok(())
        })
    })
}

/// The board that a move sends the opponent to, unless it ends the game.
fn sends_to(position: &Position, mv: Move) -> Option<String> {
    let next = position.play(mv).ok().filter(|next| next.outcome().is_none())?;
    Some(next.forced_board().map_or("free".into(), |board| board.to_string()))
}

fn wins_board(position: &Position, mv: Move) -> bool {
    let is_won =
        |position: &Position| matches!(position.board_status(mv.board()), BoardStatus::Won(_));
    !is_won(position) && position.play(mv).is_ok_and(|next| is_won(&next))
}

/// A finished game has a solution and no move.
fn cells(position: &Position, solution: &Solution, analysis: Option<&MoveAnalysis>) -> [Cell; 12] {
    let mv = analysis.map(|analysis| analysis.mv);
    [
        Cell::maybe_count(position.ply()),
        Cell::text(position.side_to_move()),
        Cell::maybe_text(mv),
        Cell::text(solution.value),
        Cell::maybe_count(solution.plies),
        Cell::Number(solution.estimate),
        analysis.map_or(Cell::Empty, |analysis| Cell::Flag(analysis.is_best)),
        Cell::maybe_text(mv.and_then(|mv| sends_to(position, mv))),
        mv.map_or(Cell::Empty, |mv| Cell::Flag(wins_board(position, mv))),
        Cell::text(words::line(&solution.line)),
        Cell::maybe_count(solution.depth),
        Cell::Count(solution.nodes.into()),
    ]
}

/// Proofs are letters and estimates are numbers, so that neither passes for the other.
fn label(solution: &Solution) -> Label {
    let (text, colour) = match solution.value {
        Value::Win => (" W ", AnsiColor::Green),
        Value::Draw => (" D ", AnsiColor::Yellow),
        Value::Loss => (" L ", AnsiColor::Magenta),
        Value::AtLeastDraw => (" D+", AnsiColor::Yellow),
        Value::AtMostDraw => (" D-", AnsiColor::Yellow),
        Value::Unknown => {
            return Label {
                text: words::score(solution.estimate).replace("0.", " "),
                style: Style::new().italic(),
            };
        }
    };
    Label { text: text.into(), style: colour.on_default().bold() }
}

fn as_text(
    position: &Position,
    analyses: &[MoveAnalysis],
    query: &Query,
    time: Duration,
) -> Result<String> {
    let solution_of = |mv: Move| {
        analyses.iter().find(|analysis| analysis.mv == mv).map(|analysis| &analysis.solution)
    };
    let unlabelled = || Label { text: " * ".into(), style: Style::new() };
    let mut text =
        board::draw_labelled(position, |mv| solution_of(mv).map_or_else(unlabelled, label));
    if analyses.is_empty() {
        return Ok(text);
    }
    let side = position.side_to_move();
    writeln!(text, "Proved for {side}: W win, D draw, L loss.")?;
    if analyses.iter().any(|analysis| !analysis.solution.value.is_exact()) {
        writeln!(
            text,
            "D+ at least a draw, D- at most. A number is only an estimate: {side}'s expected score in percent."
        )?;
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
            "{} {mv}    {}  {estimate:8}  {:8}  {}{}",
            if *is_best { ">" } else { " " },
            board::painted(&format!("{result:12}"), label(solution).style),
            sends_to(position, *mv).unwrap_or_default(),
            words::line(shown),
            if rest.is_empty() { "" } else { " …" },
        )?;
    }
    let solutions = || analyses.iter().map(|analysis| &analysis.solution);
    let depth = solutions().filter_map(|solution| solution.depth).max();
    writeln!(text, "\n{}", effort(solutions().map(|solution| solution.nodes).sum(), depth, time))?;
    text.extend(solutions().find_map(|solution| advice(solution, query)));
    Ok(text)
}
