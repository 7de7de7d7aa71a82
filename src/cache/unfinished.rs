//! A folder beside the cache, with a file for each question that a search left unanswered.
//! `docs/formats.md` has the layout. Losing a file costs only time, so no failure here is an error.

use crate::game::{ExactKey, Move, Player, Position};
use crate::search::checkpoint::{Knowledge, Note};
use crate::search::{Answer, Bounds, LARGEST_NUMBER, Numbers, Status};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const MAGIC_AND_VERSION: &[u8; 16] = b"uttt resume\n\x01\0\0\0";
const NOTE_BYTES: usize = 15;
/// The oldest files go when there are more. It is enough for both questions after every move.
const MOST_FILES: usize = 200;

pub const MOST_NOTES: usize = 400_000;

/// The file of one question.
pub struct Unfinished {
    path: PathBuf,
    header: Vec<u8>,
}

impl Unfinished {
    pub(super) fn new(cache: &Path, position: &Position, attacker: Player) -> Self {
        let (key, rules) = (ExactKey::of(position).0, position.rules());
        let header = [
            &MAGIC_AND_VERSION[..],
            &key.to_le_bytes(),
            &[rules.index() as u8, attacker.index() as u8],
        ]
        .concat();
        let path =
            super::writer::beside(cache, ".resume").join(format!("{key:032x}-{rules}-{attacker}"));
        Self { path, header }
    }

    /// `None` if there is no intact file.
    pub fn load(&self) -> Option<Vec<Note>> {
        let mut bytes = vec![];
        fs::File::open(&self.path)
            .ok()?
            .take(2 * (MOST_NOTES * NOTE_BYTES) as u64)
            .read_to_end(&mut bytes)
            .ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        let notes = contents
            .strip_prefix(&self.header[..])
            .filter(|_| crc32fast::hash(contents).to_le_bytes() == *checksum)?;
        notes.as_chunks().0.iter().map(decode).collect()
    }

    pub fn save(&self, notes: &[Note]) {
        let mut bytes = self.header.clone();
        bytes.extend(notes.iter().flat_map(encode));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let write = |folder: &Path| -> io::Result<()> {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::NamedTempFile::new_in(folder)?;
            draft.write_all(&bytes)?;
            draft.persist(&self.path)?;
            prune(folder)
        };
        let _ = self.path.parent().map(write);
    }

    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
        // This fails, as it should, unless the folder is empty.
        let _ = self.path.parent().map(fs::remove_dir);
    }
}

fn prune(folder: &Path) -> io::Result<()> {
    let dated = |entry: io::Result<fs::DirEntry>| {
        let entry = entry.ok()?;
        Some((entry.metadata().ok()?.modified().ok()?, entry.path()))
    };
    let mut files: Vec<_> = fs::read_dir(folder)?.filter_map(dated).collect();
    files.sort();
    files.iter().rev().skip(MOST_FILES).try_for_each(|(_, path)| fs::remove_file(path))
}

fn encode(note: &Note) -> [u8; NOTE_BYTES] {
    let (kind, fields) = match note.knowledge {
        Knowledge::Proof(Status::Solved(answer)) => {
            (0, [[Move::pack(answer.winning_move()), 0, 0, 0], [0; 4]])
        }
        Knowledge::Proof(Status::Open(numbers)) => {
            (1, [numbers.success, numbers.failure].map(f32::to_le_bytes))
        }
        Knowledge::AlphaBeta(bounds) => {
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
    let knowledge = match kind {
        0 => Knowledge::Proof(Status::Solved(best.map_or(Answer::Fails, Answer::Succeeds))),
        1 => Knowledge::Proof(Status::Open(Numbers { success: number(3)?, failure: number(7)? })),
        2 => Knowledge::AlphaBeta(Bounds { wins_in, holds_for, best }),
        _ => return None,
    };
    Some(Note { depth, mv: Move::unpack(mv), knowledge, work: number(11)? })
}
