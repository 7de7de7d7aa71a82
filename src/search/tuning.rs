//! The constants that tune the searches. None can change a result. `docs/network.md` tells how to
//! measure a change.

pub mod threads {
    /// One thread searches this long before it wakes the others, which most searches never need.
    pub const SOLO_NODES: u64 = 4096;
    /// Nodes between looks at the clock and the other threads.
    pub const POLL_INTERVAL: u64 = 512;
}

pub mod proof {
    /// The powers to which a leaf's expected cost and the odds against it are raised.
    pub const COST_POWER: f32 = 0.9;
    pub const ODDS_POWER: f32 = 0.6;
    /// The guide costs more time than it saves lower down, so it judges the children of a node that
    /// looks at least this large...
    pub const GUIDED_SIZE: f32 = 20_000.0;
    /// ...unless they look this many times as dear as the best, and small besides.
    pub const GUIDED_SPREAD: f32 = 8.0;
    /// With fewer nodes left in the budget, it would not repay its time.
    pub const GUIDED_BUDGET: u64 = 100_000;
    /// Its share in the logarithm of a cost, beside the proof network's, and the power of its odds.
    pub const GUIDE_SHARE: f32 = 0.7;
    pub const GUIDE_ODDS_POWER: f32 = 1.3;
    /// Its costs are lowered by this much of a power of 4, to the scale of the numbers beneath them.
    pub const GUIDE_DISCOUNT: f32 = 0.36;
    /// What its opinion is worth keeping in the table for, in nodes.
    pub const GUIDE_WORK: f32 = 60.0;
    /// The search stays in the best child until it looks this much dearer than the next best.
    pub const THRESHOLD_GROWTH: f32 = 1.1;
    /// A node is taken to fail if its success looks this much dearer than its failure.
    pub const CLEAR_FAILURE: f32 = 2.5;
    /// A new child that looks no larger than this goes to the plain search...
    pub const SMALL_SIZE: f32 = 250.0;
    /// ...with this many nodes for each that it seems to need, and this many more.
    pub const SMALL_NODES_PER_SIZE: u32 = 3;
    pub const SMALL_SPARE_NODES: u32 = 16;
    /// If that gives up, the child's numbers are at least this share of the nodes spent.
    pub const GIVEN_UP_SHARE: f32 = 0.7;
    /// With no more cells left, no network orders a position's questions. Each goes to the plain search
    /// first, as if it looked this large.
    pub const LATE_CELLS: u8 = 24;
    pub const LATE_SIZE: f32 = 120.0;
    /// The nodes that the plain search gets for a move of a line, or of the general walk of a certificate.
    pub const GLANCE_NODES: u32 = 1000;
    /// How much dearer each thread in a child makes it look, if the node's mover is likely to fail.
    pub const VIRTUAL_LOSS: f32 = 30.0;
    /// Threads spread out over the children of a node only if it looks at least this large.
    pub const SHARED_SIZE: f32 = 1600.0;
    /// Nodes between checks that no other thread has solved a node on this thread's path.
    pub const PATH_CHECK_INTERVAL: u64 = 256;
}

pub mod alpha_beta {
    /// A search to this horizon does without the network.
    pub const SHORT_HORIZON: u8 = 9;
    /// Threads announce themselves only in subtrees at least this deep.
    pub const SHARED_DEPTH: u8 = 8;
}

pub mod within {
    /// The race is tried when the attacker has at most this many marks to spare on every line.
    pub const RACE_SPARE: i8 = 2;
    /// It gives up after this many nodes. With more, it would prove what the checker's own race cannot.
    pub const RACE_NODES: u32 = 3000;
    /// Threads announce themselves only in subtrees at least this deep.
    pub const SHARED_DEPTH: u8 = 12;
    /// Each mark that the attacker still needs in a board divides its potential by this.
    pub const MARK_FACTOR: f32 = 4.35;
    /// The attacker likes to leave few replies, since a proof must meet them all.
    pub const LOG_OF_REPLIES: f32 = 2.0;
    /// What makes a board a bad one to send the attacker to, beside the logarithm of the potential
    /// that it can then reach. They were fitted to the nodes of refutations from the empty board.
    pub const LOG_OF_FREE_CELLS: f32 = 0.86;
    pub const LOG_OF_IMPORTANCE: f32 = 1.36;
    pub const MARKS_NEEDED: f32 = 0.72;
    pub const OUT_OF_REACH: f32 = -2.3;
    pub const WAYS_TO_SEND_THERE: f32 = 0.13;
    pub const REPLIES_WITH_NO_WAY_BACK: f32 = 0.3;
    pub const SAME_BOARD: f32 = -0.09;
    /// A fixed order among the boards makes many lines of play meet.
    pub const BOARD_NUMBER: f32 = 0.21;
    pub const FREE_MOVE: f32 = 3.2;
}

pub mod sampling {
    /// A walk ends at a position that looks no larger than this, and searches it for at most so long.
    pub const LEAF_SIZE: f32 = 3000.0;
    pub const LEAF_NODES: u64 = 60_000;
    /// After this many nodes, a search's numbers are preferred to the networks'.
    pub const TELLING_WORK: f32 = 1000.0;
    /// A move is drawn as if its proof were at most this many times as dear as its refutation.
    pub const MOST_ODDS: f32 = 10.0;
}

pub mod guided {
    /// It is tried with at least this many cells left, for a side that is expected to score this much.
    pub const FEWEST_CELLS: u32 = 58;
    pub const CONFIDENCE: f64 = 0.95;
    /// The most of a budget that it takes.
    pub const BUDGET_SHARE: f64 = 0.7;
    /// The nodes for the proof-number search at each of the attacker's turns.
    pub const HANDOVER_NODES: u64 = 1000;
    /// The nodes for choosing the attacker's move, and for choosing again if that did not work.
    pub const GUIDE_NODES: [u64; 2] = [1000, 100_000];
    /// What its results are worth keeping for, in nodes.
    pub const LEAST_WORK: u64 = 30_000;
}

pub mod estimate {
    /// Threads announce themselves only in subtrees at least this deep.
    pub const SHARED_DEPTH: u8 = 5;
    /// This search stores every node, so it needs the table to grow sooner than a proof does.
    pub const EXTRA_GROWTH: u64 = 3;
    /// Futility pruning: this near the leaves, a move is not searched if its static score is beyond
    /// what it must reach by a margin, and by more for each ply.
    pub const FUTILITY_DEPTH: u8 = 2;
    pub const FUTILITY_MARGIN: i32 = 100;
    pub const FUTILITY_MARGIN_PER_PLY: i32 = 30;
    /// Late move reductions, in hundredths of a ply, for each step of both depth and lateness.
    pub const REDUCTION_FOR_LATENESS: i32 = 8;
    /// A move loses a ply for each this much that its static score falls short, more in deep searches.
    pub const SHORTFALL_PER_PLY: i32 = 15;
    pub const SHORTFALL_PER_PLY_AND_DEPTH: i32 = 2;
    /// A static score that exceeds what is needed wins back plies, up to this excess.
    pub const LARGEST_EXCESS: i32 = 30;
}
