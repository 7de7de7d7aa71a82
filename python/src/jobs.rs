//! The jobs that need no solver: counting, sampling, and checking a certificate.

use crate::convert::{self, certificate_error, file_error, in_range, settings_error, value_error};
use crate::interrupt::on_another_thread;
use crate::position::{Position, position_of};
use pyo3::prelude::*;
use std::fs::File;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use uttt::{Monitor, Perft, Sampler};

#[pyfunction]
pub fn perft(position: &Bound<'_, PyAny>, depth: i128, threads: Option<i128>) -> PyResult<u128> {
    let (py, position, depth) = (position.py(), position_of(position)?, in_range("depth", depth)?);
    let settings = convert::settings(threads, None)?;
    let perft = Perft::new(&settings).map_err(settings_error)?;
    on_another_thread(py, &settings.monitor, || perft.count(&position, depth))?.map_err(value_error)
}

#[pyfunction]
pub fn sample(
    start: &Bound<'_, PyAny>,
    count: i128,
    plies: [i128; 2],
    policies: [String; 2],
    seed: i128,
    threads: Option<i128>,
) -> PyResult<Vec<Position>> {
    let (py, start, settings) =
        (start.py(), position_of(start)?, convert::settings(threads, None)?);
    let (count, plies): (usize, RangeInclusive<u8>) =
        (in_range("count", count)?, in_range("ply", plies[0])?..=in_range("ply", plies[1])?);
    if plies.is_empty() || *plies.end() > 80 || start.ply() > Some(u32::from(*plies.end())) {
        return Err(value_error("ply must be a rising range, from that of the start to 80"));
    }
    let [x, o] = policies.map(|name| name.parse().map_err(value_error));
    let sampler =
        Sampler::from_position(&start, plies, [x?, o?], in_range("seed", seed)?, &settings);
    let sampler = sampler.map_err(settings_error)?;
    if count > sampler.capacity() {
        return Err(value_error(format!("count can be at most {}", sampler.capacity())));
    }
    let found: Vec<Position> =
        on_another_thread(py, &settings.monitor, || sampler.take(count).map(Position).collect())?;
    if found.len() < count {
        return Err(value_error(format!(
            "such games gave only {} distinct positions at that ply",
            found.len()
        )));
    }
    Ok(found)
}

/// The position, and the result that is proved.
#[pyfunction]
pub fn verify(py: Python<'_>, path: PathBuf) -> PyResult<(Position, &'static str)> {
    let (file, monitor) =
        (File::open(&path).map_err(|cause| file_error(&path, &cause))?, Monitor::default());
    let checked = on_another_thread(py, &monitor, || uttt::verify(Interruptible(file, &monitor)))?;
    let claim = checked.map_err(|error| certificate_error(&path, error))?;
    Ok((Position(claim.position), claim.value.name()))
}

/// The checker knows no monitor, but it stops when its input fails.
struct Interruptible<'a>(File, &'a Monitor);

impl Read for Interruptible<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.is_interrupted() {
            Err(io::Error::other("interrupted"))
        } else {
            self.0.read(buffer)
        }
    }
}
