//! The file that holds a tree's nodes. What is written lasts only from the next checkpoint, so a
//! killed process leaves the tree as it was at the last one.

use super::node::{Id, Name, Node};
use crate::game::Rules;
use redb::{Database, ReadableTable, TableDefinition, WriteTransaction};
use std::fs::File;
use std::io;

const NODES: TableDefinition<Id, &[u8]> = TableDefinition::new("nodes");
const IDS: TableDefinition<&Name, Id> = TableDefinition::new("ids");
const SUMMARY: TableDefinition<(), &[u8]> = TableDefinition::new("summary");

pub struct NodeFile {
    /// `None` only after a failure. It must be dropped before the database.
    transaction: Option<WriteTransaction>,
    database: Database,
    rules: Rules,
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

impl NodeFile {
    pub fn open(file: File, rules: Rules, cache_bytes: usize) -> io::Result<Self> {
        let database = Database::builder().set_cache_size(cache_bytes).create_file(file);
        let database = database.map_err(|error| match error {
            redb::DatabaseError::DatabaseAlreadyOpen => io::ErrorKind::ResourceBusy.into(),
            other => failed(other),
        })?;
        Ok(Self { transaction: Some(database.begin_write().map_err(failed)?), database, rules })
    }

    fn transaction(&self) -> io::Result<&WriteTransaction> {
        self.transaction.as_ref().ok_or_else(damaged)
    }

    pub fn node(&self, id: Id) -> io::Result<Node> {
        let table = self.transaction()?.open_table(NODES).map_err(failed)?;
        let bytes = table.get(id).map_err(failed)?.ok_or_else(damaged)?;
        unsealed(bytes.value())
            .and_then(|bytes| Node::from_bytes(bytes, self.rules))
            .ok_or_else(damaged)
    }

    pub fn id(&self, name: &Name) -> io::Result<Option<Id>> {
        let table = self.transaction()?.open_table(IDS).map_err(failed)?;
        Ok(table.get(name).map_err(failed)?.map(|id| id.value()))
    }

    pub fn write(&self, nodes: &[(Id, &Node)], ids: &[(Name, Id)]) -> io::Result<()> {
        let mut table = self.transaction()?.open_table(NODES).map_err(failed)?;
        for (id, node) in nodes {
            table.insert(id, &sealed(node.to_bytes())[..]).map_err(failed)?;
        }
        let mut table = self.transaction()?.open_table(IDS).map_err(failed)?;
        ids.iter().try_for_each(|(name, id)| table.insert(name, id).map(drop).map_err(failed))
    }

    /// What the last checkpoint was given.
    pub fn summary(&self) -> io::Result<Option<Vec<u8>>> {
        let table = self.transaction()?.open_table(SUMMARY).map_err(failed)?;
        let bytes = table.get(()).map_err(failed)?;
        Ok(bytes.and_then(|bytes| unsealed(bytes.value()).map(Vec::from)))
    }

    pub fn checkpoint(&mut self, summary: Vec<u8>) -> io::Result<()> {
        let mut transaction = self.transaction.take().ok_or_else(damaged)?;
        let mut table = transaction.open_table(SUMMARY).map_err(failed)?;
        table.insert((), &sealed(summary)[..]).map_err(failed)?;
        drop(table);
        // Otherwise the first opening after a kill would read the whole file.
        transaction.set_quick_repair(true);
        transaction.commit().map_err(failed)?;
        self.transaction = Some(self.database.begin_write().map_err(failed)?);
        Ok(())
    }

    pub fn clear(&self) -> io::Result<()> {
        let transaction = self.transaction()?;
        transaction.delete_table(NODES).map_err(failed)?;
        transaction.delete_table(IDS).map_err(failed)?;
        transaction.delete_table(SUMMARY).map(drop).map_err(failed)
    }
}
