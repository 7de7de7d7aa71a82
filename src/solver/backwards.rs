//! Proves the positions of one game from its end, so that each proof helps the one before.

use super::Ask;
use super::inquiry::Inquiry;
use super::session::Session;
use crate::cache::Fact;
use crate::game::{Move, Position};

/// The nodes for each question of the last open position, in the first round. Every round triples them.
const FIRST_ALLOWANCE: u64 = 200_000;
/// Each open position gets half the nodes of the next one in the game, down to this power of two
/// fewer. An early position is seldom easy, but it can be: after a bad blunder, for one.
const MOST_HALVINGS: u32 = 7;

impl Session<'_> {
    /// Spends up to `share` of the budget on `positions`, which `moves` lead through. Returns what
    /// is proved of each, and the rest of the session knows that too.
    pub fn prove_backwards(
        &mut self,
        positions: &[Position],
        moves: &[Move],
        share: f64,
    ) -> Vec<Fact> {
        let limit = self.limit.share(self.team.nodes(), share);
        let mut inquiries: Vec<Inquiry> =
            positions.iter().map(|&position| self.open(position, Ask::Result)).collect();
        let mut allowance = FIRST_ALLOWANCE;
        loop {
            let (mut failures, mut next) = (0, None);
            for (index, inquiry) in inquiries.iter_mut().enumerate().rev() {
                if let Some(next) = next {
                    inquiry.learn(Fact::secured_by(moves[index], next));
                }
                // Twice, since a hard question must not hide an easy one.
                for _ in 0..2 {
                    let nodes = allowance >> MOST_HALVINGS.min(failures);
                    self.answer_questions(inquiry, limit.at_most(self.team.nodes(), nodes));
                    inquiry.questions.reverse();
                }
                failures += u32::from(!inquiry.questions.is_empty());
                next = Some(inquiry.fact.value);
            }
            if failures == 0 || self.team.has_reached(limit) {
                break;
            }
            allowance = allowance.saturating_mul(3);
        }
        for inquiry in &inquiries {
            self.learn(inquiry.position, inquiry.fact);
        }
        inquiries.into_iter().map(|inquiry| inquiry.fact).collect()
    }
}
