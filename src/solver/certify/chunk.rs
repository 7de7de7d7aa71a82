//! The text of a piece of a strategy, in either form.

use super::listings::Listing;
use crate::game::Move;

#[derive(Default)]
pub struct Chunk {
    pub is_compact: bool,
    pub piece: u32,
    pub text: Vec<u8>,
    /// Each is to be written at an offset of the text.
    pub references: Vec<(usize, Listing)>,
    pub listed: usize,
}

impl Chunk {
    /// Leaves an empty one of the same form.
    pub fn take(&mut self, piece: u32) -> Self {
        let empty = Self { is_compact: self.is_compact, ..Self::default() };
        Self { piece, ..std::mem::replace(self, empty) }
    }

    #[inline(always)]
    pub fn put_move(&mut self, mv: Move, is_free: bool) {
        let (board, cell) = (mv.board().letter(), mv.cell().letter());
        if self.is_compact {
            self.text.extend(is_free.then_some(board));
            self.text.push(cell);
        } else {
            self.text.extend([b' ', board, cell]);
        }
    }

    #[inline(always)]
    pub fn put_reply(&mut self, mv: Move) {
        self.put(&[b'\n', mv.board().letter(), mv.cell().letter()], b"");
    }

    /// A reply that mirrors an earlier one.
    pub fn put_image(&mut self, mv: Move, is_settled: bool) {
        let symbol: &[u8] = if is_settled { b"" } else { b"~" };
        self.put(&[b'\n', b'~', mv.board().letter(), mv.cell().letter()], symbol);
    }

    /// The checker's own search does the rest. Only the compact form has that.
    #[inline(always)]
    pub fn put_search(&mut self) {
        self.text.push(b'!');
    }

    #[inline(always)]
    pub fn put_reference(&mut self, listing: Listing) {
        if self.is_compact {
            self.text.push(b'=');
        } else {
            self.references.push((self.text.len(), listing));
        }
    }

    #[inline(always)]
    pub fn open_listing(&mut self) {
        self.listed += 1;
        self.put(b" (", b"(");
    }

    #[inline(always)]
    pub fn close_listing(&mut self) {
        self.put(b" )", b"");
    }

    #[inline(always)]
    fn put(&mut self, words: &[u8], symbols: &[u8]) {
        if self.is_compact {
            self.text.extend(symbols);
        } else {
            self.text.extend(words);
        }
    }
}
