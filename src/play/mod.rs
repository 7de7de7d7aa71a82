//! Playing: the choice of a move, the levels, the time for a move, and the policies of sampled games.

mod choose;
mod clock;
mod level;
mod players;
mod policy;

pub use clock::Clock;
pub(crate) use players::Players;
pub use policy::Policy;
