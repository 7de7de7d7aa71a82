//! What the unit tests share.

use crate::game::{Move, Outcome, Player, Position, Rules, State};
use fastrand::Rng;

/// Every position of `games` seeded random games under each rule set, finished ones too.
pub fn random_positions(games: usize) -> Vec<Position> {
    let mut rng = Rng::with_seed(7);
    let mut positions = vec![];
    for &rules in Rules::ALL.iter().cycle().take(4 * games) {
        let mut position = Position::start(rules);
        while let Some(mv) = rng.choice(position.legal_moves().collect::<Vec<Move>>()) {
            position = position.after(mv);
            positions.push(position);
        }
    }
    positions
}

/// Each position with each side as the attacker.
pub fn questions(positions: &[Position]) -> impl Iterator<Item = (&Position, Player, State)> {
    positions.iter().flat_map(|position| {
        Player::BOTH.map(|attacker| (position, attacker, State::new(position, attacker)))
    })
}

/// Whether `attacker` can force a win within `plies`, by a search that knows only the rules.
pub fn wins_within(position: &Position, attacker: Player, plies: u8) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome == Outcome::Win(attacker);
    }
    let wins = |mv| wins_within(&position.after(mv), attacker, plies - 1);
    let mut moves = position.legal_moves();
    plies > 0 && if position.side_to_move() == attacker { moves.any(wins) } else { moves.all(wins) }
}
