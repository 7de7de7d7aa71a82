//! Tells what a text is, and reads it.

use super::caption::Caption;
use super::text::{self, Line};
use super::{Kind, MoveNotation, Notation, NotationError, Parsed};
use super::{embedded, grid, moves, one_line, parts, refuse, saved_game, sent_to, tags, uttt_ai};
use crate::game::{Game, Move, Player, Position, Rules, Setup, Square};
use std::ops::Range;

/// All that a record of a game without moves has after its tags.
const NO_MOVES: [&str; 5] = ["", "*", "1-0", "0-1", "½-½"];

/// Reads positions and games in any notation. The fields say what a text may leave open, and
/// overrule what it says.
///
/// ```
/// use uttt::{Reader, Rules};
///
/// let reader = Reader::new(Rules::Open);
/// assert_eq!(reader.position("ee ea ac")?, reader.position("e5 d6 c9")?);
///
/// let reading = reader.read("[(4, 4), (3, 3), (0, 2)]")?;
/// assert_eq!(reading.game.position(), reader.position("ee ea ac")?);
/// assert!(reading.notes[0].contains("row and column"));
/// # Ok::<(), uttt::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reader {
    /// The rule set of the positions.
    pub rules: Rules,
    /// Whether `rules` also replaces the rule set that a text names.
    pub overrides_rules: bool,
    /// Who started a move list or a grid. `None` means X, unless the text says otherwise.
    pub first: Option<Player>,
    /// The notation of moves. Without one, the rules must leave only one reading.
    pub numbers: Option<MoveNotation>,
    /// Overrides the forced board; `Some(None)` gives a free move. A grid that names none needs it.
    #[allow(clippy::option_option)]
    pub board: Option<Option<Square>>,
    /// Overrides the side to move of a position. A grid whose won boards are painted over needs it.
    pub side: Option<Player>,
}

/// What a text was read as.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// A position is a game with no moves yet.
    pub game: Game,
    /// That of the game's first position, if the text gave one.
    pub notation: Option<Notation>,
    /// How the text was understood, where that took a guess. The user should see these.
    pub notes: Vec<String>,
    /// What the text says and was not followed, or is unlikely.
    pub warnings: Vec<String>,
}

impl Reading {
    pub(super) const fn of(game: Game) -> Self {
        Self { game, notation: None, notes: vec![], warnings: vec![] }
    }
}

impl Reader {
    /// A reader with nothing but the rule set chosen.
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Reads one position or game, with notes on how. After moves, [`Reader::board`] is not applied.
    ///
    /// # Errors
    /// If the text is malformed or ambiguous, the position impossible, or a move illegal.
    pub fn read(&self, text: &str) -> Result<Reading, NotationError> {
        self.read_lines(&text::of_one_game(text)?)
    }

    /// Reads a text that holds one game or several. An error in one of several names its line.
    pub fn read_all(&self, text: &str) -> Vec<Result<Reading, NotationError>> {
        let whole = match self.read(text) {
            Ok(reading) => return vec![Ok(reading)],
            Err(error) => error,
        };
        let lines = text::lines(text);
        if let Some(Ok(games)) = embedded::read(&lines, *self).filter(|games| {
            games.as_ref().is_ok_and(|games| games.iter().all(|game| !game.game.moves().is_empty()))
        }) {
            return games.into_iter().map(Ok).collect();
        }
        let read_part = |part: Range<usize>| {
            let text: Vec<&str> = lines[part.clone()].iter().map(|line| line.original).collect();
            self.read(&text.join("\n"))
                .map_err(|error| error.at(&format!("line {}", part.start + 1)))
        };
        let parts = parts::split(&lines, *self);
        let each: Vec<_> = parts.iter().cloned().map(read_part).collect();
        // Each line of one game with a slip is legal by itself, too.
        let is_a_game = |(part, read): (&Range<usize>, &Parsed<Reading>)| {
            let is_marked = part.len() > 1 || uttt_ai::count_links(&lines[part.start].text) > 0;
            read.as_ref().is_ok_and(|read| {
                is_marked
                    || read.notation.is_some()
                    || read.game.moves().len() >= parts::MOVES_OF_A_GAME
            })
        };
        let games = parts.iter().zip(&each).filter(|&part| is_a_game(part)).count();
        // One missing move can join any two games.
        let is_one_game = whole.slip().is_some_and(|slip| {
            slip.line >= 2 || !slip.repairs.is_empty() && (games, each.len()) != (2, 2)
        });
        if each.len() < 2 || games == 0 || is_one_game { vec![Err(whole)] } else { each }
    }

    /// The lines of each item of a list of positions, counted from 0. An item is a line, a grid with
    /// its caption, or a game that is spread over lines; [`Reader::position`] reads it.
    pub fn split_list(&self, text: &str) -> Vec<Range<usize>> {
        parts::split(&text::lines(text), *self)
    }

