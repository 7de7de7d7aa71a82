//! A saved game. `docs/formats.md` describes the text.

use super::{NotationError, NotationErrorKind as Kind, Parsed, Reader, quoted, refuse};
use crate::game::{Game, Level, Move, Player, Position, Seat};
use std::fmt;

const MAGIC: &str = "uttt-game";
const VERSION: &str = "1";

impl Reader {
    /// Reads a saved game, a list of moves, or a position, which is a game with no moves yet.
    ///
    /// # Errors
    /// As [`Reader::position`], and for a saved game of a later version.
    pub fn read_game(&self, text: &str) -> Result<Game, NotationError> {
        let lower = text.trim_start_matches('\u{feff}').to_ascii_lowercase();
        let lines = lower.lines().filter(|line| !line.trim_start().starts_with('#'));
        let mut words = lines.flat_map(str::split_whitespace);
        if words.next() == Some(MAGIC) {
            return read(words, *self);
        }
        let (start, moves) = self.game(text)?;
        match self.board {
            None => game_of(start, &moves),
            Some(board) if moves.is_empty() => Ok(Game::new(start.with_forced_board(board)?)),
            Some(_) => refuse!(Kind::Conflict; "--board cannot change the course of a game"),
        }
    }
}

fn game_of(start: Position, moves: &[Move]) -> Parsed<Game> {
    let mut game = Game::new(start);
    let played = moves.iter().try_for_each(|&mv| game.play(mv));
    played.map_or_else(|why| refuse!(Kind::IllegalMove(why); "{why}"), |()| Ok(game))
}

/// `words` are those after the first.
fn read<'a>(mut words: impl Iterator<Item = &'a str>, options: Reader) -> Parsed<Game> {
    let version = words.next().unwrap_or_default();
    if version != VERSION {
        return refuse!(Kind::Version; "this release reads saved games of version {VERSION}, not {}", quoted(version));
    }
    if options.first.is_some() || options.board.is_some() {
        return refuse!(Kind::Conflict; "a saved game says how it starts, so --first and --board do not apply");
    }
    let mut field = |name: &str| match (words.next(), words.next()) {
        (Some(found), Some(value)) if found == name => Ok(value),
        _ => refuse!("the saved game lacks its `{name}` line"),
    };
    let stated = field("rules")?.parse()?;
    let reader = Reader::new(if options.overrides_rules { options.rules } else { stated });
    let start = reader
        .position(field("start")?)
        .map_err(|error| NotationError { message: format!("start: {error}"), ..error })?;
    let seats = [read_seat(field("x")?)?, read_seat(field("o")?)?];
    if words.next() != Some("moves") {
        return refuse!("the saved game lacks its `moves` line");
    }
    let mut game = game_of(start, &reader.moves(&start, &words.collect::<Vec<_>>().join(" "))?)?;
    game.set_seats(seats);
    Ok(game)
}

fn read_seat(text: &str) -> Parsed<Seat> {
    let level = text.strip_prefix("level-").and_then(|number| Level::new(number.parse().ok()?));
    match level {
        Some(level) => Ok(Seat::Computer(level)),
        None if text == "human" => Ok(Seat::Human),
        None => refuse!("{} is not `human` or `level-1` to `level-{}`", quoted(text), Level::TOP),
    }
}

impl fmt::Display for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Human => f.write_str("human"),
            Self::Computer(level) => write!(f, "level-{level}"),
        }
    }
}

impl Game {
    /// Each pair of moves with its number, as in `1. ee ea`.
    pub fn numbered_moves(&self) -> Vec<String> {
        let numbered = |(pair, number): (&[Move], u32)| {
            pair.iter().fold(format!("{number}."), |text, mv| format!("{text} {mv}"))
        };
        self.moves().chunks(2).zip(1..).map(numbered).collect()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{MAGIC} {VERSION}\nrules {}\nstart {}", self.start().rules(), self.start())?;
        writeln!(f, "X {}\nO {}\nmoves", self.seat(Player::X), self.seat(Player::O))?;
        self.numbered_moves().iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
