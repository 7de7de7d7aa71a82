//! The game as prompts and answers, for pipes, screen readers and simple terminals.

use super::opponent::Opponent;
use super::sitting::{Request, Sitting};
use crate::cli::input::Lines;
use crate::cli::status;
use anyhow::Result;
use std::io::{self, Write};
use uttt::render::{self, words};

const COMMANDS: &str =
    "Type a move such as ea, or undo, hint, values, level N, review, help or quit.";

/// Plays until the user leaves, and tells whether a review is wanted.
pub fn run(sitting: &mut Sitting, opponent: &mut Opponent) -> Result<bool> {
    let mut out = anstream::stdout();
    writeln!(
        out,
        "{} against {}. {COMMANDS}",
        words::player(&sitting.game, uttt::Player::X),
        words::player(&sitting.game, uttt::Player::O)
    )?;
    let (mut lines, mut shown) = (None, None);
    loop {
        let position = sitting.game.position();
        if let Some(mv) =
            sitting.game.computer_to_move().and_then(|level| opponent.choose(&position, level))
        {
            tell(&mut out, &sitting.play(mv)?)?;
            continue;
        }
        if shown.replace((position, sitting.shows_values)) != Some((position, sitting.shows_values))
        {
            let drawing = if sitting.shows_values {
                render::analysed_board(&position, &opponent.values(&position))
            } else {
                render::board(&position)
            };
            writeln!(out, "\n{drawing}{}", words::situation(&sitting.game))?;
        }
        status::warn_all(opponent.solver.take_warnings());
        let is_over = position.outcome().is_some();
        let prompt = if is_over {
            "Review the game? (yes, no or undo)".into()
        } else {
            position.side_to_move().to_string()
        };
        write!(out, "{prompt}> ")?;
        out.flush()?;
        // Opening the input waits for its first byte, so that must follow the first prompt.
        let lines = match &mut lines {
            Some(lines) => lines,
            None => lines.insert(Lines::new(io::stdin())?),
        };
        let Some(line) = lines.next_line()? else { return Ok(writeln!(out).map(|()| false)?) };
        let request = match line.text.unwrap_or_default().trim().to_ascii_lowercase().as_str() {
            "y" | "yes" if is_over => Ok(Request::Review),
            "n" | "no" | "" if is_over => Ok(Request::Quit),
            "" => continue,
            text => sitting.understand(text),
        };
        let message = match request {
            Ok(Request::Play(mv)) => {
                sitting.play(mv).unwrap_or_else(|why| format!("Not {mv}: {why}."))
            }
            Ok(Request::Undo) => sitting.undo(),
            Ok(Request::Hint) => words::hint(&position, &opponent.hint(&position)),
            Ok(Request::Level(level)) => sitting.set_level(level),
            Ok(Request::Help) => {
                format!("{}\n{COMMANDS}", words::rules(position.rules()).join("\n"))
            }
            Ok(Request::Values) => {
                sitting.shows_values ^= true;
                String::new()
            }
            Ok(Request::Review) => return Ok(true),
            Ok(Request::Quit) => return Ok(false),
            Err(message) => message,
        };
        tell(&mut out, &message)?;
    }
}

fn tell(out: &mut impl Write, message: &str) -> io::Result<()> {
    if message.is_empty() { Ok(()) } else { writeln!(out, "{message}") }
}
