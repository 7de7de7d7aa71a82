//! Lets two levels play each other, and prints the saved game and its mistakes.

use std::error::Error;
use std::time::Duration;
use uttt::{Game, Level, Position, Query, Rules, Seat, Settings, Solver, Verdict};

fn main() -> Result<(), Box<dyn Error>> {
    let mut solver = Solver::new(&Settings::default())?;
    let mut game = Game::new(Position::start(Rules::Standard));
    game.set_seats([Seat::Computer(Level::default()), Seat::Computer(Level::TOP)]);
    while let Some(level) = game.computer_to_move() {
        let seed = game.moves().len() as u64;
        let mv = solver.move_at_level(&game.position(), level, Duration::from_millis(20), seed);
        game.play(mv.ok_or("an unfinished game has a move")?)?;
    }
    println!("{game}");

    let turns = solver.review(
        game.start(),
        game.moves(),
        &Query::default().with_time(Duration::from_secs(2)),
    )?;
    for (ply, turn) in turns.iter().enumerate().filter(|(_, turn)| turn.verdict() != Verdict::Ok) {
        println!("ply {ply}: {}", turn.verdict());
    }
    Ok(())
}
