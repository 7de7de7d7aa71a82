//! Positions and results as people read them. The wording and the look may change between releases.
//!
//! Text for a terminal holds ANSI colours, which only repeat what its characters say.

mod board;
mod grades;
mod openings;
mod reason;
mod review;
mod svg;
pub(crate) mod web;
pub mod words;

pub use board::{draw as board, draw_analysed as analysed_board, in_colour_of};
pub use grades::text as grades_text;
pub use openings::{picture as openings_svg, text as openings_text};
pub use reason::text as reason_text;
pub use review::{text as review_text, text_in as review_text_in};
pub use svg::draw as svg;
pub use web::{puzzle_page, review_page};
