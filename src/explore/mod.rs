//! The server of the analysis board.
//!
//! The page drives all work. A request for values runs one short slice, and a longer job lasts only
//! while the page keeps asking after it. So a closed or idle page costs nothing.

mod analyst;
mod api;
mod book;
mod http;
mod jobs;
mod reading;

use crate::render::web;
use crate::{Cache, Game, Monitor, Position, Rules, Settings, SettingsError, render};
use analyst::Analyst;
use jobs::Jobs;
use serde_json::json;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often the server looks for an interruption and for jobs that nobody waits for.
const TICK: Duration = Duration::from_millis(250);

/// What the page starts with.
pub struct Opening {
    pub game: Game,
    /// To be played as puzzles.
    pub puzzles: Vec<Position>,
    /// How long a position is searched before the page rests. `None` is no limit.
    pub time: Option<Duration>,
}

pub struct Explorer(Arc<Server>);

struct Server {
    page: String,
    puzzles: Vec<Position>,
    analyst: Analyst,
    jobs: Jobs,
}

impl Explorer {
    /// Half of the memory is for the values of moves, and half for longer jobs.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn new(
        opening: Opening,
        settings: &Settings,
        cache: Option<&Cache>,
    ) -> Result<Self, SettingsError> {
        let jobs = Jobs::new(settings.share(2 * jobs::AT_ONCE)?, cache.cloned());
        let analyst = Analyst::new(settings.share(2)?, cache.cloned())?;
        let rules = |rules: &Rules| json!({ "name": rules.name(), "text": render::words::rules(*rules)[2] });
        let page = web::explore_page(&json!({
            "game": web::data::game(&opening.game),
            "puzzleCount": opening.puzzles.len(),
            "seconds": opening.time.map(|time| time.as_secs_f64()),
            "ruleSets": Rules::ALL.iter().map(rules).collect::<Vec<_>>(),
            "notations": crate::MoveNotation::ALL.iter().map(|notation| notation.name()).collect::<Vec<_>>(),
            "topLevel": crate::Level::TOP.number(),
        }));
        Ok(Self(Arc::new(Server { page, puzzles: opening.puzzles, analyst, jobs })))
    }

    /// Starts to answer on loopback, and returns the address. With no port, it takes a free one.
    ///
    /// # Errors
    /// If the port cannot be had.
    pub fn listen(&self, port: Option<u16>) -> io::Result<String> {
        http::listen(&self.0, port).map(|port| format!("http://127.0.0.1:{port}/"))
    }

    /// Keeps house until the monitor is interrupted, then ends all work and lets go of the cache.
    pub fn run(self, monitor: &Monitor, warn: impl Fn(Vec<String>)) {
        let Server { analyst, jobs, .. } = &*self.0;
        while !monitor.is_interrupted() {
            std::thread::sleep(TICK);
            warn(jobs.drop_abandoned());
            warn(analyst.take_warnings());
        }
        warn(jobs.stop());
        warn(analyst.stop());
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
