//! Lists of moves. Each move names the next one's board, so the rules can tell which notation a
//! list is in, and which parts of a text are its moves.

mod guesses;
mod list;
mod notation;
mod plain;
mod selection;
mod slip;
mod tokens;

pub use notation::{MoveNotation, compass_point};
pub use plain::{after_move_number, read_word};
pub use slip::{Repair, Slip};

use super::text::{one_of, quoted};
use super::{Kind, Parsed, refuse};
use crate::game::{Game, Move, Player, Position};
use MoveNotation as N;
use guesses::Guesses;
use list::List;
use tokens::Token;

/// A list of this many moves with one slip is likelier than cells that happen to be legal.
const FEWEST_TO_DOUBT_CELLS: usize = 5;

pub struct Moves {
    pub played: Vec<Move>,
    /// Who made the first, if the text says.
    pub first: Option<Player>,
    /// How they were read, unless that goes without saying.
    pub note: Option<String>,
}

/// The list, if the text is nothing but legal moves that need no guess.
pub fn read_plain(from: &Position, text: &str, named: Option<N>) -> Option<Vec<Move>> {
    let list = plain_list(text, named)?;
    list.is_legal(from).then(|| list.legal_start(from))
}

/// These notations give some plain words another meaning.
fn plain_list(text: &str, named: Option<N>) -> Option<List> {
    matches!(named, None | Some(N::Index | N::RowColumn)).then(|| plain::list(text, named))
}

/// Whether every word is a move that speaks for itself, legal or not.
pub fn is_plain(text: &str) -> bool {
    let list = plain::list(text, None);
    !list.written.is_empty() && list.moves().all(|mv| mv.is_some())
}

/// Whether a line holds moves, with nothing but their numbers, their sides and a word to bring them in.
pub fn is_line_of_moves(line: &str) -> bool {
    use tokens::Kind::{Move, MoveNumber, Number, Side};
    let (tokens, words) =
        (tokens::of(line), ["moves", "history", "then", "and", "plays", "played"]);
    tokens.iter().any(|token| matches!(token.kind, Move | Number))
        && tokens.iter().all(|token| {
            matches!(token.kind, Move | Number | MoveNumber | Side(_))
                || words.contains(&token.text)
        })
        && !line.contains(['│', '─'])
}

/// Reads moves that go on from `game`, and makes no guess at their notation.
pub fn read_strictly(game: &Game, text: &str, named: Option<N>) -> Parsed<Vec<Move>> {
    let from = game.position();
    match plain_list(text, named) {
        Some(list) if list.is_legal(&from) => Ok(list.legal_start(&from)),
        Some(list) => Err(slip::error(game, &list, false)),
        None => Ok(read(game, text, named)?.played),
    }
}

/// Reads moves that go on from `game`, in the `named` notation or in the only one that is legal.
pub fn read(game: &Game, text: &str, named: Option<N>) -> Parsed<Moves> {
    let from = game.position();
    if let Some(moves) = read_plain(&from, text, named) {
        return Ok(Moves { played: moves, first: None, note: None });
    }
    let tokens = selection::without_headings(&tokens::of(text));
    let guesses = Guesses::new(from, text, &tokens, named);
    let (whole, partial) = (guesses.whole(), guesses.partial());
    let legal = |lists: &[List]| {
        lists.iter().filter(|list| list.is_legal(&from)).cloned().collect::<Vec<_>>()
    };
    let mut found = legal(&whole);
    if !found.iter().any(|list| guesses.is_convincing(list)) {
        found = legal(&partial);
    }
    let is_near_miss =
        |list: &List| list.written.len() >= FEWEST_TO_DOUBT_CELLS && slip::has_repair(&from, list);
    if found.iter().all(|list| list.notation == N::Cells) && whole.iter().any(is_near_miss) {
        found.clear();
    }
    if !found.is_empty() {
        return the_one_game(found, &from, named.is_some());
    }
    // The plain reading comes last, so that it wins a tie.
    let lists =
        partial.into_iter().rev().chain(whole.into_iter().rev()).chain(plain_list(text, named));
    let likeliest = lists
        .filter(|list| !list.is_legal(&from))
        .filter(|list| {
            list.moves().any(|mv| mv.is_some()) || list.notation == named.unwrap_or(N::Letters)
        })
        .max_by_key(|list| {
            (
                2 * list.links() + List::LONGEST - list.written.len(),
                list.legal_start(&from).len().min(1),
            )
        });
    let is_guess = |list: &List| {
        named.is_none() && list.written.iter().all(|written| read_word(&written.text).is_none())
    };
    let starts_with_words = tokens
        .first()
        .is_some_and(|token| matches!(token.kind, tokens::Kind::Term | tokens::Kind::Prose));
    match likeliest.filter(|list| list.links() > 0 || !starts_with_words || named.is_some()) {
        Some(list) if !is_guess(&list) => Err(slip::error(game, &list, false)),
        Some(list)
            if 2 * list.links() >= list.written.len()
                || list.notation == N::Cells && list.links() > 1 =>
        {
            Err(slip::error(game, &list, true))
        }
        _ => no_moves(text, &tokens),
    }
}

