//! `uttt perft`.

use super::batch::Batch;
use super::input::Entry;
use super::options::{LONGEST_GAME, PositionOptions, ResourceOptions, settings_error};
use super::output::{Cell, OutputOptions};
use crate::render::words::grouped;
use anyhow::Result;
use uttt::{Monitor, Perft, PerftError};

pub const EXAMPLES: &str = "Examples:
  uttt perft 9
  uttt perft 5 \"ee ea\" --divide --rules open";

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of plies, from 1 to 81
    #[arg(value_parser = clap::value_parser!(u8).range(1..=LONGEST_GAME))]
    depth: u8,
    /// Give the last depth alone, for each first move
    #[arg(long)]
    divide: bool,
    /// Use neither hashing nor symmetry
    #[arg(long)]
    no_hash: bool,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let settings = arguments.resources.settings(monitor);
    let perft =
        if arguments.no_hash { Perft::without_hashing(&settings) } else { Perft::new(&settings) };
    let perft = perft.map_err(settings_error)?;
    let columns: &[&str] =
        if arguments.divide { &["depth", "move", "nodes"] } else { &["depth", "nodes"] };
    let count = if arguments.divide { by_move } else { by_depth };
    Batch::open((&arguments.positions, &arguments.output), columns, None, monitor)?.run(
        |batch, entry| {
            if batch.output.is_text() {
                batch.heading(entry);
            }
            match count(batch, entry, &perft, arguments.depth) {
                Err(error) if error.downcast_ref() == Some(&PerftError::Interrupted) => Ok(()),
                result => result,
            }
        },
    )
}

fn text_row(batch: &mut Batch, name: &str, nodes: &str) {
    if batch.output.is_text() {
        batch.output.text(&format!("{name:>5}  {nodes:>22}\n"));
    }
}

/// Shows a count at once, since the next may take ten times as long.
fn report(
    batch: &mut Batch,
    entry: &Entry,
    name: &str,
    leading: Vec<Cell>,
    nodes: u128,
) -> Result<()> {
    text_row(batch, name, &grouped(nodes));
    if !batch.output.is_text() {
        batch.row(entry, leading.into_iter().chain([Cell::Count(nodes)]))?;
    }
    batch.flush()
}

fn by_depth(batch: &mut Batch, entry: &Entry, perft: &Perft, deepest: u8) -> Result<()> {
    text_row(batch, "depth", "nodes");
    for depth in 1..=deepest {
        batch.progress.begin(|| format!("depth {depth}"));
        let nodes = perft.count(&entry.position, depth)?;
        report(batch, entry, &depth.to_string(), vec![Cell::Count(depth.into())], nodes)?;
    }
    Ok(())
}

fn by_move(batch: &mut Batch, entry: &Entry, perft: &Perft, depth: u8) -> Result<()> {
    text_row(batch, "move", "nodes");
    let mut total: u128 = 0;
    for mv in entry.position.legal_moves() {
        batch.progress.begin(|| format!("move {mv}"));
        let nodes = perft.count(&entry.position.play(mv)?, depth - 1)?;
        total = total.checked_add(nodes).ok_or(PerftError::Overflow)?;
        report(
            batch,
            entry,
            &mv.to_string(),
            vec![Cell::Count(depth.into()), Cell::text(mv)],
            nodes,
        )?;
    }
    if entry.position.outcome().is_some() && !batch.output.is_text() {
        batch.row(entry, [Cell::Count(depth.into()), Cell::Empty, Cell::Count(0)])?;
    }
    text_row(batch, "total", &grouped(total));
    Ok(())
}
