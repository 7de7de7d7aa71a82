//! The vector form of the static rules against the plain one.

use super::{InstructionSet, Kernel, Portable, Task};
use crate::game::*;
use crate::testing::{questions, random_positions, wins_within};

/// Play under the open rules closes too few boards, so those rules also get the standard positions
/// with their won boards filled up.
fn positions_with_closed_boards(games: usize) -> Vec<Position> {
    let played = random_positions(games);
    let standard = played.iter().filter(|position| position.rules() == Rules::Standard);
    let filled = standard.filter_map(|position| ExactKey::of(position).position(Rules::Open));
    filled.chain(played.iter().copied()).collect()
}

/// Compares a state's lanes with its children, and counts the moves that succeed, fail, are open
/// and are dominated.
struct CheckLanes<'a>(&'a State, &'a mut [u32; 4]);

impl Task for CheckLanes<'_> {
    type Output = ();

    fn run<K: Kernel>(self, kernel: K) {
        let Self(state, counts) = self;
        let (lanes, in_lanes, turn) = (kernel.lanes(), LaneState::of(state), Turn::of(state));
        for mv in state.moves() {
            let (board, cell, child) = (mv.board().index(), mv.cell().index(), state.after(mv));
            let (moves, foregone) = (in_lanes.board_moves(lanes, turn, board), child.foregone());
            let is_kept = (moves.succeeding | moves.open).contains(cell);
            let is_plain_failure = foregone == Some(child.mover());
            assert!(!(is_kept && is_plain_failure), "{state:?} {mv}");
            if !is_kept && !is_plain_failure {
                counts[3] += 1;
                continue;
            }
            assert_eq!(moves.open.contains(cell), foregone.is_none(), "{state:?} {mv}");
            counts[foregone.map_or(2, |side| usize::from(side != state.mover()))] += 1;
            if foregone.is_none() {
                let gives_free_move = moves.gives_free_move.squares().contains(cell);
                assert_eq!(state.keys_after(board)(cell, gives_free_move), child.key());
                let (stepped, fresh) =
                    (in_lanes.after(lanes, turn, board, cell), LaneState::of(&child));
                assert_eq!(stepped.fingerprint, fresh.fingerprint);
                assert_eq!((stepped.free, stepped.open()), (fresh.free, fresh.open()));
                assert_eq!(
                    (stepped.playable, stepped.cells_left),
                    (child.playable(), child.cells_left())
                );
            }
        }
    }
}

#[test]
fn lanes_agree_with_the_static_rules_in_every_kernel() {
    let positions = positions_with_closed_boards(150);
    for instruction_set in InstructionSet::available() {
        let mut counts = [[0; 4]; 4];
        for (position, _, state) in questions(&positions) {
            if position.outcome().is_none() && state.foregone().is_none() {
                instruction_set.run(CheckLanes(&state, &mut counts[position.rules().index()]));
            }
        }
        assert!(
            counts.as_flattened().iter().all(|&count| count >= 30),
            "too few cases: {counts:?}"
        );
    }
}

/// For each board alone, since a memo of failure serves any of its boards.
#[test]
fn no_move_that_is_left_out_beats_all_that_are_kept_at_any_horizon() {
    // By rule set: dominated moves that leave their board open, and those that close it.
    let mut dominated = [[0; 2]; 4];
    for (position, attacker, state) in questions(&positions_with_closed_boards(600)) {
        if state.cells_left() > 11 || position.outcome().is_some() || state.foregone().is_some() {
            continue;
        }
        let (in_lanes, turn) = (LaneState::of(&state), Turn::of(&state));
        let succeeds = |mv: Move, horizon: u8| {
            wins_within(&position.after(mv), attacker, horizon) == (state.mover() == Side::Attacker)
        };
        for board in state.playable().iter() {
            let moves = in_lanes.board_moves(Portable.lanes(), turn, board);
            let kept = moves.succeeding | moves.open;
            for mv in (state.class(board).free - kept).iter().map(|cell| Move::at(board, cell)) {
                let child = state.after(mv);
                if child.foregone() == Some(child.mover()) {
                    continue;
                }
                for horizon in (2..state.cells_left()).filter(|&horizon| succeeds(mv, horizon)) {
                    let mut others = kept.iter().map(|cell| Move::at(board, cell));
                    assert!(others.any(|other| succeeds(other, horizon)), "{position:?} {mv}");
                }
                dominated[turn.rules.index()][usize::from(!child.open().contains(board))] += 1;
            }
        }
    }
    for (&rules, [twins, closing]) in Rules::ALL.iter().zip(dominated) {
        // Under the open rules, only its last cell closes a board.
        assert!(twins >= 30 && (closing >= 30 || rules == Rules::Open), "{dominated:?}");
    }
}
