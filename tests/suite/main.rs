//! The tests of the public interface and the command line. As one program, they link once.

mod answers;
mod batches;
mod cache;
mod certificates;
mod commands;
mod contradictions;
mod counting;
mod explore;
mod helpers;
mod hostile_input;
mod input_files;
mod library;
mod long_runs;
mod pasted;
mod pasted_forms;
mod playing;
mod puzzles;
mod reader_checks;
mod reasons;
mod reference;
mod released_interface;
mod review;
mod searches;
mod slices;
mod tree;
