//! Reading and writing positions. Each format has a file; this one tells them apart.

mod drawn;
mod error;
mod fen;
mod moves;
mod native;
mod saved_game;
#[cfg(feature = "serde")]
mod serialized;
mod uttt_ai;
mod uttt_org;

pub use error::{NotationError, NotationErrorKind};

use crate::game::{Move, Player, Position, Rules, Setup, Square, Value};
use NotationErrorKind as Kind;
use error::refuse;
use std::str::FromStr;

/// The longest text that is read as one position or game, in bytes.
const MAX_TEXT_BYTES: usize = 16 << 10;

type Parsed<T> = Result<T, NotationError>;

/// A way to write a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Side, boards and cells, separated by `;`.
    Native,
    /// The FEN of the Universal Game Interface.
    Fen,
    /// The form of uttt.org.
    UtttOrg,
    /// The 93 digits of uttt.ai.
    UtttAi,
    /// Nine lines of nine marks.
    Grid,
}

/// What bare numbers in a move list mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberedMoves {
    /// One number a move: 9 x board + cell, from 0.
    Index,
    /// Two numbers a move: row and column of the 9x9 grid, from 0 at the top left.
    RowColumn,
}

/// Reads positions and moves in any notation. The fields say what a text itself may leave open.
///
/// ```
/// use uttt::{Reader, Rules};
///
/// let reader = Reader::new(Rules::Open);
/// assert_eq!(reader.position("ee ea ac")?, reader.position("e5 d6 c9")?);
/// # Ok::<(), uttt::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Reader {
    /// The rule set of the positions.
    pub rules: Rules,
    /// Whether `rules` also replaces the rule set that a saved game names.
    pub overrides_rules: bool,
    /// Who started a move list or a grid. `None` means X.
    pub first: Option<Player>,
    /// The meaning of bare numbers, which are refused without one.
    pub numbers: Option<NumberedMoves>,
    /// Overrides the forced board; `Some(None)` gives a free move. A grid needs it.
    #[allow(clippy::option_option)]
    pub board: Option<Option<Square>>,
}

impl Reader {
    /// A reader with nothing but the rule set chosen.
    pub fn new(rules: Rules) -> Self {
        Self { rules, ..Self::default() }
    }

    /// Reads a position, or a list of moves from the empty board.
    ///
    /// # Errors
    /// If the text is malformed or ambiguous, the position impossible, or a move illegal.
    pub fn position(&self, text: &str) -> Result<Position, NotationError> {
        let (_, _, end) = self.read(text)?;
        Ok(self.board.map_or(Ok(end), |board| end.with_forced_board(board))?)
    }

    /// Reads a game: its first position and its moves. A list of moves starts from the empty
    /// board, and a position is a game with no moves yet.
    ///
    /// # Errors
    /// As [`Reader::position`].
    pub fn game(&self, text: &str) -> Result<(Position, Vec<Move>), NotationError> {
        self.read(text).map(|(start, moves, _)| (start, moves))
    }

    /// The first position, the moves and the last position.
    fn read(self, text: &str) -> Parsed<(Position, Vec<Move>, Position)> {
        let text = clean(text)?;
        let mut start = Position::start_with(self.first.unwrap_or(Player::X), self.rules);
        let (moves, end) = match self.setup(&text)? {
            Some(mut setup) => {
                setup.forced = self.board.unwrap_or(setup.forced);
                start = setup.build(self.rules)?;
                (vec![], start)
            }
            None if text == "start" || text == "startpos" => (vec![], start),
            None => moves::play(&start, &text, self.numbers)?,
        };
        Ok((start, moves, end))
    }

    /// Reads a list of moves that are played on from a position.
    ///
    /// # Errors
    /// If a move is malformed or illegal.
    pub fn moves(&self, from: &Position, moves: &str) -> Result<Vec<Move>, NotationError> {
        Ok(moves::play(from, &clean(moves)?, self.numbers)?.0)
    }

    /// Plays a list of moves on from a position.
    ///
    /// # Errors
    /// If a move is malformed or illegal.
    pub fn play(&self, from: &Position, moves: &str) -> Result<Position, NotationError> {
        Ok(moves::play(from, &clean(moves)?, self.numbers)?.1)
    }

    /// `None` if the text is no description of a board, and so may be moves.
    fn setup(self, text: &str) -> Parsed<Option<Setup>> {
        let first_word = text.split_whitespace().next().unwrap_or_default();
        let setup = if text.is_empty() {
            return refuse!("the position is empty; the empty board is `start`");
        } else if text == "x" || text == "o" {
            return refuse!(
                "`{}` is only the side to move. A shell ends a command at `;`, \
                 so put the whole position in quotes",
                text.to_uppercase()
            );
        } else if drawn::looks_like(text) {
            drawn::read(text, self)?
        } else if text.contains(';') && text.starts_with(|c: char| !c.is_ascii_digit()) {
            native::read(text)?
        } else if uttt_ai::looks_like(text) {
            uttt_ai::read(text)?
        } else if first_word.matches('/').count() < 2 || first_word.contains(',') {
            return Ok(None);
        } else if first_word.contains('.') {
            uttt_org::read(text)?
        } else {
            fen::read(text, self.rules)?
        };
        Ok(Some(setup))
    }
}

