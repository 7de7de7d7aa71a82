//! The AVX-512 kernel. A row fits one register. The rest is AVX2's code, compiled with twice the
//! registers, three-way logic, and single instructions to count bits and to add products.
//!
//! The first processors with AVX-512 slow their clock for wide registers. They also lack those
//! instructions, and so get the AVX2 kernel.
#![allow(unsafe_code)]

use super::avx2::{Avx2, Avx2Lanes};
use super::kernel::{Kernel, Task};
use super::network::{CEILING, Head, OUTPUTS, Row, WIDTH};
use bytemuck::{cast, cast_ref};
#[allow(clippy::wildcard_imports)]
use std::arch::x86_64::*;

/// Proof that the processor has those parts of AVX-512. Only [`Avx512::detect`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(Avx2);

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512bitalg")
            && is_x86_feature_detected!("avx512vnni");
        Avx2::detect().filter(|_| present).map(Self)
    }
}

impl Kernel for Avx512 {
    type Vector = __m512i;
    type Lanes = Avx2Lanes<true>;

    #[inline(always)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        #[target_feature(
            enable = "avx512f,avx512bw,avx512vl,avx512bitalg,avx512vnni,avx2,bmi1,bmi2,popcnt"
        )]
        fn with_avx512<T: Task>(kernel: Avx512, task: T) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` proves that the processor has these features.
        unsafe { with_avx512(self, task) }
    }

    #[inline(always)]
    fn lanes(self) -> Self::Lanes {
        Avx2Lanes(self.0.lanes().0)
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
        // SAFETY: `self` proves AVX-512, and the intrinsic touches no memory.
        unsafe { _mm512_add_epi16(left, right) }
    }

    #[inline(always)]
    fn clip(self, vector: Self::Vector) -> Self::Vector {
        // SAFETY: `self` proves AVX-512, and the intrinsics touch no memory.
        unsafe {
            _mm512_min_epi16(
                _mm512_max_epi16(vector, _mm512_setzero_si512()),
                _mm512_set1_epi16(CEILING),
            )
        }
    }

    #[inline(always)]
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS] {
        // From memory a pair is broadcast by a load alone; from a register it takes shuffles.
        let pairs: [[i32; 2]; WIDTH / 4] = cast(input);
        let pairs = std::hint::black_box(&pairs);
        let weights: &[[__m512i; 4]; WIDTH / 4] = cast_ref(&head.hidden);
        // Even and odd pairs have sums of their own, so that neither waits for the other.
        let mut sums: [__m512i; 4] = cast([head.hidden_bias, [0; WIDTH]]);
        // SAFETY: `self` proves AVX-512 with VNNI, and the intrinsics touch no memory.
        unsafe {
            for (pairs, weights) in pairs.iter().zip(weights) {
                for (index, sum) in sums.iter_mut().enumerate() {
                    let pair = _mm512_set1_epi32(pairs[index / 2]);
                    *sum = _mm512_dpwssd_epi32(*sum, pair, weights[index]);
                }
            }
            let sums = [_mm512_add_epi32(sums[0], sums[2]), _mm512_add_epi32(sums[1], sums[3])];
            self.0.outputs(cast(sums), head)
        }
    }
}
