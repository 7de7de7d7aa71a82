//! Saves and restores the unfinished searches of a session that has a cache.

use super::inquiry::Inquiry;
use super::session::Session;
use crate::cache::Unfinished;
use crate::game::{Answer, Move, Question, Symmetry};
use crate::search::checkpoint::{self, Finding, Note};
use crate::search::{Bounds, LARGEST_NUMBER, Numbers, Status};
use std::time::{Duration, Instant};

/// The most work that killing the process can lose.
const INTERVAL: Duration = Duration::from_secs(3);
/// A search that is smaller is not worth a file.
const LEAST_WORK: f32 = 5000.0;
/// Open subtrees with less than this part of all the work are saved without their insides.
/// That bounds the time and the space of a save, however long the search has run.
const DETAIL: f32 = 1.0 / 20_000.0;

const NOTE_BYTES: usize = 15;
const MOST_NOTES: usize = 400_000;

struct OpenProof {
    question: Question,
    /// The question that its file is about, which may be a mirror image.
    file: Option<Question>,
    /// Its inquiry's nodes at the last save.
    saved_at: u64,
}

pub struct Resumer {
    proofs: Vec<OpenProof>,
    /// When the search should pause for the next save.
    pub due: Instant,
}

impl Resumer {
    /// Puts what earlier searches left of the open questions into the table.
    pub fn restore(session: &Session, inquiries: &[Inquiry]) -> Option<Self> {
        let cache = session.known.trusted_cache()?;
        let is_any_saved = cache.has_unfinished();
        let restore = |&question: &Question| {
            let load_image = |symmetry: Symmetry| {
                let image =
                    Question { position: symmetry.of_position(&question.position), ..question };
                Some((image, load(&cache.unfinished(image))?, symmetry.inverse()))
            };
            let saved = Symmetry::ALL.into_iter().filter(|_| is_any_saved).find_map(load_image);
            let file = saved.map(|(image, notes, symmetry)| {
                let notes: Vec<Note> =
                    notes.into_iter().map(|note| note.mirrored(symmetry)).collect();
                checkpoint::restore(session.pool.table(), &question.state(), &notes);
                image
            });
            OpenProof { question, file, saved_at: 0 }
        };
        let proofs = inquiries.iter().flat_map(|inquiry| &inquiry.questions).map(restore).collect();
        Some(Self { proofs, due: Instant::now() + INTERVAL })
    }

    /// Saves the questions that are still open, and removes the files of the others.
    pub fn save(&mut self, session: &Session, inquiries: &[Inquiry]) {
        let (Some(cache), table) = (session.known.trusted_cache(), session.pool.table()) else {
            return;
        };
        let work_on = |proof: &OpenProof| checkpoint::work_on(table, &proof.question.state());
        let all_work: f32 = self.proofs.iter().map(work_on).sum();
        self.proofs.retain_mut(|proof| {
            let question = proof.question;
            let asks_it = |inquiry: &&Inquiry| inquiry.questions.contains(&question);
            // After a contradiction, the table may hold what is false.
            let Some(inquiry) =
                inquiries.iter().find(asks_it).filter(|_| !session.known.is_contradicted())
            else {
                if let Some(image) = proof.file {
                    cache.unfinished(image).remove();
                }
                return false;
            };
            let has_grown = inquiry.nodes > proof.saved_at && work_on(proof) >= LEAST_WORK;
            if has_grown && !session.pool.has_failed_trial() {
                let notes =
                    checkpoint::capture(table, &question.state(), all_work * DETAIL, MOST_NOTES);
                cache
                    .save_unfinished(question, &notes.iter().flat_map(encode).collect::<Vec<u8>>());
                if let Some(image) = proof.file.replace(question).filter(|&image| image != question)
                {
                    cache.unfinished(image).remove();
                }
                proof.saved_at = inquiry.nodes;
            }
            true
        });
        self.due = Instant::now() + INTERVAL;
    }
}

fn load(file: &Unfinished) -> Option<Vec<Note>> {
    file.load()?.as_chunks().0.iter().map(decode).collect()
}

fn encode(note: &Note) -> [u8; NOTE_BYTES] {
    let (kind, fields) = match note.finding {
        Finding::Proof(Status::Solved(answer)) => {
            (0, [[Move::pack(answer.winning_move()), 0, 0, 0], [0; 4]])
        }
        Finding::Proof(Status::Open(numbers)) => {
            (1, [numbers.success, numbers.failure].map(f32::to_le_bytes))
        }
        Finding::AlphaBeta(bounds) => {
            (2, [[Move::pack(bounds.best), bounds.wins_in, bounds.holds_for, 0], [0; 4]])
        }
    };
    let mut bytes = [0; NOTE_BYTES];
    bytes[..3].copy_from_slice(&[note.depth, Move::pack(note.mv), kind]);
    bytes[3..].copy_from_slice([fields[0], fields[1], note.work.to_le_bytes()].as_flattened());
    bytes
}

fn decode(bytes: &[u8; NOTE_BYTES]) -> Option<Note> {
    let [depth, mv, kind, best, wins_in, holds_for, ..] = *bytes;
    let number = |offset: usize| {
        let number = f32::from_le_bytes(*bytes[offset..].first_chunk()?);
        (1.0..=LARGEST_NUMBER).contains(&number).then_some(number)
    };
    let best = Move::unpack(best);
    let finding = match kind {
        0 => Finding::Proof(Status::Solved(best.map_or(Answer::Fails, Answer::Succeeds))),
        1 => Finding::Proof(Status::Open(Numbers { success: number(3)?, failure: number(7)? })),
        2 => Finding::AlphaBeta(Bounds { wins_in, holds_for, best }),
        _ => return None,
    };
    Some(Note { depth, mv: Move::unpack(mv), finding, work: number(11)? })
}

#[test]
fn an_unfinished_proof_of_version_1_still_loads_whole() {
    use crate::{game::Player, search::Table};
    let position = "O;........@;...OX..X./...X.XO.X/...OOX.../OOXX.OOXO/...X..X.O/.O.X.O.OX/X.X.....O/.O.O....X/OXOX.X...".parse().unwrap();
    let sample =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/cache-v1.bin");
    let question = Question { position, attacker: Player::X };
    let notes = load(&Unfinished::new(&sample, question)).unwrap();
    let (table, root) = (Table::new(1 << 30).unwrap(), question.state());
    checkpoint::restore(&table, &root, &notes);
    let is_of_proof = |note: &&Note| matches!(note.finding, Finding::Proof(_));
    assert!((100..notes.len()).contains(&notes.iter().filter(is_of_proof).count()));
    assert_eq!(checkpoint::capture(&table, &root, 0.0, MOST_NOTES).len(), notes.len());
}
