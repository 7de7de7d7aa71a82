//! The threads of a search, and the table that they share.

use super::tuning::threads::SOLO_NODES;
use super::virtual_loss::VirtualLosses;
use super::worker::{Run, Worker};
use super::{Budget, Stopped, Table};
use crate::Monitor;
use crate::eval::{InstructionSet, Networks};
use std::any::Any;
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// What a thread keeps for one kind of search, from one run to the next. It is made when first needed.
pub trait Scratch: Any + Send + Sync {
    fn new(networks: &Networks, instruction_set: InstructionSet) -> Self
    where
        Self: Sized;

    /// Forgets earlier results, so that node counts do not depend on them.
    fn forget(&mut self) {}
}

struct Thread {
    networks: Networks,
    instruction_set: InstructionSet,
    scratches: Vec<Box<dyn Scratch>>,
    nodes: u64,
}

impl Thread {
    fn scratch<S: Scratch>(&mut self) -> &mut S {
        if !self.scratches.iter().any(|scratch| (&**scratch as &dyn Any).is::<S>()) {
            self.scratches.push(Box::new(S::new(&self.networks, self.instruction_set)));
        }
        let mut scratches = self.scratches.iter_mut().map(|scratch| &mut **scratch as &mut dyn Any);
        scratches.find_map(<dyn Any>::downcast_mut).expect("it was just added")
    }
}

/// A table and the threads that search with it.
pub struct ThreadPool {
    table: Table,
    /// The caller's own comes first.
    threads: Vec<Thread>,
    /// All threads but the caller's. They start when first needed, and if they cannot, the
    /// caller searches alone.
    helpers: OnceLock<Option<(rayon::ThreadPool, VirtualLosses)>>,
    monitor: Monitor,
    nodes: AtomicU64,
    pub(super) solo_nodes: u64,
    is_halted: bool,
}

impl ThreadPool {
    /// The most memory that a thread takes beside the table: its scratches and its stack.
    pub const BYTES_PER_THREAD: usize = 5 << 19;

    pub fn new(
        threads: usize,
        table_bytes: usize,
        networks: &Networks,
        instruction_set: InstructionSet,
        monitor: Monitor,
    ) -> io::Result<Self> {
        let thread =
            |_| Thread { networks: networks.clone(), instruction_set, scratches: vec![], nodes: 0 };
        Ok(Self {
            table: Table::new(table_bytes)?,
            threads: (0..threads.max(1)).map(thread).collect(),
            helpers: OnceLock::new(),
            monitor,
            nodes: AtomicU64::new(0),
            solo_nodes: SOLO_NODES,
            is_halted: false,
        })
    }

    /// The nodes that this pool has ever searched.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.threads.iter().map(|thread| thread.nodes).collect()
    }

    pub fn has_spent(&self, budget: Budget) -> bool {
        self.is_halted || budget.is_spent(self.nodes(), &self.monitor)
    }

    /// `budget`, but at most `nodes` from now.
    pub fn limit(&self, budget: Budget, nodes: u64) -> Budget {
        budget.at_most(self.nodes(), nodes)
    }

    /// This share of what is left of `budget`.
    pub fn share(&self, budget: Budget, share: f64) -> Budget {
        budget.share(self.nodes(), share)
    }

    pub const fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub const fn table(&self) -> &Table {
        &self.table
    }

    pub fn clear_table(&mut self) {
        self.table.clear();
        for thread in &mut self.threads {
            thread.scratches.iter_mut().for_each(|scratch| scratch.forget());
        }
    }

    /// While it is halted, every budget counts as spent.
    pub const fn set_halted(&mut self, is_halted: bool) {
        self.is_halted = is_halted;
    }

    /// The calling thread's scratch.
    pub(super) fn scratch<S: Scratch>(&mut self) -> &mut S {
        self.threads[0].scratch()
    }

    /// Runs `search` on every thread and returns the first result. The table carries its progress
    /// from one call to the next.
    pub(super) fn run<S: Scratch, R: Send + Sync>(
        &mut self,
        budget: Budget,
        search: impl Fn(&mut Worker, &mut S) -> Result<R, Stopped> + Sync,
    ) -> Result<R, Stopped> {
        if self.is_halted {
            return Err(Stopped);
        }
        let helper_count = self.threads.len() - 1;
        let solo = if helper_count == 0 { budget } else { self.limit(budget, self.solo_nodes) };
        let run = Run::new(&self.table, &self.monitor, &self.nodes);
        let work = |thread: &mut Thread, budget, virtual_losses: Option<&VirtualLosses>| {
            let mut worker = Worker::new(&run, budget, virtual_losses);
            let result = search(&mut worker, thread.scratch());
            thread.nodes += worker.finish();
            result
        };
        let (own, others) = self.threads.split_at_mut(1);
        let result = work(&mut own[0], solo, None);
        if result.is_ok() || budget.is_spent(self.nodes.load(Relaxed), &self.monitor) {
            return result;
        }
        let start_helpers = || {
            let helpers = rayon::ThreadPoolBuilder::new().num_threads(helper_count).build().ok()?;
            Some((helpers, VirtualLosses::new()))
        };
        let Some((helpers, virtual_losses)) = self.helpers.get_or_init(start_helpers) else {
            return work(&mut own[0], budget, None);
        };
        let first = OnceLock::new();
        let race = |thread: &mut Thread| {
            if let Ok(result) = work(thread, budget, Some(virtual_losses)) {
                first.get_or_init(|| result);
                run.finish();
            }
        };
        helpers.in_place_scope(|scope| {
            for thread in others {
                scope.spawn(|_| race(thread));
            }
            race(&mut own[0]);
        });
        first.into_inner().ok_or(Stopped)
    }
}
