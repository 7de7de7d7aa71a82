//! Saves and restores the unfinished searches of a session that has a cache.

use super::inquiry::Inquiry;
use crate::cache::{Cache, MOST_NOTES, Unfinished};
use crate::game::{Player, Position, State};
use crate::search::{Table, checkpoint};
use std::time::{Duration, Instant};

/// The most work that killing the process can lose.
const INTERVAL: Duration = Duration::from_secs(3);
/// A search that is smaller is not worth a file.
const LEAST_WORK: f32 = 5000.0;
/// Open subtrees with less than this part of all the work are saved without their insides.
/// That bounds the time and the space of a save, however long the search has run.
const DETAIL: f32 = 1.0 / 20_000.0;

struct Question {
    position: Position,
    attacker: Player,
    file: Unfinished,
    has_file: bool,
    /// Its inquiry's nodes at the last save.
    saved_at: u64,
}

pub struct Resumer {
    questions: Vec<Question>,
    /// When the search should pause for the next save.
    pub due: Instant,
}

impl Resumer {
    /// Puts what earlier searches left of the open questions into the table.
    pub fn restore(cache: &Cache, table: &Table, inquiries: &[Inquiry]) -> Self {
        let mut questions = vec![];
        for &Inquiry { position, questions: ref attackers, .. } in inquiries {
            for &attacker in attackers {
                let file = cache.unfinished(&position, attacker);
                let notes = file.load();
                if let Some(notes) = &notes {
                    checkpoint::restore(table, &State::new(&position, attacker), notes);
                }
                questions.push(Question {
                    position,
                    attacker,
                    file,
                    has_file: notes.is_some(),
                    saved_at: 0,
                });
            }
        }
        Self { questions, due: Instant::now() + INTERVAL }
    }

    /// Saves the questions that are still open, and removes the files of the others.
    pub fn save(&mut self, table: &Table, inquiries: &[Inquiry]) {
        let root = |question: &Question| State::new(&question.position, question.attacker);
        let all_work: f32 =
            self.questions.iter().map(|question| checkpoint::work_on(table, &root(question))).sum();
        self.questions.retain_mut(|question| {
            let asks_it = |inquiry: &&Inquiry| {
                inquiry.position == question.position
                    && inquiry.questions.contains(&question.attacker)
            };
            let Some(inquiry) = inquiries.iter().find(asks_it) else {
                if question.has_file {
                    question.file.remove();
                }
                return false;
            };
            if inquiry.nodes > question.saved_at
                && checkpoint::work_on(table, &root(question)) >= LEAST_WORK
            {
                question.file.save(&checkpoint::capture(
                    table,
                    &root(question),
                    all_work * DETAIL,
                    MOST_NOTES,
                ));
                (question.has_file, question.saved_at) = (true, inquiry.nodes);
            }
            true
        });
        self.due = Instant::now() + INTERVAL;
    }
}
