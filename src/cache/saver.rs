//! Saves a store every few seconds, and at the end.

use super::store::Store;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, OnceLock};
use std::thread::{self, JoinHandle};
use std::time::Duration;

/// The most work that killing the process can lose.
const INTERVAL: Duration = Duration::from_secs(2);

pub struct Saver {
    store: Arc<Store>,
    /// Dropping the sender stops the thread.
    thread: OnceLock<Option<(Sender<()>, JoinHandle<()>)>>,
}

impl Saver {
    pub const fn new(store: Arc<Store>) -> Self {
        Self { store, thread: OnceLock::new() }
    }

    /// Until there is something to save, no thread is needed.
    pub fn start(&self) {
        self.thread.get_or_init(|| {
            let (store, (stop, stopped)) = (self.store.clone(), mpsc::channel());
            let save_regularly = move || {
                while stopped.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    store.save_in_passing();
                }
            };
            Some((stop, thread::Builder::new().spawn(save_regularly).ok()?))
        });
    }
}

impl Drop for Saver {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.thread.take().flatten() {
            drop(stop);
            let _ = thread.join();
        }
        self.store.save_or_warn();
    }
}
