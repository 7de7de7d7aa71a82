//! Merges sorted streams of records into one.

use super::address::{Address, Record};
use crate::game::{Contradiction, Fact};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Two facts under one address that cannot both be true.
pub struct Clash {
    pub address: Address,
    claims: [Fact; 2],
}

impl Clash {
    /// `None` if the address is no position's.
    pub fn contradiction(&self) -> Option<Contradiction> {
        Some(Contradiction { position: self.address.position()?, claims: self.claims })
    }
}

/// Yields each address once, in order, with all that the streams say of it.
pub fn merged<S: Iterator<Item = Record>>(
    streams: impl Iterator<Item = S>,
) -> impl Iterator<Item = Result<Record, Clash>> {
    let mut streams: Vec<_> = streams.map(Iterator::peekable).collect();
    let heads = streams
        .iter_mut()
        .enumerate()
        .filter_map(|(index, stream)| Some(Reverse((stream.peek()?.0, index))));
    let mut heads: BinaryHeap<_> = heads.collect();
    std::iter::from_fn(move || {
        let address = heads.peek()?.0.0;
        let mut known = Ok(Fact::default());
        while heads.peek().is_some_and(|head| head.0.0 == address) {
            let index = heads.pop()?.0.1;
            let fact = streams[index].next()?.1;
            heads.extend(streams[index].peek().map(|next| Reverse((next.0, index))));
            known = known
                .and_then(|known| known.and(fact).ok_or(Clash { address, claims: [known, fact] }));
        }
        Some(known.map(|fact| (address, fact)))
    })
}
