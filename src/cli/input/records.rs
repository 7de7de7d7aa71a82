//! Finds the positions in a file: a plain list, or a table with a `position` column.

use super::fields::{self, Progress, Splitter};
use super::lines::{LONGEST_LINE, Line, Lines};
use super::table::{NO_SEPARATOR, Record, SEPARATORS, Table, listed};
use crate::cli::status::{bad_input, tell};
use anyhow::Result;
use std::collections::VecDeque;
use std::io::{self, Read};

/// The header must come within this many lines that are neither blank nor comments.
const LONGEST_TITLE: usize = 50;

/// The line on which a record starts, and the record or what is wrong with it.
pub type Numbered = (u64, Result<Record, String>);

pub struct Records<'a> {
    lines: Lines,
    /// Lines that were read in search of a header, or that must be read again.
    unread: VecDeque<Line>,
    open_lines: OpenLines,
    table: Option<Table>,
    is_position: &'a dyn Fn(&str) -> bool,
    has_warned: bool,
}

/// The first unread lines, as far as they are known to leave an open quote open. With this, each
/// line is looked at once, however many stray quotes come before it.
#[derive(Default)]
struct OpenLines {
    count: usize,
    bytes: usize,
}

impl OpenLines {
    fn add(&mut self, text: &str) {
        self.count += 1;
        self.bytes += text.len() + 1;
    }

    fn remove_first(&mut self, text: &str) {
        if self.count > 0 {
            self.count -= 1;
            self.bytes -= text.len() + 1;
        }
    }
}

fn too_long() -> String {
    format!("the line is longer than the limit of {LONGEST_LINE} bytes")
}

