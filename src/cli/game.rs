//! The text of a game or position as the user gives it, and what the user is told about it.

use super::input::Lines;
use super::status::{self, bad_input, open_named};
use anyhow::Result;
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
            bad_input(format!("line {}: this is too long for a game, or for a file of games, which may have {} MiB", line.number, LONGEST_FILE >> 20))
        })?;
        text.push('\n');
    }
    Ok(text)
}
