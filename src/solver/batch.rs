//! Many positions at once: the easy ones side by side, and a hard one on all the threads.
//!
//! Each thread takes the next row and tries it with a small solver of its own. The caller's thread
//! hands on the results in their order. When it comes to a row whose trial ran out, the others
//! wait while it does that row again with the whole solver.

use super::{Query, Solver};
use crate::game::Contradiction;
use crate::search::{Budget, ThreadPool};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, PoisonError, RwLock};
use std::thread;
use std::time::{Duration, Instant};

/// A row is hard if it needs more nodes than this, or more than this share of its time.
const TRIAL_NODES: u64 = 1 << 20;
const TRIAL_SHARE: f64 = 0.1;
/// A trial's table need not grow beyond this.
const TRIAL_TABLE_BYTES: usize = 16 << 20;
/// The rows for each thread that may be done before an earlier one is handed on.
const ROWS_AHEAD: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rows {
    MostlyEasy,
    /// Each spends its whole budget, so none is cut short for being hard.
    AllLong,
}

struct Trial<Row, Output> {
    row: Row,
    /// `None` if the row is hard.
    output: Option<Output>,
    time: Duration,
    contradictions: Vec<Contradiction>,
}

/// Each row's place in the order of the results, where its trial will arrive.
type Places<Row, Output> = SyncSender<Receiver<Trial<Row, Output>>>;

impl Solver {
    /// Runs `job` for each row, and gives `report` the outputs in the order of the rows, each with
    /// the time that it took. Easy rows run side by side, one to a thread. The job of a hard row is
    /// cut short, its output is dropped, and it runs again on all the threads with the time that is
    /// left. So a job must use the solver and the query that it is given.
    ///
    /// After an interruption, the row that it cut short is the last to be reported.
    ///
    /// ```
    /// use uttt::{Position, Query, Settings, Solver};
    ///
    /// let (mut solver, mut depths) = (Solver::new(&Settings::default())?, vec![]);
    /// solver.batch(
    ///     ["ee", "ee ea", "ee ea ac"].into_iter().flat_map(str::parse::<Position>),
    ///     &Query::default().with_depth(3),
    ///     |solver, position, query| solver.solve(position, query),
    ///     |_solver, _position, solution, _time| std::io::Result::Ok(depths.push(solution.depth)),
    /// )?;
    /// assert_eq!(depths, [Some(3); 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// The first error of `report`, as soon as no thread is waiting for `rows` to give a row.
    pub fn batch<Row: Send, Output: Send, Error>(
        &mut self,
        rows: impl Iterator<Item = Row> + Send,
        query: &Query,
        job: impl Fn(&mut Self, &Row, &Query) -> Output + Sync,
        report: impl FnMut(&mut Self, Row, Output, Duration) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.side_by_side(rows, query, Rows::MostlyEasy, job, report)
    }

    pub(crate) fn side_by_side<Row: Send, Output: Send, Error>(
        &mut self,
        rows: impl Iterator<Item = Row> + Send,
        query: &Query,
        kind: Rows,
        job: impl Fn(&mut Self, &Row, &Query) -> Output + Sync,
        mut report: impl FnMut(&mut Self, Row, Output, Duration) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (rows, cores) = (Mutex::new(rows.fuse()), RwLock::new(()));
        let pools = self.pool.lend(match kind {
            Rows::MostlyEasy => TRIAL_TABLE_BYTES,
            Rows::AllLong => self.pool.table().bytes() / 4 / self.pool.nodes_by_thread().len(),
        });
        let result = thread::scope(|scope| {
            let (places, in_order) = mpsc::sync_channel(ROWS_AHEAD * pools.len());
            let mut has_workers = false;
            for pool in pools {
                let (mut solver, places) = (self.beside(pool), places.clone());
                let (rows, cores, job) = (&rows, &cores, &job);
                // The rows of a thread that cannot start go to the others.
                let worker = thread::Builder::new().spawn_scoped(scope, move || {
                    while let Some((row, place)) = take_row(rows, &places) {
                        let _one_core = cores.read();
                        let _ = place.send(solver.try_row(row, query, kind, job));
                    }
                });
                has_workers |= worker.is_ok();
            }
            drop(places);
            let tried = in_order.into_iter().map_while(|place| place.recv().ok());
            let untried = std::iter::from_fn(|| {
                let row = rows.lock().unwrap_or_else(PoisonError::into_inner).next()?;
                Some(Trial { row, output: None, time: Duration::ZERO, contradictions: vec![] })
            });
            for Trial { row, output, mut time, contradictions } in
                tried.chain(untried.take(if has_workers { 0 } else { usize::MAX }))
            {
                self.contradictions.extend(contradictions);
                let mut is_last = false;
                let output = output.unwrap_or_else(|| {
                    let (_all_cores, start) = (cores.write(), Instant::now());
                    let rest = query.with_time(query.time.map(|whole| whole.saturating_sub(time)));
                    self.follows_trial = has_workers;
                    let output = job(self, &row, &rest);
                    self.follows_trial = false;
                    time += start.elapsed();
                    is_last = self.pool.monitor().is_interrupted();
                    output
                });
                report(self, row, output, time)?;
                if is_last {
                    break;
                }
            }
            Ok(())
        });
        self.pool.take_back();
        result
    }

    fn beside(&self, pool: ThreadPool) -> Self {
        let (networks, cache) = (self.networks.clone(), self.cache.clone());
        Self { pool, networks, cache, contradictions: vec![], ..*self }
    }

    fn try_row<Row, Output>(
        &mut self,
        row: Row,
        query: &Query,
        kind: Rows,
        job: impl Fn(&mut Self, &Row, &Query) -> Output,
    ) -> Trial<Row, Output> {
        let start = Instant::now();
        let deadline = query.time.and_then(|time| start.checked_add(time.mul_f64(TRIAL_SHARE)));
        let limit = self.pool.limit(Budget { deadline, ..Budget::UNLIMITED }, TRIAL_NODES);
        self.pool.set_trial(if kind == Rows::AllLong { Budget::UNLIMITED } else { limit });
        let output = Some(job(self, &row, query)).filter(|_| !self.pool.has_failed_trial());
        let contradictions = std::mem::take(&mut self.contradictions);
        Trial { row, output, time: start.elapsed(), contradictions }
    }
}

/// `None` once the rows have ended, or nobody waits for results.
fn take_row<Row, Output>(
    rows: &Mutex<impl Iterator<Item = Row>>,
    places: &Places<Row, Output>,
) -> Option<(Row, SyncSender<Trial<Row, Output>>)> {
    let (mut rows, (place, awaited)) = (rows.lock().ok()?, mpsc::sync_channel(1));
    places.send(awaited).ok()?;
    Some((rows.next()?, place))
}
