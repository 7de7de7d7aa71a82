//! What `solve` and `analyze` add to a batch: kept columns, replies, resuming and the tally.

use super::batch::{self, Batch};
use super::input::Input;
use super::kept::Kept;
use super::options::{CacheOptions, PositionOptions, SearchOptions, ToOption};
use super::output::{self, Format, Output, OutputOptions};
use super::resume::{self, Note, Options};
use super::status::bad_input;
use super::tally::{Tally, TallyOption};
use anyhow::Result;
use clap::ValueEnum;
use std::path::Path;
use uttt::{Monitor, Query, rows};

/// The options that `solve` and `analyze` have in common, but for those of the solver.
#[derive(clap::Args)]
pub struct DataSetOptions {
    #[command(flatten)]
    pub positions: PositionOptions,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub output: OutputOptions,
    #[command(flatten)]
    pub to: ToOption,
    /// Carry all the input's columns through, ahead of the results
    #[arg(long, help_heading = "Output")]
    keep_columns: bool,
    /// Go on with the --output of an interrupted run, or start it if there is none
    #[arg(long, requires = "output", help_heading = "Output")]
    resume: bool,
    /// Answer each line of --input with exactly one line of JSON, also a bad line
    #[arg(long, requires = "input", conflicts_with_all = ["keep_columns", "resume"], help_heading = "Output")]
    line_by_line: bool,
    #[command(flatten)]
    tally: TallyOption,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Job {
    Solve,
    Analyze,
}

impl DataSetOptions {
    /// Refuses a further file that would take the place of one that the run depends on.
    pub fn protect(&self, option: &str, path: Option<&Path>, cache: &CacheOptions) -> Result<()> {
        let cache = cache.file.path();
        let others = [
            ("the cache", cache.as_deref()),
            ("the input file", self.positions.file()),
            ("the output file", self.output.path()),
        ];
        output::protect(option, path, &others)
    }

    /// With `--resume`, the batch and the tally have passed what was done before.
    pub fn open(
        &self,
        job: Job,
        query: &Query,
        cache: &CacheOptions,
        monitor: &Monitor,
    ) -> Result<(Batch, Tally<'_>)> {
        batch::protect_cache(&self.output, cache.file.path().as_deref())?;
        output::protect(
            "--output",
            self.output.path(),
            &[("the input file", self.positions.file())],
        )?;
        self.protect("--tally", self.tally.path(), cache)?;
        let format = self.format()?;
        let input = match self.positions.input.as_deref().filter(|_| self.line_by_line) {
            Some(path) => Input::line_by_line(path, &self.positions, monitor)?,
            None => Input::open(&self.positions, monitor)?,
        };
        let mut own: Vec<&str> = if job == Job::Solve {
            rows::SOLVE_COLUMNS.into()
        } else {
            rows::ANALYZE_COLUMNS.into()
        };
        own.extend(query.within.map(|_| "within"));
        let kept = if self.keep_columns {
            Kept::all(input.header(), &own)
        } else {
            Kept::id(input.header())
        };
        let output = Output::open_as(
            format,
            &self.output,
            kept.names().chain(own.iter().copied()).collect(),
        )?;
        let can_resume = input.name().is_some() && format != Format::Text && !self.line_by_line;
        let files = self
            .output
            .path()
            .filter(|path| can_resume && path.is_file())
            .zip(self.positions.file());
        let note =
            files.map(|(output, input)| Note::new(output, input, self.shaping(job, query, format)));
        let mut batch =
            Batch::new(input, (output, kept), query.time, monitor).writing_moves(self.to);
        batch.has_row_for_each_move = job == Job::Analyze;
        batch.replies = self.line_by_line.then(Vec::new);
        let (mut tally, mut note) = (self.tally.start()?, note.transpose()?);
        if self.resume {
            let cause = "--resume needs many positions, and an --output file in CSV or JSON";
            if let Some(earlier) = note.as_mut().ok_or_else(|| bad_input(cause))?.earlier_rows()? {
                batch.pass(earlier, |cells| tally.add(resume::is_proved(&cells, query)))?;
            }
        }
        batch.note = note;
        Ok((batch, tally))
    }

    fn format(&self) -> Result<Format> {
        match (self.output.chosen_format(), self.output.format()) {
            (None | Some(Format::Jsonl), _) if self.line_by_line => Ok(Format::Jsonl),
            _ if self.line_by_line => Err(bad_input("--line-by-line writes only --format jsonl")),
            (Some(Format::Text), _) if self.keep_columns => {
                Err(bad_input("--keep-columns needs columns, so it cannot go with --format text"))
            }
            (_, Format::Text) if self.keep_columns => Ok(Format::Csv),
            (_, format) => Ok(format),
        }
    }

    /// All that shapes the rows. Threads, memory and the cache may change between runs.
    fn shaping(&self, job: Job, query: &Query, format: Format) -> Options {
        let given = |flag: bool| flag.then(|| "given".to_owned());
        let options = [
            ("the command", Some(if job == Job::Solve { "solve" } else { "analyze" }.to_owned())),
            ("--format", format.to_possible_value().map(|format| format.get_name().to_owned())),
            ("--to", Some(self.to.notation().name().to_owned())),
            ("--keep-columns", given(self.keep_columns)),
        ];
        let all = options
            .into_iter()
            .chain(SearchOptions::described(query))
            .chain(self.positions.reading.described());
        all.filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()
    }
}
