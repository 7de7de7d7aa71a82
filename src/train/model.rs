//! The network in floating point, with its gradient.

use super::{Sample, mean_losses};
use crate::eval::features::{self, BLOCKS, Feature, ROWS};
use crate::eval::network::{CEILING, HEAD_SHIFT, HEADS, OUTPUTS, UNIT, WIDTH, Weights, head_index};
use crate::eval::{Kernel, Task};
use crate::game::{State, Turn};
use fastrand::Rng;
use std::array::from_fn;
use std::ops::Range;

/// The weight of the cost's squared error against the result's cross-entropy.
const COST_WEIGHT: f32 = 0.5;
const CLIP: f32 = CEILING as f32 / UNIT as f32;

/// All parameters are rows of this type: first those of the features, then the heads.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; WIDTH]);

pub const ZERO: Row = Row([0.0; WIDTH]);

// A head's rows: one for each input of the hidden layer, its bias, one for each output, their bias.
const HIDDEN_BIAS: usize = WIDTH;
const OUTPUT: usize = HIDDEN_BIAS + 1;
const OUTPUT_BIAS: usize = OUTPUT + OUTPUTS;
const HEAD_ROWS: usize = OUTPUT_BIAS + 1;
pub const ALL_ROWS: usize = ROWS + HEADS * HEAD_ROWS;

/// Runs of rows, each with the number of equal parts that are variants of one another.
pub fn families() -> impl Iterator<Item = (Range<usize>, usize)> {
    let blocks = BLOCKS.map(|block| {
        (block.start..block.start + block.variants * block.kinds * block.sites, block.variants)
    });
    blocks.into_iter().chain([(ROWS..ALL_ROWS, HEADS / 2)])
}

impl Row {
    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        for lane in 0..WIDTH {
            self.0[lane] += other.0[lane] * factor;
        }
    }

    #[inline(always)]
    fn dot(&self, other: &Self) -> f32 {
        // Eight separate sums, which the compiler may keep in one vector.
        let mut sums = [0.0; 8];
        for lane in 0..WIDTH {
            sums[lane % 8] += self.0[lane] * other.0[lane];
        }
        sums.iter().sum()
    }
}

pub struct Model {
    pub rows: Vec<Row>,
}

/// What the backward pass needs of the forward one.
struct Activations {
    images: [Row; 8],
    pooled: Row,
    hidden: Row,
    outputs: [f32; OUTPUTS],
}

impl Model {
    pub fn new(rng: &mut Rng) -> Self {
        let mut rows = vec![ZERO; ALL_ROWS];
        for (range, variants) in families() {
            let family = &mut rows[range];
            let length = family.len() / variants;
            for index in 0..length {
                let row = Row(from_fn(|_| (rng.f32() - 0.5) * 0.2));
                family[index..].iter_mut().step_by(length).for_each(|variant| *variant = row);
            }
        }
        // A middling cost to start from.
        for head in rows[ROWS..].chunks_mut(HEAD_ROWS) {
            head[OUTPUT_BIAS].0[..OUTPUTS].copy_from_slice(&[0.0, 3.0, 3.0]);
        }
        Self { rows }
    }

    #[inline(always)]
    fn forward(&self, state: &State, active: &mut Vec<Feature>) -> Activations {
        active.clear();
        features::of_state(state, |feature| active.push(feature));
        let (mut images, mut pooled) = ([ZERO; 8], ZERO);
        for (index, image) in images.iter_mut().enumerate() {
            let mut sum = ZERO;
            for feature in active.iter() {
                sum.add_scaled(
                    &self.rows[feature.first_row + usize::from(feature.offsets()[index])],
                    1.0,
                );
            }
            *image = sum;
            pooled.add_scaled(&Row(from_fn(|lane| sum.0[lane].clamp(0.0, CLIP))), 1.0);
        }
        let head = &self.rows[ROWS + head_index(Turn::of(state)) * HEAD_ROWS..];
        let mut hidden = head[HIDDEN_BIAS];
        for (weights, input) in head.iter().zip(pooled.0) {
            hidden.add_scaled(weights, input);
        }
        hidden = Row(from_fn(|lane| hidden.0[lane].max(0.0)));
        let outputs =
            from_fn(|output| head[OUTPUT_BIAS].0[output] + hidden.dot(&head[OUTPUT + output]));
        Activations { images, pooled, hidden, outputs }
    }

