//! The kernel for 64-bit ARM.
#![allow(unsafe_code)]

use super::kernel::{Kernel, Task, lane_operators};
use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use crate::game::{LANES, Lanes, Squares};
use bytemuck::{cast, cast_ref};
#[allow(clippy::wildcard_imports)]
use std::arch::aarch64::*;
use std::array::from_fn;

macro_rules! neon {
    ($intrinsics:expr) => {
        // SAFETY: every processor of this target has NEON, and the intrinsics touch no memory.
        unsafe { $intrinsics }
    };
}

#[derive(Clone, Copy)]
pub struct Neon;

impl Kernel for Neon {
    type Vector = [int16x8_t; 4];
    type Lanes = NeonLanes;

    #[inline(never)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }

    #[inline(always)]
    fn lanes(self) -> NeonLanes {
        NeonLanes(cast([0u16; LANES]))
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
        from_fn(|part| neon!(vaddq_s16(left[part], right[part])))
    }

    #[inline(always)]
    fn clip(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|part| {
            neon!(vminq_s16(vmaxq_s16(vector[part], vdupq_n_s16(0)), vdupq_n_s16(CEILING)))
        })
    }

    #[inline(always)]
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS] {
        let pairs: [i32; WIDTH / 2] = cast(input);
        let weights: &[[int16x8_t; 8]; WIDTH / 2] = cast_ref(&head.hidden);
        // No instruction adds neighbouring products, so they stay apart until the end.
        let mut products: [[int32x4_t; 2]; 8] = cast([0i32; 2 * WIDTH]);
        for (&pair, weights) in pairs.iter().zip(weights) {
            let pair: int16x8_t = cast([pair; 4]);
            for ([low, high], &weights) in products.iter_mut().zip(weights) {
                *low = neon!(vmlal_s16(*low, vget_low_s16(pair), vget_low_s16(weights)));
                *high = neon!(vmlal_high_s16(*high, pair, weights));
            }
        }
        let biases: [int32x4_t; 8] = cast(head.hidden_bias);
        let narrow: [int16x4_t; 8] = from_fn(|part| {
            let sums =
                neon!(vaddq_s32(biases[part], vpaddq_s32(products[part][0], products[part][1])));
            neon!(vmax_s16(vqshrn_n_s32::<HEAD_SHIFT>(sums), vdup_n_s16(0)))
        });
        from_fn(|output| {
            let terms = narrow.iter().zip(cast_ref::<_, [int16x4_t; 8]>(&head.output[output]));
            let sums = terms
                .fold(cast([0i32; 4]), |sums, (&left, &right)| neon!(vmlal_s16(sums, left, right)));
            neon!(vaddvq_s32(sums)).wrapping_add(head.output_bias[output])
        })
    }
}

#[derive(Clone, Copy)]
pub struct NeonLanes([uint16x8_t; 2]);

lane_operators!(
    NeonLanes,
    |left, right| from_fn(|half| neon!(vandq_u16(left[half], right[half]))),
    from_fn(|half| neon!(vorrq_u16(left[half], right[half]))),
    from_fn(|half| neon!(vbicq_u16(left[half], right[half])))
);

impl Lanes for NeonLanes {
    #[inline(always)]
    fn load(self, lanes: &[u16; LANES]) -> Self {
        Self(cast(*lanes))
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Self {
        Self([neon!(vdupq_n_u16(value)); 2])
    }

    #[inline(always)]
    fn store(self) -> [u16; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(from_fn(|half| neon!(vceqq_u16(self.0[half], other.0[half]))))
    }

    #[inline(always)]
    fn squares(self) -> Squares {
        const BITS: [u16; LANES] = [1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0, 0];
        let Self([low, high]) = self & self.load(&BITS);
        Squares::from_low_bits(neon!(vaddvq_u16(vorrq_u16(low, high))))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(from_fn(|half| neon!(vaddq_u16(self.0[half], other.0[half]))))
    }

    #[inline(always)]
    fn times_fraction(self, fraction: Self) -> Self {
        Self(from_fn(|half| cast(neon!(vqrdmulhq_s16(cast(self.0[half]), cast(fraction.0[half]))))))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(from_fn(|half| neon!(vminq_u16(self.0[half], other.0[half]))))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(from_fn(|half| neon!(vshlq_n_u16::<BITS>(self.0[half]))))
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        Self(from_fn(|half| neon!(vpaddlq_u8(vcntq_u8(cast(self.0[half]))))))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // A byte beyond the table looks up zero.
        let indices = self | self.splat(0x8000);
        Self(from_fn(|half| cast(neon!(vqtbl1q_u8(cast(*table), cast(indices.0[half]))))))
    }

    #[inline(always)]
    fn least(self) -> u16 {
        neon!(vminvq_u16(vminq_u16(self.0[0], self.0[1])))
    }
}
