//! The guide in floating point, with its gradient and Adam.

use crate::eval::guide::{
    BLOCKS, HEAD_SHIFT, LAYERS, SHIFT, TILE, WIDTH, Weights, inputs, rows_of,
};
use crate::eval::network::OUTPUTS;
use crate::game::LANES;
use crate::train::Sample;
use fastrand::Rng;
use ndarray::{Array2, ArrayView2, Axis, Zip, s};
use rayon::prelude::*;

const RATE: f32 = 5e-4;
/// The weight of the costs' squared error against the result's cross-entropy.
const COST_WEIGHT: f32 = 0.15;
/// Fixed, since the order of a floating-point sum changes its last bits.
const SAMPLES_PER_SHARD: usize = 256;

/// A row for each input, and a last one of biases.
type Layer = Array2<f32>;

/// The layers, then both heads side by side as one more.
#[derive(Clone)]
pub struct Model(pub Vec<Layer>);

fn weights(layer: &Layer) -> ArrayView2<'_, f32> {
    layer.slice(s![..-1, ..])
}

fn apply(layer: &Layer, input: &Array2<f32>) -> Array2<f32> {
    input.dot(&weights(layer)) + layer.slice(s![-1, ..])
}

fn rectified(sums: Array2<f32>) -> Array2<f32> {
    sums.mapv_into(|sum| sum.max(0.0))
}

/// The slope of the loss before a relu, from the slope after it.
fn through_relu(mut slope: Array2<f32>, output: &Array2<f32>) -> Array2<f32> {
    slope.zip_mut_with(output, |slope, &output| *slope *= f32::from(output > 0.0));
    slope
}

impl Model {
    pub fn new(rng: &mut Rng) -> Self {
        let random = |layer| {
            Layer::from_shape_simple_fn((rows_of(layer).len() + 1, WIDTH), || {
                (rng.f32() - 0.5) * 0.1
            })
        };
        let mut layers: Vec<Layer> = (0..LAYERS).map(random).collect();
        layers.push(Layer::zeros((WIDTH + 1, 2 * OUTPUTS)));
        Self(layers)
    }

    /// Each layer's input, and the outputs of both heads; a row for each sample.
    fn forward(&self, samples: &[&Sample]) -> (Vec<Array2<f32>>, Array2<f32>) {
        let mut facts = Array2::zeros((samples.len(), inputs::INPUTS));
        for (sample, mut row) in samples.iter().zip(facts.rows_mut()) {
            inputs::of_state(&sample.state, |input| row[input] = 1.0);
        }
        let mut sums = apply(&self.0[0], &facts);
        let mut seen = vec![facts];
        for block in 0..BLOCKS {
            let hidden = rectified(apply(&self.0[2 * block + 1], &sums));
            let next = apply(&self.0[2 * block + 2], &hidden) + &sums;
            seen.extend([sums, hidden]);
            sums = next;
        }
        seen.push(rectified(sums));
        let outputs = apply(&self.0[LAYERS], &seen[LAYERS]);
        (seen, outputs)
    }

    /// Each sample's outputs, from the head of its mover.
    pub fn outputs(&self, samples: &[&Sample]) -> Vec<[f32; OUTPUTS]> {
        own_outputs(samples, &self.forward(samples).1)
    }

    /// Of the sum of the samples' losses.
    pub fn gradient(&self, samples: &[&Sample]) -> Self {
        let (seen, outputs) = self.forward(samples);
        let mut slope = Array2::zeros(outputs.dim());
        for (index, own) in own_outputs(samples, &outputs).into_iter().enumerate() {
            let Sample { state, label } = samples[index];
            for (output, error) in label.errors(own).into_iter().enumerate() {
                let weight = if output == 0 { 1.0 } else { COST_WEIGHT };
                slope[(index, state.mover().index() * OUTPUTS + output)] = weight * error;
            }
        }
        let mut gradient = self.clone();
        let mut note = |layer: usize, slope: &Array2<f32>| {
            gradient.0[layer].slice_mut(s![..-1, ..]).assign(&seen[layer].t().dot(slope));
            gradient.0[layer].slice_mut(s![-1, ..]).assign(&slope.sum_axis(Axis(0)));
        };
        let before = |layer: usize, slope: &Array2<f32>| slope.dot(&weights(&self.0[layer]).t());
        note(LAYERS, &slope);
        let mut at_sums = through_relu(before(LAYERS, &slope), &seen[LAYERS]);
        for up in (1..LAYERS).step_by(2).rev() {
            note(up + 1, &at_sums);
            let at_hidden = through_relu(before(up + 1, &at_sums), &seen[up + 1]);
            note(up, &at_hidden);
            at_sums += &before(up, &at_hidden);
        }
        note(0, &at_sums);
        gradient
    }

