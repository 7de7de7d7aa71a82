//! Whether one side wins within a number of plies.

use super::inquiry::Inquiry;
use super::resume::Resumer;
use super::session::Session;
use super::{Ask, Engine, Query, Solution, estimates, plan, prove};
use crate::certificate::Claim;
use crate::game::{Answer, Move, Position, Question, Side, Value};
use crate::search::{Budget, Stopped, proof, within};
use std::time::Instant;

/// Where there may be no win at all, a proof of that gets one node for this many.
const NODES_FOR_EACH_OF_A_PROOF: u64 = 4;

pub fn solve(
    session: &mut Session,
    position: Position,
    (query, plies): (&Query, u8),
    budget: Budget,
) -> Solution {
    let question = query.question_within(position);
    let ask = if question.mover() == Side::Attacker { Ask::Win } else { Ask::Loss };
    let mut inquiry = session.open(position, ask);
    let mut line = None;
    let wins = known_answer(&inquiry, question, plies).or_else(|| {
        let answer = decide(session, &mut inquiry, (query, question, plies), budget).ok()?;
        line =
            Some(session.counted(&mut inquiry, |session, _| {
                follow(session, question, answer, plies, budget)
            }));
        Some(question.is_won_by_attacker(answer))
    });
    inquiry.keep_to(ask);
    if position.outcome().is_none() && !inquiry.is_exact() {
        inquiry.estimate = estimates::to_depth(session.pool, &position, 1, Budget::UNLIMITED).ok();
    }
    let solution = inquiry.solution();
    let line = line.filter(|line| !line.is_empty()).unwrap_or(solution.line);
    Solution { line, depth: None, within: wins, ..solution }
}

/// What a certificate of a solution must prove. A limit that cannot matter is left out, since the
/// proof without it is the one at hand.
pub fn claim(position: Position, query: &Query, solution: &Solution) -> Claim {
    let (question, plain) = (query.question_within(position), Claim::of(position, solution.value));
    let plies = query.within.filter(|&plies| u32::from(plies) < position.cells_left());
    let never_wins = solution.value.successful_side(question.mover()) == Some(Side::Defender);
    match (plies, solution.within) {
        (Some(plies), Some(true)) => Claim { longest: Some(plies), ..plain },
        (Some(plies), Some(false)) if !never_wins => {
            Claim { value: Value::Unknown, delay: Some((question.attacker, plies)), ..plain }
        }
        _ => plain,
    }
}

fn known_answer(inquiry: &Inquiry, question: Question, plies: u8) -> Option<bool> {
    match inquiry.fact.value.successful_side(question.mover())? {
        Side::Defender => Some(false),
        Side::Attacker => inquiry.fact.plies.map(|distance| distance <= plies),
    }
}

/// The searches with and without the limit take turns, since either may be much the cheaper.
fn decide(
    session: &mut Session,
    inquiry: &mut Inquiry,
    (query, question, plies): (&Query, Question, u8),
    budget: Budget,
) -> Result<Answer, Stopped> {
    let never_binds = u32::from(plies) >= question.position.cells_left();
    let mut may_prove = query.engine != Engine::AlphaBeta
        && question.state().settled().is_none()
        && (never_binds || !plan::is_early(&question.position));
    if may_prove && never_binds {
        prove::follow_guide(session, inquiry, budget);
    }
    inquiry.questions = vec![question];
    let mut resumer = Resumer::restore(session, std::slice::from_ref(inquiry));
    let mut nodes = prove::FIRST_ALLOWANCE;
    let answer = loop {
        let turn = Budget { pause: resumer.as_ref().map(|resumer| resumer.due), ..budget };
        let searched = session.counted(inquiry, |session, _| {
            if may_prove {
                let share = if never_binds { u64::MAX } else { nodes / NODES_FOR_EACH_OF_A_PROOF };
                let turn = session.pool.limit(turn, share);
                match proof::prove(session.pool, question, session.known.proof_store(), turn) {
                    Ok(answer) if !never_binds && question.is_won_by_attacker(answer) => {
                        may_prove = false
                    }
                    Err(Stopped) if !never_binds => {}
                    proved => return proved.map(|answer| (answer, true)),
                }
            }
            let turn = if may_prove { session.pool.limit(turn, nodes) } else { turn };
            let answer = within::search(session.pool, question, plies, turn)?;
            Ok((answer, never_binds || question.is_won_by_attacker(answer)))
        });
        if let Ok((answer, true)) = searched {
            let fact = question.fact(answer).costing(inquiry.nodes);
            session.learn(inquiry, fact);
            session.known.remember(&question.position, fact);
        }
        let is_last = searched.is_ok() || session.pool.has_spent(budget);
        if let Some(resumer) =
            resumer.as_mut().filter(|resumer| is_last || resumer.due <= Instant::now())
        {
            resumer.save(session, std::slice::from_ref(inquiry));
        }
        if is_last {
            break searched?.0;
        }
        nodes = nodes.saturating_mul(2);
    };
    Ok(answer)
}

/// The mover's move, and if the attacker wins, a line in which it does so in time.
fn follow(
    session: &mut Session,
    mut question: Question,
    mut answer: Answer,
    plies: u8,
    budget: Budget,
) -> Vec<Move> {
    if !question.is_won_by_attacker(answer) {
        return answer.winning_move().into_iter().collect();
    }
    let mut line = vec![];
    for plies_left in (0..plies).rev() {
        let resistance = |&mv: &Move| {
            let next = question.after(mv).state();
            (next.settled().is_none(), next.fewest_plies_to_win())
        };
        let stubborn = || question.position.legal_moves().max_by_key(resistance);
        let Some(mv) = answer.winning_move().or_else(stubborn) else { break };
        line.push(mv);
        question = question.after(mv);
        if question.position.outcome().is_some() {
            break;
        }
        let Ok(next) = answer_in_time(session, question, plies_left, budget) else { break };
        answer = next;
    }
    line
}

fn answer_in_time(
    session: &mut Session,
    question: Question,
    plies: u8,
    budget: Budget,
) -> Result<Answer, Stopped> {
    if question.mover() == Side::Defender {
        Ok(Answer::Fails)
    } else if u32::from(plies) >= question.position.cells_left() {
        proof::prove(session.pool, question, None, budget)
    } else {
        within::search(session.pool, question, plies, budget)
    }
}