    #[inline(always)]
    fn backward(
        &self,
        sample: &Sample,
        active: &[Feature],
        seen: &Activations,
        gradient: &mut [Row],
    ) {
        let [result, if_success, if_failure] = sample.label.errors(seen.outputs);
        let errors = [result, COST_WEIGHT * if_success, COST_WEIGHT * if_failure];
        let first = ROWS + head_index(Turn::of(&sample.state)) * HEAD_ROWS;
        let (head, head_gradient) = (&self.rows[first..], &mut gradient[first..]);
        let mut at_hidden = ZERO;
        for (output, error) in errors.into_iter().enumerate() {
            head_gradient[OUTPUT_BIAS].0[output] += error;
            head_gradient[OUTPUT + output].add_scaled(&seen.hidden, error);
            at_hidden.add_scaled(&head[OUTPUT + output], error);
        }
        at_hidden =
            Row(from_fn(|lane| if seen.hidden.0[lane] > 0.0 { at_hidden.0[lane] } else { 0.0 }));
        head_gradient[HIDDEN_BIAS].add_scaled(&at_hidden, 1.0);
        let mut at_pooled = ZERO;
        for input in 0..WIDTH {
            head_gradient[input].add_scaled(&at_hidden, seen.pooled.0[input]);
            at_pooled.0[input] = head[input].dot(&at_hidden);
        }
        for (index, image) in seen.images.iter().enumerate() {
            let is_live = |lane: usize| image.0[lane] > 0.0 && image.0[lane] < CLIP;
            let at_image = Row(from_fn(|lane| if is_live(lane) { at_pooled.0[lane] } else { 0.0 }));
            for feature in active {
                gradient[feature.first_row + usize::from(feature.offsets()[index])]
                    .add_scaled(&at_image, 1.0);
            }
        }
    }

    pub fn losses(&self, samples: &[Sample]) -> [f32; 2] {
        let outputs = |sample: &Sample| self.forward(&sample.state, &mut vec![]).outputs;
        mean_losses(samples.iter().map(|sample| (sample.label, outputs(sample))))
    }

    pub fn quantised(&self) -> Box<Weights> {
        let (unit, head_unit) = (UNIT as f32, (1 << HEAD_SHIFT) as f32);
        let narrow = |row: &Row, scale: f32| row.0.map(|weight| (weight * scale).round() as i16);
        let bias = |row: &Row| row.0.map(|bias| (bias * unit * head_unit).round() as i32);
        let mut network: Box<Weights> = bytemuck::zeroed_box();
        for (row, source) in network.rows.iter_mut().zip(&self.rows) {
            row.0 = narrow(source, unit);
        }
        for (head, source) in network.heads.iter_mut().zip(self.rows[ROWS..].chunks(HEAD_ROWS)) {
            for (pair, weights) in head.hidden.iter_mut().enumerate() {
                let members = [0, 1].map(|member| narrow(&source[2 * pair + member], head_unit));
                *weights = from_fn(|unit| [members[0][unit], members[1][unit]]);
            }
            head.hidden_bias = bias(&source[HIDDEN_BIAS]);
            for output in 0..OUTPUTS {
                head.output[output].0 = narrow(&source[OUTPUT + output], head_unit);
                head.output_bias[output] = bias(&source[OUTPUT_BIAS])[output];
            }
        }
        network
    }
}

/// Adds the gradient of the loss over some samples. As a [`Task`] it gets the vector instructions.
pub struct Accumulate<'a> {
    pub model: &'a Model,
    pub samples: &'a [&'a Sample],
    pub gradient: &'a mut [Row],
}

impl Task for Accumulate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<K: Kernel>(self, _: K) {
        let samples: Vec<Sample> = self.samples.iter().map(|&&sample| sample).collect();
        let mut active = vec![];
        for sample in &samples {
            let seen = self.model.forward(&sample.state, &mut active);
            self.model.backward(sample, &active, &seen, self.gradient);
        }
    }
}
