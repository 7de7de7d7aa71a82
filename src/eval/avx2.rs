//! The AVX2 kernel.
#![allow(unsafe_code)]

use super::kernel::{Kernel, Task};
use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use bytemuck::{cast, cast_ref};
use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm256_add_epi16, _mm256_add_epi32, _mm256_castsi256_si128,
    _mm256_extracti128_si256, _mm256_hadd_epi32, _mm256_madd_epi16, _mm256_max_epi16,
    _mm256_min_epi16, _mm256_packs_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256, _mm256_srai_epi32,
};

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
}

impl Kernel for Avx2 {
    type Vector = [__m256i; 2];

    #[inline(always)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<T: Task>(kernel: Avx2, task: T) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_features(self, task) }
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
        let totals: [i32; 4] = unsafe {
            for (&pair, weights) in pairs.iter().zip(weights) {
                let pair = _mm256_set1_epi32(pair);
                for (sum, &weights) in sums.iter_mut().zip(weights) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(pair, weights));
                }
            }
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
            let quarters = _mm256_hadd_epi32(
                _mm256_hadd_epi32(outputs[0], outputs[1]),
                _mm256_hadd_epi32(outputs[2], outputs[2]),
            );
            cast(_mm_add_epi32(
                _mm256_castsi256_si128(quarters),
                _mm256_extracti128_si256::<1>(quarters),
            ))
        };
        std::array::from_fn(|output| totals[output].wrapping_add(head.output_bias[output]))
    }
}
