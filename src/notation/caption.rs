//! What the words around a position or a game say of it.

use super::moves::compass_point;
use super::read_player;
use super::sent_to::{self, Board};
use super::text::Line;
use crate::game::{Player, Rules, Square};

/// A clause with one of these is about another time or another thing.
const NOT_NOW: [&str; 13] = [
    "last", "previous", "prev", "played", "moved", "won", "wins", "winner", "was", "best", "big",
    "macro", "global",
];

#[derive(Default)]
pub struct Caption {
    /// Each side that is said to be on move.
    pub sides: Vec<Player>,
    /// The same by the digit of its marks.
    pub numbered_side: Option<Player>,
    pub first: Option<Player>,
    /// What the statement of the board to play in may mean.
    pub boards: Vec<Board>,
    pub rules: Option<Rules>,
    /// As the titles of our own drawing give them.
    pub owners: [Option<Player>; 9],
}

fn words(text: &str) -> Vec<&str> {
    let words = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    words.filter(|word| word.contains(char::is_alphanumeric)).collect()
}

fn letter(word: &str) -> Option<Square> {
    word.parse().ok().and_then(Square::from_letter)
}

impl Caption {
    pub fn of(lines: &[Line]) -> Self {
        let mut caption = Self::default();
        for text in
            lines.iter().map(|line| &line.text).filter(|text| text.contains(char::is_alphabetic))
        {
            if text.contains('─') {
                caption.read_titles(text);
                continue;
            }
            caption.read_rules(text);
            // A comma between digits is part of a pair.
            let ends_clause = |&(at, _): &(usize, &str)| {
                !text[at + 1..].trim_start().starts_with(|c: char| c.is_ascii_digit())
            };
            let mut start = 0;
            for (end, _) in text
                .match_indices([',', ';', '|', '.', '\t'])
                .filter(ends_clause)
                .chain([(text.len(), "")])
            {
                caption.read_clause(&words(&text[start..end]));
                start = end;
            }
        }
        caption
    }

    pub fn is_empty(&self) -> bool {
        self.sides.is_empty()
            && self.boards.is_empty()
            && self.rules.is_none()
            && self.first.is_none()
    }

    fn read_titles(&mut self, text: &str) {
        for title in text.split(['┬', '┼']) {
            let words = words(title);
            let Some(board) = words.first().copied().and_then(letter) else { continue };
            if title.contains('[') {
                self.boards = vec![Some(board)];
            }
            if let [_, owner, "won", ..] = words[..] {
                self.owners[board.index()] = read_player(owner);
            }
        }
    }

    /// `open` and `standard` are also plain words, so they need `rules` beside them or a field to themselves.
    fn read_rules(&mut self, text: &str) {
        let words = words(text);
        let is_named = |rules: &&Rules| {
            let (name, is_label) = (rules.name(), |word: &str| {
                ["rules", "--rules", "variant", "ruleset"].contains(&word)
            });
            name.contains('-') && words.contains(&name)
                || words.windows(2).any(|pair| {
                    pair[0] == name && is_label(pair[1]) || is_label(pair[0]) && pair[1] == name
                })
                || text.contains(',') && text.split(',').any(|field| field == name)
        };
        self.rules = Rules::ALL.iter().find(is_named).copied().or(self.rules);
    }

    fn read_clause(&mut self, words: &[&str]) {
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let sides: Vec<Player> = words.iter().filter_map(|word| read_player(word)).collect();
        if has(&["first", "starts", "started", "began", "begins"]) && !has(&["wins", "won"]) {
            self.first = self
                .first
                .or(sides.first().copied().filter(|_| sides.len() == 1 && words.len() <= 4));
            return;
        }
        // On one line, what is so now may come before what was.
        let words = &words[..words
            .iter()
            .position(|word| NOT_NOW.contains(word))
            .map_or(words.len(), |end| if end > 3 { end } else { 0 })];
        let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(word));
        let is_phrase =
            |pair: &[&str]| matches!(pair, ["to" | "s" | "must", "move" | "play" | "go"]);
        let is_about_turn = has(&[
            "turn",
            "next",
            "current",
            "active",
            "side",
            "mover",
            "tomove",
            "currentplayer",
            "nextplayer",
        ]) || words.windows(2).any(is_phrase)
            || matches!(words, ["player" | "move", _] | [_, "moves" | "plays"]);
        let sides: Vec<Player> = words.iter().filter_map(|word| read_player(word)).collect();
        if is_about_turn && sides.len() == 1 {
            self.sides.extend(sides);
        }
        let numbered = words.windows(2).find_map(|pair| match pair {
            ["player", "1"] => Some(Player::X),
            ["player", "2" | "-1"] => Some(Player::O),
            _ => None,
        });
        self.numbered_side =
            self.numbered_side.or(numbered.filter(|_| is_about_turn && words.len() > 2));
        if has(&[
            "forced",
            "next",
            "active",
            "current",
            "target",
            "in",
            "must",
            "any",
            "free",
            "anywhere",
            "constraint",
        ]) {
            self.boards = board_named(words).unwrap_or_else(|| std::mem::take(&mut self.boards));
        }
    }
}

fn board_named(words: &[&str]) -> Option<Vec<Board>> {
    let is_free = |pair: &[&str]| {
        matches!(
            pair,
            ["any", "open" | "board" | "grid"] | ["free", "move" | "choice"] | [_, "anywhere"]
        )
    };
    let is_denied = words.iter().any(|word| ["no", "not", "false"].contains(word));
    if words.windows(2).any(is_free) {
        return (!is_denied).then(|| vec![None]);
    }
    let is_noun = |word: &&str| {
        word.ends_with("board") || ["grid", "subgrid", "forced", "constraint"].contains(word)
    };
    let after = &words[words.iter().rposition(is_noun)? + 1..];
    let value = &after[after
        .iter()
        .take_while(|word| ["is", "to", "play", "in", "the", "index"].contains(word))
        .count()..];
    let number = |word: &str| word.parse::<i32>().ok();
    match *value {
        ["any" | "free" | "none" | "all" | "null", ..] => Some(vec![None]),
        [row, column, ..] if number(row).and(number(column)).is_some() => {
            let (row, column) = number(row).zip(number(column))?;
            let counted_from = |first: i32| {
                [row, column]
                    .iter()
                    .all(|part| (first..first + 3).contains(part))
                    .then(|| Square::new((3 * (row - first) + column - first) as usize))
            };
            Some(if row == -1 {
                vec![None]
            } else {
                [0, 1].into_iter().filter_map(counted_from).collect()
            })
        }
        // `c` and `e` are also compass points, but here boards have letters.
        [word, ..] => letter(word)
            .or_else(|| compass_point(word))
            .map(|board| vec![Some(board)])
            .or_else(|| number(word).map(sent_to::by_number)),
        [] => None,
    }
}
