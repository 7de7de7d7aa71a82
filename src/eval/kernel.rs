//! The network's arithmetic, and the choice of instructions for it.
//!
//! All of it is integer arithmetic that wraps or saturates alike in every kernel, so the choice
//! changes the speed and nothing else.

use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use crate::game::{LANES, Lanes, Squares};
use std::array::from_fn;

/// The operations that evaluation needs. Each must be inlined to get the caller's instructions.
pub trait Kernel: Copy {
    /// A [`Row`] in registers.
    type Vector: Copy;
    type Lanes: Lanes;

    /// Runs a task in a function of its own that has this kernel's instructions. A task recurses
    /// through it.
    fn enter<T: Task>(self, task: T) -> T::Output;
    /// A vector from which to make others.
    fn lanes(self) -> Self::Lanes;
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
    type Lanes = PortableLanes;

    #[inline(never)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }

    #[inline(always)]
    fn lanes(self) -> PortableLanes {
        PortableLanes([0; LANES])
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

#[derive(Clone, Copy)]
pub struct PortableLanes([u16; LANES]);

/// Implements `&`, `|` and `-` for a type of lanes, given each as a function of its two insides.
macro_rules! lane_operators {
    ($lanes:ident $(<$flag:ident>)?, |$left:ident, $right:ident| $and:expr, $or:expr, $without:expr) => {
        lane_operators!($lanes $(<$flag>)?, BitAnd, bitand, $left, $right, $and);
        lane_operators!($lanes $(<$flag>)?, BitOr, bitor, $left, $right, $or);
        lane_operators!($lanes $(<$flag>)?, Sub, sub, $left, $right, $without);
    };
    ($lanes:ident $(<$flag:ident>)?, $trait:ident, $method:ident, $left:ident, $right:ident, $result:expr) => {
        impl $(<const $flag: bool>)? std::ops::$trait for $lanes $(<$flag>)? {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let ($left, $right) = (self.0, other.0);
                Self($result)
            }
        }
    };
}
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
pub(super) use lane_operators;

lane_operators!(
    PortableLanes,
    |left, right| from_fn(|lane| left[lane] & right[lane]),
    from_fn(|lane| left[lane] | right[lane]),
    from_fn(|lane| left[lane] & !right[lane])
);

impl Lanes for PortableLanes {
    #[inline(always)]
    fn load(self, lanes: &[u16; LANES]) -> Self {
        Self(*lanes)
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    fn store(self) -> [u16; LANES] {
        self.0
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(from_fn(|lane| if self.0[lane] == other.0[lane] { u16::MAX } else { 0 }))
    }

    #[inline(always)]
    fn squares(self) -> Squares {
        Squares((0..9).fold(0, |bits, lane| bits | self.0[lane] & 1 << lane))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].wrapping_add(other.0[lane])))
    }

    #[inline(always)]
    fn times_fraction(self, fraction: Self) -> Self {
        let product =
            |lane: usize| i32::from(self.0[lane] as i16) * i32::from(fraction.0[lane] as i16);
        Self(from_fn(|lane| ((product(lane) + (1 << 14)) >> 15) as u16))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(from_fn(|lane| self.0[lane].min(other.0[lane])))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(from_fn(|lane| self.0[lane] << BITS))
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        Self(from_fn(|lane| self.0[lane].count_ones() as u16))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // The idle lanes are not worth a load each.
        Self(from_fn(
            |lane| if lane < 9 { table[usize::from(self.0[lane] % 16)].into() } else { 0 },
        ))
    }

    #[inline(always)]
    fn least(self) -> u16 {
        self.0.into_iter().fold(u16::MAX, Ord::min)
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
    #[cfg(target_arch = "x86_64")]
    Avx512(super::avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon,
    #[cfg(target_feature = "simd128")]
    Simd128,
}

impl InstructionSet {
    /// All that this processor can run, the slowest first.
    pub fn available() -> Vec<Self> {
        let mut sets = vec![Self::Portable];
        #[cfg(target_arch = "x86_64")]
        {
            sets.extend(super::avx2::Avx2::detect().map(Self::Avx2));
            sets.extend(super::avx512::Avx512::detect().map(Self::Avx512));
        }
        #[cfg(target_feature = "simd128")]
        sets.push(Self::Simd128);
        #[cfg(target_arch = "aarch64")]
        sets.push(Self::Neon);
        sets
    }

    /// The fastest, or the one that the environment variable `UTTT_KERNEL` names if it can run.
    pub fn fastest() -> Self {
        let (sets, named) = (Self::available(), std::env::var("UTTT_KERNEL").unwrap_or_default());
        let chosen = sets.iter().find(|set| set.name() == named).or(sets.last());
        chosen.copied().unwrap_or(Self::Portable)
    }

    pub const fn name(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => "simd128",
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "neon",
        }
    }

    #[inline(always)]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self {
            Self::Portable => Portable.enter(task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(token) => token.enter(task),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(token) => token.enter(task),
            #[cfg(target_feature = "simd128")]
            Self::Simd128 => super::simd128::Simd128.enter(task),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => super::neon::Neon.enter(task),
        }
    }
}
