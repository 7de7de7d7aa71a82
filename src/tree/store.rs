//! Where a tree's nodes live: in memory, and beyond a ceiling in a file.

use super::file::NodeFile;
use super::node::{self, Id, Name, Node};
use foldhash::HashMap;
use std::io;

/// With its children, its parents and its share of the two maps.
pub const BYTES_PER_NODE: usize = 420;

struct Slot {
    node: Node,
    is_changed: bool,
}

pub struct Store {
    slots: HashMap<Id, Box<Slot>>,
    ids: HashMap<Name, Id>,
    len: Id,
    /// The nodes before this one are in the file, though perhaps in an older state.
    written: Id,
    file: Option<NodeFile>,
    capacity: usize,
    /// The first. From then on, `stand_in` is given for any node that cannot be read.
    pub failure: Option<io::Error>,
    stand_in: Node,
}

impl Store {
    pub fn new(stand_in: Node) -> Self {
        let (slots, ids) = Default::default();
        Self {
            slots,
            ids,
            len: 0,
            written: 0,
            file: None,
            capacity: usize::MAX,
            failure: None,
            stand_in,
        }
    }

    /// Forgets all its nodes, and takes the `len` of the file for its own.
    pub fn attach(&mut self, file: NodeFile, len: Id, capacity: usize) {
        *self = Self {
            len,
            written: len,
            file: Some(file),
            capacity,
            ..Self::new(self.stand_in.clone())
        };
    }

    pub const fn len(&self) -> Id {
        self.len
    }

    pub fn find(&mut self, name: &Name) -> Option<Id> {
        if let Some(&id) = self.ids.get(name) {
            return Some(id);
        }
        let read = self.file.as_mut().filter(|_| self.written > 0)?.id(name);
        let id = self.unless_failed(read)??;
        // A wrong number here would give one position the result of another.
        if node::name(self.get(id).question) != *name {
            return self.unless_failed(Err(io::Error::other("it is damaged")));
        }
        self.ids.insert(*name, id);
        Some(id)
    }

    pub fn add(&mut self, name: Name, node: Node) -> Id {
        self.make_room();
        if self.len == Id::MAX {
            self.failure.get_or_insert_with(|| io::Error::other("the tree has too many nodes"));
            return 0;
        }
        self.slots.insert(self.len, Box::new(Slot { node, is_changed: true }));
        self.ids.insert(name, self.len);
        self.len += 1;
        self.len - 1
    }

    pub fn get(&mut self, id: Id) -> &Node {
        &self.slot(id).node
    }

    pub fn get_mut(&mut self, id: Id) -> &mut Node {
        let slot = self.slot(id);
        slot.is_changed = true;
        &mut slot.node
    }

    fn slot(&mut self, id: Id) -> &mut Slot {
        let mut read = None;
        if !self.slots.contains_key(&id) {
            self.make_room();
            read = self
                .file
                .as_mut()
                .map(|file| file.node(id))
                .and_then(|node| self.unless_failed(node));
        }
        let node = || read.unwrap_or_else(|| self.stand_in.clone());
        self.slots.entry(id).or_insert_with(|| Box::new(Slot { node: node(), is_changed: false }))
    }

    /// The nodes in use are few beside the ceiling, so it is simplest to drop all and read those again.
    fn make_room(&mut self) {
        if self.slots.len() >= self.capacity {
            self.write_changes();
            self.slots.clear();
            self.ids.clear();
        }
    }

    fn write_changes(&mut self) {
        let Some(file) = &mut self.file else { return };
        let changed = self.slots.iter().filter(|(_, slot)| slot.is_changed);
        let mut nodes: Vec<(Id, &Node)> = changed.map(|(&id, slot)| (id, &slot.node)).collect();
        let new_ids = self.ids.iter().filter(|(_, id)| **id >= self.written);
        let mut ids: Vec<(Name, Id)> = new_ids.map(|(&name, &id)| (name, id)).collect();
        nodes.sort_unstable_by_key(|&(id, _)| id);
        ids.sort_unstable();
        let written = file.write(&nodes, &ids);
        self.unless_failed(written);
        self.written = self.len;
        self.slots.values_mut().for_each(|slot| slot.is_changed = false);
    }

    /// Makes the nodes last as they are, unless there has been a failure.
    pub fn checkpoint(&mut self, summary: Vec<u8>) {
        self.write_changes();
        if let (Some(file), None) = (&mut self.file, &self.failure) {
            let done = file.checkpoint(summary);
            self.unless_failed(done);
        }
    }

    fn unless_failed<T>(&mut self, result: io::Result<T>) -> Option<T> {
        result.map_err(|error| self.failure.get_or_insert(error)).ok()
    }
}
