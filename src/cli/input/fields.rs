//! Splits CSV into fields, a line at a time.
//!
//! The `csv` crate takes any quote for good. Telling a cell with a line break from a stray quote
//! needs to know where the text stops being valid CSV.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    /// Before a field's first character that is not a space.
    Start,
    Unquoted,
    InQuotes,
    /// After a quote in a quoted field, which ends it unless another follows.
    AtQuote,
    AfterQuotes,
}

/// How a record stands at the end of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Complete,
    /// The line ends inside quotes.
    Open,
    /// Text follows the end of a quoted field that began on an earlier line, which CSV forbids.
    Invalid,
}

pub struct Splitter {
    separator: char,
    place: Place,
    field: String,
    fields: Vec<String>,
}

impl Splitter {
    const fn new(separator: char) -> Self {
        Self { separator, place: Place::Start, field: String::new(), fields: vec![] }
    }

    /// What a line does to a record that is open before it.
    pub fn continuing(separator: char, line: &str) -> Progress {
        Self { place: Place::InQuotes, ..Self::new(separator) }.read(line)
    }

    fn read(&mut self, line: &str) -> Progress {
        let mut spans_lines = self.place == Place::InQuotes;
        for c in line.chars() {
            self.place = match (self.place, c) {
                (Place::InQuotes, '"') => Place::AtQuote,
                (Place::InQuotes, _) | (Place::AtQuote, '"') => {
                    self.field.push(c);
                    Place::InQuotes
                }
                _ if c == self.separator => {
                    spans_lines = false;
                    self.end_field();
                    Place::Start
                }
                (Place::Start, '"') => Place::InQuotes,
                (Place::Start, ' ') => Place::Start,
                (Place::AtQuote | Place::AfterQuotes, ' ') => Place::AfterQuotes,
                _ if spans_lines => return Progress::Invalid,
                (place, _) => {
                    self.field.extend((place == Place::AfterQuotes).then_some(' '));
                    self.field.push(c);
                    Place::Unquoted
                }
            };
        }
        if self.place == Place::InQuotes { Progress::Open } else { Progress::Complete }
    }

    /// Only quotes keep the space around a field.
    fn end_field(&mut self) {
        let field = std::mem::take(&mut self.field);
        self.fields.push(if self.place == Place::Unquoted { field.trim().into() } else { field });
    }

    fn finish(mut self) -> Vec<String> {
        self.end_field();
        self.fields
    }
}

/// The fields of a record, or `None` if it ends inside quotes.
pub fn split(line: &str, separator: char) -> Option<Vec<String>> {
    let mut splitter = Splitter::new(separator);
    (splitter.read(line) == Progress::Complete).then(|| splitter.finish())
}