/// Blank lines and comments, also as a spreadsheet saves them.
fn is_filler(text: &str) -> bool {
    text.trim_start().starts_with('#')
        || text.chars().all(|c| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
}

/// How many rows of a drawn grid a line is: one, none for a ruler, or `None` if it is no part of one.
fn grid_rows(text: &str) -> Option<usize> {
    let has_marks = text.contains(|c| "xXoO.*_·".contains(c));
    let is_plain = text.chars().all(|c| "xXoO.*_·|+-= \t".contains(c));
    if text.contains('─') || is_plain && !has_marks {
        Some(0)
    } else {
        (text.contains('│') || is_plain && text.chars().count() >= 9).then_some(1)
    }
}

impl<'a> Records<'a> {
    /// Reads up to the header, or up to a first line that `is_position`.
    pub fn open(
        source: impl Read + 'static,
        is_position: &'a dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut records = Self {
            lines: Lines::new(source)?,
            unread: VecDeque::new(),
            open_lines: OpenLines::default(),
            table: None,
            is_position,
            has_warned: false,
        };
        let mut seen = VecDeque::new();
        let mut is_list = false;
        while !is_list && seen.len() < LONGEST_TITLE {
            let Some(line) = records.next_line()? else { break };
            let text = line.text.as_deref().unwrap_or_default();
            if text.contains('\0') && seen.is_empty() {
                return Err(bad_input("this is not a text file; save it as CSV"));
            }
            records.table = records
                .header(text)?
                .map_err(|cause| bad_input(format!("line {}: {cause}", line.number)))?;
            records.open_lines = OpenLines::default();
            if records.table.is_some() {
                return Ok(records);
            }
            is_list = line.text.is_none() || is_position(listed(text));
            seen.push_back(line);
        }
        let first = seen.front().and_then(|line| Some((line.number, line.text.as_deref()?)));
        if let Some((number, _)) = first.filter(|(_, text)| !is_list && looks_like_header(text)) {
            return Err(bad_input(format!("line {number}: the header has no `position` column")));
        }
        seen.append(&mut records.unread);
        records.unread = seen;
        Ok(records)
    }

    pub fn has_ids(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.column("id").is_some())
    }

    fn next_raw_line(&mut self) -> io::Result<Option<Line>> {
        let Some(line) = self.unread.pop_front() else { return self.lines.next_line() };
        self.open_lines.remove_first(line.text.as_deref().unwrap_or_default());
        Ok(Some(line))
    }

    /// Whether a line is blank or a comment.
    fn skips(&mut self, number: u64, text: &str) -> bool {
        let Some(table) = &self.table else {
            // A spreadsheet's first column is often headed `#`.
            let is_header = text.strip_prefix('#').is_some_and(|rest| rest.starts_with(SEPARATORS))
                && text
                    .split(SEPARATORS)
                    .any(|name| name.trim_matches([' ', '"']).eq_ignore_ascii_case("position"));
            return is_filler(text) && !is_header;
        };
        if !self.has_warned
            && table.position > 0
            && text.starts_with('#')
            && table.is_row(text, self.is_position)
        {
            self.has_warned = true;
            tell(
                "warning",
                format!(
                    "line {number} and others like it start with `#`, so they are comments; to read them, quote their first field"
                ),
            );
        }
        // A cell that starts with a line break leaves a quote alone on its line.
        is_filler(text)
            && (text.trim_start().starts_with('#')
                || fields::split(text, table.separator).is_some())
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        loop {
            match self.next_raw_line()? {
                Some(Line { number, text: Some(text) }) if self.skips(number, &text) => {}
                line => return Ok(line),
            }
        }
    }

    pub fn next_record(&mut self) -> io::Result<Option<Numbered>> {
        while let Some(Line { number, text }) = self.next_line()? {
            let record = match (text, &self.table) {
                (None, _) => Some(Err(too_long())),
                (Some(text), Some(table)) => self.table_row(&text, table.separator)?,
                (Some(text), None) => self
                    .list_item(&text)?
                    .map(|position| Ok(Record { position, ..Record::default() })),
            };
            if let Some(record) = record {
                return Ok(Some((number, record)));
            }
        }
        Ok(None)
    }

    /// One line, or all the lines of a grid. `None` for a line that says nothing.
    fn list_item(&mut self, first: &str) -> io::Result<Option<String>> {
        match grid_rows(first) {
            None if first.trim_start_matches([' ', '"']).starts_with('#') => return Ok(None),
            // The caption of `uttt show`.
            None if first.trim_end().ends_with(" rules)") => return Ok(None),
            None => return Ok(Some(listed(first).into())),
            Some(0) => return Ok(None),
            Some(_) => {}
        }
        let mut rows = vec![first.to_owned()];
        while rows.len() < 9 {
            let Some(line) = self.next_line()? else { break };
            match line.text.as_deref().and_then(grid_rows) {
                Some(0) => {}
                Some(_) => rows.extend(line.text),
                None => {
                    self.unread.push_front(line);
                    break;
                }
            }
        }
        Ok(Some(rows.join("\n")))
    }

    /// The table that a line, with any that its quotes run on into, is the header of.
    fn header(&mut self, first: &str) -> Result<Result<Option<Table>, String>> {
        for separator in [NO_SEPARATOR].into_iter().chain(SEPARATORS) {
            self.open_lines = OpenLines::default();
            let Some((fields, lines)) = self.fields(first, separator)? else { continue };
            if let Some(table) = Table::with_header(&fields, separator).transpose() {
                self.pass(lines);
                return Ok(table.map(Some));
            }
        }
        Ok(Ok(None))
    }

    /// `None` for a row that says nothing. If a quote is stray, only its own line is lost.
    fn table_row(
        &mut self,
        first: &str,
        separator: char,
    ) -> io::Result<Option<Result<Record, String>>> {
        let Some((fields, lines)) = self.fields(first, separator)? else {
            return Ok(Some(Err("a quote is not closed".into())));
        };
        self.pass(lines);
        Ok(self.table.as_ref().and_then(|table| table.record(fields)))
    }

    /// The fields of the record that starts with `first`, and how many of the unread lines it
    /// takes. `None` if it opens a quote that valid CSV does not close.
    fn fields(&mut self, first: &str, separator: char) -> io::Result<Option<(Vec<String>, usize)>> {
        let mut splitter = Splitter::new(separator);
        if splitter.read(first) == Progress::Complete {
            return Ok(Some((splitter.finish(), 0)));
        }
        loop {
            if self.unread.len() == self.open_lines.count {
                self.unread.extend(self.lines.next_line()?);
            }
            let next = self.unread.get(self.open_lines.count).and_then(|line| line.text.as_deref());
            let room = LONGEST_LINE.saturating_sub(first.len() + self.open_lines.bytes);
            let Some(text) = next.filter(|text| text.len() < room) else { return Ok(None) };
            match Splitter::continuing(separator, text) {
                Progress::Invalid => return Ok(None),
                Progress::Complete => break,
                Progress::Open => self.open_lines.add(text),
            }
        }
        let lines = self.open_lines.count + 1;
        for line in self.unread.range(..lines) {
            splitter.read(line.text.as_deref().unwrap_or_default());
        }
        Ok(Some((splitter.finish(), lines)))
    }

    /// Drops the lines that a record has taken.
    fn pass(&mut self, lines: usize) {
        if lines > 0 {
            self.unread.drain(..lines);
            self.open_lines = OpenLines::default();
        }
    }
}

fn looks_like_header(text: &str) -> bool {
    let is_name = |name: &str| {
        name.trim().len() > 2 && name.chars().all(|c| c.is_alphabetic() || " _\"".contains(c))
    };
    text.contains(SEPARATORS) && text.split(SEPARATORS).any(is_name)
}
