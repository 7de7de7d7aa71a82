//! Going on with an interrupted batch.
//!
//! The output itself tells how far the work got: its rows are matched with those of the input. What it
//! cannot tell is in a note beside it, which `docs/formats.md` describes.

use super::input::{Entry, Row};
use super::output::{Cell, Output};
use super::status::bad_input;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use uttt::Query;

const VERSION: u32 = 1;

/// Each option that shapes the rows, if it has a value.
pub type Options = BTreeMap<String, String>;

/// A length and a CRC-32.
type Checksum = (u64, u32);

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u32,
    options: Options,
    /// Of the input, if that is a file.
    input: Option<Checksum>,
    /// Of the output's first bytes, so that the note cannot pass for that of another output.
    start: Checksum,
    /// The rows from this byte on were cut short by an interruption.
    cut_at: Option<u64>,
}

/// What a batch was asked, kept beside its output.
pub struct Note {
    output: PathBuf,
    contents: Contents,
    is_written: bool,
}

impl Note {
    pub fn new(output: &Path, input: &Path, options: Options) -> Result<Self> {
        let input = input.is_file().then(|| checksum(input, u64::MAX)).transpose()?;
        let contents = Contents { version: VERSION, options, input, start: (0, 0), cut_at: None };
        Ok(Self { output: output.into(), contents, is_written: false })
    }

    fn path(&self) -> PathBuf {
        let name = self.output.file_name().unwrap_or_default().to_string_lossy();
        self.output.with_file_name(format!(".{name}.resume"))
    }

    fn write(&self) -> Result<()> {
        let write = || {
            let draft = uttt::draft::Draft::new(&self.path())?;
            writeln!(draft.file(), "{}", serde_json::to_string(&self.contents)?)?;
            draft.commit()
        };
        write().with_context(|| format!("cannot write {}", self.path().display()))
    }

    /// To be called before a position's rows are written. Until the first are, an older output
    /// stands, and so does its note.
    pub fn keep_up_with(&mut self, output: &Output, is_cut_short: bool) -> Result<()> {
        if let Some(first) = output.first_bytes() {
            self.contents.start = (first.len() as u64, crc32fast::hash(first));
        }
        if is_cut_short && self.contents.cut_at.is_none() {
            let is_first = output.first_bytes().is_some();
            self.contents.cut_at = Some(if is_first { 0 } else { self.output.metadata()?.len() });
            self.is_written = false;
        }
        if std::mem::replace(&mut self.is_written, true) { Ok(()) } else { self.write() }
    }

    /// The rows that an earlier run left, if there are any. It fails if that run was another.
    pub fn earlier_rows(&mut self) -> Result<Option<EarlierRows>> {
        if self.output.metadata().is_ok_and(|output| output.len() == 0) || !self.output.exists() {
            return Ok(None);
        }
        let refuse = |cause: String| Err(refusal(&self.output, &cause));
        let text = match fs::read_to_string(self.path()) {
            Ok(text) => text,
            Err(error) => {
                return refuse(format!(
                    "its note, {}, cannot be read: {error}",
                    self.path().display()
                ));
            }
        };
        let earlier = match serde_json::from_str::<Contents>(&text) {
            Ok(earlier) if earlier.version == VERSION => earlier,
            _ => {
                return refuse(format!(
                    "{} is no note that this release reads",
                    self.path().display()
                ));
            }
        };
        let (then, now) = (&earlier.options, &self.contents.options);
        if let Some(name) =
            then.keys().chain(now.keys()).find(|name| then.get(*name) != now.get(*name))
        {
            let [then, now] =
                [then, now].map(|options| options.get(name).map_or("not given", String::as_str));
            return refuse(format!("{name} was {then}, and now it is {now}"));
        }
        if earlier.input.zip(self.contents.input).is_some_and(|(then, now)| then != now) {
            return refuse("it was made from a different input".into());
        }
        let start = checksum(&self.output, earlier.start.0)?;
        if start.0 == earlier.start.0 && start != earlier.start {
            return refuse("something else has written it since".into());
        }
        // Until the first position's rows are whole, there is nothing to keep.
        let whole = if start == earlier.start { earlier.cut_at } else { Some(0) };
        self.contents.start = earlier.start;
        let file = File::open(&self.output)
            .with_context(|| format!("cannot read {}", self.output.display()))?;
        let source = BufReader::new(file.take(whole.unwrap_or(u64::MAX)));
        Ok(Some(EarlierRows { path: self.output.clone(), source, rows: 0, bytes: 0 }))
    }
}

