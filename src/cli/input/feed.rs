//! Lines that are read ahead, so that a reader can ask whether more is coming without waiting for ever.

use super::lines::{Line, Lines};
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

const LINES_AHEAD: usize = 64;
/// A pipe that is silent for this long is taken to wait for an answer.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct Feed {
    lines: Receiver<io::Result<Line>>,
    next: Option<io::Result<Line>>,
    /// A file that is slow has not paused.
    may_pause: bool,
}

impl Feed {
    pub fn new(source: impl Read + Send + 'static, may_pause: bool) -> io::Result<Self> {
        let (sender, lines) = mpsc::sync_channel(LINES_AHEAD);
        let send_all = move || {
            let send_lines = || {
                let mut lines = Lines::new(source)?;
                while lines.next_line()?.is_some_and(|line| sender.send(Ok(line)).is_ok()) {}
                Ok(())
            };
            send_lines().map_err(|error| sender.send(Err(error)))
        };
        thread::Builder::new().spawn(send_all)?;
        Ok(Self { lines, next: None, may_pause })
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        self.next.take().or_else(|| self.lines.recv().ok()).transpose()
    }

    pub fn has_paused(&mut self) -> bool {
        if self.next.is_some() || !self.may_pause {
            return false;
        }
        let received = self.lines.recv_timeout(PATIENCE);
        let has_paused = matches!(received, Err(RecvTimeoutError::Timeout));
        self.next = received.ok();
        has_paused
    }
}
