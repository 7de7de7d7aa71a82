//! The positions whose replies a strategy has listed, so that it can refer to them. One that is
//! forgotten is only listed again.

use crate::game::Key;
use crate::search::Table;
use crate::search::table::{Entry, PAYLOAD_BITS};
use std::io;

/// An entry has a piece above a number of these bits. Their largest stands for all larger ones.
const NUMBER_BITS: u32 = 16;
const LARGE: u32 = (1 << NUMBER_BITS) - 1;
/// A large number has a second entry, with the low bits of its piece to show that the two belong together.
const OF_LARGE_NUMBER: Key = Key::salt(2004);
const PIECE_BITS: u32 = 12;
/// The table grows as if each listing had taken this many nodes, which keeps it a third full.
const NODES_PER_LISTING: u64 = 12;
const LISTINGS_PER_REPORT: u32 = 16;
const RECENT_SLOTS: usize = 1 << 11;

/// Where a position is listed: in which piece, and after how many others of that piece.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    pub piece: u32,
    pub number: u32,
}

impl Listing {
    fn second_payload(self) -> u64 {
        u64::from(self.number) << PIECE_BITS | u64::from(self.piece % (1 << PIECE_BITS))
    }
}

pub struct Listings(Table);

impl Listings {
    pub fn new(memory: usize) -> io::Result<Self> {
        Table::new(memory).map(Self)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: Key) {
        self.0.prefetch(key);
    }

    /// What a later piece has listed is of no use in this one.
    #[inline(always)]
    pub fn get(&self, key: Key, piece: u32) -> Option<Listing> {
        let payload = self.0.get(key)?.payload;
        let mut listing =
            Listing { piece: (payload >> NUMBER_BITS) as u32, number: payload as u32 & LARGE };
        if listing.number == LARGE {
            let second = self.0.get(key ^ OF_LARGE_NUMBER)?.payload;
            listing.number = (second >> PIECE_BITS) as u32;
            if second != listing.second_payload() {
                return None;
            }
        }
        (listing.piece <= piece).then_some(listing)
    }

    /// The earlier listing of a key, or else none, and then `next` becomes that.
    pub fn get_or_add(&self, key: Key, next: Listing, cells_left: u8) -> Option<Listing> {
        let earlier = self.get(key, next.piece);
        if earlier.is_none() {
            self.add(key, next, cells_left);
        }
        earlier
    }

    /// Those with the most `cells_left` are kept longest.
    #[inline(always)]
    fn add(&self, key: Key, listing: Listing, cells_left: u8) {
        let Listing { piece, number } = listing;
        if number % LISTINGS_PER_REPORT == 0 {
            self.0.count_nodes(NODES_PER_LISTING * u64::from(LISTINGS_PER_REPORT), || false);
        }
        let put = |key, payload: u64| {
            if payload >> PAYLOAD_BITS == 0 {
                self.0.put(key, Entry { payload, work: cells_left.into() });
            }
        };
        put(key, u64::from(piece) << NUMBER_BITS | u64::from(number.min(LARGE)));
        if number >= LARGE {
            put(key ^ OF_LARGE_NUMBER, listing.second_payload());
        }
    }
}

/// One thread's latest listings of late positions, each with its [`Key::check`]. Those seldom recur
/// far away, and looking among all listings waits for memory.
pub struct RecentListings(Vec<(u64, Listing)>);

impl RecentListings {
    pub fn new() -> Self {
        Self(vec![Default::default(); RECENT_SLOTS])
    }

    /// As [`Listings::get_or_add`].
    #[inline(always)]
    pub fn get_or_add(&mut self, key: Key, next: Listing) -> Option<Listing> {
        let slot = &mut self.0[(key.place ^ key.place >> 40) as usize % RECENT_SLOTS];
        if slot.0 == key.check {
            return Some(slot.1);
        }
        *slot = (key.check, next);
        None
    }
}

#[test]
fn a_listing_comes_back_whole_or_not_at_all() {
    let (listings, key) = (Listings::new(1 << 20).unwrap(), Key::salt(1));
    let found = |piece| listings.get(key, piece).map(|listing| (listing.piece, listing.number));
    for (piece, number) in [(1, 0), (2, LARGE - 1), (3, LARGE), (10_000_000, 199_999_999)] {
        listings.add(key, Listing { piece, number }, 9);
        assert_eq!((found(piece), found(piece - 1)), (Some((piece, number)), None));
    }
    // Another thread's second entry has come between.
    let payload = Listing { piece: 10_000_001, number: 70_000 }.second_payload();
    listings.0.put(key ^ OF_LARGE_NUMBER, Entry { payload, work: 9.0 });
    assert_eq!(found(u32::MAX), None);
}
