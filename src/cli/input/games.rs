//! The games of a table: one in each row's `moves`, or single moves in `position` and `move`.

use super::feed::Feed;
use super::reader_for;
use super::records::Records;
use super::table::{GAMES, Record};
use crate::cli::options::ReadingOptions;
use anyhow::Result;
use std::io::Cursor;
use uttt::{Game, Player, Reading};

/// A game of a file.
pub struct Listed {
    pub line: u64,
    /// `Some`, though maybe empty, if the table has an `id` column.
    pub id: Option<String>,
    /// Or what is wrong with the row.
    pub reading: Result<Reading, String>,
}

/// `None` if the text is no such table.
pub fn games_of_table(text: &str, options: &ReadingOptions) -> Result<Option<Vec<Listed>>> {
    let lines = Feed::new(Cursor::new(text.to_owned()), false)?;
    let Ok(mut records) = Records::open(lines, options.reader(), GAMES) else { return Ok(None) };
    let header = records.header();
    let has_games = header.column("moves").is_some();
    // In a saved game, and in many a hand-written one, a line says only `moves`.
    let heads_one_game = || {
        header.0.len() == 1
            && (!text.trim_start().to_lowercase().starts_with("moves")
                || options.reader().read(text).is_ok())
    };
    if !has_games && header.column("move").is_none() || heads_one_game() {
        return Ok(None);
    }
    let (mut games, mut last_number) = (Vec::<Listed>::new(), None);
    while let Some((line, record)) = records.next_record()? {
        let field = |name| record.as_ref().ok()?.field(name).map(String::from);
        let (id, number) =
            (field("id").or(header.column("id").map(|_| String::new())), field("game"));
        let reading = record.and_then(|record| read_row(&record, options));
        let last =
            games.last_mut().filter(|last| !has_games && last.id == id && last_number == number);
        let is_joined = match (last, &reading) {
            (Some(Listed { reading: Ok(last), .. }), Ok(next)) => join(&mut last.game, &next.game),
            _ => false,
        };
        if !is_joined {
            games.push(Listed { line, id, reading });
        }
        last_number = number;
    }
    Ok(Some(games))
}

fn read_row(record: &Record, options: &ReadingOptions) -> Result<Reading, String> {
    let reader = reader_for(record, options)?;
    let position =
        record.field("position").map(|_| record.text.as_str()).filter(|text| !text.is_empty());
    let mut reading = match (position, record.field("moves")) {
        (None, Some(moves)) => reader.read(moves).map_err(|error| format!("moves: {error}"))?,
        (position, moves) => {
            let start =
                reader.position(position.unwrap_or_default()).map_err(|error| error.to_string())?;
            let (name, text) = moves
                .map_or(("move", record.field("move").unwrap_or_default()), |moves| {
                    ("moves", moves)
                });
            let reading = reader
                .read_on(Game::new(start).into(), text)
                .map_err(|error| format!("{name}: {error}"))?;
            if moves.is_none() && reading.game.moves().len() != 1 {
                return Err("`move` must hold one move".into());
            }
            reading
        }
    };
    let mover = reading.game.start().side_to_move();
    for (side, column) in [(Player::X, "x"), (Player::O, "o")] {
        let is_mover = side == mover && record.field("moves").is_none();
        let name = record.field("player").filter(|_| is_mover).or(record.field(column));
        name.inspect(|name| reading.game.set_name(side, name));
    }
    Ok(reading)
}

/// Adds the move of `next` to a game, if it is that game's next move by the same player.
fn join(game: &mut Game, next: &Game) -> bool {
    let side = next.start().side_to_move();
    let is_same_player =
        game.name(side) == next.name(side) || game.moves().len() < 2 && game.name(side).is_none();
    let is_joined =
        is_same_player && game.position() == *next.start() && game.play(next.moves()[0]).is_ok();
    if is_joined {
        game.set_name(side, next.name(side).unwrap_or_default());
    }
    is_joined
}
