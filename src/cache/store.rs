//! The recent facts in memory and the saved ones on disk, as one map.

use super::CacheError;
use super::block::BLOCK_BYTES;
use super::fact::{Address, Fact, Record};
use super::snapshot::Snapshot;
use super::writer::Writer;
use crate::game::Position;
use crate::search::Monitor;
use dashmap::DashMap;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// With this many facts waiting, whoever adds one saves them.
const MOST_RECENT: usize = 100_000;
/// A file of this many blocks is checked whole when it is opened, which takes under a millisecond.
const SMALL_FILE: u64 = 128;

/// No lock here guards an invariant that a panic could break.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[derive(Default)]
struct Warnings {
    given: BTreeSet<String>,
    waiting: Vec<String>,
}

pub struct Store {
    pub path: PathBuf,
    pub monitor: Monitor,
    byte_limit: u64,
    recent: DashMap<Address, Fact>,
    /// About `recent.len()`, which would lock every shard.
    waiting: AtomicUsize,
    saved: Mutex<Arc<Snapshot>>,
    /// Held for a whole save.
    saving: Mutex<()>,
    save_failed: AtomicBool,
    warnings: Mutex<Warnings>,
}

impl Store {
    pub fn open(path: &Path, monitor: Monitor, byte_limit: u64) -> Result<Self, CacheError> {
        let snapshot = Snapshot::open(path)?;
        if snapshot.blocks <= SMALL_FILE {
            snapshot.scan();
        }
        let (recent, waiting, saving, save_failed, warnings) = Default::default();
        let saved = Mutex::new(snapshot.into());
        Ok(Self {
            path: path.into(),
            monitor,
            byte_limit,
            recent,
            waiting,
            saved,
            saving,
            save_failed,
            warnings,
        })
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        lock(&self.saved).clone()
    }

    pub fn get(&self, position: &Position) -> Fact {
        let (address, symmetry) = Address::of(position);
        // In this order, a save in between cannot hide a fact.
        let recent = self.recent.get(&address).map(|fact| *fact);
        let known =
            self.snapshot().find(address).chain(recent).try_fold(Fact::default(), Fact::and);
        let known = known.map(|fact| fact.mirrored(symmetry.inverse()));
        known.filter(|fact| fact.best.is_none_or(|mv| position.play(mv).is_ok())).unwrap_or_else(|| {
            self.warn(format!("the cache {} holds impossible results, which are ignored; run `uttt cache check`", self.path.display()));
            Fact::default()
        })
    }

    pub fn add(&self, position: &Position, fact: Fact) {
        if self.waiting.load(Relaxed) >= MOST_RECENT {
            if self.save_failed.load(Relaxed) {
                return;
            }
            self.save_or_warn();
        }
        let (address, symmetry) = Address::of(position);
        let fact = fact.mirrored(symmetry);
        self.recent
            .entry(address)
            .and_modify(|known| *known = known.and(fact).unwrap_or(fact))
            .or_insert(fact);
        self.waiting.fetch_add(1, Relaxed);
    }

    pub fn save_or_warn(&self) {
        if let Err(error) = self.save() {
            self.warn(format!("new results are not being saved: {error}"));
        }
    }

    pub fn save(&self) -> Result<(), CacheError> {
        let _saving = lock(&self.saving);
        let mut records: Vec<Record> =
            self.recent.iter().map(|entry| (*entry.key(), *entry.value())).collect();
        if records.is_empty() {
            return Ok(());
        }
        records.sort_unstable_by_key(|record| record.0);
        let result = self.write(|writer| {
            if writer.snapshot.live_blocks() * BLOCK_BYTES as u64 >= self.byte_limit {
                return Err(CacheError::Full(self.path.clone()));
            }
            writer.append(&records)
        });
        self.save_failed.store(result.is_err(), Relaxed);
        result?;
        for (address, fact) in &records {
            self.recent.remove_if(address, |_, current| current == fact);
        }
        self.waiting.store(self.recent.len(), Relaxed);
        Ok(())
    }

    /// Changes the file under its lock, and then reads from the changed file.
    pub fn write(
        &self,
        change: impl FnOnce(&mut Writer) -> Result<(), CacheError>,
    ) -> Result<(), CacheError> {
        let mut writer = Writer::lock(&self.path, &self.monitor)?;
        let damaged = self.note_damage(&self.snapshot()) | self.note_damage(&writer.snapshot);
        change(&mut writer)?;
        if let Err(error) = writer.tidy(damaged) {
            self.warn(format!(
                "the results are saved, but the cache could not be compacted: {error}"
            ));
        }
        *lock(&self.saved) = writer.snapshot.into();
        Ok(())
    }

    fn note_damage(&self, snapshot: &Snapshot) -> bool {
        if snapshot.is_damaged() {
            self.warn_of_damage(&self.path);
        }
        snapshot.is_damaged()
    }

    pub fn warn_of_damage(&self, path: &Path) {
        self.warn(format!(
            "the cache {} is cut or damaged; only its intact blocks are used",
            path.display()
        ));
    }

    /// Each text is given once.
    fn warn(&self, text: String) {
        let mut warnings = lock(&self.warnings);
        if warnings.given.insert(text.clone()) {
            warnings.waiting.push(text);
        }
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.note_damage(&self.snapshot());
        std::mem::take(&mut lock(&self.warnings).waiting)
    }
}
