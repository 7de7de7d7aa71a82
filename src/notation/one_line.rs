//! The notations that put a position on one line: which one a text is in, and where a longer line has one.

use super::{Notation, Parsed, fen, native, refuse, uttt_ai, uttt_org};
use crate::game::{Rules, Setup};
use std::ops::Range;

/// `None` if the text is no description of a board, and so may be moves.
pub fn read(text: &str, rules: Rules) -> Option<Parsed<(Setup, Notation)>> {
    let first_word = text.split_whitespace().next().unwrap_or_default();
    let (setup, notation) = if text == "x" || text == "o" {
        let side = text.to_uppercase();
        (
            refuse!(
                "`{side}` is only the side to move. A shell ends a command at `;`, so put the whole position in quotes"
            ),
            Notation::Native,
        )
    } else if text.contains(';')
        && (text.contains('/')
            || text
                .split(';')
                .next()
                .is_some_and(|side| side.trim().len() == 1 && side.starts_with(['x', 'o'])))
    {
        (native::read(text), Notation::Native)
    } else if uttt_ai::looks_like(text) {
        (uttt_ai::read(text), Notation::UtttAi)
    } else if first_word.matches('/').count() < 2 || first_word.contains([',', ':', '?']) {
        return None;
    } else if first_word.contains('.') {
        (uttt_org::read(text), Notation::UtttOrg)
    } else {
        (fen::read(text, rules), Notation::Fen)
    };
    Some(setup.map(|setup| (setup, notation)))
}

/// Where a line has something of the shape of a position.
pub fn find(line: &str) -> Option<Range<usize>> {
    let is_gap = |c: char| c.is_whitespace() || ",\"'`=:(){}[]<>&|".contains(c);
    let mut start = 0;
    let mut words = line.split_inclusive(is_gap).filter_map(|piece| {
        let word = start..start + piece.trim_end_matches(is_gap).len();
        start += piece.len();
        (!word.is_empty()).then_some(word)
    });
    let is_position = |word: &str| {
        word.matches('/').count() == 8
            || word.len() == 93 && word.bytes().all(|byte| byte.is_ascii_digit())
    };
    let first = words.find(|word| is_position(&line[word.clone()]))?;
    let word = &line[first.clone()];
    let more = match () {
        () if word.contains(';') || !word.contains('/') => 0,
        () if word.contains('.') => 2,
        () => 3,
    };
    Some(first.start..words.take(more).last().map_or(first.end, |last| last.end))
}
