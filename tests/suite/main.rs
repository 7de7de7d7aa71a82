//! The tests of the public interface and the command line. As one program, they link once.

mod answers;
mod cache;
mod certificates;
mod commands;
mod helpers;
mod hostile_input;
mod input_files;
mod reader_checks;
mod reference;
mod searches;
