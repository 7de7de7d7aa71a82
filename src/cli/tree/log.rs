//! The file of reports from which a tree is rebuilt.

use super::bookmark::Bookmark;
use crate::cli::input::Lines;
use crate::cli::status::{bad_input, tell};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use uttt::{JobError, JobErrorKind, ProofTree, Report};

const REPORT_START: &str = "uttt-job 1 ";

pub struct Log<'a> {
    path: &'a Path,
    file: File,
    /// `None` once it may have lines that the tree has not seen.
    bookmark: Option<Bookmark>,
}

impl<'a> Log<'a> {
    /// Ends any line that a killed writer left unfinished.
    pub fn open(path: &'a Path, bookmark: Option<Bookmark>) -> Result<Self> {
        let open = || -> io::Result<File> {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut last = [b'\n'];
            if file.metadata()?.len() > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            file.write_all(if last == *b"\n" { b"" } else { b"\n" }).map(|()| file)
        };
        let file = open().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self { path, file, bookmark })
    }

    /// Gives a file to the tree of a log that did not exist when the tree was made.
    pub fn start_tree(&mut self, tree: &mut ProofTree, memory: usize) -> Result<()> {
        self.bookmark = restore(tree, self.path, memory)?;
        Ok(())
    }

    /// The tree must have taken these reports.
    pub fn add(&mut self, reports: &[Report]) -> Result<()> {
        let lines: Vec<String> = reports.iter().map(|report| format!("{report}\n")).collect();
        let text = lines.concat();
        if let Some(bookmark) = &mut self.bookmark {
            bookmark.bytes += text.len() as u64;
            bookmark.lines += lines.len() as u64;
        }
        let written = self.file.write_all(text.as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Brings the tree's file up to the log's end, unless another process has written there.
    pub fn checkpoint(&mut self, tree: &mut ProofTree) -> Result<()> {
        let bytes = self.file.metadata()?.len();
        self.bookmark = self.bookmark.filter(|bookmark| bookmark.bytes == bytes);
        self.bookmark.map_or(Ok(()), |bookmark| bookmark.save(tree, self.path))
    }
}

fn is_contradiction(error: &JobError) -> bool {
    error.kind() == JobErrorKind::Contradiction
}

/// Gives a new tree all that a log holds. One that does not exist is an empty one. Returns the log's
/// end, if that is the end of a line.
pub fn restore(tree: &mut ProofTree, path: &Path, memory: usize) -> Result<Option<Bookmark>> {
    let mut file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    if !path.is_file() {
        return replay(tree, path, file, 0).map(|_| None);
    }
    let mut bookmark = Bookmark::restore(tree, path, memory)?;
    // Jobs may be adding to it meanwhile.
    let (end, mut last) = (file.metadata()?.len(), [0]);
    if end <= bookmark.bytes {
        return Ok(Some(bookmark));
    }
    file.seek(SeekFrom::Start(end - 1))?;
    file.read_exact(&mut last)?;
    file.seek(SeekFrom::Start(bookmark.bytes))?;
    bookmark.lines = replay(tree, path, file.take(end - bookmark.bytes), bookmark.lines)?;
    bookmark.bytes = end;
    if last != *b"\n" {
        return Ok(None);
    }
    bookmark.save(tree, path).map(|()| Some(bookmark))
}

/// Returns the number of the last line.
fn replay(
    tree: &mut ProofTree,
    path: &Path,
    text: impl Read + 'static,
    mut number: u64,
) -> Result<u64> {
    let (mut lines, mut first_error) = (Lines::new(text)?, None);
    while let Some(line) = lines.next_line()? {
        number += 1;
        let text = line.text.unwrap_or_else(|| "too long".into());
        let is_cut = REPORT_START.starts_with(&text) || text.contains(REPORT_START);
        match text.parse::<Report>() {
            Err(_) if text.is_empty() => {}
            Err(error) if is_cut => {
                tell("warning", format!("{}, line {number} is left out: {error}", path.display()));
            }
            report => {
                let recorded = report.and_then(|report| tree.record(&report));
                let Err(error) = recorded else { continue };
                tree.check_file()?;
                first_error.get_or_insert_with(|| bad_input(format!("line {number}: {error}")));
                // The later reports must leave the cache too, so the tree has to see them.
                if !is_contradiction(&error) {
                    break;
                }
            }
        }
    }
    first_error.map_or(Ok(number), Err)
}
