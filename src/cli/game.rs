//! Games and positions as the user gives them: as words, or in a file.

use super::input::Lines;
use super::options::ReadingOptions;
use super::status::{self, bad_input, open_named};
use anyhow::{Context, Result};
use std::fmt::Write;
use std::io::{self, Read};
use std::path::Path;
use uttt::render::{self, words};
use uttt::{Game, NotationError, Position, Reader, Reading, Rules};

const LONGEST_FILE: usize = 16 << 20;

/// The file that the words on the command line name, if they name one.
pub fn file(words: &[String]) -> Option<&Path> {
    let [word] = words else { return None };
    let path = Path::new(word);
    let has_extension = || {
        path.extension().is_some_and(|end| {
            end.len() > 2 && end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
        })
    };
    let is_position = || word.contains([';', '\n']) || word.contains("://");
    (word == "-" || path.exists() && word != "start" || has_extension() && !is_position())
        .then_some(path)
}

/// A file's contents and its name, or standard input for `-`.
pub fn source(path: &Path) -> Result<(Box<dyn Read + Send>, String)> {
    if path == Path::new("-") {
        return Ok((Box::new(io::stdin()), "standard input".into()));
    }
    Ok((Box::new(open_named(path)?), path.display().to_string()))
}

/// Reads the games of `file`, or without one of the words themselves. An error in one of several
/// leaves the others as they are.
pub fn open(
    file: Option<&Path>,
    words: &[String],
    options: &ReadingOptions,
) -> Result<Vec<Result<Game>>> {
    let reader = options.reader();
    let (readings, name) = match file.map(source).transpose()? {
        Some((source, name)) => {
            let text = text_of(source).with_context(|| format!("cannot read {name}"))?;
            (reader.read_all(&text), Some(name))
        }
        None if words.is_empty() => (reader.read_all("start"), None),
        None => (reader.read_all(&words.join(" ")), None),
    };
    let is_one = readings.len() == 1;
    let game = |(reading, number): (Result<Reading, NotationError>, usize)| {
        let places = name.iter().cloned().chain((!is_one).then(|| format!("game {number}")));
        let place: String = places.flat_map(|place| [place, ": ".into()]).collect();
        let mut reading = reading.map_err(|error| refusal(&place, &error, words))?;
        reading.game = reader.whole_game(reading.game).map_err(bad_input)?;
        if let Some(moves) = &options.moves {
            reading = reader
                .read_on(reading, moves)
                .map_err(|error| refusal("--moves: ", &error, &[]))?;
        }
        tell_remarks(&place, &reading);
        Ok(reading.game)
    };
    Ok(readings.into_iter().zip(1..).map(game).collect())
}

/// The game with this number, or the only one.
pub fn choose(games: Vec<Result<Game>>, number: Option<usize>) -> Result<Game> {
    let count = games.len();
    let chosen = number
        .or((count == 1).then_some(1))
        .and_then(|number| games.into_iter().nth(number.checked_sub(1)?));
    chosen.unwrap_or_else(|| {
        Err(bad_input(format!(
            "there {}: choose one with --game 1 to --game {count}",
            if count == 1 { "is one game".into() } else { format!("are {count} games") }
        )))
    })
}

/// Reports the bad ones of several games. It returns the numbers of the others, those games, and
/// how many were skipped.
pub fn good_ones(mut read: Vec<Result<Game>>) -> Result<(Vec<usize>, Vec<Game>, u64)> {
    if read.len() == 1 {
        return Ok((vec![1], vec![read.remove(0)?], 0));
    }
    let count = read.len();
    let numbered = read.into_iter().zip(1..).filter_map(|(game, number)| {
        Some((number, game.inspect_err(|error| status::tell("error", error)).ok()?))
    });
    let (numbers, games): (Vec<usize>, Vec<Game>) = numbered.unzip();
    let skipped = (count - games.len()) as u64;
    if games.is_empty() {
        refuse_skipped(skipped)?;
    }
    Ok((numbers, games, skipped))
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

pub fn tell_remarks(place: &str, reading: &Reading) {
    for (kind, remark) in remarks(reading) {
        status::tell(kind, format!("{place}{remark}"));
    }
}

/// Each with its kind of message.
pub fn remarks(reading: &Reading) -> impl Iterator<Item = (&'static str, &String)> {
    let notes = reading.notes.iter().map(|note| ("note", note));
    notes.chain(reading.warnings.iter().map(|warning| ("warning", warning)))
}

/// After a slip, it shows the board and how to go on. `words` are those of the command line.
pub fn refusal(place: &str, error: &NotationError, words: &[String]) -> anyhow::Error {
    let mut message = format!("{place}{error}");
    let is_one_word = matches!(words, [word] if !word.contains([' ', '\n', ';', '/']));
    match error.slip().filter(|slip| !slip.game.moves().is_empty()) {
        Some(slip) => {
            let board = render::board(&slip.game.position());
            let _ = write!(message, "\n\n{}", anstream::adapter::strip_str(&board));
            let _ = write!(
                message,
                "\nTo review the game up to here:\n  {}",
                review_command(&slip.game)
            );
            if let Some(repair) = slip.repairs.first() {
                let _ = write!(
                    message,
                    "\nTo review all of it, if {}:\n  {}",
                    repair.change,
                    review_command(&repair.game)
                );
            }
        }
        None if is_one_word
            && place.is_empty()
            && error.kind() == uttt::NotationErrorKind::Malformed
            && words[0].len() > 2 =>
        {
            message += "; nor is there a file of that name";
        }
        None => {}
    }
    bad_input(message)
}

fn review_command(game: &Game) -> String {
    let rules = game.start().rules();
    let start = if *game.start() == Position::start(rules) {
        String::new()
    } else {
        format!("\"{}\" --moves ", game.start())
    };
    let option = if rules == Rules::Standard { String::new() } else { format!(" --rules {rules}") };
    format!("uttt review {start}\"{}\"{option}", words::line(game.moves()))
}

/// Reads a position with the `--moves` after it. `--board` applies after those, unless it is a grid's own.
pub fn played_on(
    text: &str,
    moves: Option<&str>,
    reader: Reader,
) -> Result<(Reading, Position), (&'static str, NotationError)> {
    let mut plain = reader;
    let board = plain.board.take();
    let is_not_drawn = |reading: &Reading| reading.notation != Some(uttt::Notation::Grid);
    let (reading, board) = match moves.and_then(|_| plain.read(text).ok().filter(is_not_drawn)) {
        Some(reading) => (reading, board),
        None => {
            (reader.read(text).map_err(|error| ("", error))?, board.filter(|_| moves.is_none()))
        }
    };
    let reading = match moves {
        Some(moves) => reader.read_on(reading, moves).map_err(|error| ("--moves: ", error))?,
        None => reading,
    };
    let end = reading.game.position();
    let position = board.map_or(Ok(end), |board| end.with_forced_board(board));
    Ok((reading, position.map_err(|error| ("--board: ", error.into()))?))
}

pub fn text_of(source: impl Read + 'static) -> Result<String> {
    let (mut lines, mut text) = (Lines::new(source)?, String::new());
    while let Some(line) = lines.next_line()? {
        let fitting = line.text.filter(|line| text.len() + line.len() < LONGEST_FILE);
        text += &fitting.ok_or_else(|| {
            bad_input(format!("line {}: this is too long for a game", line.number))
        })?;
        text.push('\n');
    }
    Ok(text)
}
