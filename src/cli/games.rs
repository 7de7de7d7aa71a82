//! The games of a file or of the command line, for the commands that take whole games.

use super::game::{refusal, source, tell_remarks, text_of};
use super::input::{GameTable, Listed, games_of_table};
use super::options::ReadingOptions;
use super::status::{self, bad_input};
use anyhow::{Context, Result};
use std::collections::HashSet;
use std::path::Path;
use uttt::render::words;
use uttt::{Game, NotationError, Reading};

/// A game of the input, or what is wrong with it.
pub struct Numbered {
    /// Counted from 1.
    pub number: usize,
    pub id: Option<String>,
    /// Whether it is made of the rows of a table of single moves.
    pub has_single_moves: bool,
    pub game: Result<Game>,
}

/// Reads the games of `file`, or without one of the words themselves. An error in one of several
/// leaves the others as they are.
pub fn open(
    file: Option<&Path>,
    words: &[String],
    options: &ReadingOptions,
) -> Result<Vec<Numbered>> {
    let Some(file) = file else {
        let text = if words.is_empty() { "start".into() } else { words.join(" ") };
        return Ok(of_text(&text, "", words, options));
    };
    let (text, name) = read_file(file)?;
    let Some(GameTable { games: rows, has_single_moves }) = games_of_table(&text, options)? else {
        return Ok(of_text(&text, &format!("{name}: "), words, options));
    };
    if rows.is_empty() {
        return Err(bad_input(format!("{name}: the table has no rows")));
    }
    let mut told = HashSet::new();
    let game = |(Listed { line, number, id, reading }, place_in_file)| {
        let place = format!("{name}, line {line}: ");
        let reading = reading.map_err(|cause| bad_input(format!("{place}{cause}")));
        Numbered {
            number: number.unwrap_or(place_in_file),
            id,
            has_single_moves,
            game: reading.and_then(|read| finish(read, &place, options, &mut told)),
        }
    };
    Ok(rows.into_iter().zip(1..).map(game).collect())
}

/// Each line of a file is a game, and has that line's number. Blank lines count, and comments do not.
pub fn open_lines(file: &Path, options: &ReadingOptions) -> Result<Vec<Numbered>> {
    let ((text, name), mut told) = (read_file(file)?, HashSet::new());
    let lines = text.lines().zip(1..).filter(|(text, _)| !text.trim_start().starts_with('#'));
    let mut games = vec![];
    for ((text, line), number) in lines.zip(1..).filter(|((text, _), _)| !text.trim().is_empty()) {
        let place = format!("{name}, line {line}: ");
        let reading = options.reader().read(text).map_err(|error| refusal(&place, &error, &[]));
        let game = reading.and_then(|read| finish(read, &place, options, &mut told));
        if let (true, Err(error)) = (games.is_empty(), &game) {
            return Err(bad_input(format!(
                "--alternate: a title would swap the sides of all the games: {error}"
            )));
        }
        games.push(Numbered { number, id: None, has_single_moves: false, game });
    }
    Ok(games)
}

fn read_file(file: &Path) -> Result<(String, String)> {
    let (source, name) = source(file)?;
    Ok((text_of(source).with_context(|| format!("cannot read {name}"))?, name))
}

/// `place` starts the messages.
fn of_text(text: &str, place: &str, words: &[String], options: &ReadingOptions) -> Vec<Numbered> {
    let (readings, mut told) = (options.reader().read_all(text), HashSet::new());
    let is_one = readings.len() == 1;
    let game = |(reading, number): (Result<Reading, NotationError>, usize)| {
        let place = if is_one { place.into() } else { format!("{place}game {number}: ") };
        let reading = reading.map_err(|error| refusal(&place, &error, words));
        Numbered {
            number,
            id: None,
            has_single_moves: false,
            game: reading.and_then(|read| finish(read, &place, options, &mut told)),
        }
    };
    readings.into_iter().zip(1..).map(game).collect()
}

/// Applies `--board` and `--moves`, and passes on the remarks that have not been `told`.
fn finish(
    mut reading: Reading,
    place: &str,
    options: &ReadingOptions,
    told: &mut HashSet<String>,
) -> Result<Game> {
    let reader = options.reader();
    reading.game = reader.whole_game(reading.game).map_err(bad_input)?;
    if let Some(moves) = &options.moves {
        reading =
            reader.read_on(reading, moves).map_err(|error| refusal("--moves: ", &error, &[]))?;
    }
    reading.notes.retain(|note| told.insert(note.clone()));
    tell_remarks(place, &reading);
    Ok(reading.game)
}

/// The game with this number, or the only one.
pub fn choose(games: Vec<Numbered>, number: Option<usize>) -> Result<Game> {
    chosen(games, number)?.game
}

pub fn chosen(games: Vec<Numbered>, number: Option<usize>) -> Result<Numbered> {
    let (count, last) = (games.len(), games.last().map_or(0, |last| last.number));
    let is_chosen = |game: &Numbered| number.map_or(count == 1, |number| number == game.number);
    games.into_iter().find(is_chosen).ok_or_else(|| {
        bad_input(format!(
            "there {}: choose one with --game 1 to --game {last}",
            if count == 1 { "is one game".into() } else { format!("are {count} games") }
        ))
    })
}

/// The games that could be read.
#[derive(Default)]
pub struct Games {
    pub list: Vec<Game>,
    pub numbers: Vec<usize>,
    /// Empty, unless they come from a table with an `id` column.
    pub ids: Vec<String>,
    pub has_single_moves: bool,
    pub skipped: u64,
}

impl Games {
    pub fn one(game: Game) -> Self {
        Self { list: vec![game], numbers: vec![1], ..Self::default() }
    }

    pub const fn is_many(&self) -> bool {
        self.list.len() > 1 || self.skipped > 0
    }
}

/// Reports the bad ones of several games. It fails if there is no other.
pub fn good_ones(read: Vec<Numbered>) -> Result<Games> {
    let (is_one, mut good) = (read.len() == 1, Games::default());
    for Numbered { number, id, game, has_single_moves } in read {
        good.has_single_moves = has_single_moves;
        match game {
            Ok(game) => {
                good.list.push(game);
                good.numbers.push(number);
                good.ids.extend(id);
            }
            Err(error) if is_one => return Err(error),
            Err(error) => {
                status::tell("error", error);
                good.skipped += 1;
            }
        }
    }
    if good.list.is_empty() {
        refuse_skipped(good.skipped)?;
    }
    Ok(good)
}

pub fn refuse_skipped(skipped: u64) -> Result<()> {
    match skipped {
        0 => Ok(()),
        _ => Err(bad_input(format!(
            "{} skipped",
            words::counted(skipped, "bad game was", "bad games were")
        ))),
    }
}
