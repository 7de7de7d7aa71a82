//! The tests of the public interface and the command line. As one program, they link once.

mod answers;
mod cache;
mod certificates;
mod commands;
mod counting;
mod helpers;
mod hostile_input;
mod input_files;
mod long_runs;
mod playing;
mod reader_checks;
mod reference;
mod review;
mod searches;
mod tree;
