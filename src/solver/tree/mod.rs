//! One proof on many machines: a proof-number search whose leaves are jobs.

mod graph;
mod job;

pub use job::{Job, JobError, Report};

use super::inquiry::Inquiry;
use super::ledger::fact_of;
use super::{Ask, Query, Solution, Solver};
use crate::game::{ExactKey, Position, State};
use crate::search::{Answer, Limit, Monitor, Status, estimate};
use graph::{Graph, Id, Node};

/// A leaf is split untried if its proof is forecast to take more than this share of a job's nodes.
const LARGEST_FORECAST: f32 = 0.5;

/// The top of a proof. It hands out [`Job`]s, which [`Solver::work`] can do anywhere and in any
/// order, and takes their [`Report`]s on trust. They and its [splits](ProofTree::take_splits)
/// rebuild it.
///
/// ```
/// use uttt::{Ask, Position, Settings, Solver, Value};
///
/// let position: Position = "O;.X.O..@.O;X....XX.O/......XXX/...X.XX.X/.O..OX.O./...XOO..X/\
///                           O.OOXXXO./.OO..O.../..O.XO.X./OOOX.....".parse()?;
/// let (mut driver, mut worker) = (Solver::new(&Settings::default())?, Solver::new(&Settings::default())?);
/// let mut tree = driver.proof_tree(&position, Ask::Result, 1000);
/// while let Some(job) = tree.next_job() {
///     tree.record(&worker.work(&job))?;
/// }
/// assert_eq!(tree.solution().value, Value::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ProofTree<'a> {
    graph: Graph<'a>,
    /// The root, with an estimate and with the questions that were open at first.
    start: Inquiry,
    ask: Ask,
    monitor: Monitor,
    job_nodes: u64,
    jobs_done: u64,
    out: Vec<(Id, Job)>,
    splits: Vec<Report>,
}

impl Solver {
    /// A tree whose jobs get `job_nodes` each. It reads this solver's cache.
    pub fn proof_tree(&mut self, position: &Position, ask: Ask, job_nodes: u64) -> ProofTree<'_> {
        let mut session = self.session(&Query { time: None, ..Query::default() });
        let mut start = session.open(*position, ask);
        for attacker in start.questions.clone() {
            // The static rules answer this, but only a search names the move.
            if State::new(position, attacker).foregone().is_some()
                && let Ok(fact) = session.ask(position, attacker, Limit::NONE)
            {
                start.learn(fact);
            }
        }
        if position.outcome().is_none() {
            start.estimate = estimate::search(&mut self.team, position, 1, Limit::NONE).ok();
        }
        let monitor = self.team.monitor().clone();
        let graph = Graph::new(self.team.evaluator(), self.cache.as_ref());
        ProofTree {
            graph,
            start,
            ask,
            monitor,
            job_nodes,
            jobs_done: 0,
            out: vec![],
            splits: vec![],
        }
    }
}

