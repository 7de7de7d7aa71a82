//! Watching work, and interrupting it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Lets another thread watch work and interrupt it. Clones refer to the same monitor.
#[derive(Clone, Debug, Default)]
pub struct Monitor(Arc<Counters>);

#[derive(Debug, Default)]
struct Counters {
    nodes: AtomicU64,
    interrupted: AtomicBool,
}

impl Monitor {
    /// The nodes searched under this monitor so far.
    pub fn nodes(&self) -> u64 {
        self.0.nodes.load(Relaxed)
    }

    /// Makes all work under this monitor, now and later, return soon with what it knows.
    pub fn interrupt(&self) {
        self.0.interrupted.store(true, Relaxed);
    }

    /// Takes back an interruption, so that later work runs its course.
    pub fn resume(&self) {
        self.0.interrupted.store(false, Relaxed);
    }

    /// Whether the work is interrupted.
    pub fn is_interrupted(&self) -> bool {
        self.0.interrupted.load(Relaxed)
    }

    pub(crate) fn add_nodes(&self, nodes: u64) {
        self.0.nodes.fetch_add(nodes, Relaxed);
    }
}
