//! `uttt tree`: the steps of one proof on many machines. `docs/cluster.md` shows how to drive them.

mod bookmark;
mod certify;
mod log;

use super::batch::{self, Batch};
use super::input::{self, Lines};
use super::options::{
    AskOption, CacheOptions, PositionOptions, ResourceOptions, Timed, settings_error,
};
use super::output::{self, OutputOptions};
use super::solve;
use super::status::bad_input;
use anyhow::{Context, Result};
use bookmark::Bookmark;
use bytesize::ByteSize;
use log::Log;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};
use uttt::{Job, JobErrorKind, Monitor, ProofTree, Report, Settings, Solver};

pub const EXAMPLES: &str = "Example, with any program that runs commands in parallel:
  while uttt tree next \"$POSITION\" --log proof.log --jobs 64 > jobs && [ -s jobs ]; do
    parallel uttt tree work :::: jobs >> proof.log || break
  done
  uttt tree result \"$POSITION\" --log proof.log

And then, for a proof that can be checked:
  uttt tree certify \"$POSITION\" --log proof.log --certificate proof > lemmas
  parallel uttt tree lemma --certificate proof :::: lemmas
  uttt verify proof";

/// The most of its log that a killed `serve` leaves to be read again.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    step: Step,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Print the next jobs, one a line; none once the result is proved
    Next {
        #[command(flatten)]
        tree: TreeOptions,
        /// The most jobs to print
        #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..))]
        jobs: u32,
    },
    /// Do one job, and print its report for the log
    Work {
        /// A line that `next` printed
        #[arg(required = true)]
        job: Vec<String>,
        #[command(flatten)]
        resources: ResourceOptions,
    },
    /// Print what the log proves so far, in the columns of `solve`
    Result {
        #[command(flatten)]
        tree: TreeOptions,
        #[command(flatten)]
        output: OutputOptions,
    },
    /// Take reports on standard input, log them, and say which jobs to start and to cancel
    Serve(TreeOptions),
    /// Write the top of a finished proof's certificate, and print the lemmas that it still lacks
    Certify {
        #[command(flatten)]
        tree: TreeOptions,
        /// The folder for the top and the lemmas
        #[arg(long, value_name = "FOLDER")]
        certificate: PathBuf,
        /// Count a lemma as done also if only its claim was kept
        #[arg(long)]
        claim_only: bool,
    },
    /// Prove one lemma, and write its certificate
    Lemma(certify::LemmaOptions),
}

#[derive(clap::Args)]
struct TreeOptions {
    /// The reports so far, one a line; it need not exist yet
    #[arg(long, value_name = "FILE")]
    log: PathBuf,
    /// The budget of one job
    #[arg(long, value_name = "N", default_value_t = 4_000_000, value_parser = clap::value_parser!(u64).range(1000..))]
    job_nodes: u64,
    /// A ceiling for the tree, whose other nodes wait in the file LOG.tree
    #[arg(long, value_name = "SIZE", default_value = "256MiB")]
    memory: ByteSize,
    #[command(flatten)]
    ask: AskOption,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

impl Arguments {
    /// Whether a signal may end it at once: its log is always up to date.
    pub const fn waits_for_input(&self) -> bool {
        matches!(self.step, Step::Serve(_))
    }
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let mut out = io::stdout();
    match &arguments.step {
        Step::Next { tree: options, jobs } => {
            options.rebuild(&options.cache, monitor, |tree, _| {
                let jobs: Vec<Job> =
                    std::iter::from_fn(|| tree.next_job()).take(*jobs as usize).collect();
                Log::open(&options.log, None)?.add(&tree.take_splits())?;
                Ok(jobs.iter().try_for_each(|job| writeln!(out, "{job}"))?)
            })
        }
        Step::Work { job, resources } => {
            let job: Job = job.join(" ").parse().map_err(bad_input)?;
            let report =
                Solver::new(&resources.settings(monitor)).map_err(settings_error)?.work(&job);
            // In one write, so that the reports of parallel jobs do not mix.
            let line = if monitor.is_interrupted() { String::new() } else { format!("{report}\n") };
            Ok(out.write_all(line.as_bytes())?)
        }
        Step::Result { tree: options, output } => {
            output::protect("--output", output.path(), &[("the log", Some(&options.log))])?;
            batch::protect_cache(output, options.cache.file.path().as_deref())?;
            let start = Instant::now();
            options.rebuild(&options.cache, monitor, |tree, _| {
                let solution = tree.solution();
                tree.check_file()?;
                Batch::open(
                    (&options.positions, output),
                    &uttt::rows::SOLVE_COLUMNS,
                    None,
                    monitor,
                )?
                .run(|batch, entry| solve::report(batch, entry, &solution, None, start.elapsed()))
            })
        }
        Step::Serve(options) => options.rebuild(&options.cache, monitor, |tree, bookmark| {
            let is_new = !options.log.exists();
            let mut log = Log::open(&options.log, bookmark)?;
            if is_new {
                log.start_tree(tree, options.memory())?;
            }
            serve(tree, &mut log)
        }),
        // A result from the cache would be a lemma of any size.
        Step::Certify { tree: options, certificate, claim_only } => {
            options.rebuild(&CacheOptions::none(), monitor, |tree, _| {
                certify::top(tree, options.ask.ask(), certificate, *claim_only)
            })
        }
        Step::Lemma(options) => certify::lemma(options, monitor),
    }
}

impl TreeOptions {
    fn memory(&self) -> usize {
        usize::try_from(self.memory.as_u64()).unwrap_or(usize::MAX)
    }

