//! The reduced form of a position that the searches copy and play on.

use super::class::{self, Class, Standing};
use super::tables::CLASS_OF_FILLING;
use super::{BoardStatus, Key, Move, Outcome, Player, Position, Rules, Square, grid};

/// The side of which a proof asks "does it win?". It succeeds by winning.
pub const ATTACKER: usize = 0;
/// The other side. It succeeds by drawing or winning.
pub const DEFENDER: usize = 1;

const FREE_MOVE: u8 = 9;

/// Moves the bits of [`Class::standing`] to the bottom of four 16-bit lanes.
#[inline]
const fn spread(standing: u8) -> u64 {
    (standing as u64 * 0x2000_4000_8001) & 0x0001_0001_0001_0001
}

/// A position seen as attacker against defender, with each board reduced to its class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    boards_key: Key,
    /// For each side, a 16-bit lane for each [`Standing`], holding the set of such boards.
    standings: [u64; 2],
    classes: [u16; 9],
    open: u16,
    forced: u8,
    mover: u8,
    rules: Rules,
}

impl State {
    pub fn new(position: &Position, attacker: Player) -> Self {
        let classes = std::array::from_fn(|index| {
            let board = Square::at(index);
            match position.board_status(board) {
                BoardStatus::Tied => class::TIED,
                BoardStatus::Won(winner) => {
                    class::won(usize::from(winner != attacker), position.free_cells(board))
                }
                BoardStatus::Undecided => {
                    let sides = [attacker, attacker.opponent()];
                    let marks = sides.map(|player| position.marks[index][player.index()]);
                    CLASS_OF_FILLING[grid::filling_index(marks)]
                }
            }
        });
        let forced = position.forced.map_or(FREE_MOVE, |board| board.index() as u8);
        Self::of_classes(classes, forced, u8::from(position.side != attacker), position.rules)
    }

    fn of_classes(classes: [u16; 9], forced: u8, mover: u8, rules: Rules) -> Self {
        let boards_key = Key::default();
        let mut state =
            Self { boards_key, standings: [0; 2], classes, open: 0, forced, mover, rules };
        for (board, class) in classes.into_iter().enumerate() {
            state.set_class(board, class);
        }
        state
    }

    /// The same position with attacker and defender exchanged.
    pub fn swapped(&self) -> Self {
        let classes = std::array::from_fn(|board| self.class(board).swapped);
        Self::of_classes(classes, self.forced, self.mover ^ 1, self.rules)
    }

    /// The key must not hold a class for this board yet.
    #[inline(always)]
    fn set_class(&mut self, board: usize, id: u16) {
        let class = &self.rules.classes()[usize::from(id)];
        self.classes[board] = id;
        self.boards_key = self.boards_key ^ Key::of_board(board, id);
        for side in 0..2 {
            let others = self.standings[side] & !(spread(15) << board);
            self.standings[side] = others | spread(class.standing[side]) << board;
        }
        self.open = self.open & !(1 << board) | u16::from(class.free != 0) << board;
    }

    /// The state after the mover marks a free cell.
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let (board, cell) = (mv.board().index(), mv.cell().index());
        let mut next = *self;
        next.boards_key = self.boards_key ^ Key::of_board(board, self.classes[board]);
        next.set_class(board, self.class(board).next[self.mover()][cell]);
        next.mover ^= 1;
        next.forced = if next.open >> cell & 1 == 1 { cell as u8 } else { FREE_MOVE };
        next
    }

    /// The legal moves, provided that the game is not over.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        grid::squares(self.playable()).flat_map(|board| {
            grid::squares(self.class(board).free).map(move |cell| Move::at(board, cell))
        })
    }

    /// `Some` in a finished game, and inside it the side that won, if one did.
    #[inline]
    #[allow(clippy::option_option)]
    pub fn ending(&self) -> Option<Option<usize>> {
        let owned = [ATTACKER, DEFENDER].map(|side| self.boards(side, Standing::Owned));
        self.rules.outcome(owned, self.open != 0).map(|outcome| match outcome {
            Outcome::Win(winner) => Some(winner.index()),
            Outcome::Draw => None,
        })
    }

    #[inline]
    pub fn key(&self) -> Key {
        self.boards_key ^ Key::of_turn(self.rules.index(), self.mover(), self.forced.into())
    }

    #[inline]
    pub const fn rules(&self) -> Rules {
        self.rules
    }

    /// [`ATTACKER`] or [`DEFENDER`].
    #[inline]
    pub const fn mover(&self) -> usize {
        (self.mover & 1) as usize
    }

    #[inline]
    pub const fn forced(&self) -> Option<usize> {
        if self.forced < FREE_MOVE { Some(self.forced as usize) } else { None }
    }

    /// The boards that are not closed.
    #[inline]
    pub const fn open(&self) -> u16 {
        self.open
    }

    /// The boards in which the mover may play.
    #[inline]
    pub const fn playable(&self) -> u16 {
        if self.forced == FREE_MOVE { self.open } else { 1 << self.forced }
    }

    /// The boards that have a standing for a side.
    #[inline]
    pub const fn boards(&self, side: usize, standing: Standing) -> u16 {
        (self.standings[side] >> (16 * standing as u32)) as u16
    }

    /// For each side, its owned and its possible boards: all that the big board's lines depend on.
    #[inline]
    pub const fn big_board(&self) -> [u32; 2] {
        [self.standings[0] as u32, self.standings[1] as u32]
    }

    #[inline]
    pub const fn class_id(&self, board: usize) -> u16 {
        self.classes[board]
    }

    #[inline]
    pub fn class(&self, board: usize) -> &'static Class {
        &self.rules.classes()[usize::from(self.classes[board])]
    }

    /// The number of playable cells, which no game from here can outlast.
    pub fn cells_left(&self) -> u8 {
        (0..9).map(|board| self.class(board).free_count).sum()
    }
}
