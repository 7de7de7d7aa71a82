//! Takes a command through its positions: one from the command line, or the rows of a file.

use super::input::{Entry, Input};
use super::options::PositionOptions;
use super::output::{self, Cell, Output, OutputOptions};
use super::progress::Progress;
use super::status::{self, bad_input};
use anyhow::Result;
use std::path::Path;
use std::time::Duration;
use uttt::Monitor;
use uttt::render::words;

pub struct Batch {
    input: Input,
    pub output: Output,
    pub progress: Progress,
    monitor: Monitor,
}

impl Batch {
    /// Opens input and output. Rows will start with `position` and `rules`, after any `id`, and
    /// go on with `columns`.
    pub fn open(
        (positions, output): (&PositionOptions, &OutputOptions),
        columns: &[&'static str],
        budget: Option<Duration>,
        monitor: &Monitor,
    ) -> Result<Self> {
        output::protect(
            "--output",
            output.path(),
            &[("the input file", positions.input.as_deref())],
        )?;
        Self::with_input(Input::open(positions, monitor)?, output, columns, budget, monitor)
    }

    pub fn with_input(
        input: Input,
        output: &OutputOptions,
        columns: &[&'static str],
        budget: Option<Duration>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let id = input.has_ids().then_some("id");
        let columns =
            id.into_iter().chain(["position", "rules"]).chain(columns.iter().copied()).collect();
        let output = Output::open(output, columns)?;
        Ok(Self {
            input,
            output,
            progress: Progress::start(monitor, budget),
            monitor: monitor.clone(),
        })
    }

    /// Whether the positions come from a file.
    pub const fn is_many(&self) -> bool {
        self.input.name().is_some()
    }

    /// Calls `job` for each good row and reports each bad one, then ends the output.
    pub fn run(self, job: impl FnMut(&mut Self, &Entry) -> Result<()>) -> Result<()> {
        self.run_then(job, |_| ())
    }

    /// As [`Batch::run`], with a last word before the output ends.
    pub fn run_then(
        mut self,
        job: impl FnMut(&mut Self, &Entry) -> Result<()>,
        conclude: impl FnOnce(&mut Output),
    ) -> Result<()> {
        let result = self.each_row(job);
        let Self { mut output, progress, monitor, .. } = self;
        drop(progress);
        conclude(&mut output);
        let finished = output.finish(result.is_ok() && !monitor.is_interrupted());
        result.and(finished)
    }

    fn each_row(&mut self, mut job: impl FnMut(&mut Self, &Entry) -> Result<()>) -> Result<()> {
        let mut bad_rows = 0;
        while let Some(row) = self.input.next_row()? {
            if self.is_many() {
                self.progress.begin(|| format!("line {}", row.line));
            }
            let done = row.entry.map_err(bad_input).and_then(|entry| job(self, &entry));
            self.flush()?;
            match (done, self.input.name()) {
                (Err(error), Some(name)) if status::is_bad_input(&error) => {
                    bad_rows += 1;
                    self.progress.suspend(|| {
                        status::tell("error", format!("{name}, line {}: {error}", row.line));
                    });
                }
                (done, _) => done?,
            }
        }
        match bad_rows {
            0 => Ok(()),
            _ => Err(bad_input(format!(
                "{} skipped",
                words::counted(bad_rows, "bad row was", "bad rows were")
            ))),
        }
    }

    /// Adds a row about `entry`.
    pub fn row(&mut self, entry: &Entry, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        let leading = [Cell::text(entry.position), Cell::text(entry.position.rules())];
        let cells: Vec<Cell> =
            entry.id.iter().map(Cell::text).chain(leading).chain(cells).collect();
        self.output.row(&cells)
    }

    /// In text, names the position of a batch that the next lines are about.
    pub fn heading(&mut self, entry: &Entry) {
        if self.is_many() {
            self.output.text(&format!("{}\n", entry.title()));
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.progress.suspend(|| self.output.flush())
    }

    /// Passes on the solver's warnings while the work goes on.
    pub fn warn(&self, solver: &mut uttt::Solver) {
        let warnings = solver.take_warnings();
        if !warnings.is_empty() {
            self.progress.suspend(|| status::warn_all(warnings));
        }
    }
}

/// Refuses an `--output` that is the cache.
pub fn protect_cache(output: &OutputOptions, cache: Option<&Path>) -> Result<()> {
    output::protect("--output", output.path(), &[("the cache", cache)])
}
