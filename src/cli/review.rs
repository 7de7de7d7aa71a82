//! `uttt review`.

use super::draft::{Contents, Draft};
use super::game;
use super::games::{self, Games};
use super::options::{
    CacheOptions, ReadingOptions, ResourceOptions, SearchOptions, Timed, ToOption,
};
use super::output::{self, Cell, Output, OutputOptions};
use super::progress::Progress;
use super::status::bad_input;
use anyhow::Result;
use std::path::{Path, PathBuf};
use std::time::Duration;
use uttt::{Ask, Game, Gradebook, Monitor, MoveNotation, Player, Query, Settings, Solver, Turn};
use uttt::{render, rows};

pub const EXAMPLES: &str = "Examples:
  uttt review game.txt --html game.html
  uttt review \"ee ea ac ce eb be\" --time 5s --format csv
  uttt review games.csv --summary --time 2s";
pub const TIME_HELP: &str = "Time for each whole game, such as 10s or 5m [default: 50s, or 1s a row for a table of single moves, unless --nodes or --depth is given]";

/// For each row of a table of single moves.
const MOVE_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    /// A list of moves, a link, a file or table of games or of moves, or a position with --moves; `-` is standard input
    #[arg(required_unless_present_any = ["input", "moves"], conflicts_with = "input")]
    game: Vec<String>,
    /// The same as a file for GAME
    #[arg(long, short, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Of a file of several games, review only this one, counted from 1
    #[arg(long = "game", value_name = "N")]
    number: Option<usize>,
    /// The players of all the games
    #[arg(long, num_args = 2, value_names = ["X", "O"])]
    names: Vec<String>,
    /// Each line is a game, and on the even lines the --names swap sides, as in match.py's record
    #[arg(long, requires = "names")]
    alternate: bool,
    /// Write a row for each player, in the place of one for each move
    #[arg(long, help_heading = "Output")]
    summary: bool,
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
    let Arguments { game, input, number, search, output, html, resources, cache, .. } = arguments;
    let (file, cache_path) = (input.as_deref().or_else(|| game::file(game)), cache.file.path());
    let others = [
        ("the game", file),
        ("the cache", cache_path.as_deref()),
        ("the output file", output.path()),
    ];
    output::protect("--output", output.path(), &others[..2])?;
    output::protect("--html", html.as_deref(), &others)?;
    let mut read = match file {
        Some(file) if arguments.alternate => games::open_lines(file, &arguments.reading)?,
        None if arguments.alternate => return Err(bad_input("--alternate needs a file of games")),
        _ => games::open(file, game, &arguments.reading)?,
    };
    if number.is_some() || html.is_some() {
        read = vec![games::chosen(read, *number)?];
    }
    let mut games = games::good_ones(read)?;
    for (game, number) in games.list.iter_mut().zip(&games.numbers) {
        let is_swapped = arguments.alternate && number % 2 == 0;
        let sides = if is_swapped { [Player::O, Player::X] } else { [Player::X, Player::O] };
        sides.into_iter().zip(&arguments.names).for_each(|(side, name)| game.set_name(side, name));
    }
    let query = search.query_or(default_time(&games))?;
    if query.ask != Ask::Result {
        return Err(bad_input("a review needs whole results, so it cannot go with --ask"));
    }
    let form = Form {
        output,
        to: arguments.to.notation(),
        html: html.as_deref(),
        is_summary: arguments.summary,
    };
    present(&games, &query, (&resources.settings(monitor), cache), &form)
}

fn default_time(games: &Games) -> Duration {
    if !games.has_single_moves {
        return Solver::REVIEW_TIME;
    }
    let moves: usize = games.list.iter().map(|game| game.moves().len()).sum();
    MOVE_TIME.mul_f64(moves as f64 / games.list.len() as f64).min(Solver::REVIEW_TIME)
}

/// What is to be written.
pub struct Form<'a> {
    pub output: &'a OutputOptions,
    pub to: MoveNotation,
    pub html: Option<&'a Path>,
    pub is_summary: bool,
}

/// Reviews games and writes the results.
pub fn present(
    games: &Games,
    query: &Query,
    (settings, cache): (&Settings, &CacheOptions),
    form: &Form,
) -> Result<()> {
    if games.skipped == 0 && games.list.iter().all(|game| game.moves().is_empty()) {
        return Err(bad_input(
            "there are no moves to review. For one position, use `uttt analyze`",
        ));
    }
    let mut page = Draft::of("--html", form.html, Contents::HTML)?;
    let id = (!games.ids.is_empty()).then_some("id");
    let columns = if form.is_summary {
        rows::SUMMARY_COLUMNS.into()
    } else {
        id.into_iter().chain(rows::REVIEW_COLUMNS).collect()
    };
    let mut output = Output::open(form.output, columns)?;
    let timed = if games.is_many() { Timed::EachStep(query.time) } else { Timed::Run(query.time) };
    cache.with_solver(settings, timed, |solver| {
        let (mut page_written, mut gradebook) = (Ok(()), Gradebook::default());
        let progress = Progress::start(&settings.monitor, query.time);
        solver.review_all(&games.list, query, |index, turns| {
            // The page comes first, so that a closed pipe does not cost it.
            if let Some(page) = page.take() {
                page_written = page.write(&render::review_page(&turns));
            }
            gradebook.add(&games.list[index], &turns);
            progress.begin(|| format!("{} of {} games", index + 1, games.list.len()));
            if !form.is_summary {
                write_game(&mut output, games, index, &turns, form.to)?;
            }
            if games.is_many() { progress.suspend(|| output.flush()) } else { Ok(()) }
        })?;
        drop(progress);
        if output.is_text() && (form.is_summary || games.is_many()) {
            output.text(&render::grades_text(gradebook.players()));
        } else if form.is_summary {
            gradebook.players().iter().try_for_each(|grades| output.row(&rows::summary(grades)))?;
        }
        page_written.and(output.finish(games.skipped == 0))
    })?;
    games::refuse_skipped(games.skipped)
}

fn write_game(
    output: &mut Output,
    games: &Games,
    index: usize,
    turns: &[Turn],
    to: MoveNotation,
) -> Result<()> {
    let (game, number) = (&games.list[index], games.numbers[index]);
    if output.is_text() {
        output.text(&heading(game, games.is_many().then_some(number)));
        output.text(&render::review_text_in(turns, to));
        output.text(if games.is_many() { "\n" } else { "" });
        return Ok(());
    }
    rows::review(game, number, turns, to).try_for_each(|cells| {
        let id = games.ids.get(index).map(Cell::text);
        output.row(&id.into_iter().chain(cells).collect::<Vec<_>>())
    })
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
