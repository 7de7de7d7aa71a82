//! Finds the positions in a file: a plain list, or a table with a `position` column.

use super::fields::{self, Progress, Splitter};
use super::lines::{LONGEST_LINE, Line, Lines};
use super::table::{ANY_SEPARATOR, Record, SEPARATORS, Table, listed};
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
    /// Whole lines that were read in search of a header, or that must be read again.
    whole: VecDeque<Line>,
    /// Lines that were read in search of a closing quote.
    unread: VecDeque<Line>,
    /// For each of [`ANY_SEPARATOR`].
    open_lines: [OpenLines; 5],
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
            whole: VecDeque::new(),
            unread: VecDeque::new(),
            open_lines: Default::default(),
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
            records.table = Table::with_header(text)
                .map_err(|cause| bad_input(format!("line {}: {cause}", line.number)))?;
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
        records.whole = seen;
        Ok(records)
    }

    pub fn has_ids(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.column("id").is_some())
    }

    fn next_raw_line(&mut self) -> io::Result<Option<Line>> {
        let Some(line) = self.unread.pop_front() else { return self.lines.next_line() };
        for open in &mut self.open_lines {
            open.remove_first(line.text.as_deref().unwrap_or_default());
        }
        Ok(Some(line))
    }

    /// Whether a line is blank or a comment.
    fn skips(&mut self, number: u64, text: &str) -> bool {
        let Some(table) = &self.table else {
            // A spreadsheet's first column is often headed `#`.
            let is_header = text.strip_prefix('#').is_some_and(|rest| rest.starts_with(SEPARATORS))
                && matches!(Table::with_header(text), Ok(Some(_)));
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
        is_filler(text)
    }

    fn next_line(&mut self) -> io::Result<Option<Line>> {
        if let Some(line) = self.whole.pop_front() {
            return Ok(Some(line));
        }
        loop {
            match self.next_whole_line()? {
                Some(Line { number, text: Some(text) }) if self.skips(number, &text) => {}
                line => return Ok(line),
            }
        }
    }

    pub fn next_record(&mut self) -> io::Result<Option<Numbered>> {
        while let Some(Line { number, text }) = self.next_line()? {
            let record = match (text, &self.table) {
                (None, _) => Some(Err(too_long())),
                (Some(text), Some(table)) => match fields::split(&text, table.separator) {
                    Some(fields) => table.record(fields),
                    None => Some(Err("a quote is not closed".into())),
                },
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
        match grid_rows(first).filter(|_| !first.contains('\n')) {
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
                    self.whole.push_front(line);
                    break;
                }
            }
        }
        Ok(Some(rows.join("\n")))
    }

    /// The next line, with those that a quoted cell in it runs on into. If a quote is stray, its line
    /// comes alone.
    fn next_whole_line(&mut self) -> io::Result<Option<Line>> {
        let Some(mut line) = self.next_raw_line()? else { return Ok(None) };
        let Some(text) = line.text.as_mut().filter(|text| text.contains('"')) else {
            return Ok(Some(line));
        };
        for (index, separator) in ANY_SEPARATOR.into_iter().enumerate() {
            if self.table.as_ref().is_none_or(|table| table.separator == separator)
                && fields::split(text, separator).is_none()
                && let Some(lines) = self.lines_to_close(index, text.len())?
            {
                for more in self.unread.drain(..lines) {
                    text.extend(["\n", more.text.as_deref().unwrap_or_default()]);
                }
                self.open_lines = Default::default();
                break;
            }
        }
        Ok(Some(line))
    }

    /// How many of the unread lines complete a record of `length` bytes that ends inside quotes, if
    /// valid CSV with the separator of that index does.
    fn lines_to_close(&mut self, index: usize, length: usize) -> io::Result<Option<usize>> {
        let open = &mut self.open_lines[index];
        loop {
            if self.unread.len() == open.count {
                self.unread.extend(self.lines.next_line()?);
            }
            let next = self.unread.get(open.count).and_then(|line| line.text.as_deref());
            let room = LONGEST_LINE.saturating_sub(length + open.bytes);
            let Some(text) = next.filter(|text| text.len() < room) else { return Ok(None) };
            match Splitter::continuing(ANY_SEPARATOR[index], text) {
                Progress::Invalid => return Ok(None),
                Progress::Complete => return Ok(Some(open.count + 1)),
                Progress::Open => open.add(text),
            }
        }
    }
}

fn looks_like_header(text: &str) -> bool {
    let is_name = |name: &str| {
        name.trim().len() > 2 && name.chars().all(|c| c.is_alphabetic() || " _\"".contains(c))
    };
    text.contains(SEPARATORS) && text.split(SEPARATORS).any(is_name)
}
