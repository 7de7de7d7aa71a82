//! `uttt show`.

use super::batch::Batch;
use super::draft::{Contents, Draft};
use super::options::{PositionOptions, one_of};
use super::output::{self, Cell, OutputOptions};
use super::status::bad_input;
use anyhow::Result;
use std::path::PathBuf;
use uttt::render;
use uttt::{Monitor, Notation};

pub const EXAMPLES: &str = "Examples:
  uttt show \"ee ea ac\" --svg board.svg
  uttt show \"e5 d6 c9\" --to fen";

#[derive(clap::Args)]
pub struct Arguments {
    /// Write the position in this notation, and no drawing
    #[arg(long, value_name = "NOTATION", ignore_case = true, value_parser = one_of(vec![
        ("native", Notation::Native), ("fen", Notation::Fen), ("uttt-org", Notation::UtttOrg),
        ("uttt-ai", Notation::UtttAi), ("grid", Notation::Grid),
    ]))]
    to: Option<Notation>,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    output: OutputOptions,
    /// Also draw the position as a picture
    #[arg(long, value_name = "FILE", conflicts_with = "input", help_heading = "Output")]
    svg: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let columns: &[&str] = if arguments.to.is_some() { &["text"] } else { &[] };
    output::protect(
        "--svg",
        arguments.svg.as_deref(),
        &[("the output file", arguments.output.path())],
    )?;
    let mut picture = Draft::of("--svg", arguments.svg.as_deref(), Contents::SVG)?;
    Batch::open((&arguments.positions, &arguments.output), columns, None, monitor)?.run(
        |batch, entry| {
            let converted = arguments.to.map(|notation| entry.position.to_notation(notation));
            let converted = converted.transpose().map_err(bad_input)?;
            picture
                .take()
                .map_or(Ok(()), |picture| picture.write(&render::svg(&entry.position, &[])))?;
            if !batch.output.is_text() {
                return batch.row(entry, converted.map(Cell::Text));
            }
            let text = converted.unwrap_or_else(|| render::board(&entry.position) + &entry.title());
            let gap = if batch.is_many() && text.contains('\n') { "\n" } else { "" };
            batch.output.text(&format!("{text}\n{gap}"));
            Ok(())
        },
    )
}
