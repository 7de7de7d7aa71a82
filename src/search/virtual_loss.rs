//! Virtual losses: a subtree looks worse for each thread that is in it, so that threads spread out.
//! A collision only costs a little speed.

use crate::game::Key;
use std::sync::atomic::{AtomicU16, Ordering::Relaxed};

const SLOTS: usize = 1 << 15;

/// The number of threads inside each large subtree.
pub struct VirtualLosses(Box<[AtomicU16]>);

impl VirtualLosses {
    pub fn new() -> Self {
        Self((0..SLOTS).map(|_| AtomicU16::new(0)).collect())
    }

    fn slot(&self, key: Key) -> &AtomicU16 {
        &self.0[key.check as usize % SLOTS]
    }

    pub fn at(&self, key: Key) -> u16 {
        self.slot(key).load(Relaxed)
    }

    pub fn enter(&self, key: Key) {
        self.slot(key).fetch_add(1, Relaxed);
    }

    pub fn leave(&self, key: Key) {
        self.slot(key).fetch_sub(1, Relaxed);
    }

    /// Brings forward the first item that no thread is in, and keeps the others in order.
    pub fn prefer_vacant<T>(&self, items: &mut [T], key: impl Fn(&T) -> Key) {
        if let Some(vacant) = items.iter().position(|item| self.at(key(item)) == 0) {
            items[..=vacant].rotate_right(1);
        }
    }
}
