//! The distance and the line of a position whose value is exact.

use super::inquiry::Inquiry;
use super::prove::ask;
use super::session::Session;
use super::{Engine, Query};
use crate::game::{
    Contradiction, ExactKey, Fact, Move, Overview, Position, Question, Side, State, Value,
};
use crate::search::alpha_beta::{self, Reach};
use crate::search::{Budget, Stopped, Table, ThreadPool, proof};

/// A win whose line is this short gets its distance unasked, so that it is not needlessly slow.
const SHORT_LINE: usize = 5;
const SHORT_LINE_NODES: u64 = 1000;
/// The nodes that a distance may take when alpha-beta runs alone and none was asked for.
const UNASKED_DISTANCE_NODES: u64 = 1_000_000;

/// With no more cells than this left, the rest of a line is not cached.
const ENDING_CELLS: u32 = 22;

/// The question that a win or a loss answers with yes.
fn won_question(position: Position, value: Value) -> Question {
    if value == Value::Win {
        Question::about_mover(position)
    } else {
        Question::about_opponent(position)
    }
}

/// Follows best moves to the end of the game, or as far as the budget allows. Each step that took
/// a search is cached, so that asking again needs none.
pub fn find_line(session: &mut Session, inquiry: &mut Inquiry, query: &Query, budget: Budget) {
    session.counted(inquiry, |session, inquiry| match line(session, inquiry, query, budget) {
        Ok(line) => {
            inquiry.fact.best = inquiry.fact.best.or(line.first().copied());
            inquiry.line = line;
        }
        Err(contradiction) => {
            session.known.distrust(contradiction);
            session.known.withdraw(&inquiry.position);
            session.halt_if_contradicted();
            inquiry.line.clear();
            inquiry.fact = Fact::default();
        }
    });
}

fn line(
    session: &mut Session,
    inquiry: &Inquiry,
    query: &Query,
    budget: Budget,
) -> Result<Vec<Move>, Contradiction> {
    let (mut position, mut fact, mut line) = (inquiry.position, inquiry.fact, vec![]);
    while position.outcome().is_none() {
        if let Some(rest) =
            (!line.is_empty()).then(|| ending(session.pool, &position, fact)).flatten()
        {
            line.extend(rest);
            return Ok(line);
        }
        // The answer that gave a first move is in the cache already.
        let mut next = if line.is_empty() {
            fact.best.filter(|_| fact.plies.is_none())
        } else {
            evident_move(position, fact)
        };
        if next.is_none() {
            next = cached_move(session, position, fact, query, budget)?;
        }
        let Some(mv) = next else { return Ok(line) };
        line.push(mv);
        position = position.after(mv);
        fact = Fact {
            plies: fact.plies.map(|plies| plies.saturating_sub(1)),
            ..Fact::after_best(fact.value)
        };
    }
    Inquiry::new(position, query.ask).fact.combine(fact, &position)?;
    Ok(line)
}

/// The rest of a line, where finding it again is quicker than caching it. It depends on nothing but
/// the position, is the same for all mirror images, and counts no nodes.
fn ending(pool: &mut ThreadPool, position: &Position, fact: Fact) -> Option<Vec<Move>> {
    if fact.plies.is_some() || position.cells_left() > ENDING_CELLS {
        return None;
    }
    proof::forget_glances(pool);
    let (image, symmetry) = position.canonical();
    let attacking = Question::about_mover(image).state();
    let (mut defending, mut attacking) = (attacking.swapped(), attacking);
    let (mut value, mut line) = (fact.value, vec![]);
    while attacking.ending().is_none() {
        let mv = match value {
            Value::Win => successful_move(pool, &attacking)?,
            Value::Draw => successful_move(pool, &defending)?,
            _ => defending.moves().max_by_key(|&mv| resistance(&defending.peek(mv)))?,
        };
        line.push(symmetry.inverse().of_move(mv));
        (attacking, defending, value) =
            (defending.after(mv), attacking.after(mv), value.for_opponent());
    }
    let is_won = |state: State| state.settled() == Some(Side::Attacker);
    let ends_so =
        is_won(attacking) == (value == Value::Win) && is_won(defending) == (value == Value::Loss);
    ends_so.then_some(line)
}

fn successful_move(pool: &mut ThreadPool, state: &State) -> Option<Move> {
    if state.foregone() == Some(state.mover()) {
        return state.moves().find(|&mv| state.peek(mv).settled() == Some(state.mover()));
    }
    proof::at_a_glance(pool, state)?.winning_move()
}

/// Whether the game goes on after a loser's move, and for more than one ply.
fn resistance(next: &Overview) -> (bool, bool) {
    let goes_on = next.settled().is_none();
    (goes_on, goes_on && !next.mover_settles())
}

/// The move that the static rules give near the end of a line, where it is not worth caching.
fn evident_move(position: Position, fact: Fact) -> Option<Move> {
    let state = won_question(position, fact.value).state();
    let successful = if fact.value == Value::Draw { Side::Defender } else { Side::Attacker };
    if fact.plies > Some(2) || state.foregone() != Some(successful) {
        return None;
    }
    let settled_after = |mv: Move| state.peek(mv).settled();
    // Like the cache, it gives all mirror images the same line.
    let symmetry = ExactKey::canonical(&position).1;
    let place = |mv: Move| symmetry.of_move(mv);
    if fact.value == Value::Loss {
        state.moves().max_by_key(|&mv| (settled_after(mv).is_none(), place(mv)))
    } else {
        let keeping = state.moves().filter(|&mv| settled_after(mv) == Some(successful));
        keeping.min_by_key(|&mv| place(mv))
    }
}

