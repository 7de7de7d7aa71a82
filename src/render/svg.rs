//! A position, or a heat map of its moves, as a picture. It holds no text of the user's.

use super::words;
use crate::{BoardStatus, Move, MoveAnalysis, Player, Position, Solution, Square, Value};

const CELL: usize = 56;
const GAP: usize = 14;
const MARGIN: usize = 24;
const BOARD: usize = 3 * CELL;
const WIDTH: usize = 2 * MARGIN + 3 * BOARD + 2 * GAP;
pub(super) const INK: &str = "#23211e";
pub(super) const FAINT: &str = "#67635c";
/// Teal and orange stay apart under the common kinds of colour blindness.
const GOOD: &str = "#0b7a6b";
const EVEN: &str = "#6a6f76";
const BAD: &str = "#b4530a";
/// Estimates that differ by less than this do not get the full range of colour.
const NARROWEST_SCALE: f64 = 0.04;

/// The position as an SVG picture. With `analyses`, each legal move shows its value.
pub fn draw(position: &Position, analyses: &[MoveAnalysis]) -> String {
    let mut shapes: Vec<String> = Square::all().map(|board| small_board(position, board)).collect();
    let guesses = || {
        analyses
            .iter()
            .map(|analysis| &analysis.solution)
            .filter(|solution| !solution.value.is_exact())
    };
    let scale =
        guesses().map(|solution| (solution.estimate - 0.5).abs()).fold(NARROWEST_SCALE, f64::max);
    shapes.extend(
        analyses.iter().map(|analysis| badge(centre(analysis.mv), &analysis.solution, scale)),
    );
    let mut height = WIDTH + 10;
    shapes.push(text((WIDTH / 2, height - 8), 19, INK, "", &words::turn(position)));
    let side = position.side_to_move();
    let has =
        |wanted: fn(Value) -> bool| analyses.iter().any(|analysis| wanted(analysis.solution.value));
    let legend = [
        (has(Value::is_exact), format!("Squares are proved for {side}: W win, D draw, L loss")),
        (
            has(|value| !value.is_exact() && value != Value::Unknown),
            "D+ is proved at least a draw, and D- at most".into(),
        ),
        (
            has(|value| value == Value::Unknown),
            format!("Dashed circles are only estimates: {side}'s expected score in percent"),
        ),
    ];
    for (_, line) in legend.iter().filter(|(is_needed, _)| *is_needed) {
        height += 24;
        shapes.push(text((WIDTH / 2, height - 8), 15, FAINT, "", line));
    }
    document((WIDTH, height + 16), position, &shapes)
}

pub(super) fn document((width, height): Point, position: &Position, shapes: &[String]) -> String {
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"Helvetica, Arial, sans-serif\" text-anchor=\"middle\" role=\"img\">\n<title>{position}</title>\n\
         <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}\n</svg>\n",
        shapes.join("\n")
    )
}

pub(super) type Point = (usize, usize);

const fn corner(board: Square) -> Point {
    (MARGIN + board.index() % 3 * (BOARD + GAP), MARGIN + board.index() / 3 * (BOARD + GAP))
}

const fn centre(mv: Move) -> Point {
    let ((x, y), cell) = (corner(mv.board()), mv.cell().index());
    (x + cell % 3 * CELL + CELL / 2, y + cell / 3 * CELL + CELL / 2)
}

pub(super) fn text((x, y): Point, size: usize, colour: &str, style: &str, content: &str) -> String {
    let baseline = y + size * 7 / 20;
    format!(
        r#"<text x="{x}" y="{baseline}" font-size="{size}" fill="{colour}"{style}>{content}</text>"#
    )
}

fn mark(player: Player, (x, y): Point, radius: usize, opacity: f64) -> String {
    let pen = format!(
        r#"fill="none" stroke-width="{}" stroke-linecap="round" opacity="{opacity}""#,
        radius / 4 + 2
    );
    let (left, top, size) = (x - radius, y - radius, 2 * radius);
    match player {
        Player::X => format!(
            r##"<path d="M{left} {top}l{size} {size}m0 -{size}l-{size} {size}" stroke="#b3261e" {pen}/>"##
        ),
        Player::O => {
            format!(r##"<circle cx="{x}" cy="{y}" r="{}" stroke="#1559b7" {pen}/>"##, radius + 2)
        }
    }
}

fn small_board(position: &Position, board: Square) -> String {
    let ((x, y), status) = (corner(board), position.board_status(board));
    let is_playable = position.legal_moves().any(|mv| mv.board() == board);
    let (stroke, width) = if is_playable { (INK, 3) } else { ("#b9b4aa", 1) };
    let fill = match status {
        BoardStatus::Undecided => "#fff",
        BoardStatus::Won(Player::X) => "#fbe9e7",
        BoardStatus::Won(Player::O) => "#e5eefb",
        BoardStatus::Tied => "#e9e7e2",
    };
    let mut shapes = vec![format!(
        r#"<rect x="{x}" y="{y}" width="{BOARD}" height="{BOARD}" rx="5" fill="{fill}" stroke="{stroke}" stroke-width="{width}"/>"#
    )];
    for offset in [CELL, 2 * CELL] {
        shapes.push(format!(
            r##"<path d="M{} {}v{}M{} {}h{2}" stroke="#d5d1c8"/>"##,
            x + offset,
            y + 2,
            BOARD - 4,
            x + 2,
            y + offset
        ));
    }
    shapes.push(text((x + 7, y + 9), 11, FAINT, "", &board.to_string()));
    let opacity = if status == BoardStatus::Undecided { 1.0 } else { 0.3 };
    let cells = Square::all().map(|cell| Move::new(board, cell));
    shapes.extend(
        cells.filter_map(|cell| Some(mark(position.mark(cell)?, centre(cell), 13, opacity))),
    );
    if let BoardStatus::Won(winner) = status {
        shapes.push(mark(
            winner,
            (x + BOARD / 2, y + BOARD / 2),
            54,
            if is_playable { 0.2 } else { 0.8 },
        ));
    }
    shapes.concat()
}

pub(super) fn colour_of(value: Value, estimate: f64) -> &'static str {
    if value == Value::Draw {
        EVEN
    } else if estimate > 0.5 {
        GOOD
    } else {
        BAD
    }
}

/// A proof is a solid square with a letter, and an estimate a dashed circle with a number.
fn badge((x, y): Point, solution: &Solution, scale: f64) -> String {
    let label = words::label(solution);
    let colour = colour_of(solution.value, solution.estimate);
    let square = format!(r#"rect x="{}" y="{}" width="42" height="42""#, x - 21, y - 21);
    let tint = format!(
        r#"fill="{colour}" fill-opacity="{:.2}" stroke="{FAINT}""#,
        0.65 * (solution.estimate - 0.5).abs() / scale
    );
    let (shape, ink, style) = match solution.value {
        value if value.is_exact() => {
            (format!(r#"<{square} fill="{colour}"/>"#), "#fff", r#" font-weight="bold""#)
        }
        Value::Unknown => (
            format!(r#"<circle cx="{x}" cy="{y}" r="22" {tint} stroke-dasharray="4 3"/>"#),
            INK,
            r#" font-style="italic""#,
        ),
        _ => (format!(r#"<{square} {tint} stroke-width="2"/>"#), INK, r#" font-weight="bold""#),
    };
    shape + &text((x, y), 20, ink, style, &label)
}
