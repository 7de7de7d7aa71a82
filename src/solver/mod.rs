//! The one entry point to the searches: a position and a budget in, a solution out.

mod inquiry;
mod ledger;
mod line;
mod query;
mod resume;
mod session;
mod settings;

pub use query::{Ask, Engine, Query, Solution};
pub use settings::{Settings, SettingsError};

use crate::cache::Cache;
use crate::certificate::{self, CertificateError};
use crate::eval::{InstructionSet, Network};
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
}

impl Solver {
    /// A solver with no cache. Memory and threads are taken as they are needed.
    ///
    /// # Errors
    /// If the machine cannot give what the settings ask for.
    pub fn new(settings: &Settings) -> Result<Self, SettingsError> {
        let instruction_set =
            if settings.portable { InstructionSet::Portable } else { InstructionSet::fastest() };
        let bytes = settings.table_bytes()?;
        let kept = if settings.certificates { bytes / 2 } else { 0 };
        let team = Team::new(
            settings.threads,
            bytes - kept,
            Network::built_in(),
            instruction_set,
            settings.monitor.clone(),
        )?;
        Ok(Self { team, cache: None, instruction_set, certificate_bytes: kept + CERTIFICATE_BYTES })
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
        self.solve_together(&[*position], query).swap_remove(0)
    }

    /// Solves related positions within one budget and one table.
    pub(crate) fn solve_together(
        &mut self,
        positions: &[Position],
        query: &Query,
    ) -> Vec<Solution> {
        Session::new(&mut self.team, self.cache.as_ref(), *query).solve(positions)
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
