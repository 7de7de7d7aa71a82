//! Solves what is claimed again, to check it.

use crate::cache::{Cache, CacheEntry, CacheHealth};
use crate::game::{Position, Value};
use crate::solver::{Ask, Query, Solver};
use std::ops::ControlFlow;

/// Some entries of a cache, each as likely as any other.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CacheSample {
    /// The entries that were drawn.
    pub entries: Vec<CacheEntry>,
    /// The number that they were drawn from.
    pub population: u64,
    /// What reading all of those showed.
    pub health: CacheHealth,
}

impl Cache {
    /// Reads every saved entry, unless the cache's monitor is interrupted, and draws up to `count`.
    pub fn sample(&self, count: usize, seed: u64) -> CacheSample {
        let (mut entries, mut population) = (vec![], 0);
        let mut rng = fastrand::Rng::with_seed(seed);
        let health = self.read_all(|entry| {
            population += 1;
            if entries.len() < count {
                entries.push(entry);
            } else if let Some(slot) = entries.get_mut(rng.usize(..population)) {
                *slot = entry;
            }
            if self.monitor().is_interrupted() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        CacheSample { entries, population: population as u64, health }
    }
}

impl Solver {
    /// Whether `position` has `value`, or `None` if the budget of `query` does not tell. It is no
    /// check of a cache that this solver itself uses.
    pub fn confirm(&mut self, position: &Position, value: Value, query: &Query) -> Option<bool> {
        self.confirm_distance(position, value, None, query)
    }

    /// As [`Solver::confirm`], for an entry's value, distance and move.
    pub fn confirm_entry(&mut self, entry: &CacheEntry, query: &Query) -> Option<bool> {
        if !self.confirm_distance(&entry.position, entry.value, entry.plies, query)? {
            return Some(false);
        }
        let Some(next) = entry.best_move.and_then(|mv| entry.position.play(mv).ok()) else {
            return Some(true);
        };
        let plies = entry.plies.map(|plies| plies.saturating_sub(1));
        self.confirm_distance(&next, entry.value.for_opponent(), plies, query)
    }

    fn confirm_distance(
        &mut self,
        position: &Position,
        value: Value,
        plies: Option<u8>,
        query: &Query,
    ) -> Option<bool> {
        let ask = match value {
            Value::Win | Value::AtMostDraw => Ask::Win,
            Value::Loss | Value::AtLeastDraw => Ask::Loss,
            Value::Draw => Ask::Result,
            Value::Unknown => return Some(true),
        };
        let found = self.solve(position, &Query { ask, distance: plies.is_some(), ..*query });
        match found.value.and(value) {
            None => Some(false),
            Some(both) if both != found.value => None,
            Some(_) => plies.map_or(Some(true), |plies| Some(found.plies? == plies)),
        }
    }
}
