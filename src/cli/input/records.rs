//! Finds the positions in a file: a plain list, or a table with a `position` column.

use super::lines::{LONGEST_LINE, Line, Lines};
use super::table::{Record, SEPARATORS, Table, listed};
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
    table: Option<Table>,
    is_position: &'a dyn Fn(&str) -> bool,
    has_warned: bool,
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
        records.unread = seen;
        Ok(records)
    }

    pub fn has_ids(&self) -> bool {
        self.table.as_ref().is_some_and(|table| table.column("id").is_some())
    }

    fn next_raw_line(&mut self) -> io::Result<Option<Line>> {
        self.unread.pop_front().map_or_else(|| self.lines.next_line(), |line| Ok(Some(line)))
    }

    /// Whether a line is blank or a comment.
    fn skips(&mut self, number: u64, text: &str) -> bool {
        let Some(table) = &mut self.table else {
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
        loop {
            match self.next_raw_line()? {
                Some(Line { number, text: Some(text) }) if self.skips(number, &text) => {}
                line => return Ok(line),
            }
        }
    }

    pub fn next_record(&mut self) -> io::Result<Option<Numbered>> {
        while let Some(Line { number, text }) = self.next_line()? {
            let record = match text {
                None => Some(Err(too_long())),
                Some(text) if self.table.is_some() => self.table_row(&text)?,
                Some(text) => self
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

    /// Reads on while a quote is open. If it never closes, only its own line is lost.
    fn table_row(&mut self, first: &str) -> io::Result<Option<Result<Record, String>>> {
        let (mut text, mut taken) = (first.to_owned(), vec![]);
        while text.len() <= LONGEST_LINE {
            if let Some(table) = &mut self.table
                && let Some(fields) = table.split(&text)
            {
                // A stray quote can pair with one in a later row, which must not vanish.
                if !text.lines().skip(1).any(|line| table.is_row(line, self.is_position)) {
                    return Ok(table.record(fields));
                }
                break;
            }
            // Only a quote can end the record, so there is no need to split it again before one.
            let mut closes = false;
            while !closes && text.len() <= LONGEST_LINE {
                let Some(line) = self.next_raw_line()? else { break };
                let more = line.text.as_deref().unwrap_or_default();
                closes = more.contains('"');
                text.extend(["\n", more]);
                taken.push(line);
            }
            if !closes {
                break;
            }
        }
        taken.into_iter().rev().for_each(|line| self.unread.push_front(line));
        Ok(Some(Err("a quote is not closed".into())))
    }
}

fn looks_like_header(text: &str) -> bool {
    let is_name = |name: &str| {
        name.trim().len() > 2 && name.chars().all(|c| c.is_alphabetic() || " _\"".contains(c))
    };
    text.contains(SEPARATORS) && text.split(SEPARATORS).any(is_name)
}
