//! Positions and results as people read them. The wording and the look may change between releases.
//!
//! Text for a terminal holds ANSI colours, which only repeat what its characters say.

mod board;
mod report;
mod review;
mod svg;
pub mod words;

pub use board::{draw as board, draw_analysed as analysed_board, in_colour_of};
pub use report::page as review_page;
pub use review::{text as review_text, text_in as review_text_in};
pub use svg::draw as svg;
