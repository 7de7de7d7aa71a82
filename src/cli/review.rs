//! `uttt review`.

use super::draft::{Contents, Draft};
use super::game;
use super::options::{
    CacheOptions, ReadingOptions, ResourceOptions, SearchOptions, Timed, ToOption,
};
use super::output::{self, Cell, Output, OutputOptions};
use super::progress::Progress;
use super::status::{self, bad_input};
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;
use uttt::render;
use uttt::{Ask, Game, Monitor, Move, MoveAnalysis, MoveNotation, Player, Query, Settings, Turn};

pub const EXAMPLES: &str = "Examples:
  uttt review game.txt --html game.html
  uttt review \"ee ea ac ce eb be\" --time 5s --format csv";
pub const TIME_HELP: &str =
    "Time for the whole game, such as 10s or 5m [default: 50s, unless --nodes or --depth is given]";

const DEFAULT_TIME: Duration = Duration::from_secs(50);
const COLUMNS: [&str; 15] = [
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
    "game",
    "reason",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// A list of moves, a link, a file of one game or several, or a position with --moves; `-` is standard input
    #[arg(required_unless_present_any = ["input", "moves"], conflicts_with = "input")]
    game: Vec<String>,
    /// The same as a file for GAME
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Of a file of several games, review only this one, counted from 1
    #[arg(long = "game", value_name = "N")]
    number: Option<usize>,
    #[command(flatten)]
    reading: ReadingOptions,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    to: ToOption,
    /// Also write a page to step through the game in a browser
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    html: Option<PathBuf>,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { game, input, number, reading, search, output, to, html, resources, cache } =
        arguments;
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
    let mut games = game::open(file, game, reading)?;
    let first = number.unwrap_or(1);
    if number.is_some() || html.is_some() || games.len() == 1 {
        games = vec![Ok(game::choose(games, *number)?)];
    }
    present(
        (games, first),
        &query,
        (&resources.settings(monitor), cache),
        (output, *to),
        html.as_deref(),
    )
}

/// Reviews games, of which the first has the given number, and writes the results.
pub fn present(
    (games, first): (Vec<Result<Game>>, usize),
    query: &Query,
    (settings, cache): (&Settings, &CacheOptions),
    (output, to): (&OutputOptions, ToOption),
    html: Option<&Path>,
) -> Result<()> {
    let has_moves = |game: &Result<Game>| game.as_ref().is_ok_and(|game| !game.moves().is_empty());
    if games.iter().all(Result::is_ok) && !games.iter().any(has_moves) {
        return Err(bad_input(
            "there are no moves to review. For one position, use `uttt analyze`",
        ));
    }
    let (is_many, mut skipped) = (games.len() > 1, 0);
    let mut page = Draft::of("--html", html, Contents::HTML)?;
    let mut output = Output::open(output, COLUMNS.into())?;
    let timed = if is_many { Timed::EachStep(query.time) } else { Timed::Run(query.time) };
    cache.with_solver(settings, timed, |solver| {
        let mut written = Ok(());
        for (game, number) in games
            .iter()
            .zip(first..)
            .take_while(|&(_, number)| number == first || !settings.monitor.is_interrupted())
        {
            let Ok(game) = game.as_ref().inspect_err(|error| status::tell("error", error)) else {
                skipped += 1;
                continue;
            };
            let progress = Progress::start(&settings.monitor, query.time);
            let turns = solver.review(game.start(), game.moves(), query)?;
            drop(progress);
            // The page comes first, so that a closed pipe does not cost it.
            written = written
                .and(page.take().map_or(Ok(()), |page| page.write(&render::review_page(&turns))));
            if output.is_text() {
                output.text(&heading(game, is_many.then_some(number)));
                output.text(&render::review_text_in(&turns, to.notation()));
                output.text(if is_many { "\n" } else { "" });
            }
            for (turn, played) in
                turns.iter().filter_map(|turn| Some((turn, turn.played_analysis()?)))
            {
                if !output.is_text() {
                    output.row(&cells(turn, played, to.notation(), number))?;
                }
            }
            if is_many {
                output.flush()?;
            }
        }
        written.and(output.finish(skipped == 0))
    })?;
    game::refuse_skipped(skipped)
}

/// The game's number among several, and its players' names.
fn heading(game: &Game, number: Option<usize>) -> String {
    let named =
        [Player::X, Player::O].map(|player| Some(format!("{player}: {}", game.name(player)?)));
    let parts: Vec<String> = number
        .map(|number| format!("Game {number}"))
        .into_iter()
        .chain(named.into_iter().flatten())
        .collect();
    if parts.is_empty() { String::new() } else { parts.join("   ") + "\n\n" }
}

fn cells(turn: &Turn, played: &MoveAnalysis, to: MoveNotation, game: usize) -> [Cell; 15] {
    let write = |mv: Move| to.write(&turn.position, &[mv]);
    let holding: Vec<String> = turn.holding_moves().map(write).collect();
    [
        Cell::maybe_count(turn.position.ply()),
        Cell::text(turn.position.side_to_move()),
        Cell::text(turn.position),
        Cell::text(write(played.mv)),
        Cell::text(turn.value),
        Cell::text(played.solution.value),
        Cell::text(turn.verdict()),
        Cell::maybe_text(turn.best_move().map(write)),
        Cell::Number(played.solution.estimate),
        Cell::text(turn.position.rules()),
        Cell::Number(turn.estimate),
        Cell::text(holding.join(if holding.iter().any(|mv| mv.contains(' ')) {
            ", "
        } else {
            " "
        })),
        Cell::text(to.write(&turn.position, &played.solution.line)),
        Cell::Count(game as u128),
        Cell::maybe_text(turn.reason(played.mv).map(|reason| render::reason_text(&reason, to))),
    ]
}
