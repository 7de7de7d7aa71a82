//! The threads of a search, and what each of them works with.

use super::crowd::Crowd;
use super::endgame::Endgame;
use super::estimate::Candidate;
use super::expansion::Child;
use super::{Answer, Limit, Monitor, Stopped, Table};
use crate::eval::{Evaluator, InstructionSet, Networks};
use crate::game::State;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

/// Nodes between looks at the clock and the other threads.
const POLL_INTERVAL: u64 = 512;
/// One thread searches this long before it wakes the others, which most searches never need.
const SOLO_NODES: u64 = 4096;

/// What a thread keeps from one search to the next.
struct Equipment {
    evaluator: Evaluator,
    children: Vec<Child>,
    endgame: Endgame,
    play_evaluator: Evaluator,
    candidates: Vec<Candidate>,
}

/// A table and the threads that search with it.
pub struct Team {
    table: Table,
    equipment: Vec<Equipment>,
    /// All threads but the caller's. They start when first needed, and if they cannot, the
    /// caller searches alone.
    helpers: OnceLock<Option<(ThreadPool, Crowd)>>,
    monitor: Monitor,
    nodes: AtomicU64,
}

impl Team {
    /// The most memory that a thread takes beside the table: its equipment and its stacks.
    pub const BYTES_PER_THREAD: usize = 2 * Evaluator::BYTES + Endgame::BYTES + (256 << 10);

    pub fn new(
        threads: usize,
        table_bytes: usize,
        networks: Networks,
        instruction_set: InstructionSet,
        monitor: Monitor,
    ) -> io::Result<Self> {
        let equip = |_| Equipment {
            evaluator: Evaluator::new(networks.proof, instruction_set),
            children: vec![],
            endgame: Endgame::new(networks.proof, instruction_set),
            play_evaluator: Evaluator::new(networks.play, instruction_set),
            candidates: vec![],
        };
        Ok(Self {
            table: Table::new(table_bytes)?,
            equipment: (0..threads.max(1)).map(equip).collect(),
            helpers: OnceLock::new(),
            monitor,
            nodes: AtomicU64::new(0),
        })
    }

    /// The nodes that this team has ever searched.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn has_reached(&self, limit: Limit) -> bool {
        limit.is_reached(self.nodes(), &self.monitor)
    }

    pub const fn monitor(&self) -> &Monitor {
        &self.monitor
    }

    pub const fn table(&self) -> &Table {
        &self.table
    }

    pub fn clear_table(&mut self) {
        self.table.clear();
        for equipment in &mut self.equipment {
            equipment.endgame.clear();
        }
    }

    /// The calling thread's evaluator of the play network.
    pub fn play_evaluator(&mut self) -> &mut Evaluator {
        &mut self.equipment[0].play_evaluator
    }

    /// The calling thread's evaluator of the proof network.
    pub fn evaluator(&mut self) -> &mut Evaluator {
        &mut self.equipment[0].evaluator
    }

    /// Runs `search` on every thread and returns the first result. The table carries its progress
    /// from one call to the next.
    pub fn run<R: Send + Sync>(
        &mut self,
        limit: Limit,
        search: impl Fn(&mut Worker) -> Result<R, Stopped> + Sync,
    ) -> Result<R, Stopped> {
        let helper_count = self.equipment.len() - 1;
        let Self { table, equipment, helpers, monitor, nodes } = self;
        let (own, others) = equipment.split_at_mut(1);
        let finished = AtomicBool::new(false);
        let work = |equipment: &mut Equipment, limit: Limit, crowd: Option<&Crowd>| {
            let Equipment { evaluator, children, endgame, play_evaluator, candidates } = equipment;
            children.clear();
            let pace = Pace {
                limit,
                monitor,
                team_nodes: nodes,
                finished: &finished,
                nodes: 0,
                reported: 0,
                next_poll: 0,
                last_node: 0,
            };
            let mut worker = Worker {
                table,
                crowd,
                evaluator,
                children,
                endgame,
                play_evaluator,
                candidates,
                pace,
            };
            let result = search(&mut worker);
            worker.report();
            result
        };
        let solo =
            if helper_count == 0 { limit } else { limit.at_most(nodes.load(Relaxed), SOLO_NODES) };
        let result = work(&mut own[0], solo, None);
        if result.is_ok() || limit.is_reached(nodes.load(Relaxed), monitor) {
            return result;
        }
        let start_helpers = || {
            Some((ThreadPoolBuilder::new().num_threads(helper_count).build().ok()?, Crowd::new()))
        };
        let Some((pool, crowd)) = helpers.get_or_init(start_helpers) else {
            return work(&mut own[0], limit, None);
        };
        let first = OnceLock::new();
        let race = |equipment: &mut Equipment| {
            if let Ok(result) = work(equipment, limit, Some(crowd)) {
                first.get_or_init(|| result);
                finished.store(true, Relaxed);
            }
        };
        pool.in_place_scope(|scope| {
            for equipment in others {
                scope.spawn(|_| race(equipment));
            }
            race(&mut own[0]);
        });
        first.into_inner().ok_or(Stopped)
    }
}

