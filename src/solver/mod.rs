//! The one entry point to the searches: a position and a budget in, a solution out.

mod backwards;
mod inquiry;
mod ledger;
mod line;
mod memory;
mod play;
mod query;
mod resume;
mod session;
mod settings;
mod tree;

pub(crate) use inquiry::within;
pub use query::{Ask, Engine, Query, Solution};
pub use settings::{Settings, SettingsError};
pub use tree::{Job, JobError, ProofTree, Report};

use crate::cache::Cache;
use crate::certificate::{self, CertificateError};
use crate::eval::{InstructionSet, Networks};
use crate::game::{Position, Value};
use crate::search::Team;
use session::Session;
use std::io::Write;

/// What a certificate may use to find shared positions, beyond any share of the memory ceiling.
const CERTIFICATE_BYTES: usize = 32 << 20;

/// Solves positions, one at a time, on all its threads.
///
/// With one thread, no cache and no clock, a query always gives the same solution, whatever was
/// solved before.
pub struct Solver {
    team: Team,
    cache: Option<Cache>,
    instruction_set: InstructionSet,
    certificate_bytes: usize,
    /// What was proved of the last move chosen. The table holds that proof.
    last_choice: Value,
}

impl Solver {
    /// A solver with no cache. Memory and threads are taken as they are needed.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let instruction_set = settings.instruction_set();
        let bytes = settings.table_bytes()?;
        let kept = if settings.certificates { bytes / 2 } else { 0 };
        let team = Team::new(
            settings.threads,
            bytes - kept,
            Networks::built_in(),
            instruction_set,
            settings.monitor.clone(),
        )?;
        Ok(Self {
            team,
            cache: None,
            instruction_set,
            certificate_bytes: kept + CERTIFICATE_BYTES,
            last_choice: Value::Unknown,
        })
    }

    /// Sets or removes the cache, and returns the one that was there.
    pub fn replace_cache(&mut self, cache: Option<Cache>) -> Option<Cache> {
        std::mem::replace(&mut self.cache, cache)
    }

    /// The cache, if there is one.
    pub const fn cache(&self) -> Option<&Cache> {
        self.cache.as_ref()
    }

    /// The vector instructions in use: `avx2` or `portable`.
    pub const fn instruction_set(&self) -> &'static str {
        self.instruction_set.name()
    }

    /// Proves what the budget allows, and estimates the rest.
    pub fn solve(&mut self, position: &Position, query: &Query) -> Solution {
        self.session(query).solve(&[*position]).swap_remove(0)
    }

    /// Chooses a move for a game, and tells `report` its opinion as the search deepens.
    ///
    /// Unlike [`Solver::solve`], it tries only the proofs that look affordable, and it builds on
    /// its last call. It keeps a proved win or draw, and drags out a proved loss. The line's first
    /// move secures the value; the others are a guess. The query's `ask` is ignored, and a proof
    /// of a few thousand nodes may overrun the budget.
    pub fn choose_move(
        &mut self,
        position: &Position,
        query: &Query,
        mut report: impl FnMut(&Solution),
    ) -> Solution {
        // The table replaces cheap entries first, so costly ones of past moves would clog it.
        if self.team.table().is_overfull() && self.last_choice.worst() == 0 {
            self.team.clear_table();
        }
        let solution = Session::new(&mut self.team, self.cache.as_ref(), *query).choose_move(
            *position,
            self.last_choice == Value::Win,
            &mut report,
        );
        self.last_choice = solution.value;
        solution
    }

    /// Makes the next [`Solver::choose_move`] independent of the earlier ones.
    pub fn new_game(&mut self) {
        self.last_choice = Value::Unknown;
        self.team.clear_table();
    }

    /// One budget and one empty table, for related positions.
    pub(crate) fn session(&mut self, query: &Query) -> Session<'_> {
        self.team.clear_table();
        Session::new(&mut self.team, self.cache.as_ref(), *query)
    }

    /// Writes a proof that `position` has `value`, for [`verify`](crate::verify) to check.
    ///
    /// Straight after [`Solver::solve`] of the same position, this needs little search. Otherwise,
    /// and when the answer came from the cache, it proves the value again, with no limit on time.
    ///
    /// # Errors
    /// If the value is unknown or untrue, the output fails or grows too large, or the work is
    /// interrupted.
    pub fn write_certificate(
        &mut self,
        position: &Position,
        value: Value,
        output: impl Write,
    ) -> Result<(), CertificateError> {
        certificate::write(&mut self.team, position, value, self.certificate_bytes, output)
    }
}
