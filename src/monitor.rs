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
    should_stop: Option<fn() -> bool>,
}

impl Monitor {
    /// A monitor that interrupts itself once `should_stop` is true, for a caller that has no thread
    /// to spare. Each thread of a search calls it every few hundred nodes.
    pub fn polling(should_stop: fn() -> bool) -> Self {
        Self(Arc::new(Counters { should_stop: Some(should_stop), ..Counters::default() }))
    }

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
        if self.0.should_stop.is_some_and(|should_stop| should_stop()) {
            self.interrupt();
        }
    }
}
