//! Changing a cache file, in steps that each leave it valid wherever they are cut short.
//!
//! A save appends one sorted run. When the runs grow many, the newest are merged into one more
//! run at the end. Only when that would take in the oldest run, or most of the file is dead, is a
//! new file written and renamed into place. Each record is so copied a logarithmic number of times.

use super::CacheError;
use super::block::{BLOCK_BYTES, Block, Header, Place, RECORDS_PER_BLOCK};
use super::fact::Record;
use super::merge::merged;
use super::snapshot::Snapshot;
use crate::search::Monitor;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

/// A look-up reads one block of each run.
const MOST_RUNS: usize = 8;
/// Dead blocks are left alone until there are this many more than live ones.
const DEAD_BLOCKS_ALLOWED: u64 = 256;
const RETRY_INTERVAL: Duration = Duration::from_millis(5);
/// An interrupted process must end within a second, even if that loses its newest results.
const TRIES_WHEN_INTERRUPTED: u32 = 50;

/// The sole right to change a cache file.
pub struct Writer<'a> {
    path: PathBuf,
    monitor: &'a Monitor,
    /// The file as it now stands.
    pub snapshot: Snapshot,
    /// The system releases it even if the process is killed. It is on a file of its own because
    /// the cache file is sometimes replaced.
    _lock: File,
}

pub fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().write(true).create(true).truncate(false).open(path)
}

fn wait_for(lock: &File, monitor: &Monitor) -> io::Result<()> {
    let mut tries_left = TRIES_WHEN_INTERRUPTED;
    while tries_left > 0 {
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => thread::sleep(RETRY_INTERVAL),
            result => return Ok(result?),
        }
        tries_left -= u32::from(monitor.is_interrupted());
    }
    Err(io::Error::new(io::ErrorKind::TimedOut, "another process is writing it"))
}

impl<'a> Writer<'a> {
    /// Waits for any other writer. An interrupted `monitor` cancels merging, but not appending.
    pub fn lock(path: &Path, monitor: &'a Monitor) -> Result<Self, CacheError> {
        // Through a link, all names of the file share one lock and the link survives a rename.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        let lock = || {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let lock = open_to_write(&beside(&path, ".lock"))?;
            wait_for(&lock, monitor).map(|()| lock)
        };
        let lock = lock().map_err(|source| CacheError::Io { path: path.clone(), source })?;
        Ok(Self { snapshot: Snapshot::open(&path)?, path, monitor, _lock: lock })
    }

    fn finish(&mut self, result: io::Result<()>) -> Result<(), CacheError> {
        match result {
            Err(source) if source.kind() != io::ErrorKind::Interrupted => {
                Err(CacheError::Io { path: self.path.clone(), source })
            }
            _ => Snapshot::open(&self.path).map(|snapshot| self.snapshot = snapshot),
        }
    }

    /// Adds records, which must be in ascending order.
    pub fn append(&mut self, records: &[Record]) -> Result<(), CacheError> {
        let result = self.append_run(records.iter().copied().map(Ok), self.snapshot.runs.len());
        self.finish(result)
    }

    /// Appends a run that replaces all runs but the first `kept`.
    fn append_run(
        &self,
        records: impl Iterator<Item = io::Result<Record>>,
        kept: usize,
    ) -> io::Result<()> {
        let mut file = open_to_write(&self.path)?;
        if self.snapshot.blocks == 0 {
            write_header(&mut file, 0)?;
        }
        let start = self.snapshot.blocks.max(1);
        let previous = self.snapshot.runs[..kept].last().map_or(0, |run| run.end - 1);
        let replaces = kept < self.snapshot.runs.len();
        match write_run(&mut file, records, (start, previous), replaces) {
            Ok(end) => write_header(&mut file, end),
            Err(error) => {
                // Give the space back. If that fails too, readers skip what was left.
                let _ = file.set_len(start * BLOCK_BYTES as u64);
                Err(error)
            }
        }
    }

    /// Merges runs if look-ups would be slow, and rewrites the file if it is wasteful or `damaged`.
    pub fn tidy(&mut self, damaged: bool) -> Result<(), CacheError> {
        let Snapshot { runs, blocks, .. } = &self.snapshot;
        let mut kept = runs.len();
        if kept > MOST_RUNS {
            let mut taken = 0;
            // Take in each older run that is not much larger than all those after it.
            while kept > 0
                && (kept >= MOST_RUNS || runs[kept - 1].end - runs[kept - 1].start <= 2 * taken)
            {
                kept -= 1;
                taken += runs[kept].end - runs[kept].start;
            }
        }
        let is_wasteful = *blocks > 2 * self.snapshot.live_blocks() + DEAD_BLOCKS_ALLOWED;
        // Neither side of a contradiction can be trusted.
        let records = |first| merged(self.snapshot.streams(first)).filter_map(Result::ok);
        let result = if damaged || is_wasteful || kept == 0 && !runs.is_empty() {
            self.rewrite(records(0))
        } else if kept < runs.len() {
            self.append_run(self.cancellable(records(kept)), kept)
        } else {
            return Ok(());
        };
        self.finish(result)
    }

    /// Adds all of other files, which must not contradict this one or each other.
    pub fn absorb(&mut self, others: &[Snapshot]) -> Result<(), CacheError> {
        let streams = [&self.snapshot].into_iter().chain(others).flat_map(|file| file.streams(0));
        let result = self.rewrite(merged(streams).filter_map(Result::ok));
        self.finish(result)
    }

    fn cancellable(
        &self,
        records: impl Iterator<Item = Record>,
    ) -> impl Iterator<Item = io::Result<Record>> {
        records.map(|record| {
            if self.monitor.is_interrupted() {
                Err(io::ErrorKind::Interrupted.into())
            } else {
                Ok(record)
            }
        })
    }

    fn rewrite(&self, records: impl Iterator<Item = Record>) -> io::Result<()> {
        // One fixed name, so that killed runs do not pile up leftovers. The lock guards it.
        let draft = beside(&self.path, ".uttt-draft");
        let write = || {
            let mut file = File::create(&draft)?;
            if let Ok(old) = fs::metadata(&self.path) {
                file.set_permissions(old.permissions())?;
            }
            let end = write_run(&mut file, self.cancellable(records), (1, 0), false)?;
            file.set_len(end * BLOCK_BYTES as u64)?;
            write_header(&mut file, end)?;
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        };
        write().inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

fn write_header(file: &mut File, blocks: u64) -> io::Result<()> {
    file.rewind()?;
    file.write_all(&Header::encode(blocks))
}

/// Returns the number of the block after the run.
fn write_run(
    file: &mut File,
    records: impl Iterator<Item = io::Result<Record>>,
    (run_start, previous): (u64, u64),
    replaces: bool,
) -> io::Result<u64> {
    file.seek(SeekFrom::Start(run_start * BLOCK_BYTES as u64))?;
    let mut output = BufWriter::with_capacity(64 * BLOCK_BYTES, file);
    let mut records = records.peekable();
    let mut number = run_start;
    while records.peek().is_some() {
        let chunk = records.by_ref().take(RECORDS_PER_BLOCK).collect::<io::Result<_>>()?;
        let ends_run = records.peek().is_none();
        if ends_run && replaces {
            // The last block retires the older runs, so a power cut must not keep it and lose the rest.
            output.flush()?;
            output.get_ref().sync_data()?;
        }
        output.write_all(
            &Block { place: Place { number, run_start, previous, ends_run }, records: chunk }
                .encode(),
        )?;
        number += 1;
    }
    output.flush().map(|()| number)
}
