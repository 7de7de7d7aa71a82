//! Results and numbers in words.

use uttt::{Move, Outcome, Player, Position, Solution, Value};

/// Whose turn it is and where, or how the game ended.
pub fn turn(position: &Position) -> String {
    let side = position.side_to_move();
    let state = match (position.outcome(), position.forced_board()) {
        (Some(Outcome::Win(winner)), _) => format!("The game is finished: {winner} won"),
        (Some(Outcome::Draw), _) => "The game is finished: it is a draw".into(),
        (None, Some(board)) => format!("{side} to move in board {board}"),
        (None, None) => format!("{side} to move in any open board"),
    };
    format!("{state} ({} rules)", position.rules())
}

/// A value for `side`, in words that name the players.
pub fn value(value: Value, side: Player) -> String {
    match value {
        Value::Win => format!("{side} wins"),
        Value::Loss => format!("{} wins", side.opponent()),
        Value::Draw => "draw".into(),
        Value::AtLeastDraw => format!("{side} does not lose"),
        Value::AtMostDraw => format!("{side} does not win"),
        Value::Unknown => "not proved".into(),
    }
}

/// An unproved score, which rounding must not turn into a certainty.
pub fn score(estimate: f64) -> String {
    format!("{:.2}", estimate.clamp(0.01, 0.99))
}

/// What is proved for `side`, and what is only expected.
pub fn result(solution: &Solution, side: Player) -> String {
    let proved = value(solution.value, side);
    let expected = format!("{side} is expected to score {}, so far", score(solution.estimate));
    match solution.plies {
        Some(plies @ 1..) => format!("{proved} in {}", counted(plies.into(), "ply", "plies")),
        _ if solution.value.is_exact() => proved,
        _ if solution.value == Value::Unknown => format!("{proved}: {expected}"),
        _ => format!("{proved}; the rest is not proved: {expected}"),
    }
}

/// One or two characters. Proofs are letters and estimates are numbers, so neither passes for the other.
pub fn label(solution: &Solution) -> String {
    match solution.value {
        Value::Win => "W".into(),
        Value::Draw => "D".into(),
        Value::Loss => "L".into(),
        Value::AtLeastDraw => "D+".into(),
        Value::AtMostDraw => "D-".into(),
        Value::Unknown => score(solution.estimate).replace("0.", ""),
    }
}

pub fn line(moves: &[Move]) -> String {
    moves.iter().map(Move::to_string).collect::<Vec<_>>().join(" ")
}

/// With commas between the thousands.
pub fn grouped(number: u128) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

pub fn counted(number: u64, one: &str, many: &str) -> String {
    format!("{} {}", grouped(number.into()), if number == 1 { one } else { many })
}

/// A user's text without the control characters that would drive a terminal.
pub fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