    /// Whether a line of a list is an item, whatever lines come before and after it.
    pub fn stands_alone(&self, line: &str) -> bool {
        text::lines(line).iter().any(|line| parts::stands_alone(line, *self))
    }

    /// Reads a position, or a game for its last position.
    ///
    /// # Errors
    /// As [`Reader::read`].
    pub fn position(&self, text: &str) -> Result<Position, NotationError> {
        let end = self.read(text)?.game.position();
        Ok(self.board.map_or(Ok(end), |board| end.with_forced_board(board))?)
    }

    /// Reads a game: its first position and its moves. A list of moves starts from the empty
    /// board, and a position is a game with no moves yet.
    ///
    /// # Errors
    /// As [`Reader::read`].
    pub fn game(&self, text: &str) -> Result<(Position, Vec<Move>), NotationError> {
        self.read(text).map(|Reading { game, .. }| (*game.start(), game.moves().to_vec()))
    }

    /// Reads a saved game, a list of moves, or a position, which is a game with no moves yet.
    ///
    /// # Errors
    /// As [`Reader::read`], and if [`Reader::board`] is given for a game with moves.
    pub fn read_game(&self, text: &str) -> Result<Game, NotationError> {
        self.whole_game(self.read(text)?.game)
    }

    /// Applies [`Reader::board`] to a game that was read, which it can only if there are no moves.
    ///
    /// # Errors
    /// If it is given and there are moves, or the board is closed.
    pub fn whole_game(&self, game: Game) -> Result<Game, NotationError> {
        match self.board {
            None => Ok(game),
            Some(board) if game.moves().is_empty() => {
                Ok(Game::new(game.start().with_forced_board(board)?))
            }
            Some(_) => refuse!(Kind::Conflict; "--board cannot change the course of a game"),
        }
    }

    /// Reads a list of moves that are played on from a position. It makes no guess at their notation.
    ///
    /// # Errors
    /// If a move is malformed or illegal.
    pub fn moves(&self, from: &Position, moves: &str) -> Result<Vec<Move>, NotationError> {
        moves::read_strictly(
            &Game::new(*from),
            &text::joined(&text::of_one_game(moves)?),
            self.numbers,
        )
    }

    /// Plays a list of moves on from a position. It makes no guess at their notation.
    ///
    /// # Errors
    /// If a move is malformed or illegal.
    pub fn play(&self, from: &Position, moves: &str) -> Result<Position, NotationError> {
        Ok(Game::new(*from).with_legal_moves(&self.moves(from, moves)?).position())
    }

    /// Adds moves in any notation to what was read.
    ///
    /// # Errors
    /// If the moves are malformed, ambiguous or illegal.
    pub fn read_on(&self, reading: Reading, moves: &str) -> Result<Reading, NotationError> {
        self.play_moves(reading, &text::joined(&text::of_one_game(moves)?))
    }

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
        Ok(Reading { game: reading.game.with_legal_moves(&read.moves), ..reading })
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
        let text = text::joined(lines);
        let is_one_of_many = uttt_ai::count_links(&text) > 1;
        let as_one_line = one_line::read(&text, self.rules).filter(|_| !is_one_of_many);
        if let Some(Ok((setup, notation))) = as_one_line {
            return self.build(setup, notation, None);
        }
        if text == "start" || text == "startpos" {
            return self.read_move_list("", None);
        }
        if moves::is_plain(&text) {
            return self.read_move_list(&text, None);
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
                .read_move_list(actions, None);
        }
        if text.is_empty() {
            return refuse!("the position is empty; the empty board is `start`");
        }
        let as_moves = self.read_move_list(&text, Some(&Caption::of(lines)));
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
    pub(super) fn read_move_list(self, text: &str, caption: Option<&Caption>) -> Parsed<Reading> {
        let mut warnings = vec![];
        let rules = self.rules_given(caption.and_then(|caption| caption.rules), &mut warnings);
        let start = |first: Option<Player>| {
            Game::new(Position::start_with(first.unwrap_or(Player::X), rules))
        };
        let said_first = caption.and_then(|caption| caption.first);
        if NO_MOVES.contains(&text) {
            return Ok(Reading::of(start(self.first.or(self.side))));
        }
        // Which moves are legal does not depend on who started.
        let read = moves::read(&start(self.first.or(said_first)), text, self.numbers)?;
        let stated = read.first.or(said_first);
        if let Some((first, stated)) =
            self.first.zip(stated).filter(|(first, stated)| first != stated)
        {
            warnings.push(format!("the text has {stated} start, but --first {first} is used"));
        }
        let game = start(self.first.or(stated)).with_legal_moves(&read.moves);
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
