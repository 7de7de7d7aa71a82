//! The WebAssembly kernel. A module that has these instructions does not load without them, so they
//! are safe to use.

use super::kernel::{Kernel, Task, lane_operators};
use super::network::{CEILING, HEAD_SHIFT, Head, OUTPUTS, Row, WIDTH};
use crate::game::{LANES, Lanes, Squares};
use bytemuck::{cast, cast_ref};
#[allow(clippy::wildcard_imports)]
use std::arch::wasm32::*;
use std::array::from_fn;

#[derive(Clone, Copy)]
pub struct Simd128;

#[inline(always)]
fn each<const N: usize>(
    left: [v128; N],
    right: [v128; N],
    operation: impl Fn(v128, v128) -> v128,
) -> [v128; N] {
    from_fn(|part| operation(left[part], right[part]))
}

impl Kernel for Simd128 {
    type Vector = [v128; 4];
    type Lanes = Simd128Lanes;

    #[inline(never)]
    fn enter<T: Task>(self, task: T) -> T::Output {
        task.run(self)
    }

    #[inline(always)]
    fn lanes(self) -> Simd128Lanes {
        Simd128Lanes([u16x8_splat(0); 2])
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
        each(left, right, |left, right| i16x8_add(left, right))
    }

    #[inline(always)]
    fn clip(self, vector: Self::Vector) -> Self::Vector {
        from_fn(|part| i16x8_min(i16x8_max(vector[part], i16x8_splat(0)), i16x8_splat(CEILING)))
    }

    #[inline(always)]
    fn head(self, input: Self::Vector, head: &Head) -> [i32; OUTPUTS] {
        let pairs: [i32; WIDTH / 2] = cast(input);
        let weights: &[[v128; 8]; WIDTH / 2] = cast_ref(&head.hidden);
        let mut sums: [v128; 8] = cast(head.hidden_bias);
        for (&pair, &weights) in pairs.iter().zip(weights) {
            let pair = i32x4_splat(pair);
            sums =
                each(sums, weights, |sum, weights| i32x4_add(sum, i32x4_dot_i16x8(pair, weights)));
        }
        let shifted = |part: usize| i32x4_shr(sums[part], HEAD_SHIFT as u32);
        let hidden: [v128; 4] = from_fn(|part| {
            i16x8_max(i16x8_narrow_i32x4(shifted(2 * part), shifted(2 * part + 1)), i16x8_splat(0))
        });
        from_fn(|output| {
            let [a, b, c, d] = each(hidden, self.load(&head.output[output]), |left, right| {
                i32x4_dot_i16x8(left, right)
            });
            let terms: [i32; 4] = cast(i32x4_add(i32x4_add(a, b), i32x4_add(c, d)));
            terms.into_iter().fold(head.output_bias[output], i32::wrapping_add)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Simd128Lanes([v128; 2]);

lane_operators!(
    Simd128Lanes,
    |left, right| each(left, right, |left, right| v128_and(left, right)),
    each(left, right, |left, right| v128_or(left, right)),
    each(left, right, |left, right| v128_andnot(left, right))
);

impl Lanes for Simd128Lanes {
    #[inline(always)]
    fn load(self, lanes: &[u16; LANES]) -> Self {
        Self(cast(*lanes))
    }

    #[inline(always)]
    fn splat(self, value: u16) -> Self {
        Self([u16x8_splat(value); 2])
    }

    #[inline(always)]
    fn store(self) -> [u16; LANES] {
        cast(self.0)
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(each(self.0, other.0, |left, right| i16x8_eq(left, right)))
    }

    #[inline(always)]
    fn squares(self) -> Squares {
        Squares::from_low_bits(i8x16_bitmask(i8x16_narrow_i16x8(self.0[0], self.0[1])))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(each(self.0, other.0, |left, right| i16x8_add(left, right)))
    }

    #[inline(always)]
    fn times_fraction(self, fraction: Self) -> Self {
        Self(each(self.0, fraction.0, |left, right| i16x8_q15mulr_sat(left, right)))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self(each(self.0, other.0, |left, right| u16x8_min(left, right)))
    }

    #[inline(always)]
    fn shift_left<const BITS: i32>(self) -> Self {
        Self(from_fn(|half| u16x8_shl(self.0[half], BITS as u32)))
    }

    #[inline(always)]
    fn count_bits(self) -> Self {
        Self(from_fn(|half| u16x8_extadd_pairwise_u8x16(i8x16_popcnt(self.0[half]))))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // A byte with its top bit set looks up zero.
        let indices = self | self.splat(0x8000);
        Self(from_fn(|half| i8x16_swizzle(cast(*table), indices.0[half])))
    }

    #[inline(always)]
    fn least(self) -> u16 {
        let eight = u16x8_min(self.0[0], self.0[1]);
        let four = u16x8_min(eight, i64x2_shuffle::<1, 0>(eight, eight));
        let two = u16x8_min(four, i32x4_shuffle::<1, 0, 3, 2>(four, four));
        u16x8_extract_lane::<0>(u16x8_min(two, u32x4_shr(two, 16)))
    }
}
