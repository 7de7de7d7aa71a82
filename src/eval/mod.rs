//! The networks that judge positions. They order, prioritise and estimate, and never decide a result.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod evaluator;
pub(crate) mod features;
mod file;
mod kernel;
pub(crate) mod network;
pub(crate) mod ordering;
mod row_cache;
#[cfg(test)]
mod tests;

pub(crate) use evaluator::{Evaluator, Outlook};
pub(crate) use file::{Network, Networks};
pub(crate) use kernel::{InstructionSet, Kernel, Task};
