//! The threads of a search, and the table that they share.

use super::tuning::threads::SOLO_NODES;
use super::virtual_loss::VirtualLosses;
use super::worker::{Run, Worker};
use super::{Budget, Stopped, Table};
use crate::Monitor;
use crate::eval::{InstructionSet, Networks};
use std::any::Any;
use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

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
    fn new(networks: &Networks, instruction_set: InstructionSet) -> Self {
        Self { networks: networks.clone(), instruction_set, scratches: vec![], nodes: 0 }
    }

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
    /// Shared only during [`ThreadPool::split`].
    table: Arc<Table>,
    /// The caller's own comes first.
    threads: Vec<Thread>,
    /// All threads but the caller's. They start when first needed, and if they cannot, the
    /// caller searches alone.
    helpers: OnceLock<Option<(rayon::ThreadPool, VirtualLosses)>>,
    monitor: Monitor,
    nodes: AtomicU64,
    pub(super) solo_nodes: u64,
    is_halted: bool,
    /// A limit beyond all budgets. The work within it goes just as it would without it.
    trial: Option<Budget>,
    /// The size of the table before some of its memory was lent.
    whole_bytes: Option<usize>,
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
        let threads = (0..threads.max(1)).map(|_| Thread::new(networks, instruction_set));
        Ok(Self::of_parts(threads.collect(), Table::new(table_bytes)?.into(), monitor))
    }

    fn of_parts(threads: Vec<Thread>, table: Arc<Table>, monitor: Monitor) -> Self {
        Self {
            table,
            threads,
            helpers: OnceLock::new(),
            monitor,
            nodes: AtomicU64::new(0),
            solo_nodes: SOLO_NODES,
            is_halted: false,
            trial: None,
            whole_bytes: None,
        }
    }

    /// Pools of one thread each, in the place of this pool's threads, or none if fewer than two fit
    /// in half of its memory. Its own table shrinks by what they take, until [`ThreadPool::take_back`].
    pub fn lend(&mut self, table_bytes: usize) -> Vec<Self> {
        let (whole, part) = (self.table.bytes(), self.table.bytes_of_stage(table_bytes));
        let bytes_of_each = part + Self::BYTES_PER_THREAD;
        let count = self.threads.len().min(whole / 2 / bytes_of_each);
        if count < 2 {
            return vec![];
        }
        let Thread { networks, instruction_set, .. } = &self.threads[0];
        let pool = |_| {
            let table = self.table.first_stages(part)?;
            Ok(Self::of_parts(
                vec![Thread::new(networks, *instruction_set)],
                table.into(),
                self.monitor.clone(),
            ))
        };
        let pools: io::Result<Vec<Self>> = (0..count).map(pool).collect();
        let pools = pools.unwrap_or_default();
        if !pools.is_empty() {
            self.own_table().resize(whole - count * bytes_of_each);
            self.whole_bytes = Some(whole);
        }
        pools
    }

    pub fn take_back(&mut self) {
        if let Some(bytes) = self.whole_bytes.take() {
            self.own_table().resize(bytes);
        }
    }

    pub const fn set_trial(&mut self, limit: Budget) {
        self.trial = Some(limit);
    }

    pub fn has_failed_trial(&self) -> bool {
        self.trial.is_some_and(|limit| limit.is_spent(self.nodes(), &self.monitor))
    }

    /// The nodes that this pool has ever searched.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn nodes_by_thread(&self) -> Vec<u64> {
        self.threads.iter().map(|thread| thread.nodes).collect()
    }

    pub fn has_spent(&self, budget: Budget) -> bool {
        self.is_halted || self.has_failed_trial() || budget.is_spent(self.nodes(), &self.monitor)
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

    pub fn table(&self) -> &Table {
        &self.table
    }

    fn own_table(&mut self) -> &mut Table {
        Arc::get_mut(&mut self.table).expect("the parts of a split pool only search")
    }

    /// Gives `work` each thread as a pool of its own, all with this table.
    pub fn split<R>(&mut self, work: impl FnOnce(&mut [Self]) -> R) -> R {
        let part = |thread| Self::of_parts(vec![thread], self.table.clone(), self.monitor.clone());
        let mut parts: Vec<Self> =
            std::mem::take(&mut self.threads).into_iter().map(part).collect();
        let result = work(&mut parts);
        for part in parts {
            self.nodes.fetch_add(part.nodes(), Relaxed);
            self.threads.extend(part.threads);
        }
        result
    }

    pub fn clear_table(&mut self) {
        self.own_table().clear();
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
        if self.is_halted || self.has_failed_trial() {
            return Err(Stopped);
        }
        let budget = self.trial.map_or(budget, |limit| budget.within(limit));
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
