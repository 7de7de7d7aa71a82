//! A Bloom filter of addresses, which spares most look-ups that would find nothing.

use super::address::Address;
use foldhash::quality::RandomState;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// With five addresses to a word, it passes one stranger in a hundred.
pub struct Filter {
    words: Vec<AtomicU64>,
    hasher: RandomState,
}

impl Filter {
    /// `words` must be a power of two.
    pub fn new(words: usize) -> Self {
        let words = std::iter::repeat_with(AtomicU64::default).take(words).collect();
        Self { words, hasher: RandomState::default() }
    }

    /// All the bits of an address are in one word, so that a question misses the cache only once.
    fn bits(&self, address: Address) -> (&AtomicU64, u64) {
        let hash = self.hasher.hash_one(address);
        let bits = (0..4).fold(0, |bits, index| bits | 1 << (hash >> (32 + 6 * index) & 63));
        (&self.words[hash as usize & (self.words.len() - 1)], bits)
    }

    pub fn insert(&self, address: Address) {
        let (word, bits) = self.bits(address);
        word.fetch_or(bits, Relaxed);
    }

    pub fn may_hold(&self, address: Address) -> bool {
        let (word, bits) = self.bits(address);
        word.load(Relaxed) & bits == bits
    }
}
