//! A file in the making. It takes its name only when it is whole, so a failed run destroys nothing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use tempfile::{NamedTempFile, TempPath};

const PREFIX: &str = ".uttt-draft-";

/// The next contents of a file.
pub struct Draft {
    target: PathBuf,
    file: File,
    /// `None` where the system has files without a name, which vanish with a killed process.
    name: Option<TempPath>,
}

impl Draft {
    /// An empty draft in the folder of `target`.
    ///
    /// # Errors
    /// If that folder takes no file.
    pub fn new(target: &Path) -> io::Result<Self> {
        match nameless::create(folder_of(target)) {
            Ok(file) => Ok(Self { target: target.into(), file, name: None }),
            Err(_) => Self::with_a_name(target),
        }
    }

    /// A lock marks the draft as live, so that the next one in its folder can remove it if not.
    fn with_a_name(target: &Path) -> io::Result<Self> {
        remove_abandoned(folder_of(target));
        // Made as any other file is, and not for its owner alone.
        let (file, name) = named(target, |path| File::create_new(path))?.into_parts();
        let _ = file.try_lock();
        Ok(Self { target: target.into(), file, name: Some(name) })
    }

    /// Where the contents go.
    pub const fn file(&self) -> &File {
        &self.file
    }

    /// Puts the draft in the place of its target, with the target's permissions.
    ///
    /// # Errors
    /// If the system refuses. The target is then as it was.
    pub fn commit(self) -> io::Result<()> {
        if let Ok(old) = fs::metadata(&self.target) {
            keep_owner(&self.file, &old);
            self.file.set_permissions(old.permissions())?;
        }
        let name = match self.name {
            Some(name) => name,
            None => named(&self.target, |path| nameless::link(&self.file, path))?.into_temp_path(),
        };
        Ok(name.persist(&self.target)?)
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes something under a new hidden name beside `target`.
fn named<T>(
    target: &Path,
    make: impl FnMut(&Path) -> io::Result<T>,
) -> io::Result<NamedTempFile<T>> {
    tempfile::Builder::new().prefix(PREFIX).make_in(folder_of(target), make)
}

fn remove_abandoned(folder: &Path) {
    let is_abandoned = |entry: &fs::DirEntry| {
        // An empty one may be so new that it has no lock yet.
        entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
            && entry.metadata().is_ok_and(|draft| draft.is_file() && draft.len() > 0)
            && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_abandoned) {
        let _ = fs::remove_file(entry.path());
    }
}

/// Only root may give a file away, but its group can often be kept.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    if fchown(file, Some(old.uid()), Some(old.gid())).is_err() {
        let _ = fchown(file, None, Some(old.gid()));
    }
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

#[cfg(target_os = "linux")]
mod nameless {
    use rustix::fs::{AtFlags, CWD, Mode, OFlags};
    use std::{fs, fs::File, io, os::fd::AsRawFd, path::Path};

    fn handle(file: &File) -> String {
        format!("/proc/self/fd/{}", file.as_raw_fd())
    }

    pub fn create(folder: &Path) -> io::Result<File> {
        let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666))?);
        // Without /proc it could never get a name.
        fs::metadata(handle(&file)).map(|_| file)
    }

    pub fn link(file: &File, name: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, handle(file), CWD, name, AtFlags::SYMLINK_FOLLOW)?)
    }
}

#[cfg(not(target_os = "linux"))]
mod nameless {
    use std::{fs::File, io, path::Path};

    pub fn create(_: &Path) -> io::Result<File> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[test]
fn a_named_draft_removes_abandoned_ones_and_spares_live_ones() {
    use std::io::Write;
    let folder = tempfile::TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    let live = Draft::with_a_name(&path("first")).unwrap();
    live.file().write_all(b"live").unwrap();
    fs::write(path(".uttt-draft-killed"), "half").unwrap();
    Draft::with_a_name(&path("second")).unwrap().commit().unwrap();
    live.commit().unwrap();
    assert_eq!(fs::read(path("first")).unwrap(), b"live");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
