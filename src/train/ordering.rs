//! Fits the numbers that order the moves of small subtrees.
//!
//! Every move of a small won position is searched, and the numbers learn to prefer the move that
//! would have ended the search soonest.

use super::{Label, Sample};
use crate::eval::features::Roles;
use crate::eval::network::{self, HEADS, UNIT, head_index};
use crate::eval::ordering::{Weights, features};
use crate::eval::{InstructionSet, Network};
use crate::game::{Answer, State};
use crate::search::endgame::Endgame;
use rayon::prelude::*;

const LARGEST_PROOF: f32 = 150.0;
const NODES_PER_MOVE: u32 = 400;
const MOST_POSITIONS: usize = 600_000;
const RATE: f32 = 0.15;
/// A move that costs twice as much is to be chosen this power of two less often.
const SHARPNESS: i32 = 3;
const PER_HEAD: usize = size_of::<Weights>() / size_of::<i16>();

/// A move's places among all the numbers, and how often it should be chosen.
type Choice = ([usize; 4], f32);

pub struct Ordering {
    /// Each number, with the sum of its squared gradients for Adagrad.
    numbers: Vec<(f32, f32)>,
}

impl Ordering {
    pub fn new() -> Self {
        Self { numbers: vec![(0.0, 1.0); HEADS * PER_HEAD] }
    }

    /// `samples` should be in random order.
    pub fn fit(&mut self, network: &Network, samples: &[&Sample]) {
        let is_small_win = |sample: &&&Sample| matches!(sample.label, Label::Proved { succeeds: true, work } if work <= LARGEST_PROOF);
        let states: Vec<&State> = samples
            .iter()
            .filter(is_small_win)
            .take(MOST_POSITIONS)
            .map(|sample| &sample.state)
            .collect();
        let lessons: Vec<Vec<Choice>> = states
            .par_iter()
            .map_init(
                || Endgame::new(network.clone(), InstructionSet::fastest()),
                |endgame, state| lesson(endgame, state),
            )
            .flatten_iter()
            .collect();
        for choices in &lessons {
            let score = |places: &[usize; 4]| {
                places.iter().map(|&place| self.numbers[place].0).sum::<f32>().exp()
            };
            let scores: Vec<f32> = choices.iter().map(|(places, _)| score(places)).collect();
            let total: f32 = scores.iter().sum();
            for ((places, share), score) in choices.iter().zip(scores) {
                let gradient = score / total - share;
                for &place in places {
                    let (number, squares) = &mut self.numbers[place];
                    *squares += gradient * gradient;
                    *number -= RATE * gradient / squares.sqrt();
                }
            }
        }
    }

    pub fn write_into(&self, network: &mut network::Weights) {
        for (weight, (number, _)) in
            network.ordering.as_flattened_mut().iter_mut().zip(&self.numbers)
        {
            *weight = (number * UNIT as f32).round() as i16;
        }
    }
}

/// `None` if the order of the moves does not matter, or no move succeeds in time.
fn lesson(endgame: &mut Endgame, state: &State) -> Option<Vec<Choice>> {
    endgame.clear();
    let mut searched = vec![];
    for mv in state.moves() {
        let child = state.after(mv);
        match child.foregone() {
            Some(side) if side == state.mover() => return None,
            Some(_) => continue,
            None => {}
        }
        let (answer, nodes) = endgame.solve(&child, NODES_PER_MOVE);
        let places = features(state, Roles::of(state), mv, &child)
            .map(|place| head_index(state) * PER_HEAD + place);
        searched.push((places, answer == Some(Answer::Fails), nodes));
    }
    let cheapest =
        searched.iter().filter(|(_, succeeds, _)| *succeeds).map(|&(_, _, nodes)| nodes).min()?;
    // After a move that fails, another must still be searched.
    let merit = |succeeds: bool, nodes: u32| {
        ((nodes + if succeeds { 0 } else { 2 * cheapest }) as f32).powi(-SHARPNESS)
    };
    let total: f32 = searched.iter().map(|&(_, succeeds, nodes)| merit(succeeds, nodes)).sum();
    (searched.len() > 1).then(|| {
        searched
            .iter()
            .map(|&(places, succeeds, nodes)| (places, merit(succeeds, nodes) / total))
            .collect()
    })
}
