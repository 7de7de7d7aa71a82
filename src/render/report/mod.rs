//! A review as one web page that needs no other file. The page's script knows no rules: every
//! step that it can show is spelt out in its data.

use super::{review, words};
use crate::{BoardStatus, Move, MoveAnalysis, MoveNotation, Player, Position, Square, Turn};
use serde_json::{Value, json};

/// A review as one web page that needs no other file. It is empty if there are no turns.
pub fn page(turns: &[Turn]) -> String {
    let Some(first) = turns.first() else { return String::new() };
    let game = json!({
        "rules": first.position.rules().name(),
        "summary": review::summary(turns, MoveNotation::Letters),
        "firstPly": review::ply(turns, 0),
        "firstProved": review::first_proved(turns),
        "turns": turns.iter().map(turn).collect::<Vec<_>>(),
    });
    // Escaped so, no text in the data can end its script element.
    let data = game.to_string().replace('<', "\\u003c");
    include_str!("page.html")
        .replacen("/* style */", include_str!("page.css"), 1)
        .replacen("/* script */", include_str!("page.js"), 1)
        .replacen("/* data */", &data, 1)
}

fn turn(turn: &Turn) -> Value {
    let position = &turn.position;
    let symbol = |cell: Move| {
        position.mark(cell).map_or(if position.is_filled(cell) { '*' } else { '.' }, letter)
    };
    json!({
        "position": position.to_string(),
        "side": position.side_to_move().to_string(),
        "cells": Move::all().map(symbol).collect::<String>(),
        "boards": Square::all().map(|board| owner(position, board)).collect::<String>(),
        "state": words::turn(position),
        "result": turn.value.name(),
        "words": words::value(turn.value, position.side_to_move()),
        "estimate": turn.estimate,
        "played": turn.played.map(|mv| mv.to_string()),
        "verdict": turn.verdict().to_string(),
        "criticism": review::criticism(turn, MoveNotation::Letters),
        "moves": turn.moves.iter().map(|analysis| choice(position, analysis)).collect::<Vec<_>>(),
    })
}

fn choice(position: &Position, MoveAnalysis { mv, solution, .. }: &MoveAnalysis) -> Value {
    // A step is its move, then how the move's board stands after it.
    let steps = solution.line.iter().scan(*position, |position, &mv| {
        *position = position.play(mv).ok()?;
        Some(format!("{mv}{}", owner(position, mv.board())))
    });
    json!({
        "move": mv.to_string(),
        "result": solution.value.name(),
        "plies": solution.plies,
        "estimate": solution.estimate,
        "line": steps.collect::<Vec<_>>().join(" "),
    })
}

fn letter(player: Player) -> char {
    if player == Player::X { 'X' } else { 'O' }
}

fn owner(position: &Position, board: Square) -> char {
    match position.board_status(board) {
        BoardStatus::Undecided => '.',
        BoardStatus::Won(winner) => letter(winner),
        BoardStatus::Tied => '#',
    }
}
