//! `uttt analyze`.

use super::batch::{self, Batch};
use super::draft::{Contents, Draft};
use super::options::{CacheOptions, PositionOptions, ResourceOptions, SearchOptions, ToOption};
use super::output::{self, Cell, OutputOptions};
use super::solve::{advice, effort};
use super::tally::TallyOption;
use anyhow::Result;
use std::fmt::Write;
use std::path::PathBuf;
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{
    Monitor, Move, MoveAnalysis, MoveNotation, Player, Position, Query, Solution, Solver, Value,
};

pub const EXAMPLES: &str = "Examples:
  uttt analyze \"ee ea ac\" --time 5s --svg moves.svg
  uttt analyze --input positions.csv --output moves.csv --distance";

const COLUMNS: [&str; 16] = [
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
    "gives_free_move",
    "x_boards",
    "o_boards",
    "cells_left",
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
    to: ToOption,
    /// Also draw the moves' values as a heat map
    #[arg(long, value_name = "FILE", conflicts_with = "input", help_heading = "Output")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    tally: TallyOption,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { positions, search, output, to, svg, tally, resources, cache } = arguments;
    let query = search.query()?;
    let cache_path = cache.file.path();
    batch::protect_cache(output, cache_path.as_deref())?;
    output::protect(
        "--svg",
        svg.as_deref(),
        &[
            ("the cache", cache_path.as_deref()),
            ("the output file", output.path()),
            ("the input file", positions.file()),
        ],
    )?;
    let batch = Batch::open((positions, output), &COLUMNS, query.time, monitor)?;
    batch.refuse_for_many("--svg", svg.as_deref())?;
    let to = to.notation();
    let mut picture = Draft::of("--svg", svg.as_deref(), Contents::SVG)?;
    let mut tally = tally.start(&[
        ("the cache", cache_path.as_deref()),
        ("the input file", positions.file()),
        ("the output file", output.path()),
    ])?;
    let result =
        cache.with_solver(&resources.settings(monitor), batch.timed(query.time), |solver| {
            batch.search(
                (solver, &query),
                Solver::analyze,
                |batch, solver, entry, analyses, time| {
                    let position = &entry.position;
                    picture.take().map_or(Ok(()), |picture| {
                        picture.write(&render::svg(position, &analyses))
                    })?;
                    for analysis in analyses.iter().filter(|_| batch.is_many()) {
                        tally.add(analysis.solution.value, query.ask);
                    }
                    if batch.output.is_text() {
                        batch.heading(entry);
                        batch.output.text(&as_text(position, &analyses, &query, time, to)?);
                        batch.output.text(if batch.is_many() { "\n" } else { "" });
                    } else if analyses.is_empty() {
                        batch.row(
                            entry,
                            cells(position, &solver.solve(position, &query), None, to),
                        )?;
                    } else {
                        for analysis in &analyses {
                            batch.row(
                                entry,
                                cells(position, &analysis.solution, Some(analysis), to),
                            )?;
                        }
                    }
                    Ok(())
                },
            )
        });
    tally.report(result)
}

/// The board that a move sends the opponent to, unless it ends the game.
fn sends_to(position: &Position, mv: Move) -> Option<String> {
    let next = position.play(mv).ok().filter(|next| next.outcome().is_none())?;
    Some(next.forced_board().map_or("free".into(), |board| board.to_string()))
}

/// A finished game has a solution and no move.
fn cells(
    position: &Position,
    solution: &Solution,
    analysis: Option<&MoveAnalysis>,
    to: MoveNotation,
) -> [Cell; 16] {
    let mv = analysis.map(|analysis| analysis.mv);
    let boards_won = |player| Cell::Count(position.boards_won(player).into());
    [
        Cell::maybe_count(position.ply()),
        Cell::text(position.side_to_move()),
        Cell::maybe_text(mv.map(|mv| to.write(position, &[mv]))),
        Cell::text(solution.value),
        Cell::maybe_count(solution.plies),
        Cell::Number(solution.estimate),
        analysis.map_or(Cell::Empty, |analysis| Cell::Flag(analysis.is_best)),
        Cell::maybe_text(mv.and_then(|mv| sends_to(position, mv))),
        mv.map_or(Cell::Empty, |mv| Cell::Flag(position.wins_board(mv))),
        Cell::text(to.write(position, &solution.line)),
        Cell::maybe_count(solution.depth),
        Cell::Count(solution.nodes.into()),
        mv.map_or(Cell::Empty, |mv| Cell::Flag(position.gives_free_move(mv))),
        boards_won(Player::X),
        boards_won(Player::O),
        Cell::Count(position.cells_left().into()),
    ]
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
            sends_to(position, *mv).unwrap_or_default(),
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
