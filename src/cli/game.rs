//! A game as the user gives it: moves, a position, or a file. `docs/formats.md` describes saved games.

use super::input::Lines;
use super::options::ReadingOptions;
use super::status::{bad_input, open_named};
use crate::render::words;
use anyhow::{Context, Result};
use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use uttt::{Move, Player, Position, Reader};

const MAGIC: &str = "uttt-game";
const VERSION: &str = "1";
const LONGEST_FILE: usize = 1 << 20;
pub const TOP_LEVEL: u8 = 6;

/// Who plays one side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    Human,
    Computer { level: u8 },
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Computer { level } => write!(f, "level-{level}"),
        }
    }
}

/// Its moves are legal. It prints as a saved game.
pub struct Game {
    pub start: Position,
    pub moves: Vec<Move>,
    /// For X and for O, if the game came from a saved one or is being played.
    pub seats: Option<[Seat; 2]>,
}

impl Game {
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
    pub fn open(file: Option<&Path>, words: &[String], options: &ReadingOptions) -> Result<Self> {
        let mut game = match file {
            None if words.is_empty() => Self::parse("start", options).map_err(bad_input)?,
            None => Self::parse(&words.join(" "), options).map_err(|why| {
                let may_be_file = why.starts_with("move 1,") && !words.join(" ").contains(' ');
                bad_input(if may_be_file {
                    why + "; nor is there a file of that name"
                } else {
                    why
                })
            })?,
            Some(path) => {
                let is_stdin = path == Path::new("-");
                let text = if is_stdin { read(io::stdin()) } else { read(open_named(path)?) };
                let name =
                    if is_stdin { "standard input".into() } else { path.display().to_string() };
                let text = text.with_context(|| format!("cannot read {name}"))?;
                Self::parse(&text, options).map_err(|why| bad_input(format!("{name}: {why}")))?
            }
        };
        if let Some(moves) = &options.moves {
            let more = options.reader().moves(&game.position(), moves);
            game.moves.extend(more.map_err(|error| bad_input(format!("--moves: {error}")))?);
        }
        Ok(game)
    }

    fn parse(text: &str, options: &ReadingOptions) -> Result<Self, String> {
        let lower = text.to_ascii_lowercase();
        let lines = lower.lines().filter(|line| !line.trim_start().starts_with('#'));
        let mut words = lines.flat_map(str::split_whitespace);
        if words.next() == Some(MAGIC) {
            return Self::parse_saved(words, options);
        }
        let reader = options.reader();
        let (mut start, moves) = reader.game(text).map_err(|error| error.to_string())?;
        match reader.board {
            Some(_) if !moves.is_empty() => {
                return Err("--board cannot change the course of a game".into());
            }
            Some(board) => {
                start = start.with_forced_board(board).map_err(|error| error.to_string())?;
            }
            None => {}
        }
        Ok(Self { start, moves, seats: None })
    }

    fn parse_saved<'a>(
        mut words: impl Iterator<Item = &'a str>,
        options: &ReadingOptions,
    ) -> Result<Self, String> {
        let version = words.next().unwrap_or_default();
        if version != VERSION {
            return Err(format!(
                "this release reads saved games of version {VERSION}, not `{}`",
                words::printable(version)
            ));
        }
        if options.reader().first.is_some() || options.reader().board.is_some() {
            return Err(
                "a saved game says how it starts, so --first and --board do not apply".into()
            );
        }
        let mut field = |name: &str| match (words.next(), words.next()) {
            (Some(found), Some(value)) if found == name => Ok(value),
            _ => Err(format!("the saved game lacks its `{name}` line")),
        };
        let rules =
            field("rules")?.parse().map_err(|error: uttt::NotationError| error.to_string())?;
        let reader = Reader::new(options.rules().unwrap_or(rules));
        let start = reader.position(field("start")?).map_err(|error| format!("start: {error}"))?;
        let seat = |text: &str| {
            let mut seats =
                (1..=TOP_LEVEL).map(|level| Seat::Computer { level }).chain([Seat::Human]);
            let seat = seats.find(|seat| seat.to_string() == text);
            seat.ok_or_else(|| {
                format!(
                    "`{}` is not `human` or `level-1` to `level-{TOP_LEVEL}`",
                    words::printable(text)
                )
            })
        };
        let seats = Some([seat(field("x")?)?, seat(field("o")?)?]);
        if words.next() != Some("moves") {
            return Err("the saved game lacks its `moves` line".into());
        }
        let moves = reader.moves(&start, &words.collect::<Vec<_>>().join(" "));
        Ok(Self { start, moves: moves.map_err(|error| error.to_string())?, seats })
    }

    /// The position after the last move.
    pub fn position(&self) -> Position {
        self.moves.iter().fold(self.start, |position, &mv| position.play(mv).unwrap_or(position))
    }

    pub fn seat(&self, player: Player) -> Seat {
        self.seats.map_or(Seat::Human, |seats| seats[usize::from(player == Player::O)])
    }

    /// The computer's level, if it plays.
    pub fn level(&self) -> Option<u8> {
        self.seats?.into_iter().find_map(|seat| match seat {
            Seat::Computer { level } => Some(level),
            Seat::Human => None,
        })
    }

    /// Each pair of moves with its number, as in `1. ee ea`.
    pub fn numbered_moves(&self) -> Vec<String> {
        self.moves
            .chunks(2)
            .zip(1..)
            .map(|(pair, number)| format!("{number}. {}", words::line(pair)))
            .collect()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}\nrules {}\nstart {}", self.start.rules(), self.start)?;
        writeln!(f, "X {}\nO {}\nmoves", self.seat(Player::X), self.seat(Player::O))?;
        self.numbered_moves().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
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
