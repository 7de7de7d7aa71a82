//! The header and the rows of a table with a `position` column.

use super::fields;
use uttt::Square;

pub const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];
/// The first stands for that of a table with one column, whose positions may hold the others.
pub const ANY_SEPARATOR: [char; 5] = ['\u{1f}', ',', ';', '\t', '|'];

/// The columns that commands read. Those that the file lacks are `None`.
#[derive(Default)]
pub struct Record {
    pub position: String,
    pub id: Option<String>,
    pub rules: Option<String>,
    pub tier: Option<String>,
    pub result: Option<String>,
    pub best_move: Option<String>,
}

/// A table's layout, as its header gives it.
pub struct Table {
    pub separator: char,
    /// In lower case.
    names: Vec<String>,
    pub position: usize,
}

/// A line of a list, without the empty cells that a spreadsheet adds.
pub fn listed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
}

impl Table {
    /// `None` if the line is no header.
    pub fn with_header(text: &str) -> Result<Option<Self>, String> {
        for separator in ANY_SEPARATOR {
            let fields = fields::split(text, separator).unwrap_or_default();
            let names: Vec<String> = fields.iter().map(|name| name.trim().to_lowercase()).collect();
            let Some(position) = names.iter().position(|name| name == "position") else { continue };
            let is_repeated = |name: &&str| names.iter().filter(|other| other == name).count() > 1;
            return match ["position", "rules", "id"].into_iter().find(is_repeated) {
                Some(name) => Err(format!("the header has two `{name}` columns")),
                None => Ok(Some(Self { separator, names, position })),
            };
        }
        Ok(None)
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|other| other == name)
    }

    /// Whether a line, taken alone, is a row with a position.
    pub fn is_row(&self, line: &str, is_position: &dyn Fn(&str) -> bool) -> bool {
        let record = fields::split(line, self.separator).and_then(|fields| self.record(fields));
        record.is_some_and(|record| record.is_ok_and(|record| is_position(&record.position)))
    }

    /// `None` for a comment or a repeated header.
    pub fn record(&self, mut fields: Vec<String>) -> Option<Result<Record, String>> {
        if self.separator == ';' {
            self.rejoin_position(&mut fields);
        }
        let field = |index: usize| fields.get(index).map_or("", |field| field.trim()).to_owned();
        let position = field(self.position);
        let is_comment = field(0).starts_with('#') && (self.position == 0 || position.is_empty());
        if is_comment || position.eq_ignore_ascii_case("position") {
            return None;
        }
        if fields.iter().skip(self.names.len()).any(|field| !field.trim().is_empty()) {
            let (found, expected) = (fields.len(), self.names.len());
            return Some(Err(format!(
                "the row has {found} fields and the header {expected}; quote any field that holds the separator"
            )));
        }
        let named = |name| self.column(name).map(field);
        let position = listed(&position).into();
        Some(Ok(Record {
            position,
            id: self.column("id").map(|index| fields.get(index).cloned().unwrap_or_default()),
            rules: named("rules"),
            tier: named("tier"),
            result: named("result"),
            best_move: named("best_move"),
        }))
    }

    /// An unquoted native position falls apart at its own semicolons.
    fn rejoin_position(&self, fields: &mut Vec<String>) {
        let start = self.position;
        if fields.len() >= start + 3 && matches!(fields[start].trim(), "X" | "O" | "x" | "o") {
            let board = fields
                .get(start + 3)
                .and_then(|field| Square::from_letter(field.trim().parse().ok()?));
            // Short rows hide whether the letter is a field of its own. If no board is marked and
            // the named one is won, it is the position's.
            let boards = fields[start + 1].trim().as_bytes();
            let names_board = board.is_some_and(|board| {
                fields.len() > self.names.len() + 2
                    || !boards.contains(&b'@')
                        && boards.get(board.index()).is_some_and(u8::is_ascii_alphabetic)
            });
            let parts: Vec<String> =
                fields.drain(start..start + 3 + usize::from(names_board)).collect();
            fields.insert(start, parts.join(";"));
        }
    }
}
