//! Adam, with a second step that all variants of a weight take together.
//!
//! A rare variant, such as a cell in a board of an unusual role, so starts from what its siblings
//! have learnt.

use super::Sample;
use super::model::{ALL_ROWS, Accumulate, Model, Row, ZERO, families};
use crate::eval::InstructionSet;
use crate::eval::network::WIDTH;
use rayon::prelude::*;

const OWN_RATE: f32 = 1.5e-3;
const SHARED_RATE: f32 = 2e-3;
/// Damps the steps of weights that few samples touch. Gradients are sums over a batch.
const DAMPING: f32 = 0.01;
/// Fixed, since the order of a floating-point sum changes its last bits.
const SHARDS: usize = 2;

#[derive(Clone, Copy)]
struct Moments {
    mean: Row,
    square: Row,
}

impl Moments {
    /// The direction in which the loss rises.
    #[inline(always)]
    fn update(&mut self, gradient: &Row) -> Row {
        Row(std::array::from_fn::<_, WIDTH, _>(|lane| {
            // The addend keeps idle weights' moments out of the slow, subnormal range.
            let gradient = gradient.0[lane] + 1e-12;
            self.mean.0[lane] += 0.1 * (gradient - self.mean.0[lane]);
            self.square.0[lane] += 0.005 * (gradient * gradient - self.square.0[lane]);
            self.mean.0[lane] / (self.square.0[lane].sqrt() + DAMPING)
        }))
    }
}

pub struct Optimiser {
    gradients: [Vec<Row>; SHARDS],
    own: Vec<Moments>,
    /// At the index of the first variant.
    shared: Vec<Moments>,
    steps: u32,
}

impl Optimiser {
    pub fn new() -> Self {
        let moments = vec![Moments { mean: ZERO, square: ZERO }; ALL_ROWS];
        Self {
            gradients: std::array::from_fn(|_| vec![ZERO; ALL_ROWS]),
            own: moments.clone(),
            shared: moments,
            steps: 0,
        }
    }

    /// Moves the model towards a batch, at `pace` times the full rate.
    pub fn step(&mut self, model: &mut Model, batch: &[&Sample], pace: f32) {
        let shards = batch.par_chunks(batch.len().div_ceil(SHARDS));
        shards.zip(&mut self.gradients).for_each(|(samples, gradient)| {
            InstructionSet::fastest().run(Accumulate { model, samples, gradient });
        });
        self.steps += 1;
        // The moments start too small, which would make the first steps too long.
        let pace = pace * (self.steps as f32 / 50.0).min(1.0);
        for (range, variants) in families() {
            let length = range.len() / variants;
            for first in range.clone().take(length) {
                let mut total = ZERO;
                for row in (first..range.end).step_by(length) {
                    let mut gradient = ZERO;
                    for shard in &mut self.gradients {
                        gradient.add_scaled(&std::mem::replace(&mut shard[row], ZERO), 1.0);
                    }
                    total.add_scaled(&gradient, 1.0);
                    model.rows[row].add_scaled(&self.own[row].update(&gradient), -pace * OWN_RATE);
                }
                let direction = self.shared[first].update(&total);
                for row in (first..range.end).step_by(length) {
                    model.rows[row].add_scaled(&direction, -pace * SHARED_RATE);
                }
            }
        }
    }
}
