//! A file that an option names, written whole or not at all.

use super::status::{bad_input, tell};
use anyhow::{Context, Result};
use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

/// Extensions that promise no format.
const NEUTRAL_EXTENSIONS: [&str; 6] = ["txt", "text", "log", "out", "dat", "tmp"];

/// What a file will hold, and the extensions that say so.
#[derive(Clone, Copy)]
pub struct Contents(pub &'static str, pub &'static [&'static str]);

impl Contents {
    pub const SVG: Self = Self("SVG", &["svg"]);
    pub const HTML: Self = Self("HTML", &["html", "htm"]);
    pub const CERTIFICATE: Self = Self("plain text", &["cert", "certificate", "proof", "uttt"]);

    /// Warns if the name promises something else.
    pub fn check_name(self, option: &str, path: &Path) {
        let Some(extension) = path.extension().and_then(|extension| extension.to_str()) else {
            return;
        };
        let mut fitting = self.1.iter().chain(&NEUTRAL_EXTENSIONS);
        if extension.starts_with(char::is_alphabetic)
            && !fitting.any(|fitting| fitting.eq_ignore_ascii_case(extension))
        {
            let (path, contents) = (path.display(), self.0);
            tell(
                "warning",
                format!("{option}: {path} is written as {contents}, not as {extension}"),
            );
        }
    }
}

pub struct Draft<'a> {
    pub path: &'a Path,
    /// `None` for a link, a pipe or a device, which must be written in place.
    draft: Option<uttt::draft::Draft>,
}

impl<'a> Draft<'a> {
    /// Fails at once on a bad path, before any search.
    pub fn new(option: &str, path: &'a Path) -> Result<Self> {
        if path.is_dir() || path == Path::new("-") {
            return Err(bad_input(format!("{option} needs a file, not {}", path.display())));
        }
        if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(Self { path, draft: None });
        }
        let draft = uttt::draft::Draft::new(path);
        Ok(Self {
            path,
            draft: Some(draft.with_context(|| format!("cannot write {}", path.display()))?),
        })
    }

    /// The draft for an option, if that was given.
    pub fn of(option: &str, path: Option<&'a Path>, contents: Contents) -> Result<Option<Self>> {
        path.inspect(|path| contents.check_name(option, path));
        path.map(|path| Self::new(option, path)).transpose()
    }

    pub fn complete<E: From<io::Error>>(
        self,
        write: impl FnOnce(&File) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(draft) = self.draft else { return write(&File::create(self.path)?) };
        write(draft.file())?;
        draft.file().sync_data()?;
        Ok(draft.commit()?)
    }

    pub fn write(self, text: &str) -> Result<()> {
        let path = self.path;
        self.complete(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }
}
