//! A review in words, for the terminal and for the page.

use super::{board, words};
use crate::{Move, Outcome, Turn, Value, Verdict};
use anstyle::AnsiColor;
use std::fmt::Write;

/// The most moves that are named as alternatives.
const NAMED_MOVES: usize = 6;

/// The marks on the board, or where they are not known, the moves since the game's first position.
pub fn ply(turns: &[Turn], index: usize) -> u32 {
    turns[0].position.ply().unwrap_or(0) + index as u32
}

/// The first turn from which every result is proved.
pub fn first_proved(turns: &[Turn]) -> usize {
    turns.iter().rposition(|turn| !turn.value.is_exact()).map_or(0, |index| index + 1)
}

/// How the game ended, how much of it is proved, and where it was decided.
pub fn summary(turns: &[Turn]) -> Vec<String> {
    let (last, first_proved) = (turns.len() - 1, first_proved(turns));
    let (end, plies) =
        (&turns[last].position, words::counted(ply(turns, last).into(), "ply", "plies"));
    let mut lines = vec![match end.outcome() {
        Some(Outcome::Win(winner)) => {
            format!("{winner} won after {plies} ({} rules).", end.rules())
        }
        Some(Outcome::Draw) => format!("The game was drawn after {plies} ({} rules).", end.rules()),
        None => format!("The game is unfinished after {plies} ({} rules).", end.rules()),
    }];
    let earlier: Vec<u32> = (0..first_proved)
        .filter(|&index| turns[index].value.is_exact())
        .map(|index| ply(turns, index))
        .collect();
    let others = match earlier[..] {
        _ if first_proved == 0 => String::new(),
        [] => " Where no result is given, a number is only an estimate.".into(),
        [only] => format!(
            " Ply {only} is proved. Where no result is given, a number is only an estimate."
        ),
        _ => format!(
            " Plies {} are proved. Where no result is given, a number is only an estimate.",
            stretches(&earlier)
        ),
    };
    let from = ply(turns, first_proved);
    lines.push(match turns.get(first_proved) {
        Some(turn) => {
            let result = words::value(turn.value, turn.position.side_to_move());
            let others = others.replacen(" proved.", " proved too.", 1);
            format!("It is proved from ply {from} on, where the result with best play is: {result}.{others}")
        }
        None => format!("The last position is not proved.{others}"),
    });
    let blunders =
        || turns.iter().enumerate().filter(|(_, turn)| turn.verdict() == Verdict::Blunder);
    match blunders().next_back().and_then(|(index, turn)| Some((index, turn, turn.played?))) {
        Some((index, turn, mv)) => lines.push(format!(
            "{} proved. The last is {}'s `{mv}` at ply {}{}.",
            words::counted(blunders().count() as u64, "blunder is", "blunders are"),
            turn.position.side_to_move(),
            ply(turns, index),
            if index + 1 >= first_proved && end.outcome().is_some() {
                ", which decided the game"
            } else {
                ""
            },
        )),
        None if first_proved == 0 => lines.push("No move changed that result.".into()),
        None if first_proved <= last => {
            lines.push(format!(
                "No move after that changed the result: it was settled by ply {from}."
            ));
        }
        None => {}
    }
    lines
}

/// Rising numbers, as in `3, 7 to 9`.
fn stretches(numbers: &[u32]) -> String {
    let stretch = |run: &[u32]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    numbers.chunk_by(|one, next| one + 1 == *next).map(stretch).collect::<Vec<_>>().join(", ")
}

