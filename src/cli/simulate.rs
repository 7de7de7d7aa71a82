//! `uttt simulate`.

use super::batch::Batch;
use super::options::{PolicyOptions, PositionOptions, ResourceOptions, settings_error};
use super::output::{Cell, OutputOptions};
use anyhow::Result;
use std::fmt::Write;
use uttt::render::words::{counted, grouped};
use uttt::{Monitor, Policy, Position, Rules, Simulation};

pub const EXAMPLES: &str = "Examples:
  uttt simulate --games 1000000 --rules tied-both
  uttt simulate \"ee ea\" --games 2000 --policy engine --format csv";

const COLUMNS: [&str; 23] = [
    "games",
    "x_wins",
    "o_wins",
    "draws",
    "mean_plies",
    "policy",
    "seed",
    "x_rate",
    "x_rate_low",
    "x_rate_high",
    "o_rate",
    "o_rate_low",
    "o_rate_high",
    "draw_rate",
    "draw_rate_low",
    "draw_rate_high",
    "min_plies",
    "median_plies",
    "max_plies",
    "ended_by_line",
    "ended_by_no_move",
    "possible_games",
    "possible_games_error",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// The number of games [default: 1000000 random ones, or 1000 of the engine]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 50))]
    games: Option<u64>,
    #[command(flatten)]
    players: PolicyOptions,
    #[command(flatten)]
    positions: PositionOptions,
    #[command(flatten)]
    output: OutputOptions,
    #[command(flatten)]
    resources: ResourceOptions,
}

pub fn run(arguments: &Arguments, monitor: &Monitor) -> Result<()> {
    let Arguments { games, players, positions, output, resources } = arguments;
    let (policy, name) =
        (players.policy, if players.policy == Policy::Random { "random" } else { "engine" });
    let games = games.unwrap_or(if policy == Policy::Random { 1_000_000 } else { 1000 });
    let settings = resources.settings(monitor);
    Batch::open((positions, output), &COLUMNS, None, monitor)?.run(|batch, entry| {
        let simulation = Simulation::run(&entry.position, games, policy, players.seed, &settings)
            .map_err(settings_error)?;
        if simulation.games == 0 {
            Ok(())
        } else if batch.output.is_text() {
            batch.heading(entry);
            batch.output.text(&as_text(&simulation, &entry.position, name)?);
            Ok(())
        } else {
            batch.row(entry, cells(&simulation, name, players.seed))
        }
    })
}

fn cells(simulation: &Simulation, policy: &str, seed: u64) -> Vec<Cell> {
    let &Simulation { games, x_wins, o_wins, draws, ended_by_line, .. } = simulation;
    let count = |count: u64| Cell::Count(count.into());
    let rounded = |number: f64| Cell::Number((number * 1e8).round() / 1e8);
    let mut cells = Vec::from([games, x_wins, o_wins, draws].map(count));
    cells.extend([rounded(simulation.mean_plies()), Cell::text(policy), count(seed)]);
    cells.extend(
        [x_wins, o_wins, draws].into_iter().flat_map(|count| simulation.rate(count)).map(rounded),
    );
    cells.extend(simulation.spread().map(count));
    cells.extend([ended_by_line, games - ended_by_line].map(count));
    let possible = simulation.possible_games().map(<[f64; 2]>::from);
    cells.extend(possible.map_or([Cell::Empty, Cell::Empty], |numbers| numbers.map(Cell::Number)));
    cells
}

fn as_text(simulation: &Simulation, position: &Position, policy: &str) -> Result<String> {
    let &Simulation { games, x_wins, o_wins, draws, ended_by_line, .. } = simulation;
    let rules = position.rules();
    let mut text =
        format!("{} of {policy} play, {rules} rules\n\n", counted(games, "game", "games"));
    writeln!(text, "{:28}{:>13}    share  95% interval", "", "games")?;
    let no_move = if rules == Rules::MostBoards {
        "Ended by counting boards"
    } else {
        "Ended with no move left"
    };
    let rows = [
        ("X wins", x_wins),
        ("O wins", o_wins),
        ("Draws", draws),
        ("Ended by three in a line", ended_by_line),
        (no_move, games - ended_by_line),
    ];
    for (name, count) in rows {
        let [share, low, high] = simulation.rate(count).map(|share| 100.0 * share);
        writeln!(
            text,
            "{name:28}{:>13}  {share:6.2}%  {low:.2}% to {high:.2}%",
            grouped(count.into())
        )?;
    }
    let [shortest, median, longest] = simulation.spread();
    let tallest = simulation.lengths.iter().max().copied().unwrap_or(1);
    let bar = |&games: &u64| {
        [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(8 * games).div_ceil(tallest) as usize]
    };
    let bars: String = simulation.lengths[shortest as usize..].iter().map(bar).collect();
    writeln!(
        text,
        "\nPlies: mean {:.2}, median {median}\n  {shortest} {bars} {longest}",
        simulation.mean_plies()
    )?;
    if let Some((estimate, error)) = simulation.possible_games().filter(|_| longest > 0) {
        writeln!(
            text,
            "\nPossible games: about {estimate:.2e}, with a standard error of {error:.1e} (an unbiased estimate)"
        )?;
    }
    Ok(text)
}
