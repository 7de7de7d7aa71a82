//! Fits the tables that order the moves of small subtrees.
//!
//! Every move of a small won position is searched, and the tables learn to prefer the move that
//! would have ended the search soonest.

use super::{Options, Report, games, in_jobs, walks};
use crate::eval::network::{self, HEADS, head_index};
use crate::eval::ordering::{Context, FEATURES, TABLES};
use crate::eval::{InstructionSet, Kernel, Network, Networks, Portable};
use crate::game::{Answer, LaneState, Lanes, Move, State, Turn};
use crate::search::endgame::Endgame;
use fastrand::Rng;
use rayon::prelude::*;
use std::io;

/// The states that are learnt from are forecast to take at most this many nodes.
const LARGEST_PROOF: f32 = 300.0;
const NODES_PER_MOVE: u32 = 600;
const WALKS_PER_GAME: usize = 12;
const PASSES: usize = 3;
const RATE: f32 = 0.1;
/// A move that costs twice as much is to be chosen this power of two less often.
const SHARPNESS: i32 = 3;
/// A table holds a log-odds of 1 as this.
const UNIT: f32 = 20.0;

/// A move's places among all the numbers, and how often it should be chosen.
type Choice = ([u32; FEATURES], f32);

/// Fits the move order of the built-in proof network afresh, and reports after each round.
///
/// # Errors
/// If memory for the searches cannot be reserved, or if `report` fails.
pub fn train(options: Options, mut report: impl FnMut(Report) -> io::Result<()>) -> io::Result<()> {
    let (mut rng, mut ordering) = (Rng::with_seed(options.seed), Ordering::new());
    let built_in = Networks::built_in().proof;
    let mut network = ordering.put_into(&built_in);
    for round in 1..=options.rounds {
        // Earlier rounds, with their worse order, play fewer games.
        let games = options.games * round / options.rounds;
        let (samples, result_loss) = ordering.fit(&network, games, &mut rng)?;
        network = ordering.put_into(&built_in);
        report(Report {
            round,
            samples,
            result_loss,
            cost_loss: None,
            weights: &network.to_bytes(),
        })?;
    }
    Ok(())
}

pub(super) struct Ordering {
    /// Each number, with the sum of its squared gradients for Adagrad.
    numbers: Vec<(f32, f32)>,
}

impl Ordering {
    pub fn new() -> Self {
        Self { numbers: vec![(0.0, 1.0); HEADS * TABLES * 16] }
    }

    /// Learns from walks down from `games` games. Returns the lessons, and their mean cross-entropy
    /// before each was learnt.
    pub fn fit(
        &mut self,
        network: &Network,
        games: usize,
        rng: &mut Rng,
    ) -> io::Result<(usize, f32)> {
        let networks = Networks { proof: network.clone(), ..Networks::built_in() };
        let states = in_jobs(&networks, games, rng, |pool, rng, states| {
            let game = games::play(pool, rng, &mut vec![]);
            for _ in 0..WALKS_PER_GAME {
                walks::small_wins(pool, &game, LARGEST_PROOF, rng, states);
            }
        })?;
        let new_endgame = || Endgame::new(network.clone(), InstructionSet::fastest());
        let mut lessons: Vec<Vec<Choice>> =
            states.par_iter().map_init(new_endgame, lesson).flatten_iter().collect();
        let mut losses = vec![];
        for _ in 0..PASSES {
            rng.shuffle(&mut lessons);
            losses.push(lessons.iter().map(|choices| f64::from(self.learn(choices))).sum::<f64>());
        }
        Ok((lessons.len(), (losses[0] / lessons.len().max(1) as f64) as f32))
    }

    /// Returns the cross-entropy.
    fn learn(&mut self, choices: &[Choice]) -> f32 {
        let score = |(places, _): &Choice| {
            places.iter().map(|&place| self.numbers[place as usize].0).sum::<f32>().exp()
        };
        let scores: Vec<f32> = choices.iter().map(score).collect();
        let (total, mut loss) = (scores.iter().sum::<f32>(), 0.0);
        for ((places, share), score) in choices.iter().zip(scores) {
            let gradient = score / total - share;
            loss -= share * (score / total).ln();
            for &place in places {
                let (number, squares) = &mut self.numbers[place as usize];
                *squares += gradient * gradient;
                *number -= RATE * gradient / squares.sqrt();
            }
        }
        loss
    }

    /// A copy of a network, with this order.
    pub fn put_into(&self, network: &Network) -> Network {
        let mut weights: Box<network::Weights> = bytemuck::zeroed_box();
        bytemuck::bytes_of_mut(&mut *weights).copy_from_slice(bytemuck::bytes_of(&**network));
        self.write_into(&mut weights);
        weights.into()
    }

    pub fn write_into(&self, network: &mut network::Weights) {
        let penalties = network.ordering.as_flattened_mut().as_flattened_mut();
        for (penalty, (number, _)) in penalties.iter_mut().zip(&self.numbers) {
            *penalty = (128.0 - number * UNIT).round() as u8;
        }
    }
}

/// `None` if the order of the moves does not matter, or no move succeeds in time.
fn lesson(endgame: &mut Endgame, state: &State) -> Option<Vec<Choice>> {
    let (lanes, in_lanes, turn) = (Portable.lanes(), LaneState::of(state), Turn::of(state));
    let mut searched = vec![];
    for board in state.playable().iter() {
        let moves = in_lanes.board_moves(lanes, turn, board);
        if !moves.succeeding.is_empty() {
            return None;
        }
        let features = Context::of(lanes, &in_lanes).features(&in_lanes, turn, &moves);
        for cell in moves.open.iter() {
            endgame.clear();
            let (answer, nodes) =
                endgame.solve(&state.after(Move::at(board, cell)), NODES_PER_MOVE);
            let places = features.map(|(table, entries)| {
                (head_index(turn) * TABLES + table) as u32 * 16 + u32::from(entries.store()[cell])
            });
            searched.push((places, answer == Some(Answer::Fails), nodes));
        }
    }
    let cheapest =
        searched.iter().filter(|(_, succeeds, _)| *succeeds).map(|&(_, _, nodes)| nodes).min()?;
    // After a move that fails, another must still be searched.
    let merit = |succeeds: bool, nodes: u32| {
        ((nodes + if succeeds { 0 } else { 2 * cheapest }) as f32).powi(-SHARPNESS)
    };
    let total: f32 = searched.iter().map(|&(_, succeeds, nodes)| merit(succeeds, nodes)).sum();
    let choice = |&(places, succeeds, nodes)| (places, merit(succeeds, nodes) / total);
    (searched.len() > 1).then(|| searched.iter().map(choice).collect())
}