/// The game that all the legal readings give.
fn the_one_game(mut lists: Vec<List>, from: &Position, is_named: bool) -> Parsed<Moves> {
    let mut other = None;
    // Without a 0 or a 9 no rule tells `25 58` from 0 from the same from 1, and people count from 1.
    if let Some(from_one) = lists
        .iter()
        .find(|list| list.notation == N::BoardCell && !list.written[0].text.contains(' '))
    {
        let is_plain = read_word(&from_one.written[0].text).is_some();
        other = lists
            .iter()
            .map(|list| list.notation)
            .find(|&notation| notation == N::BoardCellFromZero && !is_plain);
        lists.retain(|list| {
            list.notation == N::BoardCell || !is_plain && list.notation != N::BoardCellFromZero
        });
    }
    lists.sort_by_key(|list| std::cmp::Reverse(list.written.len()));
    let mut games: Vec<(&List, Vec<Move>)> = vec![];
    for list in &lists {
        let moves = list.legal_start(from);
        // A guess that misses a game's first or last lines still finds a legal part of it.
        let is_known = |(longer, game): &(&List, Vec<Move>)| {
            *game == moves
                || longer.notation == list.notation
                    && (game.starts_with(&moves) || game.ends_with(&moves))
        };
        if !games.iter().any(is_known) {
            games.push((list, moves));
        }
    }
    let [(list, moves)] = &games[..] else {
        let choice = |(list, moves): &(&List, Vec<Move>)| {
            format!("`--notation {}` for {}", list.notation, outline(moves))
        };
        let choices: Vec<String> = games.iter().map(choice).collect();
        return refuse!(Kind::Ambiguous; "the moves are legal in more than one notation. Give {}", one_of(&choices));
    };
    if let Some(index) = list.sides.windows(2).position(|pair| pair[0] == pair[1]) {
        return refuse!(
            "{} moves twice in a row, the second time with {}",
            list.sides[index],
            quoted(&list.written[index + 1].text)
        );
    }
    let others = other.map(|other| format!("; from 0 is --notation {other}")).into_iter();
    let mirror = list
        .notation
        .mirror_image()
        .map(|mirror| format!("; its mirror image is --notation {mirror}"));
    let (name, meaning) = list.notation.name_and_meaning();
    let how = format!(
        "read as {meaning} (--notation {name}{})",
        others.chain(mirror).collect::<String>()
    );
    let note = (!is_named).then(|| format!("{how}: {}", outline(moves)));
    Ok(Moves { played: moves.clone(), first: list.sides.first().copied(), note })
}

fn outline(moves: &[Move]) -> String {
    match moves {
        [first, second, _, .., last] if moves.len() > 4 => {
            format!("{} moves, {first} {second} … {last}", moves.len())
        }
        _ => moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" "),
    }
}

/// Says what a text without a game in it looks like.
fn no_moves<T>(text: &str, tokens: &[Token]) -> Parsed<T> {
    let numbers = tokens.iter().filter(|token| token.kind == tokens::Kind::Number).count();
    let cells = text.chars().filter(|c| "xo._-012".contains(*c)).count();
    if text.contains("://") {
        refuse!(
            "this looks like a link. Only those of uttt.ai with `?state=` or `?actions=` hold a game"
        )
    } else if cells == 81
        && text.chars().filter(|c| c.is_alphanumeric()).all(|c| "xo012".contains(c))
    {
        refuse!(Kind::Ambiguous; "this looks like 81 cells, which could go by rows or by boards. Write them as nine rows, or in the native notation")
    } else if 2 * numbers > tokens.len() {
        refuse!(
            "this looks like moves as numbers, but no numbering makes a legal game of them. Name one with --notation to see where it fails"
        )
    } else if text.starts_with(['{', '<']) {
        refuse!(
            "this looks like JSON or HTML, and holds no position or list of moves that can be read"
        )
    } else {
        refuse!(
            "{} is not a position, a grid or a move such as `ea`, `5-1`, `C/NW` or `d6`",
            quoted(text)
        )
    }
}
