//! What is known beyond the table: the facts of one session, and the cache.

use crate::cache::Cache;
use crate::game::{Answer, Contradiction, ExactKey, Fact, Position, Question, Value};
use crate::search::proof::ProofStore;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// A look-up costs about as much as a hundred nodes, so it waits until a node has proved costly.
pub const RECALL_AT: f32 = 4000.0;
const RECORD_AT: f32 = 8000.0;

pub struct Knowledge {
    cache: Option<Cache>,
    /// False on a second try, which only writes to the cache.
    trusts_cache: bool,
    /// By canonical key. Unlike the table, this forgets nothing.
    facts: HashMap<ExactKey, Fact>,
    contradictions: Mutex<Vec<Contradiction>>,
}

impl Knowledge {
    pub fn new(cache: Option<Cache>, trusts_cache: bool) -> Self {
        Self { cache, trusts_cache, facts: HashMap::new(), contradictions: Mutex::default() }
    }

    /// What two facts prove together. If they clash, that is nothing, and the user is told.
    pub fn combine(&self, position: &Position, one: Fact, other: Fact) -> Fact {
        one.combine(other, position).unwrap_or_else(|contradiction| {
            self.distrust(contradiction);
            Fact::default()
        })
    }

    pub fn distrust(&self, contradiction: Contradiction) {
        self.cache.as_ref().inspect(|cache| cache.distrust(contradiction));
        self.contradictions.lock().unwrap_or_else(PoisonError::into_inner).push(contradiction);
    }

    /// Takes from the cache a result that has led to a contradiction elsewhere.
    pub fn withdraw(&self, position: &Position) {
        self.cache.as_ref().inspect(|cache| cache.withdraw(position));
    }

    pub fn contradictions(&self) -> Vec<Contradiction> {
        self.contradictions.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn is_contradicted(&self) -> bool {
        !self.contradictions.lock().unwrap_or_else(PoisonError::into_inner).is_empty()
    }

    pub const fn is_second_try(&self) -> bool {
        !self.trusts_cache
    }

    /// The cache, if it may be read.
    pub fn trusted_cache(&self) -> Option<&Cache> {
        self.cache.as_ref().filter(|_| self.trusts_cache)
    }

    pub fn proof_store(&self) -> Option<&dyn ProofStore> {
        self.trusted_cache().map(|_| self as &dyn ProofStore)
    }

    pub fn recall(&self, position: &Position) -> Fact {
        let cached = self.trusted_cache().map_or_else(Fact::default, |cache| cache.get(position));
        self.combine(position, cached, self.noted(position))
    }

    /// What this session knows, without the cache.
    pub fn noted(&self, position: &Position) -> Fact {
        if self.facts.is_empty() {
            return Fact::default();
        }
        let (key, symmetry) = ExactKey::canonical(position);
        self.facts.get(&key).map_or_else(Fact::default, |fact| fact.mirrored(symmetry.inverse()))
    }

    /// Keeps a fact for the rest of the session.
    pub fn note(&mut self, position: &Position, fact: Fact) {
        if fact.value != Value::Unknown {
            let (key, symmetry) = ExactKey::canonical(position);
            let known = self.facts.get(&key).copied().unwrap_or_default();
            let both = self.combine(position, known.mirrored(symmetry.inverse()), fact);
            self.facts.insert(key, both.mirrored(symmetry));
        }
    }

    /// Keeps a fact in the cache, if it has the move that it needs and may not rest on a false one.
    pub fn remember(&self, position: &Position, fact: Fact) {
        let Some(cache) = &self.cache else { return };
        let is_worth_keeping = fact.value != Value::Unknown && position.outcome().is_none();
        if !is_worth_keeping || !fact.is_secured() || self.is_contradicted() {
            return;
        }
        if self.is_second_try()
            && let Err(contradiction) = cache.get(position).combine(fact, position)
        {
            cache.distrust(contradiction);
        }
        if let Err(contradiction) = cache.add(position, fact) {
            self.distrust(contradiction);
        }
    }
}

impl ProofStore for Knowledge {
    fn recall_at(&self) -> f32 {
        RECALL_AT
    }

    fn record_at(&self) -> f32 {
        RECORD_AT
    }

    fn recall(&self, question: Question) -> Option<Answer> {
        question.answer(self.trusted_cache()?.get(&question.position))
    }

    fn record(&self, question: Question, answer: Answer, work: f32) {
        self.remember(&question.position, question.fact(answer).costing(work as u64));
    }
}
