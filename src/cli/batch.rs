//! Takes a command through its positions: one from the command line, or the rows of a file.

use super::game;
use super::input::{Entry, Input, Row};
use super::kept::Kept;
use super::options::{PositionOptions, Timed, ToOption};
use super::output::{self, Cell, Output, OutputOptions};
use super::progress::Progress;
use super::reply::Reply;
use super::resume::{EarlierRows, Note};
use super::status::{self, bad_input};
use anyhow::Result;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use uttt::render::words;
use uttt::{Monitor, MoveNotation, Position, Query, Solver};

pub struct Batch {
    input: Arc<Input>,
    /// One that has been taken from the input, and is still to do.
    next_row: Option<Row>,
    pub output: Output,
    kept: Kept,
    pub progress: Arc<Progress>,
    /// For the moves that are written.
    pub notation: MoveNotation,
    pub has_row_for_each_move: bool,
    /// If each line gets one reply: the rows for the next.
    pub replies: Option<Vec<Vec<Cell>>>,
    /// For a later `--resume`.
    pub note: Option<Note>,
    bad_rows: u64,
    /// The kinds of remark on rows that have been told.
    told: HashSet<String>,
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
        output::protect("--output", output.path(), &[("the input file", positions.file())])?;
        Self::with_input(Input::open(positions, monitor)?, output, columns, budget, monitor)
    }

    pub fn with_input(
        input: Input,
        output: &OutputOptions,
        columns: &[&'static str],
        budget: Option<Duration>,
        monitor: &Monitor,
    ) -> Result<Self> {
        let kept = Kept::id(input.header());
        let output = Output::open(output, kept.names().chain(columns.iter().copied()).collect())?;
        Ok(Self::new(input, (output, kept), budget, monitor))
    }

    pub fn new(
        input: Input,
        (output, kept): (Output, Kept),
        budget: Option<Duration>,
        monitor: &Monitor,
    ) -> Self {
        Self {
            input: input.into(),
            next_row: None,
            notation: MoveNotation::Letters,
            has_row_for_each_move: false,
            replies: None,
            note: None,
            bad_rows: 0,
            told: HashSet::new(),
            output,
            kept,
            progress: Progress::start(monitor, budget).into(),
            monitor: monitor.clone(),
        }
    }

    /// Passes the positions that have all their rows in the output, and tells `count` their own cells, as text.
    pub fn pass(&mut self, mut earlier: EarlierRows, mut count: impl FnMut(String)) -> Result<()> {
        while let Some(row) = self.input.next_row()? {
            let Ok(entry) = &row.entry else {
                self.settle(row, |_, _| Ok(()))?;
                continue;
            };
            let rows = if self.has_row_for_each_move {
                entry.position.legal_moves().count().max(1)
            } else {
                1
            };
            match earlier.pass((&row, entry), (&self.kept.cells(entry), rows), &mut self.output)? {
                // A finished game has no move to count.
                Some(_) if self.has_row_for_each_move && entry.position.outcome().is_some() => {}
                Some(rows) => rows.into_iter().for_each(&mut count),
                None => {
                    self.next_row = Some(row);
                    break;
                }
            }
        }
        if self.monitor.is_interrupted() {
            return Err(bad_input("the output is left as it was"));
        }
        if self.next_row.is_none() {
            earlier.expect_end(&self.output)?;
        }
        self.output.go_on_after(earlier.rows, earlier.bytes)
    }

    pub fn writing_moves(self, to: ToOption) -> Self {
        Self { notation: to.notation(), ..self }
    }

    /// Refuses an option that makes one file for one position.
    pub fn refuse_for_many(&self, option: &str, file: Option<&Path>) -> Result<()> {
        match self.input.name().filter(|_| file.is_some()) {
            Some(name) => {
                Err(bad_input(format!("{option} is for one position, and {name} holds several")))
            }
            None => Ok(()),
        }
    }

    /// Whether the positions come from a file.
    pub fn is_many(&self) -> bool {
        self.input.name().is_some()
    }

    pub fn timed(&self, time: Option<Duration>) -> Timed {
        if self.is_many() { Timed::EachStep(time) } else { Timed::Run(time) }
    }

    /// Calls `job` for each good row and reports each bad one, then ends the output.
    pub fn run(self, job: impl FnMut(&mut Self, &Entry) -> Result<()>) -> Result<()> {
        self.run_then(job, |_| ())
    }

    /// As [`Batch::run`], with a last word before the output ends.
    pub fn run_then(
        mut self,
        mut job: impl FnMut(&mut Self, &Entry) -> Result<()>,
        conclude: impl FnOnce(&mut Output),
    ) -> Result<()> {
        let input = self.input.clone();
        let result = rows(&input).try_for_each(|row| {
            let row = row?;
            if self.is_many() {
                self.progress.begin(|| format!("line {}", row.line));
            }
            self.settle(row, &mut job)
        });
        self.end(result, conclude)
    }

    /// As [`Batch::run`], with the searches of a file's rows side by side. `report` also gets the
    /// time that a search took.
    pub fn search<Found: Send>(
        mut self,
        (solver, query): (&mut Solver, &Query),
        search: impl Fn(&mut Solver, &Position, &Query) -> Found + Sync,
        mut report: impl FnMut(&mut Self, &mut Solver, &Entry, Found, Duration) -> Result<()>,
    ) -> Result<()> {
        if !self.is_many() {
            return self.run(|batch, entry| {
                let (start, found) = (Instant::now(), search(solver, &entry.position, query));
                batch.warn(solver);
                report(batch, solver, entry, found, start.elapsed())
            });
        }
        let (input, progress) = (self.input.clone(), self.progress.clone());
        let monitor = self.monitor.clone();
        let search_row = move |solver: &mut Solver, row: &Result<Row>, query: &Query| {
            let Row { line, entry } = row.as_ref().ok()?;
            progress.begin(|| format!("line {line}"));
            let found = search(solver, &entry.as_ref().ok()?.position, query);
            Some((found, monitor.is_interrupted()))
        };
        let rows = self.next_row.take().map(Ok).into_iter().chain(rows(&input));
        let result = solver.batch(rows, query, search_row, |solver, row, found, time| {
            self.warn(solver);
            let report_row = |batch: &mut Self, entry: &Entry| {
                let Some((found, is_cut_short)) = found else { return Ok(()) };
                report(batch, solver, entry, found, time).map(|()| batch.keep_note(is_cut_short))
            };
            row.and_then(|row| self.settle(row, report_row)).inspect_err(|_| input.close())
        });
        self.end(result, |_| ())
    }

    fn keep_note(&mut self, is_cut_short: bool) {
        let Some(note) = &mut self.note else { return };
        let written = note.keep_up_with(&self.output, is_cut_short);
        if let Err(error) = written {
            let warning = format!("--resume will not be possible: {error:#}");
            self.progress.suspend(|| status::tell("warning", warning));
            self.note = None;
        }
    }

    /// Does a good row's job, and reports a bad row.
    fn settle(
        &mut self,
        row: Row,
        job: impl FnOnce(&mut Self, &Entry) -> Result<()>,
    ) -> Result<()> {
        if let (Ok(entry), Some(name)) = (&row.entry, self.input.name()) {
            for (kind, remark) in game::remarks(&entry.reading) {
                // What follows a colon is about that row alone.
                if self.told.insert(remark.split(':').next().unwrap_or_default().into()) {
                    self.progress.suspend(|| {
                        status::tell(
                            kind,
                            format!("{name}, line {} and any like it: {remark}", row.line),
                        );
                    });
                }
            }
        }
        let done = row.entry.map_err(bad_input).and_then(|entry| job(self, &entry));
        if let Some(rows) = self.replies.as_mut().map(std::mem::take) {
            let rows = done.map(|()| rows).map_err(|error| error.to_string());
            self.bad_rows += u64::from(rows.is_err());
            let (columns, has_moves) =
                (&self.output.columns().to_vec(), self.has_row_for_each_move);
            self.output.json_line(&Reply { line: row.line, columns, rows, has_moves })?;
            return self.flush();
        }
        self.flush()?;
        match (done, self.input.name()) {
            (Err(error), Some(name)) if status::is_bad_input(&error) => {
                self.bad_rows += 1;
                self.progress.suspend(|| {
                    status::tell("error", format!("{name}, line {}: {error}", row.line));
                });
                Ok(())
            }
            (done, _) => done,
        }
    }

    fn end(self, result: Result<()>, conclude: impl FnOnce(&mut Output)) -> Result<()> {
        let Self { mut output, progress, monitor, bad_rows, .. } = self;
        let result = result.and_then(|()| match bad_rows {
            0 => Ok(()),
            _ => Err(bad_input(format!(
                "{} skipped",
                words::counted(bad_rows, "bad row was", "bad rows were")
            ))),
        });
        drop(progress);
        conclude(&mut output);
        let finished = output.finish(result.is_ok() && !monitor.is_interrupted());
        result.and(finished)
    }

    /// Adds a row about `entry`.
    pub fn row(&mut self, entry: &Entry, cells: impl IntoIterator<Item = Cell>) -> Result<()> {
        let mut row = self.kept.cells(entry);
        row.extend(cells);
        let Some(replies) = &mut self.replies else { return self.output.row(&row) };
        replies.push(row);
        Ok(())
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
    pub fn warn(&self, solver: &mut Solver) {
        let warnings = solver.take_warnings();
        if !warnings.is_empty() {
            self.progress.suspend(|| status::warn_all(warnings));
        }
    }
}

fn rows(input: &Input) -> impl Iterator<Item = Result<Row>> {
    std::iter::from_fn(|| input.next_row().transpose())
}

/// Refuses an `--output` that is the cache.
pub fn protect_cache(output: &OutputOptions, cache: Option<&Path>) -> Result<()> {
    output::protect("--output", output.path(), &[("the cache", cache)])
}