struct Pace<'a> {
    limit: Limit,
    monitor: &'a Monitor,
    team_nodes: &'a AtomicU64,
    finished: &'a AtomicBool,
    nodes: u64,
    reported: u64,
    next_poll: u64,
    /// The count at which this thread alone would exhaust the limit.
    last_node: u64,
}

/// One thread's view of a running search.
pub struct Worker<'a> {
    pub(super) table: &'a Table,
    /// `None` when this thread searches alone.
    pub(super) crowd: Option<&'a Crowd>,
    pub(super) evaluator: &'a mut Evaluator,
    /// The children of every node on the current path, as a stack.
    pub(super) children: &'a mut Vec<Child>,
    endgame: &'a mut Endgame,
    pub(super) play_evaluator: &'a mut Evaluator,
    /// The same stack for the estimating search.
    pub(super) candidates: &'a mut Vec<Candidate>,
    pace: Pace<'a>,
}

impl Worker<'_> {
    /// The nodes that this thread has counted in this search.
    #[inline]
    pub(super) const fn nodes(&self) -> u64 {
        self.pace.nodes
    }

    /// The nodes counted since an earlier reading of [`Worker::nodes`].
    #[inline]
    pub(super) const fn work_since(&self, nodes: u64) -> f32 {
        (self.pace.nodes - nodes) as i64 as f32
    }

    /// Counts a node, unless it is time to stop.
    #[inline]
    pub(super) fn count_node(&mut self) -> Result<(), Stopped> {
        if self.pace.nodes >= self.pace.next_poll {
            self.poll()?;
        }
        self.pace.nodes += 1;
        Ok(())
    }

    /// As [`Endgame::solve`], with its nodes counted and kept within the limit.
    #[inline]
    pub(super) fn try_endgame(
        &mut self,
        state: &State,
        nodes: u32,
    ) -> Result<Option<Answer>, Stopped> {
        if self.pace.nodes >= self.pace.next_poll {
            self.poll()?;
        }
        let allowed = (self.pace.last_node - self.pace.nodes).min(nodes.into());
        let (answer, used) = self.endgame.solve(state, allowed as u32);
        self.pace.nodes += u64::from(used);
        Ok(answer)
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.report();
        let pace = &mut self.pace;
        let team_nodes = pace.team_nodes.load(Relaxed);
        if pace.finished.load(Relaxed) || pace.limit.is_reached(team_nodes, pace.monitor) {
            return Err(Stopped);
        }
        pace.last_node = pace.nodes.saturating_add(pace.limit.last_node - team_nodes);
        pace.next_poll = pace.last_node.min(pace.nodes + POLL_INTERVAL);
        Ok(())
    }

    fn report(&mut self) {
        let pace = &mut self.pace;
        let new_nodes = pace.nodes - std::mem::replace(&mut pace.reported, pace.nodes);
        pace.team_nodes.fetch_add(new_nodes, Relaxed);
        pace.monitor.add_nodes(new_nodes);
        self.table.count_nodes(new_nodes, || pace.limit.is_out_of_time(pace.monitor));
    }
}
