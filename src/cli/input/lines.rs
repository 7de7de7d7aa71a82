//! The lines of a file in UTF-8 or UTF-16, with any line ending, in constant memory.

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, BufRead, BufReader, Read};

/// The longest line, or record of several lines, in bytes.
pub const LONGEST_LINE: usize = 64 << 10;

pub struct Line {
    /// Counted from 1.
    pub number: u64,
    /// `None` if the line is too long.
    pub text: Option<String>,
}

pub struct Lines {
    source: Box<dyn BufRead>,
    number: u64,
    ends_at_return: bool,
    /// A line feed that comes next belongs to the last line's carriage return.
    after_return: bool,
    /// The rest of an overlong line is still to be passed.
    is_skipping: bool,
}

impl Lines {
    pub fn new(source: impl Read + 'static) -> io::Result<Self> {
        let mut source = BufReader::new(source);
        // Without a byte order mark, UTF-16 shows in the zero byte of its first character.
        let encoding = match *source.fill_buf()? {
            [1..=255, 0, ..] => Some(UTF_16LE),
            [0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        };
        let decoded = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(source);
        Ok(Self { ends_at_return: true, ..Self::of_program(decoded) })
    }

    /// UTF-8, in lines that only a line feed ends. It never waits for more than a line.
    pub fn of_program(source: impl Read + 'static) -> Self {
        let source = Box::new(BufReader::new(source));
        Self { source, number: 0, ends_at_return: false, after_return: false, is_skipping: false }
    }

    pub fn next_line(&mut self) -> io::Result<Option<Line>> {
        let mut bytes = vec![];
        loop {
            let buffer = self.source.fill_buf()?;
            if std::mem::take(&mut self.after_return) && buffer.first() == Some(&b'\n') {
                self.source.consume(1);
                continue;
            }
            if buffer.is_empty() && bytes.is_empty() {
                return Ok(None);
            }
            let end = buffer
                .iter()
                .position(|&byte| byte == b'\n' || byte == b'\r' && self.ends_at_return);
            let is_whole = end.is_some() || buffer.is_empty();
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.after_return = end.is_some_and(|end| buffer[end] == b'\r');
            if self.is_skipping {
                self.is_skipping = !is_whole;
                self.source.consume(used);
                continue;
            }
            bytes.extend(&buffer[..end.unwrap_or(used)]);
            self.source.consume(used);
            if is_whole || bytes.len() > LONGEST_LINE {
                self.is_skipping = !is_whole;
                self.number += 1;
                return Ok(Some(Line {
                    number: self.number,
                    text: (bytes.len() <= LONGEST_LINE).then(|| decode(bytes)),
                }));
            }
        }
    }
}

/// What is not UTF-8 is most likely from a spreadsheet on Windows.
fn decode(bytes: Vec<u8>) -> String {
    let text = String::from_utf8(bytes);
    let text = text
        .unwrap_or_else(|error| encoding_rs::WINDOWS_1252.decode(error.as_bytes()).0.into_owned());
    // Files that were joined keep their byte order marks, and DOS ends a file with Ctrl-Z.
    text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}').into()
}
