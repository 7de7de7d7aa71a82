//! The network's arithmetic, and the choice of instructions for it.
//!
//! All of it is integer arithmetic that wraps or saturates alike in every kernel, so the choice
//! changes the speed and nothing else.

use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use std::array::from_fn;

/// The operations that evaluation needs. Each must be inlined to get the caller's instructions.
pub trait Kernel: Copy {
    /// A [`Row`] in registers.
    type Vector: Copy;

    /// Runs a task in a function of its own that has this kernel's instructions. A task recurses
    /// through it.
    fn enter<T: Task>(self, task: T) -> T::Output;
    fn load(self, row: &Row) -> Self::Vector;
    fn store(self, vector: Self::Vector) -> Row;
    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector;
    /// Limits each lane to the range from 0 to [`CEILING`].
    fn clip(self, vector: Self::Vector) -> Self::Vector;
    /// The outputs of a head, before the last shift.
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS];
}

/// Plain Rust, for any processor.
#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {
    type Vector = [i16; WIDTH];

    #[inline(never)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Vector {
        row.0
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Row {
        Row(vector)
    }

    #[inline(always)]
    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        from_fn(|lane| left[lane].wrapping_add(right[lane]))
    }

    #[inline(always)]
    fn clip(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|lane| vector[lane].clamp(0, CEILING))
    }

    #[inline(always)]
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS] {
        let product = |left: i16, right: i16| i32::from(left) * i32::from(right);
        let mut sums = head.hidden_bias;
        for (pair, weights) in input.chunks_exact(2).zip(&head.hidden) {
            for (sum, weight) in sums.iter_mut().zip(weights) {
                let term = product(pair[0], weight[0]).wrapping_add(product(pair[1], weight[1]));
                *sum = sum.wrapping_add(term);
            }
        }
        let hidden = sums.map(|sum| (sum >> HEAD_SHIFT).clamp(0, i16::MAX.into()) as i16);
        from_fn(|output| {
            let terms = hidden.iter().zip(head.output[output].0).map(|(&a, b)| product(a, b));
            terms.fold(head.output_bias[output], i32::wrapping_add)
        })
    }
}

/// Work that is written once for every kernel.
pub trait Task {
    type Output;

    /// Must be `#[inline(always)]`, like all that it calls, or it silently gets baseline code.
    fn run<K: Kernel>(self, kernel: K) -> Self::Output;
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(super::avx2::Avx2),
}

impl InstructionSet {
    pub fn fastest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = super::avx2::Avx2::detect() {
            return Self::Avx2(token);
        }
        Self::Portable
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
        }
    }

    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self {
            Self::Portable => Portable.enter(task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(token) => token.enter(task),
        }
    }
}
