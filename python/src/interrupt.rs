//! Work without the GIL that still stops on Ctrl-C.
//!
//! Python runs its signal handlers only when its main thread asks. A search on the calling thread
//! asks now and then by itself. Work that keeps its caller waiting gets a thread, and the caller asks.

use pyo3::prelude::*;
use std::cell::{Cell, RefCell};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};
use uttt::Monitor;

const CHECK_EVERY: Duration = Duration::from_millis(50);

thread_local! {
    /// `None` on a thread that Python has not called from.
    static LAST_CHECK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// What a signal handler has raised.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// For [`Monitor::polling`].
pub fn is_signalled() -> bool {
    if LAST_CHECK.get().is_some_and(|last| last.elapsed() >= CHECK_EVERY) {
        // The method alone is not general enough for every lifetime of the token.
        #[allow(clippy::redundant_closure_for_method_calls)]
        RAISED.set(Python::attach(|py| py.check_signals()).err());
        let is_raised = RAISED.with_borrow(Option::is_some);
        LAST_CHECK.set((!is_raised).then(Instant::now));
        return is_raised;
    }
    false
}

/// For work that polls [`is_signalled`] on this thread. It costs no more than letting go of the GIL.
pub fn on_this_thread<R: Send>(py: Python<'_>, work: impl FnOnce() -> R + Send) -> PyResult<R> {
    LAST_CHECK.set(Some(Instant::now()));
    let result = py.detach(work);
    LAST_CHECK.set(None);
    RAISED.take().map_or(Ok(result), Err)
}

/// For any work that heeds the monitor.
pub fn on_another_thread<R: Send>(
    py: Python<'_>,
    monitor: &Monitor,
    work: impl FnOnce() -> R + Send,
) -> PyResult<R> {
    let wait = || {
        thread::scope(|scope| {
            let (is_working, ended) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _until_it_ends = is_working;
                work()
            })?;
            while ended.recv_timeout(CHECK_EVERY) == Err(RecvTimeoutError::Timeout) {
                if is_signalled() {
                    monitor.interrupt();
                }
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    };
    on_this_thread(py, wait)?
}