/// Lower case, without comment lines or the quotes that pasting may bring along.
fn clean(text: &str) -> Parsed<String> {
    if text.len() > MAX_TEXT_BYTES {
        return refuse!(Kind::TooLong; "the text has {} bytes; the limit is {MAX_TEXT_BYTES}", text.len());
    }
    let lines = text.trim_start_matches('\u{feff}').split(['\n', '\r']);
    let kept: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with('#')).collect();
    let is_wrapping = |c: char| c.is_whitespace() || "\"'`“”‘’".contains(c);
    // Word processors turn three dots into one character.
    Ok(kept.join("\n").trim_matches(is_wrapping).replace('…', "...").to_ascii_lowercase())
}

/// Some of the user's text, short and safe to print.
fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(24).flat_map(char::escape_debug).collect();
    format!("`{shown}{}`", if text.chars().count() > 24 { "…" } else { "" })
}

fn read_player(text: &str) -> Option<Player> {
    match text {
        "x" => Some(Player::X),
        "o" => Some(Player::O),
        _ => None,
    }
}

fn read_side(text: &str) -> Parsed<Player> {
    read_player(text)
        .map_or_else(|| refuse!("the side to move is {}, not X or O", quoted(text)), Ok)
}

/// `X`, `O` or `.`.
fn mark_symbol(position: &Position, cell: Move) -> char {
    position.mark(cell).map_or('.', |player| ['X', 'O'][player.index()])
}

impl Position {
    /// Writes the position in a notation.
    ///
    /// # Errors
    /// If the notation cannot hold the position, which never happens with [`Notation::Native`].
    pub fn to_notation(&self, notation: Notation) -> Result<String, NotationError> {
        let unnamed = Move::all().find(|&cell| self.is_filled(cell) && self.mark(cell).is_none());
        match (notation, unnamed) {
            (Notation::Native, _) => Ok(self.to_string()),
            (_, Some(cell)) => refuse!(Kind::Unwritable;
                "board {} was given without its marks, and only the native notation can say that",
                cell.board()
            ),
            (Notation::Fen, _) => self.check_owners().and_then(|()| fen::write(self)),
            (Notation::UtttOrg, _) => self.check_owners().map(|()| uttt_org::write(self)),
            (Notation::UtttAi, _) => Ok(uttt_ai::write(self)),
            (Notation::Grid, _) => self.check_owners().map(|()| drawn::write(self)),
        }
    }

    /// Checks that the cells alone tell who owns each board.
    fn check_owners(&self) -> Parsed<()> {
        match Setup::from_cells(&self.cells(), self.side_to_move()).build(self.rules()) {
            Ok(_) => Ok(()),
            Err(error) => {
                refuse!(Kind::Unwritable; "this notation cannot hold the position: {error}")
            }
        }
    }
}

impl Move {
    /// The square of the 9x9 grid, with `a1` at the bottom left, as UGI writes a move.
    pub fn algebraic(self) -> String {
        moves::algebraic(self)
    }
}

/// Reads any notation, under the standard rules.
impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Parsed<Self> {
        Reader::default().position(text)
    }
}

impl FromStr for Rules {
    type Err = NotationError;

    fn from_str(text: &str) -> Parsed<Self> {
        let name = text.trim().to_ascii_lowercase();
        Self::ALL.iter().copied().find(|rules| rules.name() == name).map_or_else(
            || {
                refuse!(
                    "{} is not a rule set: use standard, tied-both, most-boards or open",
                    quoted(text)
                )
            },
            Ok,
        )
    }
}

impl FromStr for Value {
    type Err = NotationError;

    fn from_str(text: &str) -> Parsed<Self> {
        let named =
            Self::ALL.into_iter().find(|value| value.name().eq_ignore_ascii_case(text.trim()));
        named.map_or_else(
            || refuse!("{} is not a result, such as win, draw or loss", quoted(text)),
            Ok,
        )
    }
}

/// Reads one move in letters, digits, compass points or algebraic form.
impl FromStr for Move {
    type Err = NotationError;

    fn from_str(text: &str) -> Parsed<Self> {
        moves::read_move(&text.trim().to_ascii_lowercase())
            .map_or_else(|| refuse!("{} is not a move, such as `ea`", quoted(text)), Ok)
    }
}