    /// Runs `work` on the tree that the log describes.
    fn rebuild(
        &self,
        cache: &CacheOptions,
        monitor: &Monitor,
        work: impl FnOnce(&mut ProofTree, Option<Bookmark>) -> Result<()>,
    ) -> Result<()> {
        output::protect(
            "--log",
            Some(&self.log),
            &[
                ("the cache", self.cache.file.path().as_deref()),
                ("the input file", self.positions.file()),
            ],
        )?;
        let Some(position) = input::only_position(&self.positions, monitor)? else { return Ok(()) };
        // The searches are the workers', so no table is needed here.
        let settings =
            Settings::default().with_threads(1).with_memory(1 << 20).with_monitor(monitor);
        cache.with_solver(&settings, Timed::Run(None), |solver| {
            let mut tree = solver.proof_tree(&position, self.ask.ask(), self.job_nodes);
            let restored = log::restore(&mut tree, &self.log, self.memory());
            let done = restored
                .with_context(|| self.log.display().to_string())
                .and_then(|bookmark| work(&mut tree, bookmark));
            let file = bookmark::tree_file(&self.log);
            let advice =
                || format!("{} (the log can make it anew, if you delete it)", file.display());
            tree.check_file().with_context(advice)?;
            done?;
            // Until the proof is whole, other commands must not build on reports that may yet be contradicted.
            if self.ask.ask().is_answered_by(tree.solution().value) {
                tree.save();
            }
            Ok(())
        })
    }
}

/// Answers each line of input, a report or `slots N`, with orders and then the root's state.
fn serve(tree: &mut ProofTree, log: &mut Log) -> Result<()> {
    let (mut lines, mut slots, mut saved_at) = (Lines::new(io::stdin())?, 0, Instant::now());
    while let Some(line) = lines.next_line()? {
        let text = line.text.unwrap_or_default();
        let bad = |why: &dyn std::fmt::Display| {
            bad_input(format!("standard input, line {}: {why}", line.number))
        };
        if let Some(number) = text.strip_prefix("slots ") {
            slots = number.parse().map_err(|_| bad(&"the slots are not a whole number"))?;
        } else {
            let report: Report = text.parse().map_err(|error| bad(&error))?;
            let recorded = tree.record(&report);
            // Without the report that contradicts it, the log would pass for a proof.
            if recorded
                .as_ref()
                .err()
                .is_none_or(|error| error.kind() != JobErrorKind::OtherPosition)
            {
                log.add(&[report])?;
            }
            recorded.map_err(|error| bad(&error))?;
        }
        let mut orders: Vec<String> =
            tree.withdraw_needless().iter().map(|job| format!("cancel {job}")).collect();
        while tree.jobs_out() < slots
            && let Some(job) = tree.next_job()
        {
            orders.push(format!("start {job}"));
        }
        log.add(&tree.take_splits())?;
        let solution = tree.solution();
        orders.push(format!("state {} {} {}", solution.value, tree.jobs_done(), solution.nodes));
        tree.check_file()?;
        io::stdout().write_all((orders.join("\n") + "\n").as_bytes())?;
        if saved_at.elapsed() >= CHECKPOINT_INTERVAL {
            log.checkpoint(tree)?;
            saved_at = Instant::now();
        }
    }
    log.checkpoint(tree)
}
