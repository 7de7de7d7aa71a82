//! The positions that a command works on.

mod feed;
mod fields;
mod games;
mod items;
mod lines;
mod records;
mod table;

pub use games::{GameTable, Listed, games_of_table};
pub use lines::Lines;
pub use table::Header;

use super::game;
use super::options::{PositionOptions, ReadingOptions};
use super::status::bad_input;
use anyhow::{Context, Result};
use feed::Feed;
use records::{Numbered, Records};
use std::io::{self, Cursor, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;
use table::{POSITIONS, Record};
use uttt::render::words;
use uttt::{Monitor, NotationError, Position, Reader, Reading};

/// How many rows are read ahead of the work.
const READ_AHEAD: usize = 256;
/// In bytes. A larger file is a batch.
const LONGEST_GAME: u64 = 1 << 20;

/// A position, with what its row says about it.
pub struct Entry {
    pub position: Position,
    /// The game that led to it, and how its text was understood.
    pub reading: Reading,
    /// Its row, if it comes from a table.
    pub record: Record,
}

impl Entry {
    /// `Some`, though maybe empty, if the input has an `id` column.
    pub fn id(&self) -> Option<&str> {
        Some(&self.record.fields[self.record.header.column("id")?])
    }

    /// The id, if there is one, and the position.
    pub fn title(&self) -> String {
        match self.id().filter(|id| !id.is_empty()) {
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
    Header(Arc<Header>),
    Row(Box<Row>),
}

/// A file is read by a thread of its own, so that a silent pipe cannot hold up an interruption.
pub struct Input {
    /// `None` for the position on the command line.
    name: Option<String>,
    header: Arc<Header>,
    messages: Mutex<Receiver<Result<Message>>>,
    is_closed: AtomicBool,
    monitor: Monitor,
}

impl Input {
    fn new(name: Option<String>, messages: Receiver<Result<Message>>, monitor: &Monitor) -> Self {
        let (messages, monitor) = (Mutex::new(messages), monitor.clone());
        Self { name, header: Arc::default(), messages, is_closed: false.into(), monitor }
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
        let is_table = Records::open(Feed::new(copy(), false)?, reader, POSITIONS)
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
        let entry = Entry { position, reading, record: Record::default() };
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
        let reader = options.reading.reader();
        let open = move || {
            let mut records = Records::open(Feed::new(source, may_pause)?, reader, POSITIONS)?;
            Ok((records.header(), move || records.next_record()))
        };
        Self::read_ahead(open, name, options, monitor)
    }

    /// Each line is a row, also a blank one, so that a program gets an answer for each.
    pub fn line_by_line(path: &Path, options: &PositionOptions, monitor: &Monitor) -> Result<Self> {
        let (source, name) = game::source(path)?;
        let record = |line: lines::Line| {
            let text = line.text.ok_or_else(records::too_long);
            (line.number, text.map(|text| Record { text, ..Record::default() }))
        };
        let open = move || {
            let mut lines = Lines::of_program(source);
            Ok((Arc::default(), move || Ok(lines.next_line()?.map(record))))
        };
        Self::read_ahead(open, &name, options, monitor)
    }

    /// `open` gives the header, and a function that gives the next record.
    fn read_ahead<Next: FnMut() -> io::Result<Option<Numbered>>>(
        open: impl FnOnce() -> Result<(Arc<Header>, Next)> + Send + 'static,
        name: &str,
        options: &PositionOptions,
        monitor: &Monitor,
    ) -> Result<Self> {
        let (options, (sender, messages)) = (options.clone(), mpsc::sync_channel(READ_AHEAD));
        let read = move || {
            let send_all = || -> Result<()> {
                let (header, mut next_record) = open()?;
                let mut message = Message::Header(header);
                while sender.send(Ok(message)).is_ok() {
                    let Some((line, record)) = next_record()? else { break };
                    let entry = record.and_then(|record| entry(record, &options));
                    message = Message::Row(Row { line, entry }.into());
                }
                Ok(())
            };
            send_all().map_err(|error| sender.send(Err(error)))
        };
        thread::Builder::new().spawn(read).context("cannot start a thread to read the input")?;
        let mut input = Self::new(Some(name.into()), messages, monitor);
        if let Some(Message::Header(header)) = input.receive()? {
            input.header = header;
        }
        Ok(input)
    }

    pub const fn name(&self) -> Option<&String> {
        self.name.as_ref()
    }

    pub fn header(&self) -> &Header {
        &self.header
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
    let reader = reader_for(&record, &options.reading)?;
    let read = game::played_on(&record.text, options.reading.moves.as_deref(), reader);
    let (reading, position) = read.map_err(|(option, error)| format!("{option}{error}"))?;
    Ok(Entry { position, reading, record })
}

/// A row's `rules` count unless the option is given.
fn reader_for(record: &Record, options: &ReadingOptions) -> Result<Reader, String> {
    let mut reader = options.reader();
    if let Some(rules) =
        record.field("rules").filter(|rules| options.rules().is_none() && !rules.is_empty())
    {
        reader.rules = rules.parse().map_err(|error: NotationError| error.to_string())?;
        reader.overrides_rules = true;
    }
    Ok(reader)
}

/// The position of a command that grows a tree from one. `None` after an interruption.
pub fn only_position(options: &PositionOptions, monitor: &Monitor) -> Result<Option<Position>> {
    let input = Input::open(options, monitor)?;
    if input.name().is_some() {
        return Err(bad_input(
            "a tree is for one position, so it cannot take --input or a file of several",
        ));
    }
    input.next_row()?.map(|row| Ok(row.entry.map_err(bad_input)?.position)).transpose()
}
