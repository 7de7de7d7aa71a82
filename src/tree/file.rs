//! The file that holds a tree's nodes. What is written lasts only from the next checkpoint, so a
//! killed process leaves the tree as it was at the last one.

use super::node::{Id, Name, Node};
use crate::game::Rules;
use redb::{Database, ReadableTable, TableDefinition, WriteTransaction};
use std::fs::File;
use std::io;
use std::panic::{self, AssertUnwindSafe};

const NODES: TableDefinition<Id, &[u8]> = TableDefinition::new("nodes");
const IDS: TableDefinition<&Name, Id> = TableDefinition::new("ids");
const SUMMARY: TableDefinition<(), &[u8]> = TableDefinition::new("summary");

pub struct NodeFile {
    /// `None` once the database has panicked.
    open: Option<Open>,
    rules: Rules,
}

struct Open {
    /// `None` only after a failed checkpoint. It must be dropped before the database.
    transaction: Option<WriteTransaction>,
    database: Database,
}

fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "it is damaged")
}

fn failed(error: impl Into<redb::Error>) -> io::Error {
    io::Error::other(error.into())
}

/// The database checks its own pages only after a crash.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn unsealed(bytes: &[u8]) -> Option<&[u8]> {
    let (contents, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(contents).to_le_bytes() == *checksum).then_some(contents)
}

/// The database meets some kinds of damage with a panic.
fn without_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).ok()
}

impl NodeFile {
    pub fn open(file: File, rules: Rules, cache_bytes: usize) -> io::Result<Self> {
        let open = || {
            let database = Database::builder().set_cache_size(cache_bytes).create_file(file);
            let database = database.map_err(|error| match error {
                redb::DatabaseError::DatabaseAlreadyOpen => io::ErrorKind::ResourceBusy.into(),
                other => failed(other),
            })?;
            io::Result::Ok(Open {
                transaction: Some(database.begin_write().map_err(failed)?),
                database,
            })
        };
        Ok(Self { open: Some(without_panic(open).ok_or_else(damaged)??), rules })
    }

    fn with_database<T>(&mut self, work: impl FnOnce(&mut Open) -> io::Result<T>) -> io::Result<T> {
        let open = self.open.as_mut().ok_or_else(damaged)?;
        without_panic(|| work(open)).unwrap_or_else(|| {
            // Closing it would write to it.
            std::mem::forget(self.open.take());
            Err(damaged())
        })
    }

    fn with<T>(
        &mut self,
        work: impl FnOnce(&WriteTransaction) -> Result<T, redb::Error>,
    ) -> io::Result<T> {
        self.with_database(|open| {
            work(open.transaction.as_ref().ok_or_else(damaged)?).map_err(failed)
        })
    }

    pub fn node(&mut self, id: Id) -> io::Result<Node> {
        let rules = self.rules;
        let read = |bytes: &[u8]| Node::from_bytes(unsealed(bytes)?, rules);
        self.with(|file| {
            Ok(file.open_table(NODES)?.get(id)?.and_then(|bytes| read(bytes.value())))
        })?
        .ok_or_else(damaged)
    }

    pub fn id(&mut self, name: &Name) -> io::Result<Option<Id>> {
        self.with(|file| Ok(file.open_table(IDS)?.get(name)?.map(|id| id.value())))
    }

    pub fn write(&mut self, nodes: &[(Id, &Node)], ids: &[(Name, Id)]) -> io::Result<()> {
        self.with(|file| {
            let mut table = file.open_table(NODES)?;
            for (id, node) in nodes {
                table.insert(id, &sealed(node.to_bytes())[..])?;
            }
            let mut table = file.open_table(IDS)?;
            Ok(ids.iter().try_for_each(|(name, id)| table.insert(name, id).map(drop))?)
        })
    }

    /// What the last checkpoint was given.
    pub fn summary(&mut self) -> io::Result<Option<Vec<u8>>> {
        let read = |bytes: &[u8]| unsealed(bytes).map(Vec::from);
        self.with(|file| {
            Ok(file.open_table(SUMMARY)?.get(())?.and_then(|bytes| read(bytes.value())))
        })
    }

    pub fn checkpoint(&mut self, summary: Vec<u8>) -> io::Result<()> {
        self.with(|file| {
            Ok(file.open_table(SUMMARY)?.insert((), &sealed(summary)[..]).map(drop)?)
        })?;
        self.with_database(|open| {
            let mut transaction = open.transaction.take().ok_or_else(damaged)?;
            // Otherwise the first opening after a kill would read the whole file.
            transaction.set_quick_repair(true);
            transaction.commit().map_err(failed)?;
            open.transaction = Some(open.database.begin_write().map_err(failed)?);
            Ok(())
        })
    }

    pub fn clear(&mut self) -> io::Result<()> {
        self.with(|file| {
            file.delete_table(NODES)?;
            file.delete_table(IDS)?;
            Ok(file.delete_table(SUMMARY).map(drop)?)
        })
    }
}

impl Drop for NodeFile {
    fn drop(&mut self) {
        without_panic(|| drop(self.open.take()));
    }
}
