//! Answers the questions of some positions within one budget.

use super::inquiry::Inquiry;
use super::resume::Resumer;
use super::session::Session;
use super::{Engine, Query};
use crate::game::{Answer, Fact, Question, Side};
use crate::search::alpha_beta::{self, NO_HORIZON, Reach};
use crate::search::{Budget, Stopped, guided, proof};

/// The share of the budget after which each position's other question gets its turn.
const FIRST_QUESTION_SHARE: f64 = 0.85;
/// The nodes that each of several positions gets in the first round. Every round doubles them.
pub const FIRST_ALLOWANCE: u64 = 20_000;
/// An answer that took fewer nodes waits for the next one, so that they are cached together.
const WORTH_SAVING_ALONE: u64 = 1000;

/// `resumer` saves the unfinished proofs as they go.
pub fn prove_all(
    session: &mut Session,
    inquiries: &mut [Inquiry],
    query: &Query,
    budget: Budget,
    mut resumer: Resumer,
) {
    let for_first = session.share(budget, FIRST_QUESTION_SHARE);
    take_turns(session, inquiries, query, for_first, &mut resumer);
    for inquiry in &mut *inquiries {
        inquiry.questions.reverse();
    }
    take_turns(session, inquiries, query, budget, &mut resumer);
    resumer.save(session, inquiries);
}

/// Tries the wins that look plain but lie far off. What it proves is then in the table.
pub fn follow_guide(session: &mut Session, inquiry: &mut Inquiry, budget: Budget) {
    let mut questions = inquiry.questions.iter().copied();
    let Some(question) = questions.find(|&question| guided::is_promising(session.pool, question))
    else {
        return;
    };
    let is_won = session.counted(inquiry, |session, _| {
        guided::prove_win(session.pool, question, session.known.proof_store(), budget)
    });
    if is_won == Ok(true) {
        inquiry.questions = vec![question];
    }
}

/// Shares the budget evenly, so that one hard position does not starve the others.
fn take_turns(
    session: &mut Session,
    inquiries: &mut [Inquiry],
    query: &Query,
    budget: Budget,
    resumer: &mut Resumer,
) {
    let mut allowance = FIRST_ALLOWANCE;
    loop {
        let open: Vec<usize> =
            (0..inquiries.len()).filter(|&index| !inquiries[index].questions.is_empty()).collect();
        let nodes = if open.len() == 1 { u64::MAX } else { allowance };
        for (place, &index) in open.iter().enumerate() {
            let fair = session.share(budget, 1.0 / (open.len() - place) as f64);
            let turn = resumer.until_next_save(session.limit(fair, nodes));
            answer_questions(session, &mut inquiries[index], query, turn);
            resumer.save_if_due(session, inquiries);
        }
        if open.is_empty() || session.has_spent(budget) {
            return;
        }
        allowance = allowance.saturating_mul(2);
    }
}

/// Asks an inquiry's questions in their order, until the budget is spent.
pub fn answer_questions(
    session: &mut Session,
    inquiry: &mut Inquiry,
    query: &Query,
    budget: Budget,
) {
    let mut unsaved = Fact::default();
    while let Some(&question) = inquiry.questions.first() {
        let asked = session.counted(inquiry, |session, _| ask(session, question, query, budget));
        let Ok(fact) = asked else { break };
        let fact = fact.costing(inquiry.nodes);
        inquiry.questions.remove(0);
        session.learn(inquiry, fact);
        unsaved = session.known.combine(&inquiry.position, unsaved, fact);
        if inquiry.nodes >= WORTH_SAVING_ALONE {
            session.known.remember(&inquiry.position, std::mem::take(&mut unsaved));
        }
        if query.prover() == Engine::AlphaBeta {
            let cells_left = inquiry.position.cells_left() as u8;
            inquiry.horizon = Some(query.depth.unwrap_or(NO_HORIZON).min(cells_left));
        }
    }
    session.known.remember(&inquiry.position, unsaved);
}

/// Answers a question about an unfinished game. The fact is empty if the answer lies beyond the
/// query's depth.
pub fn ask(
    session: &mut Session,
    question: Question,
    query: &Query,
    budget: Budget,
) -> Result<Fact, Stopped> {
    let state = question.state();
    let any_move =
        || question.position.legal_moves().next().map_or(Answer::Fails, Answer::Succeeds);
    let answer = if state.settled().is_some() {
        if state.mover() == Side::Attacker { Answer::Fails } else { any_move() }
    } else if query.prover() == Engine::AlphaBeta {
        match alpha_beta::search(session.pool, &state, query.depth.unwrap_or(NO_HORIZON), budget)? {
            (Reach::NotYet, _) => return Ok(Fact::default()),
            (reach, _) if !reach.suits(state.mover()) => Answer::Fails,
            (_, best) => best.map_or_else(any_move, Answer::Succeeds),
        }
    } else {
        proof::prove(session.pool, question, session.known.proof_store(), budget)?
    };
    Ok(question.fact(answer))
}
