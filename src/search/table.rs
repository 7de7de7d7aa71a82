//! The transposition table: a fixed block of memory that all threads share without locks.
//!
//! An entry is two words:
//!
//! ```text
//! data:  | payload: 40 | work: 12 | low bits of Key::place: 12 |
//! guard: data xor Key::check
//! ```
//!
//! A hit needs all 64 check bits, none of which chose the bucket. An entry torn between two
//! writers fails the same test.
//!
//! Only the start of the block is in use at first, and that part doubles as it fills. An easy
//! position so never pays for touching or clearing a large table. The stored bits of the place
//! say which half an entry belongs to after each doubling.
#![allow(unsafe_code)]

use super::zeroed::Zeroed;
use crate::game::Key;
use std::io;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

const PLACE_BITS: u32 = 12;
const PLACE_MASK: u64 = (1 << PLACE_BITS) - 1;
const WORK_MASK: u64 = 0xfff << PLACE_BITS;
const WAYS: usize = 4;
/// The table doubles after this many nodes for each slot. Most nodes are never stored.
const NODES_PER_SLOT: u64 = 4;
/// Below this size a smaller start saves nothing.
const FEWEST_BUCKETS: usize = 64;

/// The buckets that a doubling goes through between looks at the clock.
const STRETCH: usize = 1 << 12;

/// The number of bits in [`Entry::payload`].
pub const PAYLOAD_BITS: u32 = 40;

/// What the table holds for a key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Entry {
    /// Its meaning is the search's own.
    pub payload: u64,
    /// The nodes that it cost, rounded down. Cheap entries are replaced first.
    pub work: f32,
}

impl Entry {
    #[inline]
    fn pack(self, key: Key) -> u64 {
        debug_assert!(self.payload >> PAYLOAD_BITS == 0);
        // Six bits of exponent and six of mantissa, counted from 1 so that no entry is all zeros.
        let work = ((self.work.clamp(1.0, 1e18).to_bits() - 1f32.to_bits()) >> 17) + 1;
        self.payload << 24 | u64::from(work) << PLACE_BITS | key.place & PLACE_MASK
    }

    #[inline]
    fn unpack(data: u64) -> Self {
        let work = ((data & WORK_MASK) >> PLACE_BITS) as u32;
        Self {
            payload: data >> 24,
            work: f32::from_bits((work << 17) + 1f32.to_bits() - (1 << 17)),
        }
    }
}

#[repr(C)]
struct Slot {
    data: AtomicU64,
    guard: AtomicU64,
}

impl Slot {
    #[inline]
    fn read(&self) -> (u64, u64) {
        let data = self.data.load(Relaxed);
        (data, data ^ self.guard.load(Relaxed))
    }

    #[inline]
    fn write(&self, data: u64, check: u64) {
        self.data.store(data, Relaxed);
        self.guard.store(data ^ check, Relaxed);
    }
}

/// One cache line.
type Bucket = [Slot; WAYS];

pub struct Table {
    /// Raw, so that no reference to its bytes ever exists beside the atomics.
    memory: Zeroed,
    /// The buckets in use before any doubling.
    first_size: usize,
    most_doublings: u32,
    /// The doublings whose new halves are in use, and those of them that are also tidied up.
    doublings: AtomicU32,
    finished_doublings: AtomicU32,
    /// The stretches that the doubling under way has been through. Whoever holds this does the next.
    steps_of_doubling: Mutex<usize>,
    nodes: AtomicU64,
}

impl Table {
    /// Reserves at most `bytes`. The system supplies each page when it is first used.
    pub fn new(bytes: usize) -> io::Result<Self> {
        let buckets = (bytes / size_of::<Bucket>()).max(FEWEST_BUCKETS);
        let most_doublings = (buckets / FEWEST_BUCKETS).ilog2().min(PLACE_BITS);
        Self::with_stages(buckets >> most_doublings, most_doublings)
    }

    fn with_stages(first_size: usize, most_doublings: u32) -> io::Result<Self> {
        let bytes = (first_size << most_doublings) * size_of::<Bucket>();
        let memory = Zeroed::new(bytes)?;
        let (doublings, finished_doublings, steps_of_doubling, nodes) = Default::default();
        Ok(Self {
            memory,
            first_size,
            most_doublings,
            doublings,
            finished_doublings,
            steps_of_doubling,
            nodes,
        })
    }

    pub fn bytes(&self) -> usize {
        self.memory.len()
    }

    /// The first size of at least `bytes` that it grows through, or else its last.
    pub fn bytes_of_stage(&self, bytes: usize) -> usize {
        let first_bytes = self.first_size * size_of::<Bucket>();
        self.bytes().min(first_bytes * bytes.div_ceil(first_bytes).next_power_of_two())
    }

    /// An empty table that behaves just like this one until it has grown to a stage of `bytes`.
    pub fn first_stages(&self, bytes: usize) -> io::Result<Self> {
        Self::with_stages(
            self.first_size,
            (bytes / (self.first_size * size_of::<Bucket>())).ilog2(),
        )
    }

    /// Also empties it. The old memory goes first, since a limit on addresses may not allow both.
    /// If the system refuses so much, it takes a half, a quarter and so on.
    pub fn resize(&mut self, bytes: usize) {
        for bytes in [0, bytes] {
            if let Some(table) =
                (0..usize::BITS).find_map(|halvings| Self::new(bytes >> halvings).ok())
            {
                *self = table;
            }
        }
    }

