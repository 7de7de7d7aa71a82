//! The recent facts in memory and the saved ones on disk, as one map.

use super::CacheError;
use super::address::{Address, Record};
use super::block::BLOCK_BYTES;
use super::filter::Filter;
use super::merge::Clash;
use super::snapshot::Snapshot;
use super::unfinished::UnfinishedProofs;
use super::writer::Writer;
use crate::Monitor;
use crate::game::{Contradiction, Fact, Player, Position, Question, Symmetry};
use crate::storage::{LineLog, LockWait, Storage, beside};
use crate::threads::lock;
use dashmap::DashMap;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

/// With this many facts waiting, whoever adds one saves them...
const SAVE_AT: usize = 70_000;
/// ...and other threads go on adding until there are this many.
const MOST_RECENT: usize = 100_000;
/// A file of this many blocks is checked whole when it is opened, which takes under a millisecond.
const SMALL_FILE: u64 = 128;

/// Saves of fewer records than this are not worth a [`Filter`].
const LEAST_FILTERED: usize = 1000;
/// 8 MiB.
const FILTER_WORDS: usize = 1 << 20;

#[derive(Default)]
struct Warnings {
    given: BTreeSet<String>,
    waiting: Vec<String>,
}

/// The file, and a short cut to it.
#[derive(Clone, Default)]
struct Saved {
    now: Arc<Snapshot>,
    /// The file as it once stood, and all that has been added since. Most look-ups then pass by the
    /// many runs that a long batch writes.
    earlier: Option<(Arc<Snapshot>, Arc<Filter>)>,
}

pub struct Store {
    pub storage: Arc<dyn Storage>,
    pub unfinished: UnfinishedProofs,
    pub path: PathBuf,
    pub monitor: Monitor,
    pub lock_wait: Mutex<LockWait>,
    byte_limit: u64,
    recent: DashMap<Address, Fact, foldhash::quality::RandomState>,
    /// About `recent.len()`, which would lock every shard.
    waiting: AtomicUsize,
    saved: RwLock<Saved>,
    /// What the file says of these is not believed, and the next save takes it out.
    withdrawn: Mutex<BTreeSet<Address>>,
    /// Held for a whole save.
    saving: Mutex<()>,
    /// Held by the thread that saves because too many facts are waiting.
    making_room: Mutex<()>,
    save_failed: AtomicBool,
    warnings: Mutex<Warnings>,
}

impl Store {
    pub fn open(
        storage: Arc<dyn Storage>,
        path: &Path,
        monitor: Monitor,
        byte_limit: u64,
    ) -> Result<Self, CacheError> {
        let snapshot = Snapshot::open(&*storage, path)?;
        if snapshot.blocks <= SMALL_FILE {
            snapshot.scan();
        }
        Ok(Self {
            unfinished: UnfinishedProofs::beside(path, storage.clone()),
            storage,
            path: path.into(),
            monitor,
            lock_wait: Mutex::default(),
            byte_limit,
            recent: DashMap::default(),
            waiting: 0.into(),
            saved: RwLock::new(Saved { now: snapshot.into(), earlier: None }),
            withdrawn: Mutex::default(),
            saving: Mutex::default(),
            making_room: Mutex::default(),
            save_failed: false.into(),
            warnings: Mutex::default(),
        })
    }

    pub fn snapshot(&self) -> Arc<Snapshot> {
        self.saved().now.clone()
    }

    fn saved(&self) -> RwLockReadGuard<'_, Saved> {
        self.saved.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[cfg(test)]
    pub fn is_filtered(&self) -> bool {
        self.saved().earlier.is_some()
    }

    /// Each thing that is believed of a position.
    fn claims(&self, position: &Position) -> Vec<Fact> {
        let (address, symmetry) = Address::of(position);
        // In this order, a save in between cannot hide a fact.
        let recent = self.recent.get(&address).map(|fact| *fact);
        let Saved { now, earlier } = &*self.saved();
        let snapshot = match earlier {
            Some((earlier, added)) if !added.may_hold(address) => earlier,
            _ => now,
        };
        let saved = snapshot.find(address).filter(|_| !lock(&self.withdrawn).contains(&address));
        saved.chain(recent).map(|fact| fact.mirrored(symmetry.inverse())).collect()
    }

