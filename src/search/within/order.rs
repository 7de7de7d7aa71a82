//! The order of moves when the attacker is short of time.
//!
//! Both sides go by a potential, as in the theorem of Erdős and Selfridge: the sum over the big
//! board's lines of a product that shrinks with every mark that the attacker still needs.

use super::super::tuning::within as tuning;
use crate::game::Side::Attacker;
use crate::game::class::Class;
use crate::game::{Move, Squares, State};

/// Keeps a logarithm finite.
const TINY: f32 = 1e-12;

fn weight(marks_needed: u8) -> f32 {
    const FACTOR: f32 = 1.0 / tuning::MARK_FACTOR;
    const WEIGHTS: [f32; 4] = [1.0, FACTOR, FACTOR * FACTOR, FACTOR * FACTOR * FACTOR];
    WEIGHTS.get(usize::from(marks_needed)).copied().unwrap_or(0.0)
}

/// The potential of the lines that miss a board, and that of the others if the board were won.
fn potential(weights: &[f32; 9], board: usize) -> (f32, f32) {
    let (mut without, mut through) = (TINY, 0.0);
    for line in Squares::LINES {
        let product: f32 =
            (line - Squares::only(board)).iter().map(|other| weights[other]).product();
        *if line.contains(board) { &mut through } else { &mut without } += product;
    }
    (without, through)
}

/// The attacker values a board more if it has several ways to win it.
fn weight_to_attacker(class: &Class) -> f32 {
    let needed = class.marks_needed[Attacker];
    let is_useful = |&cell: &usize| class.use_to(Attacker, cell) + usize::from(needed) == 4;
    let ways = class.free.iter().filter(is_useful).count() as f32 / f32::from(needed);
    if needed == 0 { 1.0 } else { weight(needed) * ways.sqrt() }
}

/// Judges the moves of one state. The lower a cost, the sooner a move is tried.
pub struct Order {
    weights: [f32; 9],
}

impl Order {
    pub fn new(state: &State) -> Self {
        let weight = |board| match state.class(board) {
            class if state.mover() == Attacker => weight_to_attacker(class),
            class => weight(class.marks_needed[Attacker]),
        };
        Self { weights: std::array::from_fn(weight) }
    }

    /// `child` is the state after the move.
    pub fn cost(&self, mv: Move, child: &State) -> f32 {
        let (own, mut weights) = (mv.board().index(), self.weights);
        if child.mover() != Attacker {
            let (without, through) = potential(&weights, own);
            let replies = child.playable().iter().map(|board| child.class(board).free_count);
            return tuning::LOG_OF_REPLIES * f32::from(replies.sum::<u8>()).ln()
                - (without + through * weight_to_attacker(child.class(own))).ln();
        }
        weights[own] = weight(child.class(own).marks_needed[Attacker]);
        let reachable = |board: usize, (without, through): (f32, f32)| {
            without + through * weight(child.class(board).marks_needed[Attacker].saturating_sub(1))
        };
        let Some(board) = child.forced() else {
            let each =
                child.open().iter().map(|board| reachable(board, potential(&weights, board)));
            return each.fold(TINY, f32::max).ln() + tuning::FREE_MOVE;
        };
        let (class, (without, through)) = (child.class(board), potential(&weights, board));
        let importance = through / (without + through * weights[board]) + 1e-3;
        let leads_there = |other: &usize| child.class(*other).free.contains(board);
        let ways_there = (0..9).filter(leads_there).count();
        let no_way_back = class.free.iter().filter(|other| !leads_there(other)).count();
        let distance = match class.marks_needed[Attacker] {
            needed @ 0..=3 => tuning::MARKS_NEEDED * f32::from(needed),
            _ => tuning::OUT_OF_REACH,
        };
        reachable(board, (without, through)).ln()
            + tuning::LOG_OF_FREE_CELLS * f32::from(class.free_count).ln()
            + tuning::LOG_OF_IMPORTANCE * importance.ln()
            + distance
            + tuning::WAYS_TO_SEND_THERE * ways_there as f32
            + tuning::REPLIES_WITH_NO_WAY_BACK * no_way_back as f32
            + tuning::SAME_BOARD * f32::from(board == own)
            + tuning::BOARD_NUMBER * board as f32
    }
}
