//! The checker. It replays each strategy under the plain rules of [`Position`], and uses nothing
//! of the searches, the network or the cache.

use super::claim::{Claim, Goal};
use super::words::Words;
use super::{CertificateError, MAGIC, MAX_POSITIONS, VERSION};
use crate::game::{ExactKey, Move, Position, Rules, Value};
use crate::notation::Reader;
use std::io::Read;

type Checked<T = ()> = Result<T, CertificateError>;

/// Checks a certificate and returns what it proves.
///
/// # Errors
/// If the text cannot be read, or does not prove its claim.
pub fn verify(input: impl Read) -> Result<Claim, CertificateError> {
    let mut checker = Checker { words: Words::new(input), listed: vec![] };
    let claim = checker.claim()?;
    for goal in claim.goals() {
        for word in ["strategy", &goal.player.to_string(), goal.word()] {
            checker.expect(word)?;
        }
        checker.listed.clear();
        checker.follow(&claim.position, goal)?;
    }
    checker.expect("end")?;
    checker.expect("")?;
    Ok(claim)
}

struct Checker<R> {
    words: Words<R>,
    /// The positions whose replies the current strategy has listed, in order.
    listed: Vec<ExactKey>,
}

impl<R: Read> Checker<R> {
    fn claim(&mut self) -> Checked<Claim> {
        if self.text()?.trim_start_matches('\u{feff}') != MAGIC {
            return Err(self.words.invalid("this is not a uttt certificate"));
        }
        let version = self.text()?;
        if version != VERSION {
            let found = shown(version.as_bytes());
            return Err(self.words.invalid(format!(
                "this release reads format version {VERSION}, but found {found}"
            )));
        }
        let rules = self.field("rules")?.parse::<Rules>();
        let rules = rules.map_err(|error| self.words.invalid(error.to_string()))?;
        let position = Reader::new(rules).position(&self.field("position")?);
        let position = position.map_err(|error| self.words.invalid(error.to_string()))?;
        let result = self.field("result")?;
        match result.parse().ok().filter(|&value| value != Value::Unknown) {
            Some(value) => Ok(Claim { position, value }),
            None => Err(self.words.invalid(format!(
                "expected a proved result, but found {}",
                shown(result.as_bytes())
            ))),
        }
    }

    /// Reads the part of a strategy that starts at `position`, and checks that it meets the goal.
    fn follow(&mut self, position: &Position, goal: Goal) -> Checked {
        match goal.is_met(position) {
            Some(true) => Ok(()),
            Some(false) => {
                Err(self.words.invalid(format!("the game ends against the claim, in {position}")))
            }
            None if position.side_to_move() == goal.player => self.own_move(position, goal),
            None => self.every_reply(position, goal),
        }
    }

    fn own_move(&mut self, position: &Position, goal: Goal) -> Checked {
        let word = self.words.next()?;
        let reason = match Move::from_letters(word).map(|mv| (mv, position.play(mv))) {
            Some((_, Ok(next))) => return self.follow(&next, goal),
            Some((mv, Err(why))) => format!("the move `{mv}` is illegal in {position}: {why}"),
            None => format!("expected a move of {}, but found {}", goal.player, shown(word)),
        };
        Err(self.words.invalid(reason))
    }

    fn every_reply(&mut self, position: &Position, goal: Goal) -> Checked {
        // Shortcut: the key leaves out the marks in decided boards, which no later move depends on.
        let key = ExactKey::of(position);
        match self.words.next()? {
            b"(" if self.listed.len() < MAX_POSITIONS => self.listed.push(key),
            b"(" => return Err(CertificateError::TooLarge),
            // Every move uses up a cell, so an equal position is finished and not an ancestor.
            word @ [b'=', digits @ ..] => {
                let number =
                    str::from_utf8(digits).ok().and_then(|digits| digits.parse::<usize>().ok());
                if number.and_then(|number| self.listed.get(number)) == Some(&key) {
                    return Ok(());
                }
                let reason =
                    format!("{} does not refer to an earlier listing of {position}", shown(word));
                return Err(self.words.invalid(reason));
            }
            word => {
                let reason =
                    format!("expected the replies in {position}, but found {}", shown(word));
                return Err(self.words.invalid(reason));
            }
        }
        for reply in position.legal_moves() {
            let word = self.words.next()?;
            if Move::from_letters(word) != Some(reply) {
                let reason =
                    format!("the reply `{reply}` is missing in {position}: found {}", shown(word));
                return Err(self.words.invalid(reason));
            }
            self.follow(&position.after(reply), goal)?;
        }
        self.expect(")")
    }

    fn text(&mut self) -> Checked<String> {
        Ok(String::from_utf8_lossy(self.words.next()?).into_owned())
    }

    fn field(&mut self, name: &str) -> Checked<String> {
        self.expect(name)?;
        self.text()
    }

    fn expect(&mut self, expected: &str) -> Checked {
        let word = self.words.next()?;
        if word == expected.as_bytes() {
            return Ok(());
        }
        let reason = format!("expected {}, but found {}", shown(expected.as_bytes()), shown(word));
        Err(self.words.invalid(reason))
    }
}

fn shown(word: &[u8]) -> String {
    if word.is_empty() {
        "the end of the file".into()
    } else {
        format!("`{}`", word.escape_ascii())
    }
}
