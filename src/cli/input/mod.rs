//! The positions that a command works on.

mod feed;
mod fields;
mod items;
mod lines;
mod records;
mod table;

pub use lines::Lines;

use super::game;
use super::options::PositionOptions;
use anyhow::{Context, Result};
use feed::Feed;
use records::Records;
use std::io::{Cursor, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;
use table::Record;
use uttt::render::words;
use uttt::{Monitor, NotationError, Position, Reading};

/// How many rows are read ahead of the work.
const READ_AHEAD: usize = 256;
/// In bytes. A larger file is a batch.
const LONGEST_GAME: u64 = 1 << 20;

/// A position, with what its row says about it.
pub struct Entry {
    pub position: Position,
    /// The game that led to it, and how its text was understood.
    pub reading: Reading,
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
        let Some(path) = options.file() else {
            let words = &options.position;
            return Self::single(
                &if words.is_empty() { "start".into() } else { words.join(" ") },
                "",
                options,
                monitor,
            );
        };
        let (mut source, name) = game::source(path)?;
        let may_pause = !path.is_file();
        if options.input.is_some() {
            return Self::stream(source, (&name, may_pause), options, monitor);
        }
        // In the place of a position, a file is one game if it can be, and otherwise a batch.
        let mut start = vec![];
        source
            .by_ref()
            .take(LONGEST_GAME + 1)
            .read_to_end(&mut start)
            .with_context(|| format!("cannot read {name}"))?;
        let (copy, reader) = (|| Cursor::new(start.clone()), options.reading.reader());
        let is_table = Records::open(Feed::new(copy(), false)?, reader)
            .is_ok_and(|records| records.is_table());
        let text = game::text_of(copy()).ok().filter(|_| {
            start.len() as u64 <= LONGEST_GAME && !is_table && !start.starts_with(b"PK")
        });
        match text.filter(|text| reader.read_all(text).len() == 1) {
            Some(text) => Self::single(&text, &format!("{name}: "), options, monitor),
            None => {
                Self::stream(Cursor::new(start).chain(source), (&name, may_pause), options, monitor)
            }
        }
    }

    /// `place` starts its messages.
    fn single(
        text: &str,
        place: &str,
        options: &PositionOptions,
        monitor: &Monitor,
    ) -> Result<Self> {
        let read =
            game::played_on(text, options.reading.moves.as_deref(), options.reading.reader());
        let (reading, position) = read.map_err(|(option, error)| {
            game::refusal(if option.is_empty() { place } else { option }, &error, &options.position)
        })?;
        game::tell_remarks(place, &reading);
        let entry =
            Entry { position, reading, id: None, tier: None, result: None, best_move: None };
        let (sender, messages) = mpsc::channel();
        let _ = sender.send(Ok(Message::Row(Row { line: 1, entry: Ok(entry) }.into())));
        Ok(Self::new(None, messages, monitor))
    }

    /// A source that `may_pause` is a pipe or a terminal.
    pub fn stream(
        source: impl Read + Send + 'static,
        (name, may_pause): (&str, bool),
        options: &PositionOptions,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (options, (sender, messages)) = (options.clone(), mpsc::sync_channel(READ_AHEAD));
        let read = move || {
            let send_all = || -> Result<()> {
                let mut records =
                    Records::open(Feed::new(source, may_pause)?, options.reading.reader())?;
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
        reader.overrides_rules = true;
    }
    let read = game::played_on(&position, options.reading.moves.as_deref(), reader);
    let (reading, position) = read.map_err(|(option, error)| format!("{option}{error}"))?;
    Ok(Entry { position, reading, id, tier, result, best_move })
}