/// The cache's move, or else one that is searched for and then cached. `None` if the budget ends first.
fn cached_move(
    session: &mut Session,
    position: Position,
    mut fact: Fact,
    query: &Query,
    budget: Budget,
) -> Result<Option<Move>, Contradiction> {
    let known = session.known.recall(&position);
    let both = known.combine(fact, &position)?;
    let is_known = (known.value, known.plies) == (both.value, both.plies);
    if fact.best.is_none() && is_known {
        fact.best = known.best;
    }
    if fact.best.is_none() {
        let Ok(found) = best_move(session, position, fact, query, budget) else { return Ok(None) };
        fact.combine(found, &position)?;
        fact.best = found.best;
    }
    if fact.best.is_some() && (!is_known || known.best.is_none()) {
        session.known.remember(&position, fact);
    }
    Ok(fact.best)
}

/// A fact with a move that keeps the exact value of `fact`, and its distance if it has one. If the
/// search refutes `fact`, it is what the search found.
fn best_move(
    session: &mut Session,
    position: Position,
    fact: Fact,
    query: &Query,
    budget: Budget,
) -> Result<Fact, Stopped> {
    match (fact.plies, fact.value) {
        (Some(plies), value) => {
            let state = won_question(position, value).state();
            // The loser's best move is one that survives a horizon one ply short.
            let horizon =
                if state.mover() == Side::Attacker { plies } else { plies.saturating_sub(1) };
            let (reach, best) = alpha_beta::search(session.pool, &state, horizon, budget)?;
            Ok(if reach.suits(state.mover()) {
                Fact { best: best.or_else(|| position.legal_moves().next()), ..fact }
            } else {
                // The distance, if there is one, is another.
                let other =
                    if state.mover() == Side::Attacker { plies.saturating_add(1) } else { horizon };
                Fact { plies: Some(other), ..Fact::of(value) }
            })
        }
        (None, Value::Win) => ask(session, Question::about_mover(position), query, budget),
        (None, Value::Draw) => ask(session, Question::about_opponent(position), query, budget),
        (None, _) => Ok(Fact { best: most_stubborn_move(session.pool.table(), position), ..fact }),
    }
}

/// Of the moves of a lost position, the one that took longest to refute.
fn most_stubborn_move(table: &Table, position: Position) -> Option<Move> {
    let state = Question::about_opponent(position).state();
    state.moves().max_by_key(|&mv| {
        let child = state.after(mv);
        (resistance(&child), proof::work_on(table, &child) as u64)
    })
}

/// Finds the distances that the query asks for, and those that cost next to nothing. The lines
/// that then take the place of the old ones have `for_lines`.
pub fn find_distances(
    session: &mut Session,
    inquiries: &mut [Inquiry],
    query: &Query,
    budget: Budget,
    for_lines: Budget,
) {
    // A second pass gives the hard ones what the easy ones left.
    let passes = if query.distance { 2 } else { 1 };
    for _ in 0..passes {
        let mut open: Vec<_> =
            inquiries.iter_mut().filter(|inquiry| inquiry.lacks_distance()).collect();
        while let Some(inquiry) = open.pop() {
            let fair = session.share(budget, 1.0 / (open.len() + 1) as f64);
            let nodes = match query.prover() {
                _ if query.distance => u64::MAX,
                _ if inquiry.nodes == 0 && !session.follows_trial => continue,
                Engine::AlphaBeta => UNASKED_DISTANCE_NODES.max(inquiry.nodes),
                Engine::Auto if inquiry.line.len() <= SHORT_LINE => SHORT_LINE_NODES,
                _ => continue,
            };
            if find_distance(session, inquiry, query, session.limit(fair, nodes)) {
                find_line(session, inquiry, query, for_lines);
            }
        }
    }
}

/// Deepens the horizon until the win lies within it, and tells whether it got there. The line is
/// then to be found again.
pub fn find_distance(
    session: &mut Session,
    inquiry: &mut Inquiry,
    query: &Query,
    budget: Budget,
) -> bool {
    let question = won_question(inquiry.position, inquiry.fact.value);
    let Ok(found) =
        session.counted(inquiry, |session, _| distance(session, question, query, budget))
    else {
        return false;
    };
    session.learn(inquiry, found);
    session.known.remember(&inquiry.position, found);
    inquiry.line.clear();
    inquiry.is_exact()
}

fn distance(
    session: &mut Session,
    question: Question,
    query: &Query,
    budget: Budget,
) -> Result<Fact, Stopped> {
    let state = question.state();
    let value_if = |successful| Value::of_success(state.mover(), successful);
    for horizon in state.winning_distances() {
        if query.depth.is_some_and(|depth| horizon > depth) {
            return Err(Stopped);
        }
        if alpha_beta::search(session.pool, &state, horizon, budget)?.0 == Reach::Wins {
            let fact = Fact { plies: Some(horizon), ..Fact::of(value_if(Side::Attacker)) };
            return best_move(session, question.position, fact, query, budget);
        }
    }
    // There is no such win, which the caller will find to be a contradiction.
    Ok(Fact::of(value_if(Side::Defender)))
}
