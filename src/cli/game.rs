//! A game as the user gives it: moves, a position, or a file.

use super::input::Lines;
use super::options::ReadingOptions;
use super::status::{bad_input, open_named};
use anyhow::{Context, Result};
use std::io::{self, Read};
use std::path::Path;
use uttt::Game;

const LONGEST_FILE: usize = 1 << 20;

/// The file that the words on the command line name, if they name one.
pub fn file(words: &[String]) -> Option<&Path> {
    let [word] = words else { return None };
    let path = Path::new(word);
    let has_extension = || {
        path.extension().is_some_and(|end| {
            end.len() > 2 && end.as_encoded_bytes().iter().all(u8::is_ascii_alphabetic)
        })
    };
    let is_position = || word.contains(';') || word.contains("://");
    (word == "-" || path.exists() && word != "start" || has_extension() && !is_position())
        .then_some(path)
}

/// Reads `file`, or without one the words themselves.
pub fn open(file: Option<&Path>, words: &[String], options: &ReadingOptions) -> Result<Game> {
    let reader = options.reader();
    let mut game = match file {
        None if words.is_empty() => reader.read_game("start").map_err(bad_input)?,
        None => reader.read_game(&words.join(" ")).map_err(|error| {
            let may_be_file =
                error.to_string().starts_with("move 1,") && !words.join(" ").contains(' ');
            bad_input(format!(
                "{error}{}",
                if may_be_file { "; nor is there a file of that name" } else { "" }
            ))
        })?,
        Some(path) => {
            let is_stdin = path == Path::new("-");
            let text = if is_stdin { read(io::stdin()) } else { read(open_named(path)?) };
            let name = if is_stdin { "standard input".into() } else { path.display().to_string() };
            let text = text.with_context(|| format!("cannot read {name}"))?;
            reader.read_game(&text).map_err(|why| bad_input(format!("{name}: {why}")))?
        }
    };
    if let Some(moves) = &options.moves {
        let more = reader.moves(&game.position(), moves);
        for mv in more.map_err(|error| bad_input(format!("--moves: {error}")))? {
            game.play(mv)?;
        }
    }
    Ok(game)
}

fn read(source: impl Read + 'static) -> Result<String> {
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
