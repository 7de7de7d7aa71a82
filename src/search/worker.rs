//! One thread's view of a running search: it counts the nodes, and says when to stop.

use super::tuning::threads::POLL_INTERVAL;
use super::virtual_loss::VirtualLosses;
use super::{Budget, Meter, Stopped, Table};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// So many nodes that leave nothing in the table make it grow as one other does.
const UNSTORED_NODES_PER_NODE: u64 = 8;

/// What all threads of one search share.
pub struct Run<'a> {
    table: &'a Table,
    meter: &'a Meter,
    is_finished: AtomicBool,
}

impl<'a> Run<'a> {
    pub const fn new(table: &'a Table, meter: &'a Meter) -> Self {
        Self { table, meter, is_finished: AtomicBool::new(false) }
    }

    /// Stops the other threads.
    pub fn finish(&self) {
        self.is_finished.store(true, Relaxed);
    }
}

pub struct Worker<'a> {
    pub table: &'a Table,
    /// `None` when this thread searches alone.
    pub virtual_losses: Option<&'a VirtualLosses>,
    run: &'a Run<'a>,
    budget: Budget,
    nodes: u64,
    reported: u64,
    /// The nodes since then of searches that leave nothing in the table.
    unstored: u64,
    next_poll: u64,
    /// The count at which this thread alone would exhaust the budget.
    last_node: u64,
}

impl<'a> Worker<'a> {
    pub const fn new(
        run: &'a Run,
        budget: Budget,
        virtual_losses: Option<&'a VirtualLosses>,
    ) -> Self {
        Self {
            table: run.table,
            virtual_losses,
            run,
            budget,
            nodes: 0,
            reported: 0,
            unstored: 0,
            next_poll: 0,
            last_node: 0,
        }
    }

    /// The nodes that this thread has counted in this search.
    #[inline]
    pub const fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The nodes counted since an earlier reading of [`Worker::nodes`].
    #[inline]
    pub const fn work_since(&self, nodes: u64) -> f32 {
        (self.nodes - nodes) as i64 as f32
    }

    /// What the budget held for all threads at the last look, less what this one has used since.
    pub const fn nodes_left(&self) -> u64 {
        self.last_node.saturating_sub(self.nodes)
    }

    /// For work that takes long and counts no node.
    pub const fn poll_at_next_node(&mut self) {
        self.next_poll = 0;
    }

    /// Counts a node, unless it is time to stop.
    #[inline]
    pub fn count_node(&mut self) -> Result<(), Stopped> {
        self.allowance(1)?;
        self.nodes += 1;
        Ok(())
    }

    /// How many of the `wanted` nodes may be searched before the next look at the budget.
    #[inline]
    pub fn allowance(&mut self, wanted: u32) -> Result<u32, Stopped> {
        if self.nodes >= self.next_poll {
            self.poll()?;
        }
        Ok((self.last_node - self.nodes).min(wanted.into()) as u32)
    }

    /// Counts what a search without the table used of an allowance.
    #[inline]
    pub fn add_nodes(&mut self, nodes: u32) {
        self.nodes += u64::from(nodes);
        self.unstored += u64::from(nodes);
    }

    /// Returns its nodes.
    pub fn finish(mut self) -> u64 {
        self.report();
        self.nodes
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.report();
        let all_nodes = self.run.meter.nodes();
        if self.run.is_finished.load(Relaxed)
            || self.budget.is_spent(all_nodes, &self.run.meter.monitor)
        {
            return Err(Stopped);
        }
        self.last_node = self.nodes.saturating_add(self.budget.last_node - all_nodes);
        self.next_poll = self.last_node.min(self.nodes + POLL_INTERVAL);
        Ok(())
    }

    fn report(&mut self) {
        let new_nodes = self.nodes - self.reported;
        self.reported = self.nodes;
        self.run.meter.nodes.fetch_add(new_nodes, Relaxed);
        self.run.meter.monitor.add_nodes(new_nodes);
        let unstored = std::mem::take(&mut self.unstored);
        let filling = new_nodes - unstored + unstored.div_ceil(UNSTORED_NODES_PER_NODE);
        self.table.count_nodes(filling, || self.budget.is_out_of_time(&self.run.meter.monitor));
    }
}
