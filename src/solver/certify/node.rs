//! A position in the quick form that the walk needs, and the way back to the whole position.

use crate::certificate::Goal;
use crate::game::class::Standing::Owned;
use crate::game::{BoardStatus, Key, LaneState, Move, Overview, Position, Side, State};

/// Odd numbers without a pattern.
const MARK_FACTORS: [Key; 2] = [Key::salt(2000), Key::salt(2001)];

/// A bit for each of the attacker's marks in an undecided board. The checker tells apart positions
/// that differ in these, although their states may be the same.
#[derive(Clone, Copy)]
pub struct AttackerMarks(u128);

impl AttackerMarks {
    #[inline(always)]
    pub fn after(self, mv: Move, mover: Side, decides_board: bool) -> Self {
        let wiped = if decides_board { 0x1ff } else { 0 };
        let marks = self.0 | u128::from(mover == Side::Attacker) << mv.index();
        Self(marks & !(wiped << (9 * mv.board().index())))
    }

    /// With a state's fingerprint, the key of a position as the checker knows it, whoever is to move.
    #[inline(always)]
    pub fn key(self, fingerprint: [u64; 2], forced: Option<usize>, horizon: Option<u8>) -> Key {
        let turn = u64::from(horizon.unwrap_or(0)) << 4 | forced.unwrap_or(9) as u64;
        let words = [self.0 as u64, (self.0 >> 64) as u64 | turn << 32];
        let mut key = Key { place: fingerprint[0], check: fingerprint[1] };
        for (word, factor) in words.into_iter().zip(MARK_FACTORS) {
            let product = u128::from(word) * u128::from(factor.check | 1);
            key.check ^= product as u64 ^ (product >> 64) as u64;
            key.place ^= product.rotate_left(32) as u64;
        }
        key
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub state: State,
    /// What is left of it.
    pub goal: Goal,
    pub marks: AttackerMarks,
}

impl Node {
    pub fn new(position: &Position, goal: Goal) -> Self {
        let question = goal.question(*position);
        let counts = |cell: &Move| {
            position.mark(*cell) == Some(question.attacker)
                && position.board_status(cell.board()) == BoardStatus::Undecided
        };
        let marks = Move::all().filter(counts).map(|cell| 1 << cell.index()).sum();
        Self { state: question.state(), goal, marks: AttackerMarks(marks) }
    }

    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let (state, board) = (self.state.after(mv), mv.board().index());
        let is_decided = !state.open().contains(board)
            || Side::BOTH.iter().any(|&side| state.boards(side, Owned).contains(board));
        let marks = self.marks.after(mv, self.state.mover(), is_decided);
        Self { state, goal: self.goal.a_ply_later(), marks }
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        self.marks.key(
            LaneState::fingerprint_of(&self.state),
            self.state.forced(),
            self.goal.horizon,
        )
    }

    #[inline(always)]
    pub fn is_met(&self) -> Option<bool> {
        self.goal.is_met(&self.state)
    }

    /// Whether the prover is to move.
    #[inline(always)]
    pub fn is_provers_turn(&self) -> bool {
        (self.state.mover() == Side::Attacker) == self.goal.must_win
    }

    /// Where the prover can meet its goal, but not with one mark, this move needs no search.
    #[inline(always)]
    pub fn only_safe_move(&self) -> Option<Move> {
        let (board, cells) = (self.state.forced()?, self.state.safe_replies());
        let cell =
            cells.iter().next().filter(|_| cells.is_single() && !self.state.mover_settles())?;
        Some(Move::at(board, cell))
    }

    /// A move of the prover after which the goal is met for good.
    #[inline(always)]
    pub fn last_move(&self) -> Option<Move> {
        let state = self.is_provers_turn().then_some(&self.state)?;
        let ends = |next: Overview| self.goal.is_met_for_good(&next) == Some(true);
        for board in (state.settling_boards(state.mover()) & state.playable()).iter() {
            for cell in state.class(board).free.iter() {
                if ends(state.peek(Move::at(board, cell))) {
                    return Some(Move::at(board, cell));
                }
            }
        }
        None
    }
}

/// The moves from a position to the walk's node. Few nodes need their positions, so those are made late.
#[derive(Clone)]
pub struct Path {
    moves: Vec<Move>,
    /// From the first one on, as far as they have been needed.
    positions: Vec<Position>,
}

impl Path {
    pub fn from(position: Position) -> Self {
        Self { moves: vec![], positions: vec![position] }
    }

    #[inline(always)]
    pub fn push(&mut self, mv: Move) {
        self.moves.push(mv);
    }

    pub const fn len(&self) -> usize {
        self.moves.len()
    }

    /// Goes back to where it had `len` moves.
    #[inline(always)]
    pub fn truncate(&mut self, len: usize) {
        self.moves.truncate(len);
        self.positions.truncate(len + 1);
    }

    pub fn position(&mut self) -> Position {
        let known = self.positions.len() - 1;
        let mut position = self.positions[known];
        for &mv in &self.moves[known..] {
            position = position.after(mv);
            self.positions.push(position);
        }
        position
    }
}

#[test]
fn keys_tell_apart_just_what_the_checker_does() {
    use crate::game::{ExactKey, Player};
    let goal = Goal { player: Player::X, must_win: true, horizon: None };
    let (mut exact_keys, mut keys) =
        (std::collections::HashSet::new(), std::collections::HashSet::new());
    let mut states = std::collections::HashSet::new();
    // Three plies late in a game bring both transpositions and unlike boards of one class.
    let mut layer = crate::testing::random_positions(20);
    layer.retain(|position| position.cells_left() < 22);
    for _ in 0..3 {
        let mut next = vec![];
        for (position, mv) in layer.iter().flat_map(|it| it.legal_moves().map(move |mv| (it, mv))) {
            let (child, node) = (position.after(mv), Node::new(position, goal).after(mv));
            if child.outcome().is_none() {
                assert_eq!(node.key(), Node::new(&child, goal).key());
                let is_new = exact_keys.insert((child.rules(), ExactKey::of(&child)));
                // The listings of a strategy all have the same rules and mover.
                let key = (child.rules(), child.side_to_move(), node.key().check);
                assert_eq!(keys.insert(key), is_new);
                states.insert(node.state.key().check);
                next.extend(is_new.then_some(child));
            }
        }
        layer = next;
    }
    assert!(states.len() + 100 < keys.len(), "{} {}", states.len(), keys.len());
}
