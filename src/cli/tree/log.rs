//! The file of reports from which a tree is rebuilt.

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
}

impl<'a> Log<'a> {
    /// Ends any line that a killed writer left unfinished.
    pub fn open(path: &'a Path) -> Result<Self> {
        let open = || -> io::Result<File> {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            let mut last = [b'\n'];
            if file.metadata()?.len() > 0 {
                file.seek(SeekFrom::End(-1))?;
                file.read_exact(&mut last)?;
            }
            file.write_all(if last == *b"\n" { b"" } else { b"\n" }).map(|()| file)
        };
        Ok(Self { path, file: open().with_context(|| format!("cannot write {}", path.display()))? })
    }

    pub fn add(&self, reports: &[Report]) -> Result<()> {
        let lines: Vec<String> = reports.iter().map(|report| format!("{report}\n")).collect();
        let written = (&self.file).write_all(lines.concat().as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}

pub fn is_contradiction(error: &JobError) -> bool {
    error.kind() == JobErrorKind::Contradiction
}

/// A log that does not exist is an empty one.
pub fn replay(tree: &mut ProofTree, path: &Path) -> Result<()> {
    let mut lines = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => Lines::new(file?)?,
    };
    let mut first_error = None;
    while let Some(line) = lines.next_line()? {
        let (number, text) = (line.number, line.text.unwrap_or_else(|| "too long".into()));
        let is_cut = REPORT_START.starts_with(&text) || text.contains(REPORT_START);
        match text.parse::<Report>() {
            Err(_) if text.is_empty() => {}
            Err(error) if is_cut => {
                tell("warning", format!("{}, line {number} is left out: {error}", path.display()));
            }
            report => {
                let recorded = report.and_then(|report| tree.record(&report));
                let Err(error) = recorded else { continue };
                first_error.get_or_insert_with(|| bad_input(format!("line {number}: {error}")));
                // The later reports must leave the cache too, so the tree has to see them.
                if !is_contradiction(&error) {
                    break;
                }
            }
        }
    }
    first_error.map_or(Ok(()), Err)
}
