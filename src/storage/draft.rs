//! A file takes its name only when it is whole, so a failed run destroys nothing.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = ".uttt-draft-";

/// A file that is to be written whole or not at all.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::TempDir::new()?;
/// # let path = folder.path().join("game.txt");
/// let draft = uttt::Draft::new(&path)?;
/// // The long work goes here.
/// draft.write(|mut file| file.write_all(b"ee ea"))?;
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Draft(PathBuf);

impl Draft {
    /// Changes nothing yet, but finds a bad path before any work is spent.
    ///
    /// # Errors
    /// If the folder takes no file.
    pub fn new(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        if !is_special(path) {
            tempfile::tempfile_in(folder_of(path))?;
        }
        Ok(Self(path.into()))
    }

    /// The file that it is for.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Gives the file what `write` writes, and keeps its permissions. A link, a pipe or a device is
    /// written in place.
    ///
    /// # Errors
    /// If `write` fails or the system refuses. A plain file is then as it was.
    pub fn write<E: From<io::Error>>(
        &self,
        write: impl FnOnce(&File) -> Result<(), E>,
    ) -> Result<(), E> {
        if is_special(&self.0) {
            return write(&File::create(&self.0)?);
        }
        replace(&self.0, |file| {
            while_syncing(file, || write(file))??;
            Ok(file.sync_data()?)
        })
    }
}

/// Keeps the disk busy during a long `write`, so that little is left to wait for at its end.
#[cfg(target_os = "linux")]
fn while_syncing<R>(file: &File, write: impl FnOnce() -> R) -> io::Result<R> {
    use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(20);
    const STRETCH: u64 = 1 << 20;
    let (writing, ended) = channel::<()>();
    let sync = move || {
        let mut synced = 0;
        while ended.recv_timeout(PAUSE) == Err(Timeout) {
            let length = file.metadata()?.len();
            if length > synced + STRETCH {
                file.sync_data()?;
                synced = length;
            }
        }
        io::Result::Ok(())
    };
    std::thread::scope(|scope| {
        let syncing = std::thread::Builder::new().spawn_scoped(scope, sync);
        let written = write();
        drop(writing);
        // The system reports a failed write to one sync only.
        let synced = syncing.ok().and_then(|thread| thread.join().ok());
        synced.unwrap_or(Ok(())).map(|()| written)
    })
}

/// Elsewhere a sync may hold up the writing.
#[cfg(not(target_os = "linux"))]
#[allow(clippy::unnecessary_wraps)]
fn while_syncing<R>(_: &File, write: impl FnOnce() -> R) -> io::Result<R> {
    Ok(write())
}

pub(super) fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&File) -> Result<(), E>,
) -> Result<(), E> {
    // The next draft of this file finds it by its name, without a search of the folder.
    let hash = crc32fast::hash(path.file_name().unwrap_or_default().as_encoded_bytes());
    let (name, folder) = (format!("{PREFIX}{hash:08x}"), folder_of(path));
    remove_if_abandoned(&folder.join(&name));
    // It is made as any other file is, and not for its owner alone.
    let create = |random: usize| {
        tempfile::Builder::new()
            .prefix(&name)
            .rand_bytes(random)
            .make_in(folder, |name| File::create_new(name))
    };
    let mut draft = create(0).or_else(|_| create(6))?;
    // The lock shows that the draft is not abandoned.
    let _ = draft.as_file().try_lock();
    write(draft.as_file())?;
    if let Ok(old) = fs::metadata(path) {
        keep_owner(draft.as_file(), &old);
        draft.as_file().set_permissions(old.permissions())?;
    }
    rename_over(draft.as_file(), draft.path(), path)?;
    draft.disable_cleanup(true);
    Ok(())
}

#[cfg(not(windows))]
fn rename_over(_: &File, draft: &Path, path: &Path) -> io::Result<()> {
    fs::rename(draft, path)
}

/// Sticks, network drives and Wine cannot replace a file that is open, as a cache is while it is
/// compacted. They can move it aside, and remove it when it closes.
#[cfg(windows)]
fn rename_over(locked: &File, draft: &Path, path: &Path) -> io::Result<()> {
    // The first lock would keep readers out of the file that this becomes.
    let _ = locked.unlock().map(|()| locked.try_lock_shared());
    match fs::rename(draft, path) {
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied && path.is_file() => {
            // If the process is killed just here, the user finds the old file under this name.
            let aside = super::beside(path, &format!(".old-{:08x}", fastrand::u32(..)));
            fs::rename(path, &aside)?;
            fs::rename(draft, path).inspect_err(|_| drop(fs::rename(&aside, path)))?;
            let _ = fs::remove_file(aside);
            Ok(())
        }
        renamed => renamed,
    }
}

fn is_special(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(super) fn is_draft(entry: &fs::DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(PREFIX.as_bytes())
}

/// A process that is killed while it writes leaves its draft, which may be gigabytes.
fn remove_if_abandoned(draft: &Path) {
    // An empty one may be so new that it has no lock yet.
    let has_bytes = draft.symlink_metadata().is_ok_and(|draft| draft.is_file() && draft.len() > 0);
    if has_bytes && File::open(draft).is_ok_and(|draft| draft.try_lock().is_ok()) {
        let _ = fs::remove_file(draft);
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