    pub fn get(&self, position: &Position) -> Fact {
        let mut claims = self.claims(position).into_iter();
        match claims.try_fold(Fact::default(), |known, fact| known.combine(fact, position)) {
            Ok(fact) if fact.best.is_none_or(|mv| position.play(mv).is_ok()) => return fact,
            Ok(_) => {
                let path = self.path.display();
                self.warn(format!("the cache {path} holds impossible results, which are ignored; run `uttt cache check`"));
                self.withdraw(position);
            }
            Err(contradiction) => self.distrust(contradiction),
        }
        Fact::default()
    }

    /// The fact must be [secured](Fact::is_secured). One that contradicts a saved fact shows when
    /// either is next read or merged.
    pub fn add(&self, position: &Position, fact: Fact) -> Result<(), Contradiction> {
        debug_assert!(fact.is_secured());
        let turn = match self.waiting.load(Relaxed) {
            ..SAVE_AT => None,
            SAVE_AT..MOST_RECENT => self.making_room.try_lock().ok(),
            _ => Some(lock(&self.making_room)),
        };
        if let Some(_one_at_a_time) = turn {
            if self.save_failed.load(Relaxed) {
                return Ok(());
            } else if self.waiting.load(Relaxed) >= SAVE_AT {
                self.save_or_warn();
            }
        }
        let (address, symmetry) = Address::of(position);
        let mut known = self.recent.entry(address).or_default();
        *known = known.mirrored(symmetry.inverse()).combine(fact, position)?.mirrored(symmetry);
        self.waiting.fetch_add(1, Relaxed);
        Ok(())
    }

    /// Tells the user, and believes neither side.
    pub fn distrust(&self, contradiction: Contradiction) {
        self.report(contradiction);
        self.withdraw(&contradiction.position);
    }

    /// Forgets a position, its unfinished proofs, and the lines that were drawn from its results.
    pub fn withdraw(&self, position: &Position) {
        let _saving = lock(&self.saving);
        let mut waiting = vec![*position];
        while let Some(position) = waiting.pop() {
            let moves = self.claims(&position).into_iter().filter_map(|fact| fact.best);
            waiting.extend(moves.filter_map(|mv| position.play(mv).ok()));
            let address = Address::of(&position).0;
            self.recent.remove(&address);
            lock(&self.withdrawn).insert(address);
        }
        if self.unfinished.has_any() {
            for image in Symmetry::ALL.map(|symmetry| symmetry.of_position(position)) {
                for attacker in Player::BOTH {
                    self.unfinished.remove(Question { position: image, attacker });
                }
            }
        }
    }

    pub fn contradictions_file(&self) -> PathBuf {
        beside(&self.path, ".contradictions")
    }

    /// The file keeps the evidence when the cache no longer holds it.
    pub fn report(&self, contradiction: Contradiction) {
        let path = self.path.display();
        let is_new = self.warn(format!(
            "{contradiction}. Neither is trusted until it is solved again. Other results may rest on \
             the wrong one: run `uttt cache check`, or delete {path} and the folder {path}.resume"
        ));
        if is_new {
            let log = LineLog::open(&*self.storage, &self.contradictions_file());
            let _ = log.and_then(|log| log.add(&[contradiction]));
        }
    }

    pub fn save_or_warn(&self) {
        let wait = *lock(&self.lock_wait);
        if let Err(error) = self.save_within(wait) {
            self.warn_of_failure(&error);
        }
    }

    /// A lock that is taken is no failure here, since the next save may find it free.
    pub fn save_in_passing(&self) {
        match self.save_within(LockWait::BRIEF) {
            Err(CacheError::Io { source, .. }) if source.kind() == io::ErrorKind::TimedOut => {}
            Err(error) => self.warn_of_failure(&error),
            Ok(()) => {}
        }
    }

