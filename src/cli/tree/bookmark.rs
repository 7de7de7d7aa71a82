//! The file beside a log that holds its tree, and how far into the log that has got.

use crate::cli::status::tell;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use uttt::ProofTree;

/// A log is known again by this much of each end of the part that was read.
const FINGERPRINT_BYTES: u64 = 256 << 10;
/// How a file of nodes starts.
const MAGIC: &[u8] = b"redb";

/// The part of a log that is in the tree. It ends with a whole line.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Bookmark {
    pub bytes: u64,
    pub lines: u64,
    fingerprint: u32,
}

pub fn tree_file(log: &Path) -> PathBuf {
    let mut name = log.as_os_str().to_owned();
    name.push(".tree");
    name.into()
}

fn fingerprint(log: &Path, bytes: u64) -> io::Result<u32> {
    let (mut file, size) = (File::open(log)?, bytes.min(FINGERPRINT_BYTES));
    let (mut hasher, mut part) = (crc32fast::Hasher::new(), vec![0; size as usize]);
    for start in [0, bytes - size] {
        file.seek(SeekFrom::Start(start))?;
        file.read_exact(&mut part)?;
        hasher.update(&part);
    }
    Ok(hasher.finalize())
}

impl Bookmark {
    /// Gives a new tree its file, and returns the part of the log that it then holds.
    pub fn restore(tree: &mut ProofTree, log: &Path, memory: usize) -> Result<Self> {
        let read = |note: &str| serde_json::from_str::<Self>(note).ok();
        let fits =
            |mark: Self| fingerprint(log, mark.bytes).is_ok_and(|own| own == mark.fingerprint);
        let mut attach = |file| tree.attach(file, memory, |note| read(note).is_some_and(fits));
        let path = tree_file(log);
        silence_the_database();
        let note = match open(&path).and_then(&mut attach) {
            Ok(note) => note,
            Err(error) => {
                // Another step may be at work, or the log may be in a folder that is only to be read.
                if !is_mere_obstacle(&error) {
                    let why =
                        format!("{} cannot be used, so move it away: {error}", path.display());
                    tell("warning", format!("the whole log is read. {why}"));
                }
                let spare = tempfile::tempfile().and_then(attach);
                spare.context("cannot make a temporary file for the tree")?
            }
        };
        Ok(note.as_deref().and_then(read).unwrap_or_default())
    }

    /// Brings the tree's file up to this place.
    pub fn save(self, tree: &mut ProofTree, log: &Path) -> Result<()> {
        let fingerprint = fingerprint(log, self.bytes)?;
        Ok(tree.checkpoint(serde_json::to_string(&Self { fingerprint, ..self })?)?)
    }
}

/// The library turns the database's panics at a damaged file into errors, which say more.
fn silence_the_database() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !panic.location().is_some_and(|place| place.file().contains("redb-")) {
            usual(panic);
        }
    }));
}

fn is_mere_obstacle(error: &io::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    matches!(error.kind(), ResourceBusy | PermissionDenied | ReadOnlyFilesystem | NotFound)
}

/// Spares a file of that name that is something else.
fn open(path: &Path) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let mut start = vec![];
    (&file).take(MAGIC.len() as u64).read_to_end(&mut start)?;
    if start.is_empty() || start == MAGIC {
        Ok(file)
    } else {
        Err(io::Error::other("it holds no tree"))
    }
}
