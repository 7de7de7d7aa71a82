//! Draws a position for the terminal. Colour only repeats what the characters say, and the
//! drawing can be read back as a grid.

use super::words;
use crate::{BoardStatus, Move, MoveAnalysis, Player, Position, Square, Value};
use anstyle::{AnsiColor, Style};
use std::fmt::Write;

const BOARD_WIDTH: usize = 11;
const FAINT: Style = Style::new().dimmed();
const PLAYABLE: Style = AnsiColor::Green.on_default().bold();

/// Three characters to show in an empty cell.
struct Label {
    text: String,
    style: Style,
}

pub fn painted(text: &str, style: Style) -> String {
    format!("{style}{text}{style:#}")
}

const fn style_of(player: Player) -> Style {
    match player {
        Player::X => AnsiColor::Red.on_default().bold(),
        Player::O => AnsiColor::Blue.on_default().bold(),
    }
}

/// The board with its playable cells starred, and a line that says whose turn it is.
pub fn draw(position: &Position) -> String {
    draw_labelled(position, |_| Label { text: " * ".into(), style: PLAYABLE })
}

/// Text in the colour that stands for a value.
pub fn in_colour_of(value: Value, text: &str) -> String {
    painted(text, style_of_value(value))
}

const fn style_of_value(value: Value) -> Style {
    match value {
        Value::Win => AnsiColor::Green.on_default().bold(),
        Value::Loss => AnsiColor::Magenta.on_default().bold(),
        Value::Unknown => Style::new().italic(),
        _ => AnsiColor::Yellow.on_default().bold(),
    }
}

/// As [`board`](super::board()), with the value of each legal move and a key to them.
pub fn draw_analysed(position: &Position, analyses: &[MoveAnalysis]) -> String {
    let label = |mv: Move| match analyses.iter().find(|analysis| analysis.mv == mv) {
        Some(MoveAnalysis { solution, .. }) => Label {
            text: format!(" {:2}", words::label(solution)),
            style: style_of_value(solution.value),
        },
        None => Label { text: " * ".into(), style: Style::new() },
    };
    let (mut text, side) = (draw_labelled(position, label), position.side_to_move());
    if !analyses.is_empty() {
        let _ = writeln!(text, "Proved for {side}: W win, D draw, L loss.");
    }
    if analyses.iter().any(|analysis| !analysis.solution.value.is_exact()) {
        let estimate = format!("A number is only an estimate: {side}'s expected score in percent.");
        let _ = writeln!(text, "D+ at least a draw, D- at most. {estimate}");
    }
    text
}

fn draw_labelled(position: &Position, label: impl Fn(Move) -> Label) -> String {
    let boards: Vec<Square> = Square::all().collect();
    let legend = ["  cells", "  a b c", "  d e f", "  g h i"];
    let mut lines = vec![];
    for (band, [left, middle, right]) in
        boards.chunks(3).zip([["┌", "┬", "┐"], ["├", "┼", "┤"], ["├", "┼", "┤"]])
    {
        let titles: Vec<String> = band.iter().map(|&board| title(position, board)).collect();
        lines.push(format!("{left}{}{right}", titles.join(middle)));
        for cells in boards.chunks(3) {
            let parts: Vec<String> =
                band.iter().map(|&board| row(position, board, cells, &label)).collect();
            lines.push(format!("│{}│", parts.join("│")));
        }
    }
    lines.push(format!("└{}┘", vec!["─".repeat(BOARD_WIDTH); 3].join("┴")));
    for (line, text) in lines.iter_mut().zip(legend) {
        line.push_str(&painted(text, FAINT));
    }
    lines.push(words::turn(position));
    lines.join("\n") + "\n"
}

/// A board's letter and state, set into the ruler above it.
fn title(position: &Position, board: Square) -> String {
    let (name, style) = match position.forced_board() {
        Some(forced) if forced == board => (format!("[{board}]"), PLAYABLE),
        _ => (format!(" {board} "), Style::new()),
    };
    let (state, state_style) = match position.board_status(board) {
        BoardStatus::Undecided => (String::new(), style),
        BoardStatus::Won(winner) => (format!("{winner} won "), style_of(winner)),
        BoardStatus::Tied => ("tied ".into(), FAINT),
    };
    let rule = BOARD_WIDTH - name.len() - state.len();
    format!(
        "{}{}{}{}",
        "─".repeat(rule / 2),
        painted(&name, style),
        painted(&state, state_style),
        "─".repeat(rule - rule / 2)
    )
}

/// One row of a board. A decided board is shaded, with only its winner's marks in capitals.
fn row(
    position: &Position,
    board: Square,
    cells: &[Square],
    label: impl Fn(Move) -> Label,
) -> String {
    let status = position.board_status(board);
    let gap = match status {
        BoardStatus::Undecided => " ".into(),
        BoardStatus::Won(winner) => painted("░", style_of(winner)),
        BoardStatus::Tied => painted("░", FAINT),
    };
    let cell = |&cell: &Square| {
        let mv = Move::new(board, cell);
        let mark = match position.mark(mv) {
            Some(player)
                if [BoardStatus::Undecided, BoardStatus::Won(player)].contains(&status) =>
            {
                painted(&player.to_string(), style_of(player))
            }
            Some(player) => painted(&player.to_string().to_lowercase(), FAINT),
            None if position.play(mv).is_ok() => {
                let Label { text, style } = label(mv);
                return painted(&text, style);
            }
            None if position.is_filled(mv) => gap.clone(),
            None => painted(".", FAINT),
        };
        format!("{gap}{mark}{gap}")
    };
    format!("{gap}{}{gap}", cells.iter().map(cell).collect::<String>())
}
