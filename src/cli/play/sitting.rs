//! A game in progress, whichever way it is shown.

use crate::cli::draft::Draft;
use crate::cli::game::{Game, Seat, TOP_LEVEL};
use crate::render::words;
use anyhow::Result;
use std::path::{Path, PathBuf};
use uttt::{IllegalMove, Move, Outcome, Player, Position, Rules, Solution, Square};

/// What a player can ask for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Request {
    Play(Move),
    Undo,
    Hint,
    Values,
    Level(u8),
    Help,
    Review,
    Quit,
}

pub struct Sitting {
    pub game: Game,
    /// `None` on a system that has no data directory.
    pub file: Option<PathBuf>,
    /// Whether the file holds the game as it stands.
    pub is_saved: bool,
    pub shows_values: bool,
}

impl Sitting {
    /// Reads a move in any notation, a cell of the forced board, or a command.
    pub fn understand(&self, text: &str) -> Result<Request, String> {
        let text = text.trim().to_ascii_lowercase();
        let cell = text.parse().ok().and_then(Square::from_letter);
        Ok(match (text.as_str(), cell.zip(self.game.position().forced_board())) {
            (_, Some((cell, board))) => Request::Play(Move::new(board, cell)),
            ("u" | "undo", _) => Request::Undo,
            ("t" | "hint", _) => Request::Hint,
            ("v" | "values", _) => Request::Values,
            ("?" | "help", _) => Request::Help,
            ("r" | "review", _) => Request::Review,
            ("q" | "quit" | "exit", _) => Request::Quit,
            _ => match text.strip_prefix("level") {
                Some(level) => Request::Level(
                    level
                        .trim()
                        .parse()
                        .ok()
                        .filter(|level| (1..=TOP_LEVEL).contains(level))
                        .ok_or(format!("The levels are 1 to {TOP_LEVEL}."))?,
                ),
                None => Request::Play(
                    text.parse().map_err(|error| format!("{error}. Type ? for help."))?,
                ),
            },
        })
    }

    /// The level, if it is the computer's turn.
    pub fn computer_to_move(&self) -> Option<u8> {
        let position = self.game.position();
        match self.game.seat(position.side_to_move()) {
            Seat::Computer { level } if position.outcome().is_none() => Some(level),
            _ => None,
        }
    }

    // Each change returns what to tell the player, which may be nothing.

    pub fn play(&mut self, mv: Move) -> Result<String, IllegalMove> {
        self.game.position().play(mv)?;
        self.game.moves.push(mv);
        Ok(self.save(String::new()))
    }

    /// Takes back a person's last move, with the computer's answer to it.
    pub fn undo(&mut self) -> String {
        let first = self.game.start.side_to_move();
        let mover = |index: usize| if index.is_multiple_of(2) { first } else { first.opponent() };
        let own =
            (0..self.game.moves.len()).rfind(|&index| self.game.seat(mover(index)) == Seat::Human);
        let Some(own) = own else { return "There is no move to take back.".into() };
        let mut kept = String::new();
        if self.is_saved
            && self.game.position().outcome().is_some()
            && let Some(file) = self.file.take()
        {
            kept = format!(" The finished game stays in {}.", file.display());
            self.file = branch_of(&file);
        }
        let undone = words::line(&self.game.moves.split_off(own));
        self.save(format!("Took back {undone}.{kept}"))
    }

    pub fn set_level(&mut self, level: u8) -> String {
        if self.game.level().is_none() {
            return "The computer is not playing.".into();
        }
        let change = |seat| if seat == Seat::Human { seat } else { Seat::Computer { level } };
        self.game.seats = self.game.seats.map(|seats| seats.map(change));
        self.save(format!("Level {level} of {TOP_LEVEL}."))
    }

    /// A game that cannot be saved goes on, with a warning in place of `message`.
    fn save(&mut self, message: String) -> String {
        let write = |path: &PathBuf| -> Result<()> {
            path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
            Draft::new("--save", path)?.write(&self.game.to_string())
        };
        let written = self.file.as_ref().map(write);
        self.is_saved = matches!(written, Some(Ok(())));
        match written {
            Some(Err(error)) => format!("The game is not saved: {error:#}"),
            _ => message,
        }
    }

    pub fn name(&self, player: Player) -> String {
        match self.game.seat(player) {
            Seat::Computer { level } => format!("{player} (computer, level {level})"),
            Seat::Human if self.game.level().is_some() => format!("{player} (you)"),
            Seat::Human => player.to_string(),
        }
    }

    /// Who must play where and why, or how the game ended.
    pub fn situation(&self) -> String {
        let position = self.game.position();
        let (side, last) = (position.side_to_move(), self.game.moves.last());
        let why = |mv: &Move| {
            format!("{} played {mv}: cell {} sends to board {1}", side.opponent(), mv.cell())
        };
        match (position.outcome(), position.forced_board(), last) {
            (Some(Outcome::Win(winner)), ..) => format!("{} has won.", self.name(winner)),
            (Some(Outcome::Draw), ..) => "The game is a draw.".into(),
            (_, Some(board), Some(mv)) => {
                format!("{}. {side} must play in board {board}.", why(mv))
            }
            (_, Some(board), None) => format!("{side} must play in board {board}."),
            (_, None, Some(mv)) => {
                format!("{}, which is closed. {side} may play in any open board.", why(mv))
            }
            (_, None, None) => format!("{side} may play in any open board."),
        }
    }
}

/// The first free name of `game-2.txt`, `game-3.txt` and so on.
fn branch_of(file: &Path) -> Option<PathBuf> {
    let numbered = |number: u32| {
        let mut name = file.file_stem()?.to_owned();
        name.push(format!("-{number}"));
        if let Some(extension) = file.extension() {
            name.extend([".".as_ref(), extension]);
        }
        Some(file.with_file_name(name))
    };
    (2..u32::MAX).map_while(numbered).find(|path| path.symlink_metadata().is_err())
}

pub fn hint(position: &Position, solution: &Solution) -> String {
    match solution.best_move() {
        Some(mv) => format!("Try {mv} ({}).", words::result(solution, position.side_to_move())),
        None => "The game is over.".into(),
    }
}

/// The rules, for the help screen.
pub fn rules(rules: Rules) -> [&'static str; 4] {
    [
        "Three marks in a line win a small board. Three small boards in a line win the game.",
        "The cell that you play names the board that your opponent must play in. A player sent to a closed board may play in any open one.",
        match rules {
            Rules::TiedBoth => {
                "A board closes when it is won or full. A tied board counts for both players, and a line for both at once is a draw."
            }
            Rules::MostBoards => {
                "A board closes when it is won or full. If nobody gets a line, the player with more boards wins."
            }
            Rules::Open => {
                "A board closes only when it is full, and its first winner keeps it. With no line, the game is a draw."
            }
            _ => {
                "A board closes when it is won or full. A tied board counts for nobody. With no line, the game is a draw."
            }
        },
        "Boards and cells are a to i in reading order. A move is board then cell: ea is the top left cell of the centre board.",
    ]
}