    pub fn quantised(&self) -> Box<Weights> {
        let (unit, head_unit) = ((1 << SHIFT) as f32, (1 << HEAD_SHIFT) as f32);
        let mut network: Box<Weights> = bytemuck::zeroed_box();
        for (index, layer) in self.0[..LAYERS].iter().enumerate() {
            for (row, source) in rows_of(index).zip(layer.rows()) {
                let largest = source.fold(0f32, |largest, weight| largest.max(weight.abs()));
                network.scales[row] = (largest * 128.0 / 127.0 * unit).ceil().max(1.0) as i16;
                for (output, weight) in source.iter().enumerate() {
                    let byte = (weight * 128.0 * unit / f32::from(network.scales[row])).round();
                    let (vector, lane) = (output % TILE / LANES, output % LANES);
                    network.tiles[output / TILE][row][vector / 2][lane] |=
                        u16::from(byte as i8 as u8) << (vector % 2 * 8);
                }
            }
            let biases = layer.slice(s![-1, ..]);
            network.biases[index] =
                std::array::from_fn(|output| (biases[output] * unit).round() as i16);
        }
        for (index, source) in self.0[LAYERS].columns().into_iter().enumerate() {
            let (head, output) = (&mut network.heads[index / OUTPUTS], index % OUTPUTS);
            head.weights[output] =
                std::array::from_fn(|input| (source[input] * head_unit).round() as i16);
            head.biases[output] = (source[WIDTH] * head_unit * unit).round() as i32;
        }
        network
    }
}

fn own_outputs(samples: &[&Sample], outputs: &Array2<f32>) -> Vec<[f32; OUTPUTS]> {
    let own = |(index, sample): (usize, &&Sample)| {
        std::array::from_fn(|output| {
            outputs[(index, sample.state.mover().index() * OUTPUTS + output)]
        })
    };
    samples.iter().enumerate().map(own).collect()
}

pub struct Adam {
    means: Vec<Layer>,
    squares: Vec<Layer>,
    steps: u32,
}

impl Adam {
    pub fn new(model: &Model) -> Self {
        let zeros: Vec<Layer> = model.0.iter().map(|layer| Layer::zeros(layer.dim())).collect();
        Self { means: zeros.clone(), squares: zeros, steps: 0 }
    }

    /// Moves the model towards a batch, at `pace` times the full rate.
    pub fn step(&mut self, model: &mut Model, batch: &[&Sample], pace: f32) {
        let shards: Vec<Model> =
            batch.par_chunks(SAMPLES_PER_SHARD).map(|shard| model.gradient(shard)).collect();
        self.steps += 1;
        // The moments start too small, which would make the first steps too long.
        let rate = RATE * pace * (self.steps as f32 / 50.0).min(1.0);
        let layers = (&mut model.0, &mut self.means, &mut self.squares).into_par_iter();
        layers.enumerate().for_each(|(index, (layer, means, squares))| {
            // The addend keeps idle weights' moments out of the slow, subnormal range.
            let addend = Layer::from_elem(layer.dim(), 1e-12);
            let gradient = shards.iter().fold(addend, |sum, shard| sum + &shard.0[index]);
            Zip::from(layer).and(means).and(squares).and(&gradient).for_each(
                |weight, mean, square, slope| {
                    *mean += 0.1 * (slope - *mean);
                    *square += 0.01 * (slope * slope - *square);
                    *weight -= rate * *mean / (square.sqrt() + 1e-3);
                },
            );
        });
    }
}