impl ProofTree<'_> {
    /// The next job, which counts as out until it is recorded or withdrawn. `None` if the result is
    /// proved, or if the jobs that are out are expected to prove it, or after an interruption.
    pub fn next_job(&mut self) -> Option<Job> {
        loop {
            let root = self.hopeful_root().filter(|_| !self.monitor.is_interrupted())?;
            let (id, job) = self.most_proving(root);
            let state = State::new(&job.position(), job.attacker);
            if self.graph.evaluator.assess(&state).expected_work()
                > LARGEST_FORECAST * self.job_nodes as f32
            {
                self.graph.split(id);
                self.splits.push(Report { job, nodes: 0, answer: None, children: vec![] });
            } else {
                self.set_busy(id, true);
                self.out.push((id, job.clone()));
                return Some(job);
            }
        }
    }

    /// A report of no nodes for each leaf that was split untried since the last call.
    pub fn take_splits(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.splits)
    }

    /// The reports with some nodes that have been recorded.
    pub const fn jobs_done(&self) -> u64 {
        self.jobs_done
    }

    /// Takes a report, also of a job that an earlier tree for this position gave out. A position
    /// that came back unproved is split into its moves.
    ///
    /// # Errors
    /// If the report is about another position, or contradicts what is known.
    pub fn record(&mut self, report: &Report) -> Result<(), JobError> {
        let &Job { root, attacker, ref path, .. } = &report.job;
        if root != self.start.position {
            return Err(JobError("the report is about another position or rule set".into()));
        }
        let (mut position, mut id) = (root, self.graph.node(&root, attacker));
        for &mv in path {
            self.graph.split(id);
            position = position.after(mv);
            id = self.graph.node(&position, attacker);
        }
        self.start.nodes = self.start.nodes.saturating_add(report.nodes);
        self.jobs_done += u64::from(report.nodes > 0);
        self.out.retain(|(out, _)| *out != id);
        self.set_busy(id, false);
        let work = report.nodes as f32;
        match report.answer {
            Some(answer) => self.graph.settle(&position, attacker, answer, work),
            None => self.graph.split(id),
        }
        for &(mv, status) in &report.children {
            let next = position.after(mv);
            match status {
                Status::Solved(answer) => {
                    self.graph.settle(&next, attacker, answer, work / 10.0);
                }
                Status::Open(numbers) => {
                    let child = self.graph.node(&next, attacker);
                    self.graph.nodes[child].guess = numbers;
                    self.graph.update(child);
                }
            }
        }
        if self.graph.is_contradictory {
            return Err(JobError("the report contradicts an earlier one, or the cache".into()));
        }
        Ok(())
    }

    /// Adds the results since the last call to the solver's cache, unless any contradict each other.
    pub fn save(&mut self) {
        self.graph.save();
    }

    /// Withdraws and returns the jobs that are out but can no longer change the result.
    pub fn withdraw_needless(&mut self) -> Vec<Job> {
        let roots = self.roots();
        let needless: Vec<(Id, Job)> =
            self.out.extract_if(.., |(id, _)| !self.graph.matters(*id, &roots)).collect();
        for &(id, _) in &needless {
            self.set_busy(id, false);
        }
        needless.into_iter().map(|(_, job)| job).collect()
    }

    /// The number of jobs that are out.
    pub const fn jobs_out(&self) -> usize {
        self.out.len()
    }

    /// What is proved so far, with the nodes of all reports. Its line has one move at most, and its
    /// estimate rests on no search.
    pub fn solution(&mut self) -> Solution {
        let mut inquiry = self.inquiry();
        inquiry.keep_to(self.ask);
        let any_move =
            inquiry.estimate.as_ref().and_then(|estimate| estimate.line.first().copied());
        inquiry.line = inquiry.fact.best.or(any_move).into_iter().collect();
        inquiry.into_solution()
    }

    fn inquiry(&mut self) -> Inquiry {
        let mut inquiry = self.start.clone();
        for &attacker in &self.start.questions {
            let id = self.graph.node(&inquiry.position, attacker);
            let Node { succeeds, best, .. } = self.graph.nodes[id];
            let answer = if succeeds == Some(false) {
                Some(Answer::Fails)
            } else {
                best.map(Answer::Succeeds)
            };
            if let Some(answer) = answer {
                inquiry.learn(fact_of(&inquiry.position, attacker, answer));
            }
        }
        inquiry
    }

    /// The nodes of the questions that are still open, the likelier first.
    fn roots(&mut self) -> Vec<Id> {
        let Inquiry { position, questions, .. } = self.inquiry();
        questions.into_iter().map(|attacker| self.graph.node(&position, attacker)).collect()
    }

    /// The first root that needs more jobs, unless one before it is hoped to be a win.
    fn hopeful_root(&mut self) -> Option<Id> {
        for root in self.roots() {
            let Node { hoped, attacker, position, .. } = self.graph.nodes[root];
            if !hoped.is_solved() {
                return Some(root);
            } else if (hoped.success == 0.0) == (attacker == position.side_to_move()) {
                break;
            }
        }
        None
    }

    /// Follows the children that look cheapest to refute, down to a leaf.
    fn most_proving(&self, root: Id) -> (Id, Job) {
        let nodes = &self.graph.nodes;
        let (mut id, mut position) = (root, self.start.position);
        let attacker = nodes[root].attacker;
        let mut job = Job { root: position, attacker, nodes: self.job_nodes, path: vec![] };
        let price = |&&(_, child): &&(_, Id)| nodes[child].hoped.failure.to_bits();
        while let Some(&(mv, child)) = nodes[id].children.iter().min_by_key(price) {
            // The path may run through a mirror image of the node's own position.
            let (own, ours) =
                (ExactKey::canonical(&nodes[id].position).1, ExactKey::canonical(&position).1);
            let mv = ours.inverse().of_move(own.of_move(mv));
            job.path.push(mv);
            (id, position) = (child, position.after(mv));
        }
        (id, job)
    }

    fn set_busy(&mut self, id: Id, is_busy: bool) {
        self.graph.nodes[id].is_busy = is_busy;
        self.graph.update(id);
    }
}
