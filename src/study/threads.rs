//! The threads of a job that is not a search.

use crate::solver::{Settings, SettingsError};
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::io;

pub fn pool(settings: &Settings) -> Result<ThreadPool, SettingsError> {
    settings.table_bytes()?;
    Ok(ThreadPoolBuilder::new().num_threads(settings.threads).build().map_err(io::Error::other)?)
}
