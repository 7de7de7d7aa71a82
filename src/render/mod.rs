//! Positions and results as people read them. Styles are stripped later where they are unwanted.

pub mod board;
pub mod report;
pub mod review;
pub mod svg;
pub mod words;
