//! Shows the value of every move as it sharpens from estimate to proof.
//!
//! `cargo run --release --example watch -- "ee ea ac"`

use std::error::Error;
use std::time::Duration;
use uttt::render::words;
use uttt::{Analysis, Position, Query, Settings, Solver};

fn main() -> Result<(), Box<dyn Error>> {
    let position: Position = std::env::args().nth(1).as_deref().unwrap_or("ee ea").parse()?;
    let mut solver = Solver::new(&Settings::default())?;
    let mut analysis =
        Analysis::of_moves(&position, &Query::default().with_time(Duration::from_secs(2)));
    while !analysis.is_finished() {
        solver.advance(&mut analysis, Duration::from_millis(200));
        let moves = analysis.moves().into_iter();
        let labels: Vec<String> = moves
            .map(|choice| format!("{} {}", choice.mv, words::label(&choice.solution)))
            .collect();
        println!("{}", labels.join("  "));
    }
    Ok(())
}