    fn warn_of_failure(&self, error: &CacheError) {
        self.save_failed.store(true, Relaxed);
        self.warn(format!("new results are not being saved: {error}"));
        if !lock(&self.withdrawn).is_empty() {
            let path = self.path.display();
            self.warn(format!(
                "doubtful results may remain: delete {path} and the folder {path}.resume"
            ));
        }
    }

    pub fn save(&self) -> Result<(), CacheError> {
        let wait = *lock(&self.lock_wait);
        self.save_within(wait)
    }

    fn save_within(&self, wait: LockWait) -> Result<(), CacheError> {
        let _saving = lock(&self.saving);
        let withdrawn = lock(&self.withdrawn).clone();
        let mut records: Vec<Record> =
            self.recent.iter().map(|entry| (*entry.key(), *entry.value())).collect();
        if records.is_empty() && (withdrawn.is_empty() || !self.storage.exists(&self.path)) {
            return Ok(());
        }
        records.sort_unstable_by_key(|record| record.0);
        self.write(wait, withdrawn.is_empty().then_some(&records), |writer| {
            writer.remove(&withdrawn, |clash| self.report_clash(clash))?;
            if records.is_empty() {
                Ok(())
            } else if writer.snapshot.live_blocks() * BLOCK_BYTES as u64 >= self.byte_limit {
                Err(CacheError::Full(self.path.clone()))
            } else {
                writer.append(&records)
            }
        })?;
        self.save_failed.store(false, Relaxed);
        lock(&self.withdrawn).clear();
        for (address, fact) in &records {
            self.recent.remove_if(address, |_, current| current == fact);
        }
        self.waiting.store(self.recent.len(), Relaxed);
        Ok(())
    }

    /// Changes the file under its lock, and then reads from the changed file. `appended` is given
    /// if the change does nothing else.
    pub fn write(
        &self,
        wait: LockWait,
        appended: Option<&[Record]>,
        change: impl FnOnce(&mut Writer) -> Result<(), CacheError>,
    ) -> Result<(), CacheError> {
        let mut writer = Writer::lock(&*self.storage, &self.path, &self.monitor, wait)?;
        let damaged = self.has_seen_damage() | self.note_damage(&writer.snapshot);
        let Saved { now: before, earlier } = self.saved().clone();
        let is_sole_change = Cell::new(!damaged && writer.snapshot.is_same_as(&before));
        change(&mut writer)?;
        let tidied = writer.tidy(damaged, |clash| {
            is_sole_change.set(false);
            self.report_clash(clash);
        });
        if let Err(error) = tidied {
            self.warn(format!(
                "the results are saved, but the cache could not be compacted: {error}"
            ));
        }
        let earlier = appended.filter(|_| is_sole_change.get()).and_then(|records| {
            let start = || {
                (records.len() >= LEAST_FILTERED)
                    .then(|| (before, Filter::new(FILTER_WORDS).into()))
            };
            earlier
                .or_else(start)
                .inspect(|(_, added)| records.iter().for_each(|record| added.insert(record.0)))
        });
        let saved = Saved { now: writer.snapshot.into(), earlier };
        *self.saved.write().unwrap_or_else(PoisonError::into_inner) = saved;
        Ok(())
    }

    fn has_seen_damage(&self) -> bool {
        let Saved { now, earlier } = &*self.saved();
        self.note_damage(now)
            || earlier.as_ref().is_some_and(|(earlier, _)| self.note_damage(earlier))
    }

    fn report_clash(&self, clash: &Clash) {
        clash.contradiction().inspect(|&contradiction| self.report(contradiction));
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

    /// Each text is given once. Returns whether this one is new.
    pub fn warn(&self, text: String) -> bool {
        let mut warnings = lock(&self.warnings);
        let is_new = warnings.given.insert(text.clone());
        if is_new {
            warnings.waiting.push(text);
        }
        is_new
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.has_seen_damage();
        std::mem::take(&mut lock(&self.warnings).waiting)
    }
}
