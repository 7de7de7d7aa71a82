//! The top of an unfinished search, taken out of the table so that a later one can go on from it.
//!
//! Solved positions alone would not do: most of a proof's work lies in parts that are still open,
//! and without their proof numbers a new search would explore all the false starts again.

use super::Table;
use super::alpha_beta::{self, Bounds, NO_HORIZON};
use super::proof_numbers::Status;
use super::table::Entry;
use crate::game::{Answer, Key, Move, State, Symmetry};
use std::collections::HashSet;

/// What one of the exact searches knows of a node.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Finding {
    Proof(Status),
    AlphaBeta(Bounds),
}

/// One node of the tree, which is listed depth first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Note {
    /// Plies from the root.
    pub depth: u8,
    /// From the last node listed one ply nearer the root; `None` for the root.
    pub mv: Option<Move>,
    pub finding: Finding,
    pub work: f32,
}

impl Note {
    /// The same note for a mirror image of the root.
    pub fn mirrored(self, symmetry: Symmetry) -> Self {
        let mirror = |mv| symmetry.of_move(mv);
        let finding = match self.finding {
            Finding::Proof(Status::Solved(Answer::Succeeds(mv))) => {
                Finding::Proof(Status::Solved(Answer::Succeeds(mirror(mv))))
            }
            Finding::AlphaBeta(bounds) => {
                Finding::AlphaBeta(Bounds { best: bounds.best.map(mirror), ..bounds })
            }
            other @ Finding::Proof(_) => other,
        };
        Self { mv: self.mv.map(mirror), finding, ..self }
    }
}

impl Finding {
    fn is_open(self) -> bool {
        match self {
            Self::Proof(status) => matches!(status, Status::Open(_)),
            Self::AlphaBeta(bounds) => {
                bounds.wins_in == NO_HORIZON && bounds.holds_for != NO_HORIZON
            }
        }
    }
}

fn notes_on(
    table: &Table,
    state: &State,
    depth: u8,
    mv: Option<Move>,
) -> impl Iterator<Item = Note> + use<> {
    let proof = table
        .get(state.key())
        .map(|entry| (Finding::Proof(Status::unpack(entry.payload)), entry.work));
    let bounds = table
        .get(state.key() ^ alpha_beta::SALT)
        .map(|entry| (Finding::AlphaBeta(Bounds::unpack(entry)), entry.work));
    proof.into_iter().chain(bounds).map(move |(finding, work)| Note { depth, mv, finding, work })
}

/// The nodes spent on a question so far.
pub fn work_on(table: &Table, root: &State) -> f32 {
    notes_on(table, root, 0, None).map(|note| note.work).sum()
}

/// Lists the root, and the children of every open node that has cost at least `least_work`.
pub fn capture(table: &Table, root: &State, least_work: f32, most_notes: usize) -> Vec<Note> {
    let (mut notes, mut expanded) = (vec![], HashSet::new());
    let mut waiting = vec![(*root, 0, None)];
    while let Some((state, depth, mv)) = waiting.pop().filter(|_| notes.len() < most_notes) {
        let first = notes.len();
        notes.extend(notes_on(table, &state, depth, mv));
        let is_large =
            notes[first..].iter().any(|note| note.finding.is_open() && note.work >= least_work);
        if is_large && expanded.insert(state.key().check) {
            for mv in state.moves() {
                let child = state.after(mv);
                table.prefetch(child.key());
                waiting.push((child, depth + 1, Some(mv)));
            }
        }
    }
    notes
}

/// Puts notes back into the table. It stops at any that does not fit the game.
pub fn restore(table: &Table, root: &State, notes: &[Note]) {
    let mut path = vec![];
    for note in notes {
        path.truncate(note.depth.into());
        let is_legal = |state: &State, mv: Option<Move>| {
            mv.filter(|&mv| state.moves().any(|legal| legal == mv))
        };
        let state = match path.last().map(|parent| (parent, is_legal(parent, note.mv))) {
            None => *root,
            Some((parent, Some(mv))) => State::after(parent, mv),
            Some(_) => return,
        };
        let (salt, payload, best) = match note.finding {
            Finding::Proof(status @ Status::Solved(answer)) => {
                (Key::default(), status.pack(), answer.winning_move())
            }
            Finding::Proof(status) => (Key::default(), status.pack(), None),
            Finding::AlphaBeta(bounds) => (alpha_beta::SALT, bounds.pack(), bounds.best),
        };
        if path.len() != usize::from(note.depth)
            || state.settled().is_some()
            || is_legal(&state, best) != best
        {
            return;
        }
        // The table grows as if a search had made these entries, with room to spare.
        table.count_nodes(16, || false);
        table.put(state.key() ^ salt, Entry { payload, work: note.work });
        path.push(state);
    }
}
