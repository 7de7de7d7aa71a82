//! `uttt review`.

use super::draft::{Contents, Draft};
use super::game;
use super::options::{CacheOptions, ReadingOptions, ResourceOptions, SearchOptions, Timed};
use super::output::{self, Cell, Output, OutputOptions};
use super::progress::Progress;
use super::status::bad_input;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{Ask, Game, Monitor, MoveAnalysis, Query, Settings, Turn};

pub const EXAMPLES: &str = "Examples:
  uttt review game.txt --html game.html
  uttt review \"ee ea ac ce eb be\" --time 5s --format csv";
pub const TIME_HELP: &str =
    "Time for the whole game, such as 10s or 5m [default: 50s, unless --nodes or --depth is given]";

const DEFAULT_TIME: Duration = Duration::from_secs(50);
const COLUMNS: [&str; 13] = [
    "ply",
    "side",
    "position",
    "move",
    "result_before",
    "result_after",
    "verdict",
    "best_move",
    "estimate",
    "rules",
    "estimate_before",
    "holding_moves",
    "line",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A list of moves, a file that holds one, a game saved by `play`, or a position with --moves; `-` is standard input
    #[arg(required_unless_present_any = ["input", "moves"], conflicts_with = "input")]
    game: Vec<String>,
    /// The same as a file for GAME
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadingOptions,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    output: OutputOptions,
    /// Also write a page to step through the game in a browser
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { game, input, reading, search, output, html, resources, cache } = arguments;
    let query = search.query_or(DEFAULT_TIME)?;
    if query.ask != Ask::Result {
        return Err(bad_input("a review needs whole results, so it cannot go with --ask"));
    }
    let (file, cache_path) = (input.as_deref().or_else(|| game::file(game)), cache.file.path());
    let others = [
        ("the game", file),
        ("the cache", cache_path.as_deref()),
        ("the output file", output.path()),
    ];
    output::protect("--output", output.path(), &others[..2])?;
    output::protect("--html", html.as_deref(), &others)?;
    let game = game::open(file, game, reading)?;
    present(&game, &query, (&resources.settings(monitor), cache), output, html.as_deref())
}

/// Reviews a game and writes the results.
pub fn present(
    game: &Game,
    query: &Query,
    (settings, cache): (&Settings, &CacheOptions),
    output: &OutputOptions,
    html: Option<&Path>,
) -> Result<()> {
    if game.moves().is_empty() {
        return Err(bad_input(
            "there are no moves to review. For one position, use `uttt analyze`",
        ));
    }
    let page = Draft::of("--html", html, Contents::HTML)?;
    let mut output = Output::open(output, COLUMNS.into())?;
    cache.with_solver(settings, Timed::Run(query.time), |solver| {
        let progress = Progress::start(&settings.monitor, query.time);
        let turns = solver.review(game.start(), game.moves(), query)?;
        drop(progress);
        // The page comes first, so that a closed pipe does not cost it.
        let written = page.map_or(Ok(()), |page| page.write(&render::review_page(&turns)));
        if output.is_text() {
            output.text(&render::review_text(&turns));
        } else {
            for (turn, played) in
                turns.iter().filter_map(|turn| Some((turn, turn.played_analysis()?)))
            {
                output.row(&cells(turn, played))?;
            }
        }
        written.and(output.finish(true))
    })
}

fn cells(turn: &Turn, played: &MoveAnalysis) -> [Cell; 13] {
    [
        Cell::maybe_count(turn.position.ply()),
        Cell::text(turn.position.side_to_move()),
        Cell::text(turn.position),
        Cell::text(played.mv),
        Cell::text(turn.value),
        Cell::text(played.solution.value),
        Cell::text(turn.verdict()),
        Cell::maybe_text(turn.best_move()),
        Cell::Number(played.solution.estimate),
        Cell::text(turn.position.rules()),
        Cell::Number(turn.estimate),
        Cell::text(words::line(&turn.holding_moves().collect::<Vec<_>>())),
        Cell::text(words::line(&played.solution.line)),
    ]
}