    #[inline]
    #[allow(clippy::cast_ptr_alignment)]
    fn buckets(&self) -> &[Bucket] {
        let count = self.memory.len() / size_of::<Bucket>();
        // SAFETY: the pointer may be written through, is aligned to a cache line, and lives as long
        // as `self`. Any bits are a valid atomic, and only `clear` accesses it in another way.
        unsafe { std::slice::from_raw_parts(self.memory.as_mut_ptr().cast(), count) }
    }

    #[inline]
    fn bucket(&self, key: Key) -> &Bucket {
        let within = ((u128::from(key.place) * self.first_size as u128) >> 64) as usize;
        let part = key.place as usize & ((1 << self.doublings.load(Relaxed)) - 1);
        &self.buckets()[part * self.first_size + within]
    }

    /// Starts to load a key's bucket.
    #[inline]
    pub fn prefetch(&self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline]
    pub fn get(&self, key: Key) -> Option<Entry> {
        let mut found = 0;
        for slot in self.bucket(key) {
            let (data, check) = slot.read();
            found = if check == key.check { data } else { found };
        }
        (found != 0 && (found ^ key.place) & PLACE_MASK == 0).then(|| Entry::unpack(found))
    }

    #[inline]
    pub fn put(&self, key: Key, entry: Entry) {
        let bucket = self.bucket(key);
        // The key's own slot ranks lowest, then the slots by their work. The low bits name the way.
        let mut lowest = u64::MAX;
        for (way, slot) in bucket.iter().enumerate() {
            let (data, check) = slot.read();
            let rank = if check == key.check { 0 } else { (data & WORK_MASK) + 4 };
            lowest = lowest.min(rank + (WAYS - 1 - way) as u64);
        }
        bucket[WAYS - 1 - lowest as usize % WAYS].write(entry.pack(key), key.check);
    }

    /// Whether searches have reported more nodes than the table at its largest is meant for.
    pub fn is_overfull(&self) -> bool {
        self.nodes.load(Relaxed) / NODES_PER_SLOT > (self.buckets().len() * WAYS) as u64
    }

    /// Forgets everything, at the cost of the first size alone.
    pub fn clear(&mut self) {
        if std::mem::take(self.nodes.get_mut()) > 0 {
            (self.doublings, self.finished_doublings, self.steps_of_doubling) = Default::default();
            // SAFETY: the memory holds at least the first size, and `&mut self` shuts out all
            // other access. Atomic stores would take several times as long.
            unsafe {
                self.memory.as_mut_ptr().write_bytes(0, self.first_size * size_of::<Bucket>());
            }
        }
    }

    /// Searches report their nodes here, which lets the table grow with them. Doubling a large table
    /// takes a second or more, so it breaks off when it is `time_to_stop`, and a later call goes on.
    pub fn count_nodes(&self, nodes: u64, time_to_stop: impl Fn() -> bool) {
        let total = self.nodes.fetch_add(nodes, Relaxed) + nodes;
        let is_crowded = |doublings: u32| {
            doublings < self.most_doublings
                && total / NODES_PER_SLOT > ((self.first_size * WAYS) << doublings) as u64
        };
        if is_crowded(self.finished_doublings.load(Relaxed))
            && let Ok(mut steps) = self.steps_of_doubling.try_lock()
            && is_crowded(self.finished_doublings.load(Relaxed))
        {
            self.double(&mut steps, time_to_stop);
        }
    }

    /// Copies the entries that belong in the new half, puts that half to use, and then takes them
    /// out of the old one. Other threads carry on meanwhile. At worst an entry of theirs is lost, as
    /// any entry may be.
    fn double(&self, steps: &mut usize, time_to_stop: impl Fn() -> bool) {
        let doublings = self.finished_doublings.load(Relaxed);
        let (lower, upper) = self.buckets().split_at(self.first_size << doublings);
        let stretches = lower.len().div_ceil(STRETCH);
        let moves_up = |data: u64| data >> doublings & 1 == 1;
        while *steps < 2 * stretches {
            if time_to_stop() {
                return;
            }
            let start = *steps % stretches * STRETCH;
            let lows = lower[start..lower.len().min(start + STRETCH)].as_flattened();
            for (low, high) in lows.iter().zip(upper[start..].as_flattened()) {
                let (data, check) = low.read();
                if *steps < stretches {
                    let (data, check) = if moves_up(data) { (data, check) } else { (0, 0) };
                    high.write(data, check);
                } else if moves_up(data) {
                    // It may have been written since it was copied.
                    if data & WORK_MASK > high.read().0 & WORK_MASK {
                        high.write(data, check);
                    }
                    low.write(0, 0);
                }
            }
            *steps += 1;
            if *steps == stretches {
                self.doublings.store(doublings + 1, Relaxed);
            }
        }
        *steps = 0;
        self.finished_doublings.store(doublings + 1, Relaxed);
    }
}

/// Starts to load the first cache line of an item.
#[inline(always)]
pub(super) fn prefetch<T>(item: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(item).cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the instruction is only a hint, and cannot fault.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) std::ptr::from_ref(item), options(nostack, preserves_flags, readonly));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = item;
}
