//! Solves a position that is built from its cells, and checks the proof.

use std::error::Error;
use uttt::{Move, Player, Query, Rules, Settings, Setup, Solver, Square};

/// Board by board.
const CELLS: &str =
    "..X...X.X ....OOX.X OXXO..... .XXO.O.O. O..X..X.O ...X.XOOO OOO.X.... ....OX.X. ..OXXX..O";

fn main() -> Result<(), Box<dyn Error>> {
    let mut setup = Setup::new(Player::O).with_forced_board(Square::from_letter('c'));
    for (cell, symbol) in Move::all().zip(CELLS.replace(' ', "").chars()) {
        match symbol {
            'X' => setup = setup.with_mark(cell, Player::X),
            'O' => setup = setup.with_mark(cell, Player::O),
            _ => {}
        }
    }
    let position = setup.build(Rules::Standard)?;

    let mut solver = Solver::new(&Settings::default().with_threads(1))?;
    let solution = solver.solve(&position, &Query::default().with_distance(true));
    println!("{}", uttt::render::words::result(&solution, position.side_to_move()));

    let mut certificate = vec![];
    solver.write_certificate(&position, solution.value, &mut certificate)?;
    println!("The checker agrees: {}", uttt::verify(&certificate[..])?.value);
    Ok(())
}
