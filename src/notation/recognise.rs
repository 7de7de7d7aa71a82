//! Tells what kind of text some lines are, and settles between what they state and the reader's options.

use super::caption::Caption;
use super::text::{self, Line};
use super::{Kind, MoveNotation, Notation, Parsed, Reader, Reading};
use super::{embedded, grid, moves, one_line, parts, refuse, saved_game, sent_to, tags, uttt_ai};
use crate::game::{Game, Player, Position, Rules, Setup};

/// All that a record of a game without moves has after its tags.
const NO_MOVES: [&str; 5] = ["", "*", "1-0", "0-1", "½-½"];

impl Reader {
    pub(super) fn play_moves(self, mut reading: Reading, text: &str) -> Parsed<Reading> {
        if NO_MOVES.contains(&text) {
            return Ok(reading);
        }
        let (read, side) = (
            moves::read(&reading.game, text, self.numbers)?,
            reading.game.position().side_to_move(),
        );
        if let Some(first) = read.first.filter(|&first| first != side) {
            return refuse!(Kind::Conflict; "the moves start with one by {first}, but it is {side}'s move");
        }
        reading.notes.extend(read.note);
        Ok(Reading { game: reading.game.with_legal_moves(&read.played), ..reading })
    }

    pub(super) fn rules_given(self, stated: Option<Rules>, warnings: &mut Vec<String>) -> Rules {
        match stated {
            Some(stated) if !self.overrides_rules => stated,
            Some(stated) if stated != self.rules => {
                warnings.push(format!(
                    "the text has the {stated} rules, but the {} rules are used",
                    self.rules
                ));
                self.rules
            }
            _ => self.rules,
        }
    }

    pub(super) fn read_lines(self, lines: &[Line]) -> Parsed<Reading> {
        if lines.iter().find(|line| !line.is_filler()).is_some_and(saved_game::starts) {
            return saved_game::read(lines, self);
        }
        if lines.iter().any(tags::starts_with_one) {
            return tags::read(lines, self);
        }
        self.read_untagged(lines)
    }

    pub(super) fn read_untagged(self, lines: &[Line]) -> Parsed<Reading> {
        let text = text::joined(lines);
        let is_one_of_many = uttt_ai::count_links(&text) > 1;
        let as_one_line = one_line::read(&text, self.rules).filter(|_| !is_one_of_many);
        // A batch has many single lines, and those that are plain have no caption.
        let caption = || if lines.len() > 1 { Caption::of(lines) } else { Caption::default() };
        if let Some(Ok((setup, notation))) = as_one_line {
            return self.build(setup, notation, caption().rules);
        }
        if text == "start" || text == "startpos" {
            return self.read_move_list("", &caption());
        }
        if parts::counts_twice(lines) {
            return refuse!(Kind::Ambiguous; "the moves are numbered from 1 twice, so this is more than one game");
        }
        if moves::is_plain(&text) {
            return self
                .read_move_list(&text, &Caption { rules: caption().rules, ..Caption::default() });
        }
        if let Some(games) = embedded::read(lines, self) {
            let mut games = games?;
            return match games.pop() {
                Some(game) if games.is_empty() => Ok(game),
                _ => {
                    refuse!(Kind::Ambiguous; "the text holds {} games or positions that do not follow from each other", games.len() + 1)
                }
            };
        }
        if let Some(actions) = uttt_ai::actions(&text).filter(|_| !is_one_of_many) {
            return Self { numbers: Some(MoveNotation::Index), ..self }
                .read_move_list(actions, &caption());
        }
        if text.is_empty() {
            return refuse!("the position is empty; the empty board is `start`");
        }
        let as_moves = self.read_move_list(&text, &Caption::of(lines));
        // Text that is no game is blamed for what it looks like most.
        if as_moves
            .as_ref()
            .is_err_and(|error| error.slip().is_none_or(|slip| slip.game.moves().len() < 3))
        {
            grid::refuse_broken(lines)?;
            as_one_line.transpose()?;
        }
        as_moves
    }

    /// Moves from the empty board.
    pub(super) fn read_move_list(self, text: &str, caption: &Caption) -> Parsed<Reading> {
        let mut warnings = vec![];
        let rules = self.rules_given(caption.rules, &mut warnings);
        let start = |first: Option<Player>| {
            Game::new(Position::start_with(first.unwrap_or(Player::X), rules))
        };
        if NO_MOVES.contains(&text) {
            return Ok(Reading::of(start(self.first.or(self.side).or(caption.first))));
        }
        // Which moves are legal does not depend on who started.
        let read = moves::read(&start(self.first.or(caption.first)), text, self.numbers)?;
        let stated = read
            .first
            .or(caption.first)
            .or_else(|| first_by_turns(text, caption, read.played.len()));
        if let Some((first, stated)) =
            self.first.zip(stated).filter(|(first, stated)| first != stated)
        {
            warnings.push(format!("the text has {stated} start, but --first {first} is used"));
        }
        let game = start(self.first.or(stated)).with_legal_moves(&read.played);
        if self.side.is_some_and(|side| side != game.position().side_to_move()) {
            return refuse!(Kind::Conflict; "--to-move cannot change whose move it is in a game; --first says who started");
        }
        Ok(Reading { game, notation: None, notes: read.note.into_iter().collect(), warnings })
    }

    /// A position that states its side and its board.
    pub(super) fn build(
        self,
        mut setup: Setup,
        notation: Notation,
        rules: Option<Rules>,
    ) -> Parsed<Reading> {
        let mut warnings = vec![];
        let rules = self.rules_given(rules, &mut warnings);
        if let Some(side) = self.side.filter(|&side| side != setup.side) {
            warnings.push(format!(
                "the text has {} to move, but the options make it {side}'s move",
                setup.side
            ));
            setup.side = side;
        }
        if let Some(board) = self.board.filter(|&board| board != setup.forced) {
            warnings.push(sent_to::overridden(board, setup.forced));
            setup.forced = board;
        }
        Ok(Reading {
            game: Game::new(setup.build(rules)?),
            notation: Some(notation),
            notes: vec![],
            warnings,
        })
    }
}

/// Who started, by a heading of two columns or by what the text says of whose turn it is.
fn first_by_turns(text: &str, caption: &Caption, moves: usize) -> Option<Player> {
    let lines = text::lines(text);
    let heading = lines.first()?.text.split(|c: char| !c.is_alphanumeric());
    let sides: Vec<Player> = heading.filter_map(super::read_player).collect();
    let is_at_the_end = !Caption::of(&lines[lines.len() - 1..]).sides.is_empty();
    match (&caption.sides[..], &sides[..]) {
        (&[last], _) if is_at_the_end => {
            Some(if moves.is_multiple_of(2) { last } else { last.opponent() })
        }
        (&[first, ..], _) => Some(first),
        ([], &[first, second])
            if first != second
                && !moves::is_line_of_moves(&lines[0].text)
                && lines[0].text.split_whitespace().count() <= 3 =>
        {
            Some(first)
        }
        _ => None,
    }
}
