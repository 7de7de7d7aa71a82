//! Counts the rows of a data set that are not proved.

use super::status;
use crate::render::words::grouped;
use anyhow::Result;
use uttt::{Ask, Value};

#[derive(Default)]
pub struct Tally {
    rows: u128,
    unproved: u128,
}

impl Tally {
    pub fn add(&mut self, value: Value, ask: Ask) {
        self.rows += 1;
        self.unproved +=
            u128::from(value == Value::Unknown || ask == Ask::Result && !value.is_exact());
    }

    /// Passes on how the run ended. Says nothing if every row is proved, or if the output failed.
    pub fn report(&self, result: Result<()>) -> Result<()> {
        if self.unproved > 0 && result.as_ref().err().is_none_or(status::is_bad_input) {
            let (unproved, rows) = (grouped(self.unproved), grouped(self.rows));
            let advice =
                "They are in the output; dropping them would bias a study towards easy positions";
            status::tell(
                "note",
                format!("{unproved} of {rows} rows are not fully proved. {advice}"),
            );
        }
        result
    }
}
