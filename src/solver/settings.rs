//! The threads and the memory that work may use.

use crate::eval::InstructionSet;
use crate::search::{Monitor, Team};
use std::io;
use std::num::NonZero;

const MIB: u64 = 1 << 20;
/// The memory of this many threads counts with the program's own, not against the ceiling.
const FREE_THREADS: usize = 16;

/// Why work cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingsError {
    /// There must be from 1 to [`Settings::MAX_THREADS`].
    #[error("{0} threads were asked for; the number must be from 1 to {max}", max = Settings::MAX_THREADS)]
    Threads(usize),
    /// The ceiling, in bytes, exceeds the machine's memory.
    #[error("{} MiB of memory was asked for, but this machine has {} MiB for this process", .asked / MIB, .installed / MIB)]
    TooMuchMemory {
        /// The ceiling.
        asked: u64,
        /// What the machine has, or the limits on this process leave.
        installed: u64,
    },
    /// The threads need at least this many bytes.
    #[error("the memory is too small: this number of threads needs at least {} MiB", .0.div_ceil(MIB))]
    TooLittleMemory(u64),
    /// The system refused the memory or the threads.
    #[error("the system refused the memory or the threads: {0}")]
    Refused(#[from] io::Error),
}

/// The resources for a [`Solver`](crate::Solver), or for counting or sampling.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// All cores by default.
    pub threads: usize,
    /// A ceiling in bytes; small searches use less. By default 1 GiB, or half of what the process may use.
    pub memory: Option<u64>,
    /// Keep half of the memory for writing certificates. Without it, a large certificate repeats
    /// positions that it could have shared.
    pub certificates: bool,
    /// Use no vector instructions beyond the target's baseline. Only the speed changes.
    pub portable: bool,
    /// Watches and interrupts the work.
    pub monitor: Monitor,
}

impl Default for Settings {
    fn default() -> Self {
        let threads =
            std::thread::available_parallelism().map_or(1, NonZero::get).min(Self::MAX_THREADS);
        Self {
            threads,
            memory: None,
            certificates: false,
            portable: false,
            monitor: Monitor::default(),
        }
    }
}

impl Settings {
    /// The most threads that may be asked for.
    pub const MAX_THREADS: usize = 512;

    pub(crate) fn instruction_set(&self) -> InstructionSet {
        if self.portable { InstructionSet::Portable } else { InstructionSet::fastest() }
    }

    /// The bytes that are left for tables once the threads have theirs.
    pub(crate) fn table_bytes(&self) -> Result<usize, SettingsError> {
        if !(1..=Self::MAX_THREADS).contains(&self.threads) {
            return Err(SettingsError::Threads(self.threads));
        }
        let installed = super::memory::available();
        let asked = self.memory.unwrap_or((1024 * MIB).min(installed / 2));
        if asked > installed {
            return Err(SettingsError::TooMuchMemory { asked, installed });
        }
        let for_threads =
            (self.threads.saturating_sub(FREE_THREADS) * Team::BYTES_PER_THREAD) as u64;
        if asked < for_threads + MIB {
            return Err(SettingsError::TooLittleMemory(for_threads + MIB));
        }
        Ok(usize::try_from(asked - for_threads).unwrap_or(usize::MAX))
    }
}