/// What was wrong with the move that was played, what was better, and how the move is punished.
pub fn criticism(turn: &Turn) -> Option<[String; 3]> {
    let (played, side) = (&turn.played_analysis()?.solution, turn.position.side_to_move());
    let (mv, reply) = played.line.split_first()?;
    let proof = if played.value.is_exact() { "" } else { " (a guess)" };
    let answer = match reply {
        [] if turn.position.play(*mv).is_ok_and(|next| next.outcome().is_some()) => {
            "It ends the game.".into()
        }
        [] => String::new(),
        _ => format!("{} answers: {}{proof}", side.opponent(), words::line(reply)),
    };
    match turn.verdict() {
        Verdict::Blunder => {
            let (lost, kept) =
                if turn.value == Value::Win { ("the win", "won") } else { ("the draw", "held") };
            let now = match played.value {
                Value::Draw => "it is a draw".into(),
                value => words::value(value, side),
            };
            let holding: Vec<Move> = turn.holding_moves().collect();
            let better = format!("{} would have {kept}.", either(&holding));
            Some([
                format!("{side}'s `{mv}` is a blunder: it throws away {lost}, and now {now}."),
                better,
                answer,
            ])
        }
        Verdict::Dubious => {
            let (before, after) =
                (words::score(turn.moves[0].solution.estimate), words::score(played.estimate));
            let fall = match (turn.value, played.value) {
                (before, after) if before.is_exact() && !after.is_exact() => {
                    format!(
                        "{side} had a proved {before}, and is now expected to score {}",
                        words::score(played.estimate)
                    )
                }
                (_, after) if after.is_exact() => {
                    format!("{side} was expected to score {before}, and now has a proved {after}")
                }
                _ => format!("{side}'s expected score falls from {before} to {after}"),
            };
            let better = match &turn.moves[0] {
                best if best.solution.value.is_exact() => {
                    format!(
                        "`{}` is a proved {}; that it is better is not proved.",
                        best.mv, best.solution.value
                    )
                }
                best => format!("`{}` looks better, but that is not proved.", best.mv),
            };
            Some([format!("{side}'s `{mv}` is dubious: {fall}."), better, answer])
        }
        _ => None,
    }
}

fn either(moves: &[Move]) -> String {
    let names: Vec<String> = moves.iter().take(NAMED_MOVES).map(|mv| format!("`{mv}`")).collect();
    match names.split_last() {
        _ if moves.len() > NAMED_MOVES => {
            format!("{} or {} more", names.join(", "), moves.len() - NAMED_MOVES)
        }
        Some((last, [])) => last.clone(),
        Some((last, others)) => format!("{} or {last}", others.join(", ")),
        None => "Another move".into(),
    }
}

/// A review for the terminal. It is empty if there are no turns.
pub fn text(turns: &[Turn]) -> String {
    if turns.is_empty() {
        return String::new();
    }
    let mut text = "  ply  side  move  after it, with best play\n".to_owned();
    for (index, turn) in turns.iter().enumerate() {
        let Some(played) = turn.played_analysis() else { continue };
        let (side, solution) = (turn.position.side_to_move(), &played.solution);
        let x_score =
            if side == crate::Player::X { solution.estimate } else { 1.0 - solution.estimate };
        let mut state = words::value(solution.value, side);
        if !solution.value.is_exact() {
            state = format!("{state:14}  X expects {}", words::score(x_score));
        }
        let verdict = match turn.verdict() {
            Verdict::Blunder => board::painted("?? blunder", AnsiColor::Red.on_default().bold()),
            Verdict::Dubious => board::painted("?! dubious", AnsiColor::Yellow.on_default()),
            _ => String::new(),
        };
        let row =
            format!("{:5}  {side:4}  {}    {state:32}{verdict}", ply(turns, index), played.mv);
        let _ = writeln!(text, "{}", row.trim_end());
    }
    for (index, turn) in turns.iter().enumerate() {
        let Some([fault, better, answer]) = criticism(turn) else { continue };
        let _ = writeln!(text, "\nPly {}: {fault}\n  {better}\n  {answer}", ply(turns, index));
        if turn.verdict() == Verdict::Blunder {
            text += &board::draw_analysed(&turn.position, &turn.moves);
        }
    }
    text + "\n" + &summary(turns).join("\n") + "\n"
}
