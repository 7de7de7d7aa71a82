//! A folder beside the cache, with a file for each question that a search left unanswered.
//! `docs/formats.md` has the layout. What the notes mean is the solver's business.

use crate::draft::Draft;
use crate::game::{ExactKey, Question};
use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const MAGIC_AND_VERSION: &[u8; 16] = b"uttt resume\n\x01\0\0\0";
/// Twice what is ever written.
const LONGEST_FILE: u64 = 12_000_000;
/// The oldest files go when there are more. It is enough for both questions after every move.
const MOST_FILES: usize = 200;

/// The file of one question.
pub struct Unfinished {
    path: PathBuf,
    header: Vec<u8>,
}

pub(super) fn folder_of(cache: &Path) -> PathBuf {
    super::writer::beside(cache, ".resume")
}

impl Unfinished {
    pub fn new(cache: &Path, Question { position, attacker }: Question) -> Self {
        let (key, rules) = (ExactKey::of(&position).0, position.rules());
        let header = [
            &MAGIC_AND_VERSION[..],
            &key.to_le_bytes(),
            &[rules.index() as u8, attacker.index() as u8],
        ]
        .concat();
        Self { path: folder_of(cache).join(format!("{key:032x}-{rules}-{attacker}")), header }
    }

    /// The notes, or `None` if there is no intact file. Losing one costs only time.
    pub fn load(&self) -> Option<Vec<u8>> {
        let mut bytes = vec![];
        fs::File::open(&self.path).ok()?.take(LONGEST_FILE).read_to_end(&mut bytes).ok()?;
        let (contents, checksum) = bytes.split_last_chunk()?;
        let is_intact = crc32fast::hash(contents).to_le_bytes() == *checksum;
        contents.strip_prefix(&self.header[..]).filter(|_| is_intact).map(Vec::from)
    }

    pub(super) fn save(&self, notes: &[u8]) -> io::Result<()> {
        let mut bytes = [&self.header, notes].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        let folder = self.path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let draft = Draft::new(&self.path)?;
        draft.file().write_all(&bytes)?;
        draft.commit()?;
        // Another process may be pruning too.
        let _ = prune(folder);
        Ok(())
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
