//! A tree that lives in a file, and goes on from where that was last brought up to date.
//!
//! These methods are shared with the binary, and are outside the stable interface.

use super::file::NodeFile;
use super::node::{Id, name};
use super::store::BYTES_PER_NODE;
use super::{JobError, JobErrorKind, ProofTree};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;

/// A file of another version is made anew.
const VERSION: u32 = 1;
/// No step needs more nodes at once.
const FEWEST_NODES: usize = 1000;

/// All of a tree but its nodes.
#[derive(Serialize, Deserialize)]
struct Summary {
    version: u32,
    root: String,
    tree_nodes: Id,
    recalled: Vec<Id>,
    jobs_done: u64,
    search_nodes: u64,
    note: String,
}

/// Whether a node is found by its name. The first ones are the roots, without which all would be lost.
fn is_found(file: &mut NodeFile, id: Id) -> bool {
    file.node(id)
        .and_then(|node| file.id(&name(node.question)))
        .is_ok_and(|found| found == Some(id))
}

#[doc(hidden)]
impl ProofTree<'_> {
    /// Makes a new tree keep its nodes in `file`, and about `memory` bytes of them at hand. It goes
    /// on from the file's last checkpoint, if that is of this position and `is_current` accepts its note.
    pub fn attach(
        &mut self,
        file: File,
        memory: usize,
        is_current: impl FnOnce(&str) -> bool,
    ) -> io::Result<Option<String>> {
        let mut file = NodeFile::open(file, self.start.position.rules(), memory / 4)?;
        let summary =
            file.summary()?.and_then(|bytes| serde_json::from_slice::<Summary>(&bytes).ok());
        let summary = summary.filter(|summary| {
            (summary.version, &summary.root) == (VERSION, &self.root())
                && is_current(&summary.note)
                && (0..summary.tree_nodes.min(2)).all(|id| is_found(&mut file, id))
                && summary.recalled.iter().all(|&id| self.is_still_cached(&mut file, id))
        });
        let capacity = (memory / 2 / BYTES_PER_NODE).max(FEWEST_NODES);
        let Some(summary) = summary else {
            file.clear()?;
            self.graph.nodes.attach(file, 0, capacity);
            return Ok(None);
        };
        self.graph.nodes.attach(file, summary.tree_nodes, capacity);
        self.graph.recalled = summary.recalled;
        self.graph.reported.is_everything = true;
        // A cache that knows the root has had its share of this tree.
        self.graph.unsaved.is_everything = !self.start.questions.is_empty();
        (self.jobs_done, self.start.nodes) = (summary.jobs_done, summary.search_nodes);
        Ok(Some(summary.note))
    }

    /// Brings the file up to date. The jobs that are out are no part of it.
    pub fn checkpoint(&mut self, note: String) -> Result<(), JobError> {
        let summary = Summary {
            version: VERSION,
            root: self.root(),
            tree_nodes: self.graph.nodes.len(),
            recalled: self.graph.recalled.clone(),
            jobs_done: self.jobs_done,
            search_nodes: self.start.nodes,
            note,
        };
        if let (None, Ok(summary)) = (self.graph.contradiction, serde_json::to_vec(&summary)) {
            self.out.iter().for_each(|&(id, _)| self.graph.set_busy(id, false));
            self.graph.nodes.checkpoint(summary);
            self.out.iter().for_each(|&(id, _)| self.graph.set_busy(id, true));
        }
        self.check_file()
    }

    /// Fails if the file ever has.
    pub fn check_file(&self) -> Result<(), JobError> {
        let Some(failure) = &self.graph.nodes.failure else { return Ok(()) };
        let message = format!("the tree's file cannot be used: {failure}");
        Err(JobError { kind: JobErrorKind::File, message })
    }

    fn root(&self) -> String {
        format!("{} {}", self.start.position.rules(), self.start.position)
    }

    /// A result may have left the cache as false, or this may be another cache.
    fn is_still_cached(&self, file: &mut NodeFile, id: Id) -> bool {
        let (Some(cache), Ok(node)) = (&self.graph.cache, file.node(id)) else { return false };
        let cached = cache.get(&node.question.position).value;
        cached.and(node.fact().value) == Some(cached)
    }
}
