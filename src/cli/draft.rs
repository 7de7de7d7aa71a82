//! A file in the making. It takes its name only when it is whole, so a failed run destroys nothing.

use super::status::bad_input;
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use tempfile::NamedTempFile;

pub struct Draft<'a> {
    pub path: &'a Path,
    /// `None` for a pipe or a device, which must be written in place.
    file: Option<NamedTempFile>,
}

impl<'a> Draft<'a> {
    /// Fails at once on a bad path, before any search.
    pub fn new(option: &str, path: &'a Path) -> Result<Self> {
        if path.is_dir() || path == Path::new("-") {
            return Err(bad_input(format!("{option} needs a file, not {}", path.display())));
        }
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self { path, file: None });
        }
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any other file is, and not for its owner alone.
        let file = tempfile::Builder::new()
            .prefix(".uttt-")
            .make_in(folder, |path| File::create_new(path));
        Ok(Self {
            path,
            file: Some(file.with_context(|| format!("cannot write {}", path.display()))?),
        })
    }

    pub fn complete<E: From<io::Error>>(
        self,
        write: impl FnOnce(&File) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(file) = self.file else { return write(&File::create(self.path)?) };
        write(file.as_file())?;
        file.as_file().sync_data()?;
        file.persist(self.path).map(drop).map_err(|error| error.error.into())
    }

    pub fn write(self, text: &str) -> Result<()> {
        let path = self.path;
        self.complete(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