fn refusal(output: &Path, cause: &str) -> anyhow::Error {
    bad_input(format!("--resume: cannot go on with {}: {cause}", output.display()))
}

/// Of at most `limit` bytes.
fn checksum(path: &Path, limit: u64) -> Result<Checksum> {
    let read = || -> io::Result<_> {
        let (mut source, mut hasher, mut length) =
            (BufReader::new(File::open(path)?.take(limit)), crc32fast::Hasher::new(), 0);
        loop {
            let chunk = source.fill_buf()?;
            let size = chunk.len();
            if size == 0 {
                return Ok((length, hasher.finalize()));
            }
            hasher.update(chunk);
            source.consume(size);
            length += size as u64;
        }
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// An existing output, as far as it has been matched with the input.
pub struct EarlierRows {
    path: PathBuf,
    source: BufReader<io::Take<File>>,
    /// Of the positions that have all their rows.
    pub rows: u64,
    pub bytes: u64,
}

impl EarlierRows {
    /// Passes the `count` rows of the next position, and returns what follows their `leading` cells. `None` if the output
    /// ends before they do.
    pub fn pass(
        &mut self,
        (row, entry): (&Row, &Entry),
        (leading, count): (&[Cell], usize),
        output: &mut Output,
    ) -> Result<Option<Vec<String>>> {
        let (mut rows, mut bytes) = (vec![], 0);
        for _ in 0..count {
            let (start, end) = output.skip_row(leading)?;
            let mut found = vec![];
            self.source.by_ref().take(start.len() as u64).read_to_end(&mut found)?;
            if found != start {
                let cause = format!(
                    "its rows do not go on with line {} of the input, {}",
                    row.line, entry.position
                );
                let is_at_end = start.starts_with(&found) || is_closing(&found);
                return if is_at_end { Ok(None) } else { Err(refusal(&self.path, &cause)) };
            }
            found.clear();
            self.source.read_until(end, &mut found)?;
            if found.last() != Some(&end) {
                return Ok(None);
            }
            bytes += (start.len() + found.len()) as u64;
            rows.push(String::from_utf8_lossy(&found).into_owned());
        }
        (self.rows, self.bytes) = (self.rows + count as u64, self.bytes + bytes);
        Ok(Some(rows))
    }

    /// Fails if there are rows left when the input has ended.
    pub fn expect_end(&mut self, output: &Output) -> Result<()> {
        let mut rest = vec![];
        self.source.by_ref().take(1 << 20).read_to_end(&mut rest)?;
        let is_header =
            self.rows == 0 && !output.is_json() && rest.split(|&byte| byte == b'\n').count() <= 2;
        if is_closing(&rest) || is_header {
            return Ok(());
        }
        Err(refusal(&self.path, "it has more rows than the input"))
    }
}

/// Whether a row answers the query, given the text of its cells after the position.
pub fn is_proved(cells: &str, query: &Query) -> bool {
    // No other column there holds such words.
    let mut words = cells.trim_end().split([',', '"', ':', '}']);
    match query.within {
        Some(_) => words.any(|word| word == "true" || word == "false"),
        None => {
            query.ask.is_answered_by(words.find_map(|word| word.parse().ok()).unwrap_or_default())
        }
    }
}

/// Whether nothing is left but the end of a JSON array.
fn is_closing(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| b"\n[]".contains(byte))
}
