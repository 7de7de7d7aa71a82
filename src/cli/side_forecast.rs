//! A forecast beside a long `solve`, which tells how far along that seems and what budget would do.
//! It has a small solver of its own, so the search goes just as it would without it.

use super::forecast::DEFAULT_TIME;
use crate::render;
use crate::{Forecast, Monitor, Position, Query, Settings, Solution, Solver};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// Most searches end sooner. They need none, and it would take a core from them.
const DELAY: Duration = Duration::from_secs(2);
const MEMORY: u64 = 4 << 20;
/// No budget is suggested that is longer.
const LONGEST_WAIT: f64 = 6.0 * 3600.0;

pub struct SideForecast {
    /// A message starts the forecast at once, and dropping this calls it off.
    start: Sender<()>,
    monitor: Monitor,
    has_node_limit: bool,
    thread: Option<JoinHandle<Option<Forecast>>>,
}

impl SideForecast {
    /// The forecast also goes to `shown`.
    pub fn start(position: Position, query: &Query, shown: Arc<Mutex<Option<Forecast>>>) -> Self {
        let (monitor, (start, started)) = (Monitor::default(), mpsc::channel());
        let settings =
            Settings::default().with_threads(1).with_memory(MEMORY).with_monitor(&monitor);
        let time = query.time.map_or(DEFAULT_TIME, |whole| DEFAULT_TIME.min(whole / 5));
        let delay = query.time.map_or(DELAY, |whole| DELAY.min(whole / 4));
        let has_node_limit = query.nodes.is_some();
        let query = Query::default().with_time(time).with_ask(query.ask);
        let forecast = move || {
            if started.recv_timeout(delay) == Err(RecvTimeoutError::Disconnected) {
                return None;
            }
            let forecast = Solver::new(&settings).ok()?.forecast(&position, &query);
            if !settings.monitor.is_interrupted() {
                *shown.lock().ok()? = Some(forecast);
            }
            Some(forecast)
        };
        Self { start, monitor, has_node_limit, thread: thread::Builder::new().spawn(forecast).ok() }
    }

    /// For a search that has taken `time` and found no answer. It waits only for the fewest samples,
    /// and has no advice if no budget that somebody would wait for is likely to do.
    pub fn advice(mut self, solution: &Solution, time: Duration) -> Option<String> {
        self.monitor.interrupt();
        let _ = self.start.send(());
        let mut forecast = self.thread.take()?.join().ok()??.after(solution.nodes);
        if solution.nodes > 100_000 {
            forecast.seconds = time.as_secs_f64() * forecast.nodes / solution.nodes as f64;
        }
        let ample = 1.2 * forecast.seconds * forecast.nodes_high / forecast.nodes;
        let budget = match ample {
            ..LONGEST_WAIT if self.has_node_limit => {
                format!(
                    " So --nodes {:.0} would probably do.",
                    (forecast.nodes_high / 1e4).ceil() * 1e4
                )
            }
            ..100.0 => format!(" So --time {}s would probably do.", ample.ceil()),
            ..LONGEST_WAIT => format!(" So --time {}m would probably do.", (ample / 60.0).ceil()),
            _ => return None,
        };
        Some(format!("{}{budget}\n", render::forecast::text(&forecast)))
    }
}

impl Drop for SideForecast {
    fn drop(&mut self) {
        self.monitor.interrupt();
    }
}
