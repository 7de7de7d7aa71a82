//! Counts the rows of a data set that are not proved.

use super::draft::{Contents, Draft};
use super::status;
use anyhow::Result;
use std::path::{Path, PathBuf};
use uttt::render::words::grouped;

#[derive(clap::Args)]
pub struct TallyOption {
    /// With --input: also write the numbers of rows and of unproved rows, as JSON
    #[arg(long, value_name = "FILE", requires = "input", help_heading = "Output")]
    tally: Option<PathBuf>,
}

impl TallyOption {
    pub fn path(&self) -> Option<&Path> {
        self.tally.as_deref()
    }

    pub fn start(&self) -> Result<Tally<'_>> {
        let file = Draft::of("--tally", self.tally.as_deref(), Contents("JSON", &["json"]))?;
        Ok(Tally { rows: 0, unproved: 0, file })
    }
}

pub struct Tally<'a> {
    rows: u128,
    unproved: u128,
    file: Option<Draft<'a>>,
}

impl Tally<'_> {
    pub fn add(&mut self, is_proved: bool) {
        self.rows += 1;
        self.unproved += u128::from(!is_proved);
    }

    /// Passes on how the run ended. Says nothing if every row is proved, or if the output failed.
    pub fn report(self, result: Result<()>) -> Result<()> {
        let Self { rows, unproved, file } = self;
        if result.as_ref().is_err_and(|error| !status::is_bad_input(error)) {
            return result;
        }
        if unproved > 0 {
            let (unproved, rows) = (grouped(unproved), grouped(rows));
            let advice =
                "They are in the output; dropping them would bias a study towards easy positions";
            status::tell(
                "note",
                format!("{unproved} of {rows} rows are not fully proved. {advice}"),
            );
        }
        let counts = format!("{{\"rows\":{rows},\"unproved\":{unproved}}}\n");
        result.and(file.map_or(Ok(()), |file| file.write(&counts)))
    }
}
