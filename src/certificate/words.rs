//! Splits a certificate into words, in constant memory.

use super::{CertificateError, MAX_CERTIFICATE_BYTES};
use std::io::{ErrorKind, Read};

/// A position, the longest word, has at most 103 bytes.
const LONGEST_WORD: usize = 128;

pub struct Words<R> {
    input: R,
    buffer: Vec<u8>,
    /// The part of the buffer that is still to be split.
    unread: std::ops::Range<usize>,
    bytes_read: u64,
    line: u64,
}

impl<R: Read> Words<R> {
    pub fn new(input: R) -> Self {
        Self { input, buffer: vec![0; 64 << 10], unread: 0..0, bytes_read: 0, line: 1 }
    }

    /// An error at the last word.
    pub fn invalid(&self, reason: impl Into<String>) -> CertificateError {
        CertificateError::Invalid { line: self.line, reason: reason.into() }
    }

    /// The next word, which is empty at the end of the text.
    #[inline]
    pub fn next(&mut self) -> Result<&[u8], CertificateError> {
        loop {
            if self.unread.len() <= LONGEST_WORD {
                self.refill()?;
            }
            match self.buffer[self.unread.clone()].first() {
                Some(byte) if byte.is_ascii_whitespace() => self.line += u64::from(*byte == b'\n'),
                _ => break,
            }
            self.unread.start += 1;
        }
        let rest = &self.buffer[self.unread.clone()];
        let length = rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len());
        if length > LONGEST_WORD {
            return Err(self.invalid("a word is too long for a certificate"));
        }
        self.unread.start += length;
        Ok(&rest[..length])
    }

    #[cold]
    fn refill(&mut self) -> Result<(), CertificateError> {
        self.buffer.copy_within(self.unread.clone(), 0);
        self.unread = 0..self.unread.len();
        while self.unread.len() <= LONGEST_WORD {
            let count = match self.input.read(&mut self.buffer[self.unread.end..]) {
                Ok(0) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result?,
            };
            self.unread.end += count;
            self.bytes_read += count as u64;
        }
        if self.bytes_read > MAX_CERTIFICATE_BYTES {
            Err(CertificateError::TooLarge)
        } else {
            Ok(())
        }
    }
}
