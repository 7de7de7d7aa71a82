//! Proof numbers: estimates of the work left to settle a node either way.

use super::tuning::proof::{COST_POWER, GUIDE_DISCOUNT, GUIDE_ODDS_POWER, GUIDE_SHARE, ODDS_POWER};
use crate::eval::Outlook;
use crate::eval::network::UNIT;
use crate::game::{Answer, Move};

/// Unsolved numbers stay between 1 and this, so that only a proof makes one zero or infinite.
pub const LARGEST: f32 = 1e30;

/// The work left to prove that the mover succeeds, and to prove that it fails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbers {
    pub success: f32,
    pub failure: f32,
}

/// Two to the power `exponent / UNIT`, linear between whole powers.
#[inline]
fn power_of_two(exponent: f32) -> f32 {
    let exponent = (exponent as i32).clamp(0, 40 * UNIT);
    f32::from_bits(1f32.to_bits() + exponent as u32 * ((1 << 23) / UNIT as u32))
}

impl Numbers {
    pub const SUCCEEDS: Self = Self { success: 0.0, failure: f32::INFINITY };
    pub const FAILS: Self = Self { success: f32::INFINITY, failure: 0.0 };

    /// The first numbers of a leaf: each proof's expected cost, raised as it grows less likely.
    #[inline(always)]
    pub fn of_outlook(outlook: Outlook) -> Self {
        Self::with_odds_power(outlook, ODDS_POWER)
    }

    /// The same from the guide, whose odds deserve more trust. The two networks err in different
    /// ways, so a blend of their costs is better than either.
    pub fn of_guide(guide: Outlook, small: Outlook) -> Self {
        let blend = |guide: i32, small: i32| {
            small + (((guide - small) as f32 - GUIDE_DISCOUNT * UNIT as f32) * GUIDE_SHARE) as i32
        };
        let blended = Outlook {
            logit: guide.logit,
            success_cost: blend(guide.success_cost, small.success_cost),
            failure_cost: blend(guide.failure_cost, small.failure_cost),
        };
        Self::with_odds_power(blended, GUIDE_ODDS_POWER)
    }

    #[inline(always)]
    fn with_odds_power(outlook: Outlook, odds_power: f32) -> Self {
        let cost = |log: i32| power_of_two(log as f32 * (2.0 * COST_POWER));
        let odds =
            power_of_two(outlook.logit.abs() as f32 * (std::f32::consts::LOG2_E * odds_power));
        let (likely, unlikely) = (1.0 + 1.0 / odds, 1.0 + odds);
        let (success, failure) =
            if outlook.logit > 0 { (likely, unlikely) } else { (unlikely, likely) };
        Self {
            success: cost(outlook.success_cost) * success,
            failure: cost(outlook.failure_cost) * failure,
        }
    }

    /// The work left on the cheaper proof.
    #[inline]
    pub fn size(self) -> f32 {
        self.success.min(self.failure)
    }

    #[inline]
    pub fn is_solved(self) -> bool {
        self.success == 0.0 || self.failure == 0.0
    }
}

/// What is known of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Solved(Answer),
    Open(Numbers),
}

impl Status {
    #[inline]
    pub const fn numbers(self) -> Numbers {
        match self {
            Self::Solved(Answer::Succeeds(_)) => Numbers::SUCCEEDS,
            Self::Solved(Answer::Fails) => Numbers::FAILS,
            Self::Open(numbers) => numbers,
        }
    }

    /// Two floats of 20 bits, each above zero; or for a solved node, a move in the low byte alone.
    #[inline]
    pub fn pack(self) -> u64 {
        let narrow = |number: f32| u64::from(((number.to_bits() - 1f32.to_bits()) >> 10) + 1);
        match self {
            Self::Solved(answer) => Move::pack(answer.winning_move()).into(),
            Self::Open(numbers) => narrow(numbers.success) << 20 | narrow(numbers.failure),
        }
    }

    #[inline]
    pub fn unpack(payload: u64) -> Self {
        let widen = |code: u64| f32::from_bits(((code as u32 - 1) << 10) + 1f32.to_bits());
        if payload >> 20 == 0 {
            Self::Solved(Move::unpack(payload as u8).map_or(Answer::Fails, Answer::Succeeds))
        } else {
            Self::Open(Numbers {
                success: widen(payload >> 20),
                failure: widen(payload & 0xf_ffff),
            })
        }
    }
}
