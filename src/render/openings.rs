//! A tree of openings, as text and as a picture. Both give every value for the player who is to
//! move at the root, so that the lines can be compared.

use super::svg::{self, FAINT, INK, Point};
use super::{board, words};
use crate::{MoveNotation, Opening, Position, Value};

const BOX: Point = (104, 26);
const STEP: Point = (128, 32);
const MARGIN: usize = 20;
const HEADING: usize = 76;

/// What a row proves and expects for the root's mover.
fn for_root(row: &Opening) -> (Value, f64) {
    if row.moves.len() % 2 == 1 {
        (row.value, row.estimate)
    } else {
        (row.value.for_opponent(), 1.0 - row.estimate)
    }
}

/// Opening moves differ by little, so this has a digit more than [`words::score`].
fn score(estimate: f64) -> String {
    format!("{:.3}", estimate.clamp(0.001, 0.999))
}

/// The board, the main line, and the tree with a move on each line.
pub fn text(root: &Position, rows: &[Opening], to: MoveNotation) -> String {
    let side = root.side_to_move();
    let mut lines = vec![board::draw(root)];
    let Some(main) = rows.iter().take_while(|row| row.rank == 1).last() else {
        return lines.concat();
    };
    lines.push(format!("Main line:  {}\n", to.write(root, &main.moves)));
    lines.push(format!(
        "A number is only an estimate: {side}'s expected score, with a draw as 0.5.\n"
    ));
    let is_last = last_of_siblings(rows);
    let mut branches: Vec<&str> = vec![];
    for (row, is_last) in rows.iter().zip(is_last) {
        branches.truncate(row.moves.len() - 1);
        let (value, estimate) = for_root(row);
        let worth = match value {
            Value::Unknown => score(estimate),
            _ if value.is_exact() => format!("{} (proved)", words::value(value, side)),
            _ => format!("{}, and {} (proved)", score(estimate), words::value(value, side)),
        };
        let images = match row.position.images_of(row.mv) {
            1 => String::new(),
            images => format!("  ({images} mirror images)"),
        };
        lines.push(format!(
            "{}{} {} {}  {worth}{images}",
            branches.concat(),
            if is_last { "└─" } else { "├─" },
            row.position.side_to_move(),
            to.write(&row.position, &[row.mv]),
        ));
        branches.push(if is_last { "   " } else { "│  " });
    }
    lines.join("\n") + "\n"
}

/// For each row, whether no later one has the same parent.
fn last_of_siblings(rows: &[Opening]) -> Vec<bool> {
    let (mut is_last, mut has_later) = (vec![], vec![]);
    for row in rows.iter().rev() {
        has_later.resize(row.moves.len(), false);
        is_last.push(!std::mem::replace(&mut has_later[row.moves.len() - 1], true));
    }
    is_last.reverse();
    is_last
}

/// The tree as an SVG picture. Each line runs to the right, and the main line is at the top.
pub fn picture(root: &Position, rows: &[Opening]) -> String {
    let plies = rows.iter().map(|row| row.moves.len()).max().unwrap_or(0);
    let width = 2 * MARGIN + STEP.0 * plies.max(5);
    let legend = format!(
        "Dashed boxes are only estimates of {}'s expected score. Solid boxes are proved.",
        root.side_to_move()
    );
    let mut shapes = vec![
        svg::text((width / 2, 24), 17, INK, "", &words::turn(root)),
        svg::text((width / 2, 48), 14, FAINT, "", &legend),
    ];
    let (mut y, mut ancestors) = (HEADING, Vec::<usize>::new());
    for row in rows {
        y += if row.rank == 1 { 0 } else { STEP.1 };
        ancestors.truncate(row.moves.len() - 1);
        let x = MARGIN + STEP.0 * ancestors.len();
        if let Some(parent) = ancestors.last() {
            let (gap, middle) = ((STEP.0 - BOX.0) / 2, BOX.1 / 2);
            let path = format!("M{} {}h{gap}V{}h{gap}", x - 2 * gap, parent + middle, y + middle);
            shapes.push(format!(r#"<path d="{path}" fill="none" stroke="{FAINT}"/>"#));
        }
        shapes.push(labelled_box((x, y), root, row));
        ancestors.push(y);
    }
    svg::document((width, y + BOX.1 + MARGIN), root, &shapes)
}

fn labelled_box((x, y): Point, root: &Position, row: &Opening) -> String {
    let (value, estimate) = for_root(row);
    let colour = svg::colour_of(value, estimate);
    let (look, ink, worth) = if value.is_exact() {
        (String::new(), "#fff", words::value(value, root.side_to_move()))
    } else {
        let opacity = (2.0 * (estimate - 0.5).abs()).min(0.55);
        let look =
            format!(r#"fill-opacity="{opacity:.2}" stroke="{FAINT}" stroke-dasharray="4 3""#);
        (look, INK, score(estimate))
    };
    let (width, height) = BOX;
    let label = format!(
        r#"<tspan font-weight="bold">{} {}</tspan> {worth}"#,
        row.position.side_to_move(),
        row.mv
    );
    format!(
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" fill="{colour}" {look}/>"#
    ) + &svg::text((x + width / 2, y + height / 2), 14, ink, "", &label)
}
