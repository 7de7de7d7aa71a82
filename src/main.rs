//! The `uttt` command. It uses only the library's public interface.

mod cli;
mod render;

fn main() -> std::process::ExitCode {
    cli::run()
}
