//! Results on their way out, as text, CSV or JSON.

use super::draft::Contents;
use super::options::CacheFile;
use super::status::bad_input;
use anstream::AutoStream;
use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
pub use uttt::rows::Cell;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Csv,
    /// One array
    Json,
    /// One object a line
    Jsonl,
}

impl Format {
    const fn contents(self) -> Contents {
        match self {
            Self::Text => Contents("text", &[]),
            Self::Csv => Contents("CSV", &["csv"]),
            Self::Json => Contents("JSON", &["json"]),
            Self::Jsonl => Contents("JSON lines", &["jsonl", "json", "ndjson"]),
        }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = "Output")]
pub struct OutputOptions {
    /// The form of the results [default: by the extension of --output, otherwise text]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,
    /// Write the results here, not to standard output
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The option that named the file, if that is not `--output`.
    #[arg(skip)]
    option: Option<&'static str>,
}

impl OutputOptions {
    /// For a further file of results.
    pub fn of_csv(option: &'static str, path: &Path) -> Self {
        Self { format: Some(Format::Csv), output: Some(path.into()), option: Some(option) }
    }

    pub const fn chosen_format(&self) -> Option<Format> {
        self.format
    }

    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|&path| path != Path::new("-"))
    }

    pub fn format(&self) -> Format {
        let by_extension = || Format::from_str(self.path()?.extension()?.to_str()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(Format::Text)
    }
}

/// Refuses to write `path` if it is one of the files that the run depends on.
pub fn protect(option: &str, path: Option<&Path>, others: &[(&str, Option<&Path>)]) -> Result<()> {
    let Some(path) = path.filter(|path| !path.exists() || path.is_file()) else { return Ok(()) };
    if option != "--book" && starts_with(path, "uttt-book ") {
        let path = path.display();
        return Err(bad_input(format!("{option} names the book {path}, and would destroy it")));
    }
    let is_same = |other: &Path| {
        if other == Path::new("-") {
            return same_file::Handle::stdin().is_ok_and(|stdin| {
                same_file::Handle::from_path(path).is_ok_and(|file| file == stdin)
            });
        }
        std::path::absolute(other).ok() == std::path::absolute(path).ok()
            || other.is_file() && same_file::is_same_file(path, other).unwrap_or(false)
    };
    match others.iter().find(|(_, other)| other.is_some_and(is_same)) {
        Some((name, _)) => Err(bad_input(format!(
            "{option} names {name}, {}, and would destroy it",
            path.display()
        ))),
        None => Ok(()),
    }
}

pub fn starts_with(path: &Path, text: &str) -> bool {
    let mut start = vec![0; text.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == text.as_bytes()
}

fn in_csv(cell: &Cell) -> Cow<'_, str> {
    match cell {
        Cell::Empty => "".into(),
        // A spreadsheet would run this as a formula. An apostrophe makes it text.
        Cell::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => {
            format!("'{}", without_controls(text)).into()
        }
        Cell::Text(text) | Cell::Numeral(text) => without_controls(text),
        Cell::Count(count) => count.to_string().into(),
        // Written out, so large a number would be read as an integer that does not fit.
        Cell::Number(number) if *number >= 1e15 => format!("{number:e}").into(),
        Cell::Number(number) => number.to_string().into(),
        Cell::Flag(flag) => flag.to_string().into(),
    }
}

/// Spells out the characters that would drive a terminal, as JSON does.
pub fn without_controls(text: &str) -> Cow<'_, str> {
    let drives_terminal = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !text.contains(drives_terminal) {
        return text.into();
    }
    let spelt = |c| if drives_terminal(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() };
    text.chars().map(spelt).collect()
}

/// Names and their cells, as JSON.
pub struct Object<'a>(pub &'a [String], pub &'a [Cell]);

impl Serialize for Object<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1))
    }
}

/// Collects what is to be written, until [`Output::flush`].
///
/// An existing file keeps its contents until there is a first result to put in their place.
pub struct Output {
    format: Format,
    columns: Vec<String>,
    /// `None` for standard output.
    file: Option<(PathBuf, File)>,
    /// This run made the file, so it goes again if it gets no result.
    is_new_file: bool,
    waiting: Vec<u8>,
    has_written: bool,
    records: u64,
}

impl Output {
    /// Opens the file at once, so that a bad path does not waste a search.
    pub fn open(options: &OutputOptions, columns: Vec<&str>) -> Result<Self> {
        Self::open_as(options.format(), options, columns)
    }

    /// Writes CSV where text was asked for, for results that have no other plain form.
    pub fn open_table(options: &OutputOptions, columns: Vec<&str>) -> Result<Self> {
        let format = if options.format() == Format::Text { Format::Csv } else { options.format() };
        Self::open_as(format, options, columns)
    }

    pub fn open_as(format: Format, options: &OutputOptions, columns: Vec<&str>) -> Result<Self> {
        let option = options.option.unwrap_or("--output");
        // Even a command that has no use for the cache must spare it.
        protect(option, options.path(), &[("the cache", CacheFile::default().path().as_deref())])?;
        options.path().inspect(|path| format.contents().check_name(option, path));
        let is_new_file = options.path().is_some_and(|path| path.symlink_metadata().is_err());
        let open = |path: &Path| {
            let file = File::options().append(true).create(true).open(path);
            file.map(|file| (path.to_owned(), file))
                .with_context(|| format!("cannot write {}", path.display()))
        };
        let file = options.path().map(open).transpose()?;
        Ok(Self {
            format,
            columns: columns.into_iter().map(String::from).collect(),
            file,
            is_new_file,
            waiting: vec![],
            has_written: false,
            records: 0,
        })
    }

