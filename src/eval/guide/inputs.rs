//! The guide's inputs: facts about a state from its mover's side, each true or false.

use crate::game::Side::{self, Attacker, Defender};
use crate::game::class::Standing::{Owned, Possible};
use crate::game::{Squares, State, Symmetry};

// Where each kind of input starts.
/// Seven for each cell: it is free; its use to the mover; its use to the opponent.
const CELLS: usize = 0;
/// See [`board`].
const BOARDS: usize = CELLS + 81 * 7;
/// Nine for each move in the forced board: its use to each side; it is safe.
const MOVES: usize = BOARDS + 9 * 31;
/// Seven for each such move: the opponent's strength in the board that it sends to, or a free move.
const TARGETS: usize = MOVES + 9 * 9;
/// Three for each line of boards and side that could make it: the boards that it has there.
const LINES: usize = TARGETS + 9 * 7;
const RULES: usize = LINES + 8 * 2 * 3;
const FREE_MOVE: usize = RULES + 4;
/// Where boards are counted, the mover's lead, from -4 to 4.
const LEAD: usize = FREE_MOVE + 1;
/// Ten for each board: the free cells that send to it.
const ENTRANCES: usize = LEAD + 9;
/// The last few are never true.
pub const INPUTS: usize = (ENTRANCES + 9 * 10).next_multiple_of(64);

/// Where the inputs of one board start.
mod board {
    /// Six for each side: its strength in an undecided board.
    pub const STRENGTH: usize = 0;
    /// One for each side.
    pub const OWNER: usize = 12;
    /// From a tied board to one with nine free cells.
    pub const ROOM: usize = 14;
    /// Three for each side: the board is on one of its lines, on all of them, or the last of one.
    pub const ROLE: usize = 24;
    pub const FORCED: usize = 30;
}

/// The numbers of the inputs that are true.
pub fn of_state(state: &State, mut emit: impl FnMut(usize)) {
    let state = &if state.mover() == Attacker { *state } else { state.swapped() };
    let turned = orientation(state);
    let mut entrances = [0; 9];
    for board in 0..9 {
        let (class, image) = (state.class(board), turned.index(board));
        of_board(state, board, |input| emit(BOARDS + image * 31 + input));
        for cell in class.free.iter() {
            let first = CELLS + (image * 9 + turned.index(cell)) * 7;
            emit(first);
            for side in Side::BOTH.into_iter().filter(|&side| class.use_to(side, cell) > 0) {
                emit(first + 3 * side.index() + class.use_to(side, cell));
            }
            entrances[turned.index(cell)] += 1;
        }
    }
    for (image, count) in entrances.into_iter().enumerate() {
        emit(ENTRANCES + image * 10 + count);
    }
    of_moves(state, turned, &mut emit);
    of_big_board(state, turned, &mut emit);
}

/// Turns the forced board to `a`, `b` or `e`, and then the emptier boards to the top left, so that
/// the network need not learn each mirror image by itself.
fn orientation(state: &State) -> Symmetry {
    const PULL: [i32; 9] = [64, 47, 23, 29, 0, 7, 11, 3, 0];
    let pull = |symmetry: &Symmetry| {
        let on = |board: usize| PULL[symmetry.index(board)];
        let on_room = (0..9).map(|board| on(board) * i32::from(state.class(board).free_count));
        (-state.forced().map_or(0, on), -on_room.sum::<i32>())
    };
    Symmetry::ALL.into_iter().min_by_key(pull).unwrap_or(Symmetry::ALL[0])
}

fn of_board(state: &State, index: usize, mut emit: impl FnMut(usize)) {
    let class = state.class(index);
    let owners = Side::BOTH.map(|side| class.has(side, Owned));
    if owners[Attacker] != owners[Defender] {
        emit(board::OWNER + usize::from(owners[Defender]));
    } else if class.free.is_empty() {
        emit(board::ROOM);
    } else {
        for side in Side::BOTH {
            emit(board::STRENGTH + 6 * side.index() + usize::from(class.strength[side]));
        }
    }
    if !class.free.is_empty() {
        emit(board::ROOM + usize::from(class.free_count));
    }
    if state.forced() == Some(index) {
        emit(board::FORCED);
    }
    for side in Side::BOTH {
        let possible = state.boards(side, Possible);
        if owners == [false; 2] && possible.on_some_line().contains(index) {
            let roles =
                [Squares::ALL, possible.on_every_line(), state.boards(side, Owned).completing()];
            for role in (0..3).filter(|&role| roles[role].contains(index)) {
                emit(board::ROLE + 3 * side.index() + role);
            }
        }
    }
}

fn of_moves(state: &State, turned: Symmetry, mut emit: impl FnMut(usize)) {
    let Some(forced) = state.forced() else { return emit(FREE_MOVE) };
    let (class, safe) = (state.class(forced), state.safe_replies());
    for cell in class.free.iter() {
        let (first, target) = (MOVES + turned.index(cell) * 9, state.class(cell));
        emit(first + class.use_to(Attacker, cell));
        emit(first + 4 + class.use_to(Defender, cell));
        if safe.contains(cell) {
            emit(first + 8);
        }
        let danger = if target.free.is_empty() { 6 } else { target.strength[Defender] };
        emit(TARGETS + turned.index(cell) * 7 + usize::from(danger));
    }
}

fn of_big_board(state: &State, turned: Symmetry, mut emit: impl FnMut(usize)) {
    for side in Side::BOTH {
        let [owned, possible] = [Owned, Possible].map(|set| turned.of_set(state.boards(side, set)));
        for (index, line) in Squares::LINES.into_iter().enumerate() {
            if (line - possible).is_empty() {
                emit(LINES + (index * 2 + side.index()) * 3 + (line & owned).len() as usize % 3);
            }
        }
    }
    emit(RULES + state.rules().index());
    if state.rules().majority_wins() {
        let [own, other] = Side::BOTH.map(|side| state.boards(side, Owned).len() as usize);
        emit(LEAD + (own + 4).saturating_sub(other).min(8));
    }
}
