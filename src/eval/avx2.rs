//! The AVX2 kernel.
#![allow(unsafe_code)]

use super::kernel::{Kernel, Task, lane_operators};
use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use crate::game::{LANES, Lanes, Squares};
use bytemuck::{cast, cast_ref};
#[allow(clippy::wildcard_imports)]
use std::arch::x86_64::*;

/// Proof that the processor has AVX2 and the bit instructions of its generation. Only
/// [`Avx2::detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Self(()))
    }

    /// The rest of a head, given the sums of its hidden layer.
    #[inline(always)]
    pub fn outputs(self, sums: [__m256i; 4], head: &Head) -> [i32; OUTPUTS] {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        unsafe {
            let mut outputs = [_mm256_setzero_si256(); OUTPUTS];
            for half in 0..2 {
                let packed = _mm256_packs_epi32(
                    _mm256_srai_epi32::<HEAD_SHIFT>(sums[2 * half]),
                    _mm256_srai_epi32::<HEAD_SHIFT>(sums[2 * half + 1]),
                );
                // Packing interleaves the 128-bit halves; this restores the order.
                let in_order = _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
                let hidden = _mm256_max_epi16(in_order, _mm256_setzero_si256());
                for (sum, row) in outputs.iter_mut().zip(&head.output) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(hidden, self.load(row)[half]));
                }
            }
            self.totals(outputs, head)
        }
    }

    /// The sum of each output's terms and its bias.
    #[inline(always)]
    #[allow(clippy::unused_self)] // It is the proof.
    fn totals(self, terms: [__m256i; OUTPUTS], head: &Head) -> [i32; OUTPUTS] {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        let totals: [i32; 4] = unsafe {
            let quarters = _mm256_hadd_epi32(
                _mm256_hadd_epi32(terms[0], terms[1]),
                _mm256_hadd_epi32(terms[2], terms[2]),
            );
            cast(_mm_add_epi32(
                _mm256_castsi256_si128(quarters),
                _mm256_extracti128_si256::<1>(quarters),
            ))
        };
        std::array::from_fn(|output| totals[output].wrapping_add(head.output_bias[output]))
    }
}

impl Kernel for Avx2 {
    type Vector = [__m256i; 2];
    type Lanes = Avx2Lanes<false>;

    #[inline(always)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_avx2<T: Task>(kernel: Avx2, task: T) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_avx2(self, task) }
    }

    #[inline(always)]
    fn lanes(self) -> Self::Lanes {
        Avx2Lanes(cast([0u16; LANES]))
    }

    #[inline(always)]
    fn load(self, row: &Row) -> Self::Vector {
        cast(*row)
    }

    #[inline(always)]
    fn store(self, vector: Self::Vector) -> Row {
        cast(vector)
    }

    #[inline(always)]
    fn add(self, left: Self::Vector, right: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        unsafe { [_mm256_add_epi16(left[0], right[0]), _mm256_add_epi16(left[1], right[1])] }
    }

    #[inline(always)]
    fn clip(self, vector: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        unsafe {
            let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(CEILING));
            [
                _mm256_min_epi16(_mm256_max_epi16(vector[0], floor), ceiling),
                _mm256_min_epi16(_mm256_max_epi16(vector[1], floor), ceiling),
            ]
        }
    }

    #[inline(always)]
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS] {
        // From memory a pair is broadcast by a load alone; from a register it takes shuffles.
        let pairs: [i32; WIDTH / 2] = cast(input);
        let pairs = std::hint::black_box(&pairs);
        let weights: &[[__m256i; 4]; WIDTH / 2] = cast_ref(&head.hidden);
        let mut sums: [__m256i; 4] = cast(head.hidden_bias);
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        unsafe {
            for (&pair, weights) in pairs.iter().zip(weights) {
                let pair = _mm256_set1_epi32(pair);
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
                }
            }
        }
        self.outputs(sums, head)
    }
}

/// Only [`Kernel::lanes`] makes the first, so each is proof of AVX2, and of AVX-512 if it says so.
#[derive(Clone, Copy)]
pub struct Avx2Lanes<const IS_AVX512: bool>(pub(super) __m256i);

lane_operators!(
    Avx2Lanes<IS_AVX512>,
    // SAFETY: the operands prove AVX2, and the intrinsic touches no memory.
    |left, right| unsafe { _mm256_and_si256(left, right) },
    // SAFETY: the same.
    unsafe { _mm256_or_si256(left, right) },
    // SAFETY: the same.
    unsafe { _mm256_andnot_si256(right, left) }
);

impl<const IS_AVX512: bool> Lanes for Avx2Lanes<IS_AVX512> {
    #[inline(always)]
    fn load(self, lanes: &[u16; LANES]) -> Self {
        Self(cast(*lanes))
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsic touches no memory.
        Self(unsafe { _mm256_set1_epi16(value as i16) })
    }

    #[inline(always)]
    fn store(self) -> [u16; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsic touches no memory.
        Self(unsafe { _mm256_cmpeq_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn squares(self) -> Squares {
        if IS_AVX512 {
            // SAFETY: `self` proves AVX-512, and the intrinsic touches no memory.
            return Squares::from_low_bits(unsafe { _mm256_movepi16_mask(self.0) });
        }
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        let bits = unsafe {
            let bytes = _mm_packs_epi16(
                _mm256_castsi256_si128(self.0),
                _mm256_extracti128_si256::<1>(self.0),
            );
            _mm_movemask_epi8(bytes)
        };
        Squares::from_low_bits(bits as u16)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        Self(unsafe { _mm256_add_epi16(self.0, other.0) })
    }

    #[inline(always)]
    fn times_fraction(self, fraction: Self) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        Self(unsafe { _mm256_mulhrs_epi16(self.0, fraction.0) })
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        Self(unsafe { _mm256_min_epu16(self.0, other.0) })
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        Self(unsafe { _mm256_slli_epi16::<BITS>(self.0) })
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        // The compiler makes this one instruction for AVX-512, and a look-up of nibbles for AVX2.
        self.load(&self.store().map(|lane| lane.count_ones() as u16))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // A byte with its top bit set looks up zero.
        let indices = self | self.splat(0x8000);
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        Self(unsafe { _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(cast(*table)), indices.0) })
    }

    #[inline(always)]
    fn least(self) -> u16 {
        // SAFETY: `self` proves AVX2, and the intrinsics touch no memory.
        unsafe {
            let half = _mm_min_epu16(
                _mm256_castsi256_si128(self.0),
                _mm256_extracti128_si256::<1>(self.0),
            );
            _mm_cvtsi128_si32(_mm_minpos_epu16(half)) as u16
        }
    }
}
