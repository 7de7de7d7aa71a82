//! The positions that a command works on.

mod fields;
mod lines;
mod records;
mod table;

pub use lines::Lines;

use super::options::PositionOptions;
use super::status::{bad_input, open_named};
use anyhow::{Context, Result};
use records::Records;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;
use table::Record;
use uttt::render::words;
use uttt::{Monitor, NotationError, Position, Reader};

/// How many rows are read ahead of the work.
const READ_AHEAD: usize = 256;

/// A position, with what its row says about it.
pub struct Entry {
    pub position: Position,
    /// `Some`, though maybe empty, if the input has an `id` column.
    pub id: Option<String>,
    /// The columns that `bench` reads.
    pub tier: Option<String>,
    pub result: Option<String>,
    pub best_move: Option<String>,
}

impl Entry {
    /// The id, if there is one, and the position.
    pub fn title(&self) -> String {
        match self.id.as_deref().filter(|id| !id.is_empty()) {
            Some(id) => format!("{}  {}", words::printable(id), self.position),
            None => self.position.to_string(),
        }
    }
}

pub struct Row {
    pub line: u64,
    /// Or what is wrong with the row.
    pub entry: Result<Entry, String>,
}

enum Message {
    /// Comes first.
    Layout {
        has_ids: bool,
    },
    Row(Box<Row>),
}

/// A file is read by a thread of its own, so that a silent pipe cannot hold up an interruption.
pub struct Input {
    /// `None` for the position on the command line.
    name: Option<String>,
    has_ids: bool,
    messages: Mutex<Receiver<Result<Message>>>,
    is_closed: AtomicBool,
    monitor: Monitor,
}

impl Input {
    fn new(name: Option<String>, messages: Receiver<Result<Message>>, monitor: &Monitor) -> Self {
        let (messages, monitor) = (Mutex::new(messages), monitor.clone());
        Self { name, has_ids: false, messages, is_closed: false.into(), monitor }
    }

    pub fn open(options: &PositionOptions, monitor: &Monitor) -> Result<Self> {
        match options.input.as_deref() {
            Some(path) if path == Path::new("-") => {
                Self::stream(io::stdin(), "standard input", options, monitor)
            }
            Some(path) => {
                Self::stream(open_named(path)?, &path.display().to_string(), options, monitor)
            }
            None => {
                let position = if options.position.is_empty() {
                    "start".into()
                } else {
                    options.position.join(" ")
                };
                let entry =
                    entry(Record { position, ..Record::default() }, options).map_err(bad_input)?;
                let (sender, messages) = mpsc::channel();
                let _ = sender.send(Ok(Message::Row(Row { line: 1, entry: Ok(entry) }.into())));
                Ok(Self::new(None, messages, monitor))
            }
        }
    }

    pub fn stream(
        source: impl Read + Send + 'static,
        name: &str,
        options: &PositionOptions,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (options, (sender, messages)) = (options.clone(), mpsc::sync_channel(READ_AHEAD));
        let read = move || {
            let send_all = || -> Result<()> {
                let is_position = |text: &str| options.reading.reader().position(text).is_ok();
                let mut records = Records::open(source, &is_position)?;
                let mut message = Message::Layout { has_ids: records.has_ids() };
                while sender.send(Ok(message)).is_ok() {
                    let Some((line, record)) = records.next_record()? else { break };
                    message = Message::Row(
                        Row { line, entry: record.and_then(|record| entry(record, &options)) }
                            .into(),
                    );
                }
                Ok(())
            };
            send_all().map_err(|error| sender.send(Err(error)))
        };
        thread::Builder::new().spawn(read).context("cannot start a thread to read the input")?;
        let mut input = Self::new(Some(name.into()), messages, monitor);
        input.has_ids = matches!(input.receive()?, Some(Message::Layout { has_ids: true }));
        Ok(input)
    }

    pub const fn name(&self) -> Option<&String> {
        self.name.as_ref()
    }

    pub const fn has_ids(&self) -> bool {
        self.has_ids
    }

    /// `None` at the end, and after an interruption.
    pub fn next_row(&self) -> Result<Option<Row>> {
        Ok(match self.receive()? {
            Some(Message::Row(row)) => Some(*row),
            _ => None,
        })
    }

    /// Ends the rows, for a thread that is waiting for one too.
    pub fn close(&self) {
        self.is_closed.store(true, Relaxed);
    }

    fn receive(&self) -> Result<Option<Message>> {
        let messages = self.messages.lock().unwrap_or_else(PoisonError::into_inner);
        while !self.monitor.is_interrupted() && !self.is_closed.load(Relaxed) {
            match messages.recv_timeout(Duration::from_millis(50)) {
                Ok(message) => {
                    return message
                        .map(Some)
                        .with_context(|| self.name.clone().unwrap_or_default());
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        Ok(None)
    }
}

fn entry(record: Record, options: &PositionOptions) -> Result<Entry, String> {
    let Record { position, id, rules, tier, result, best_move } = record;
    let mut reader = options.reading.reader();
    if let Some(rules) =
        rules.filter(|rules| options.reading.rules().is_none() && !rules.trim().is_empty())
    {
        reader.rules = rules.parse().map_err(|error: NotationError| error.to_string())?;
    }
    let position = match &options.reading.moves {
        None => reader.position(&position).map_err(|error| error.to_string())?,
        Some(moves) => played_on(&position, moves, reader)?,
    };
    Ok(Entry { position, id, tier, result, best_move })
}

/// `--board` applies after the moves, unless the position cannot be read without it, as a grid cannot.
fn played_on(text: &str, moves: &str, reader: Reader) -> Result<Position, String> {
    let mut plain = reader;
    let board = plain.board.take();
    let (start, board) = match plain.position(text) {
        Ok(start) => (start, board),
        Err(_) => (reader.position(text).map_err(|error| error.to_string())?, None),
    };
    let end = reader.play(&start, moves).map_err(|error| format!("--moves: {error}"))?;
    board
        .map_or(Ok(end), |board| end.with_forced_board(board))
        .map_err(|error| format!("--board: {error}"))
}
