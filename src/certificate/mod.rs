//! Proofs that anyone can check. `docs/formats.md` describes the text.

mod check;
mod claim;
mod words;
mod write;

pub use check::verify;
pub use claim::Claim;
pub(crate) use write::write;

use std::io;

const MAGIC: &str = "uttt-certificate";
const VERSION: &str = "1";

/// The longest certificate that is written or checked, in bytes.
pub const MAX_CERTIFICATE_BYTES: u64 = 8 << 30;
/// The most positions that one strategy may list. The checker keeps 16 bytes for each.
const MAX_POSITIONS: usize = 200_000_000;

/// Why a certificate was not written, or was not accepted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CertificateError {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The text does not prove its claim.
    #[error("line {line}: {reason}")]
    Invalid {
        /// Counted from 1.
        line: u64,
        /// What is wrong there.
        reason: String,
    },
    /// It is longer than [`MAX_CERTIFICATE_BYTES`], or a strategy lists too many positions.
    #[error("a certificate may have at most {} GiB and {MAX_POSITIONS} positions in a strategy", MAX_CERTIFICATE_BYTES >> 30)]
    TooLarge,
    /// The value is unknown, or the search refuted it.
    #[error("there is no proof of this result")]
    Unproved,
    /// The monitor was interrupted.
    #[error("the work was interrupted")]
    Interrupted,
}