    pub fn is_json(&self) -> bool {
        matches!(self.format, Format::Json | Format::Jsonl)
    }

    /// What is about to be written, if nothing has been yet.
    pub fn first_bytes(&self) -> Option<&[u8]> {
        (!self.has_written).then_some(&self.waiting)
    }

    pub fn is_text(&self) -> bool {
        self.format == Format::Text
    }

    /// Adds text, which may hold styles.
    pub fn text(&mut self, text: &str) {
        self.waiting.extend(text.as_bytes());
    }

    /// Adds a row, with a cell for each column.
    pub fn row(&mut self, cells: &[Cell]) -> Result<()> {
        debug_assert_eq!(cells.len(), self.columns.len());
        self.put(cells)
    }

    /// What a row that begins with these cells would add before its next cell, and the byte that ends
    /// a row. The row counts as written.
    pub fn skip_row(&mut self, leading: &[Cell]) -> Result<(Vec<u8>, u8)> {
        self.put(leading)?;
        let mut start = std::mem::take(&mut self.waiting);
        let end = start.last().copied().unwrap_or_default();
        start.truncate(start.len() - if self.format == Format::Jsonl { 2 } else { 1 });
        start.push(b',');
        Ok((start, end))
    }

    /// Goes on after the first `rows` of the file, which take `bytes`, and cuts off the rest.
    pub fn go_on_after(&mut self, rows: u64, bytes: u64) -> Result<()> {
        if let Some((path, _)) = &self.file {
            let cut = File::options().write(true).open(path).and_then(|file| file.set_len(bytes));
            cut.with_context(|| format!("cannot write {}", path.display()))?;
        }
        (self.records, self.has_written) = (rows, rows > 0);
        Ok(())
    }

    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// Adds one line of JSON.
    pub fn json_line(&mut self, value: &impl Serialize) -> Result<()> {
        self.text(&without_controls(&serde_json::to_string(value)?));
        self.text("\n");
        Ok(())
    }

    fn put(&mut self, cells: &[Cell]) -> Result<()> {
        if self.format == Format::Csv {
            self.csv_header();
            put_csv(&mut self.waiting, cells.iter().map(in_csv));
        } else {
            if self.format == Format::Json {
                self.text(if self.records == 0 { "[\n" } else { ",\n" });
            }
            let object = serde_json::to_string(&Object(&self.columns, cells))?;
            self.text(&without_controls(&object));
            if self.format == Format::Jsonl {
                self.text("\n");
            }
        }
        self.records += 1;
        Ok(())
    }

    fn csv_header(&mut self) {
        if self.records == 0 {
            put_csv(
                &mut self.waiting,
                self.columns.iter().map(|name| in_csv(&Cell::text(name)).into_owned().into()),
            );
        }
    }

    pub fn flush(&mut self) -> Result<()> {
        if self.waiting.is_empty() { Ok(()) } else { self.write() }
    }

    fn write(&mut self) -> Result<()> {
        let is_first = !std::mem::replace(&mut self.has_written, true);
        let bytes = std::mem::take(&mut self.waiting);
        let Some((path, file)) = &self.file else {
            let mut stdout = io::stdout().lock();
            let written = match self.format {
                Format::Text => AutoStream::auto(&mut stdout).write_all(&bytes),
                _ => stdout.write_all(&bytes),
            };
            return written.and_then(|()| stdout.flush()).context("cannot write the results");
        };
        let bytes =
            if self.is_text() { anstream::adapter::strip_bytes(&bytes).into_vec() } else { bytes };
        let write = |mut file: &File| {
            if is_first && file.metadata()?.is_file() {
                File::options().write(true).truncate(true).open(path)?;
            }
            file.write_all(&bytes)
        };
        write(file).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Ends the document. With no results, that is an empty one if `is_complete`, and otherwise nothing.
    pub fn finish(mut self, is_complete: bool) -> Result<()> {
        if !is_complete && !self.has_written && self.waiting.is_empty() {
            return Ok(());
        }
        match self.format {
            Format::Csv => self.csv_header(),
            Format::Json => self.text(if self.records == 0 { "[]\n" } else { "\n]\n" }),
            Format::Text | Format::Jsonl => {}
        }
        self.write()
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        if let Some((path, _)) = self.file.take().filter(|_| self.is_new_file && !self.has_written)
        {
            let _ = fs::remove_file(path);
        }
    }
}

fn put_csv<'a>(bytes: &mut Vec<u8>, fields: impl Iterator<Item = Cow<'a, str>>) {
    // Quoting `#` keeps an id that starts with one from being read back as a comment.
    let mut writer =
        csv::WriterBuilder::new().comment(Some(b'#')).buffer_capacity(512).from_writer(bytes);
    writer.write_record(fields.map(Cow::into_owned)).expect("writing to memory cannot fail");
}
