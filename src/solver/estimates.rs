//! Estimates for the positions that are not proved.

use super::Query;
use super::inquiry::Inquiry;
use super::session::Session;
use crate::game::Position;
use crate::search::alpha_beta::NO_HORIZON;
use crate::search::estimate::{self, Estimate};
use crate::search::{Budget, Stopped, ThreadPool};

/// Whether a search for estimates is worth its time. Where `--ask` got its answer, the user wants
/// speed and not a better guess.
pub fn are_wanted(inquiries: &[Inquiry], query: &Query) -> bool {
    let is_open = |inquiry: &Inquiry| {
        !inquiry.is_exact() && (query.depth.is_some() || !inquiry.questions.is_empty())
    };
    inquiries.iter().any(is_open)
}

/// Deepens all estimates together, and keeps the last depth that all of them reached.
pub fn deepen_all(session: &mut Session, inquiries: &mut [Inquiry], query: &Query, budget: Budget) {
    let deepest = query.depth.unwrap_or(NO_HORIZON);
    let depths = deepest.min(1)..=if are_wanted(inquiries, query) { deepest } else { 1 };
    let mut open: Vec<&mut Inquiry> =
        inquiries.iter_mut().filter(|inquiry| !inquiry.is_exact()).collect();
    // They share the table, so their order must not depend on how the board is turned.
    open.sort_by_cached_key(|inquiry| inquiry.position.canonical_key());
    for depth in depths {
        open.retain(|inquiry| !inquiry.estimate.as_ref().is_some_and(|estimate| estimate.is_final));
        let mut round = vec![];
        for inquiry in &mut open {
            let position = inquiry.position;
            let searched = session
                .counted(inquiry, |session, _| to_depth(session.pool, &position, depth, budget));
            let Ok(estimate) = searched else { return };
            round.push(estimate);
        }
        for (inquiry, estimate) in open.iter_mut().zip(round) {
            inquiry.estimate = Some(estimate);
        }
    }
}

/// The order of moves sways an estimate, so all mirror images are searched as one of them.
pub fn to_depth(
    pool: &mut ThreadPool,
    position: &Position,
    depth: u8,
    budget: Budget,
) -> Result<Estimate, Stopped> {
    let (image, symmetry) = position.canonical();
    let estimate = estimate::search(pool, &image, depth, budget)?;
    Ok(Estimate { line: symmetry.inverse().of_line(&estimate.line), ..estimate })
}
