//! The file of estimates from which a study of openings resumes. `docs/formats.md` describes it.
//!
//! It holds no proved result, so nothing in it can ever pass for one.

use crate::game::{ExactKey, Position, Rules};
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

const HEADER: &str = "uttt-book 1\n";
/// A smaller search is soon done again, and there are many of them.
const FEWEST_SAVED_NODES: u64 = 5000;

/// What a search of some nodes expects the mover to score.
#[derive(Clone, Copy)]
pub struct Appraisal {
    pub nodes: u64,
    pub estimate: f64,
}

/// The estimates of earlier [studies of openings](crate::Solver::openings). The default one is empty,
/// and has no file.
#[derive(Default)]
pub struct OpeningBook {
    entries: HashMap<(Rules, ExactKey), Appraisal>,
    file: Option<File>,
    error: Option<io::Error>,
}

fn key(position: &Position) -> (Rules, ExactKey) {
    (position.rules(), ExactKey::canonical(position).0)
}

/// `None` for a line that is cut or damaged. The key comes last, so that a cut shows in its length.
fn read_entry(line: &[u8]) -> Option<((Rules, ExactKey), Appraisal)> {
    let words: Vec<&str> = str::from_utf8(line).ok()?.split_whitespace().collect();
    let &[rules, nodes, estimate, key] = &words[..] else { return None };
    let key = u128::from_str_radix(key, 16).ok().filter(|_| key.len() == 32)?;
    let estimate = estimate.parse().ok().filter(|estimate| (0.0..=1.0).contains(estimate))?;
    Some(((rules.parse().ok()?, ExactKey(key)), Appraisal { nodes: nodes.parse().ok()?, estimate }))
}

impl OpeningBook {
    /// Reads a file, or starts one. Each new estimate is added to it at once.
    ///
    /// # Errors
    /// If the file cannot be read and written, or is something else. It is then left as it is.
    pub fn open(path: impl AsRef<Path>) -> io::Result<Self> {
        let mut file = File::options().read(true).append(true).create(true).open(path)?;
        let (mut reader, mut line, mut book) = (BufReader::new(&file), vec![], Self::default());
        reader.by_ref().take(2 * HEADER.len() as u64).read_until(b'\n', &mut line)?;
        let is_new = line.is_empty();
        if !is_new && line.trim_ascii_end() != HEADER.trim_end().as_bytes() {
            let why = "it is not a book of openings in format version 1";
            return Err(io::Error::new(io::ErrorKind::InvalidData, why));
        }
        let mut is_cut = false;
        while !line.is_empty() {
            is_cut = !line.ends_with(b"\n");
            if let Some((key, appraisal)) = read_entry(&line) {
                book.keep(key, appraisal);
            }
            line.clear();
            reader.read_until(b'\n', &mut line)?;
        }
        if is_new {
            file.write_all(HEADER.as_bytes())?;
        } else if is_cut {
            file.write_all(b"\n")?;
        }
        Ok(Self { file: Some(file), ..book })
    }

    /// Why estimates stopped being added to the file, if they did.
    pub const fn take_error(&mut self) -> Option<io::Error> {
        self.error.take()
    }

    pub(super) fn get(&self, position: &Position) -> Option<Appraisal> {
        self.entries.get(&key(position)).copied()
    }

    pub(super) fn add(&mut self, position: &Position, appraisal: Appraisal) {
        let (rules, key) = key(position);
        self.keep((rules, key), appraisal);
        let Appraisal { nodes, estimate } = appraisal;
        let Some(mut file) = self.file.as_ref().filter(|_| nodes >= FEWEST_SAVED_NODES) else {
            return;
        };
        // In one write, so that the lines of several processes do not mix.
        let line = format!("{rules} {nodes} {estimate} {:032x}\n", key.0);
        if let Err(error) = file.write_all(line.as_bytes()) {
            (self.file, self.error) = (None, Some(error));
        }
    }

    fn keep(&mut self, key: (Rules, ExactKey), appraisal: Appraisal) {
        let known = self.entries.entry(key).or_insert(appraisal);
        if appraisal.nodes > known.nodes {
            *known = appraisal;
        }
    }
}
