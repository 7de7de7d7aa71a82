//! `uttt forecast`.

use super::batch::{self, Batch};
use super::options::{AskOption, BudgetOptions, CacheOptions, PositionOptions, ResourceOptions};
use super::output::OutputOptions;
use anyhow::Result;
use std::time::Duration;
use uttt::render::{self, words};
use uttt::{Forecast, Monitor, Query, rows};

pub const EXAMPLES: &str = "Examples:
  uttt forecast \"$POSITION\"
  uttt forecast --rules tied-both --time 1m";

pub const TIME_HELP: &str = "Time to spend on each forecast [default: 1s]";
pub const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    budget: BudgetOptions,
    #[command(flatten)]
    ask: AskOption,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
    #[command(flatten)]
    cache: CacheOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { budget, ask, positions, output, resources, cache } = arguments;
    let query = Query::default().with_time(budget.time_or(Some(DEFAULT_TIME)));
    let query = query.with_nodes(budget.nodes).with_ask(ask.ask());
    batch::protect_cache(output, cache.file.path().as_deref())?;
    let batch = Batch::open((positions, output), &rows::FORECAST_COLUMNS, query.time, monitor)?;
    // One at a time, since each measures the speed of all the threads.
    cache.with_solver(&resources.settings(monitor), batch.timed(query.time), |solver| {
        batch.run(|batch, entry| {
            let forecast = solver.forecast(&entry.position, &query);
            batch.warn(solver);
            if !batch.output.is_text() {
                return batch.row(entry, rows::forecast(&forecast));
            }
            let start = if batch.is_many() {
                format!("{}  ", entry.title())
            } else {
                render::board(&entry.position) + "\n"
            };
            batch.output.text(&format!("{start}{}\n", in_words(&forecast)));
            Ok(())
        })
    })
}

pub fn in_words(forecast: &Forecast) -> String {
    let Forecast { nodes, nodes_low, nodes_high, seconds, .. } = *forecast;
    if nodes == 0.0 {
        return "The result is known, so it needs no search.".into();
    }
    let cost = format!("{} nodes, or {} here", words::roughly(nodes), words::rough_time(seconds));
    if nodes_low >= nodes_high {
        return format!("The forecast's own search finished the proof. It takes about {cost}.");
    }
    let [low, high] = [nodes_low, nodes_high].map(|end| words::rough_time(seconds * end / nodes));
    format!(
        "Forecast: a proof would take about {cost}. This is an estimate; {low} to {high} is likely."
    )
}
