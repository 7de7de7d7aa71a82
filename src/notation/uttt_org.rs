//! The form of uttt.org: the cells board by board, the side, and the forced board from 1 or `-`.

use super::{Parsed, native, quoted, read_side, refuse};
use crate::game::{Position, Setup, Square};

pub fn read(text: &str) -> Parsed<Setup> {
    let fields: Vec<&str> = text.split_whitespace().collect();
    let &[cells, side, forced] = &fields[..] else {
        return refuse!(
            "a uttt.org position has 3 fields (cells, side, forced board), but this has {}",
            fields.len()
        );
    };
    let mut setup = Setup::new(read_side(side)?);
    native::read_cells(cells, &mut setup)?;
    setup.forced = match forced.parse::<usize>() {
        Ok(number @ 1..=9) => Square::new(number - 1),
        _ if forced == "-" => None,
        _ => return refuse!("the forced board is {}, not 1 to 9 or `-`", quoted(forced)),
    };
    Ok(setup)
}

pub fn write(position: &Position) -> String {
    let forced =
        position.forced_board().map_or("-".into(), |board| (board.index() + 1).to_string());
    format!("{} {} {forced}", native::write_cells(position), position.side_to_move()).to_lowercase()
}
