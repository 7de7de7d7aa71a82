//! The reasons for a search to stop.

use crate::Monitor;
use std::time::Instant;

/// A search gave up, or another thread finished first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// When a search must give up.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub deadline: Option<Instant>,
    /// An earlier end, after which the search will be started again.
    pub pause: Option<Instant>,
    /// A reading of [`ThreadPool::nodes`](super::ThreadPool::nodes).
    pub last_node: u64,
    /// False for the short searches that tell what is known after an interruption.
    pub interruptible: bool,
}

impl Budget {
    pub const UNLIMITED: Self =
        Self { deadline: None, pause: None, last_node: u64::MAX, interruptible: true };

    /// This budget, but no later than `more` nodes after the reading `nodes`.
    pub fn at_most(self, nodes: u64, more: u64) -> Self {
        Self { last_node: self.last_node.min(nodes.saturating_add(more)), ..self }
    }

    /// This budget, but no more time or nodes than the other.
    pub fn within(self, other: Self) -> Self {
        let deadline = self.deadline.into_iter().chain(other.deadline).min();
        Self { deadline, last_node: self.last_node.min(other.last_node), ..self }
    }

    /// A budget that allows this share of the time and nodes that are left at the reading `nodes`.
    pub fn share(self, nodes: u64, share: f64) -> Self {
        let now = Instant::now();
        let deadline =
            self.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(share));
        let more = match self.last_node {
            u64::MAX => u64::MAX,
            last => (last.saturating_sub(nodes) as f64 * share).ceil() as u64,
        };
        Self { deadline, ..self.at_most(nodes, more) }
    }

    pub fn is_spent(self, nodes: u64, monitor: &Monitor) -> bool {
        nodes >= self.last_node || self.is_out_of_time(monitor) || has_passed(self.pause)
    }

    pub fn is_out_of_time(self, monitor: &Monitor) -> bool {
        self.interruptible && monitor.is_interrupted() || has_passed(self.deadline)
    }
}

fn has_passed(time: Option<Instant>) -> bool {
    time.is_some_and(|time| Instant::now() >= time)
}
