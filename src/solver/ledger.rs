//! Lets a proof read and write the cache, so that a search that is stopped can resume.

use crate::cache::{Cache, Fact};
use crate::game::{Player, Position, Value};
use crate::search::Answer;
use crate::search::proof::Ledger;

/// A look-up costs about as much as a hundred nodes, so it waits until a node has proved costly.
const RECALL_AT: f32 = 4000.0;
const RECORD_AT: f32 = 8000.0;

/// What an answer proves about a position in which `attacker` tries to win.
pub fn fact_of(position: &Position, attacker: Player, answer: Answer) -> Fact {
    let mover_attacks = attacker == position.side_to_move();
    let attacker_wins = (answer != Answer::Fails) == mover_attacks;
    Fact {
        value: Value::of_answer(mover_attacks, attacker_wins),
        best: answer.winning_move(),
        ..Fact::default()
    }
}

impl Ledger for Cache {
    fn thresholds(&self) -> (f32, f32) {
        (RECALL_AT, RECORD_AT)
    }

    fn recall(&self, position: &Position, attacker: Player) -> Option<Answer> {
        let fact = self.get(position);
        let mover_attacks = attacker == position.side_to_move();
        if fact.value.answer(mover_attacks)? == mover_attacks {
            fact.best.map(Answer::Succeeds)
        } else {
            Some(Answer::Fails)
        }
    }

    fn record(&self, position: &Position, attacker: Player, answer: Answer, work: f32) {
        self.add(position, fact_of(position, attacker, answer).costing(work as u64));
    }
}
