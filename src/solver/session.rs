//! Spends one budget on a set of positions: first on proofs, then on lines, then on estimates.

use super::inquiry::Inquiry;
use super::ledger::fact_of;
use super::resume::Resumer;
use super::{Ask, Engine, Query, Solution};
use crate::cache::{Cache, Fact};
use crate::game::{ATTACKER, ExactKey, Player, Position, State, Value};
use crate::search::alpha_beta::{self, NO_HORIZON, Reach};
use crate::search::proof::{self, Ledger};
use crate::search::{Answer, Limit, Stopped, Team, estimate, guided};
use std::collections::HashMap;
use std::time::{Duration, Instant};

/// With more cells than this left to play, a proof is unlikely and the estimate matters more.
const EARLY_GAME: u32 = 64;
/// The most of the budget that guided proofs take.
const GUIDED_SHARE: f64 = 0.7;
/// The share of the proofs' budget after which each position's other question gets its turn.
const FIRST_QUESTION_SHARE: f64 = 0.85;
/// The nodes that each of several positions gets in the first round. Every round doubles them.
const FIRST_ALLOWANCE: u64 = 20_000;
/// What an estimate may still take after an interruption.
const LAST_LOOK: Duration = Duration::from_millis(100);

pub struct Session<'a> {
    pub team: &'a mut Team,
    pub cache: Option<&'a Cache>,
    pub query: Query,
    pub limit: Limit,
    /// What earlier parts of this session proved. Unlike the table, it forgets nothing.
    known: HashMap<ExactKey, Fact>,
    /// When the estimates that follow an interruption must end.
    last_look: Option<Instant>,
}

impl<'a> Session<'a> {
    pub fn new(team: &'a mut Team, cache: Option<&'a Cache>, mut query: Query) -> Self {
        // A little of the time is kept for writing the answer and saving.
        let usable =
            |time: Duration| time.saturating_sub((time / 50).min(Duration::from_millis(300)));
        let deadline = query.time.and_then(|time| Instant::now().checked_add(usable(time)));
        let limit = Limit { deadline, ..Limit::NONE }
            .at_most(team.nodes(), query.nodes.unwrap_or(u64::MAX));
        if query.depth.is_some() {
            query.engine = Engine::AlphaBeta;
        }
        Self { team, cache, query, limit, known: HashMap::new(), last_look: None }
    }

    pub fn solve(&mut self, positions: &[Position]) -> Vec<Solution> {
        let is_early = |position: &Position| position.cells_left() > EARLY_GAME;
        let proof_share = match self.query.engine {
            Engine::Proof => 0.98,
            _ if positions.iter().all(is_early) => 0.15,
            Engine::AlphaBeta => 0.7,
            Engine::Auto => 0.93,
        };
        self.solve_with(positions, proof_share, self.cache)
    }

    /// Spends a `share` of what is left, and `proof_share` of that on proofs. They are many and
    /// small, so their unfinished parts are not saved.
    pub fn solve_part(
        &mut self,
        positions: &[Position],
        query: &Query,
        share: f64,
        proof_share: f64,
    ) -> Vec<Solution> {
        let (limit, depth) = (self.limit, self.query.depth);
        (self.limit, self.query.depth) = (limit.share(self.team.nodes(), share), query.depth);
        let solutions = self.solve_with(positions, proof_share, None);
        (self.limit, self.query.depth) = (limit, depth);
        solutions
    }

    /// Unfinished proofs are resumed from, and saved beside, `unfinished`.
    fn solve_with(
        &mut self,
        positions: &[Position],
        proof_share: f64,
        unfinished: Option<&Cache>,
    ) -> Vec<Solution> {
        let mut inquiries = self.prove(positions, proof_share, unfinished);
        for inquiry in inquiries.iter_mut().filter(|inquiry| inquiry.fact.value.is_exact()) {
            self.counted(inquiry, Self::find_line);
        }
        self.find_distances(&mut inquiries);
        self.estimate(
            inquiries.iter_mut().filter(|inquiry| !inquiry.fact.value.is_exact()).collect(),
        );
        inquiries.into_iter().map(Inquiry::into_solution).collect()
    }

    /// Answers the questions that the budget allows.
    fn prove(
        &mut self,
        positions: &[Position],
        share: f64,
        unfinished: Option<&Cache>,
    ) -> Vec<Inquiry> {
        let mut inquiries: Vec<Inquiry> =
            positions.iter().map(|&position| self.open(position, self.query.ask)).collect();
        if self.query.engine != Engine::AlphaBeta {
            self.follow_guide(&mut inquiries, self.limit.share(self.team.nodes(), GUIDED_SHARE));
        }
        let limit = self.limit.share(self.team.nodes(), share);
        let mut resumer =
            unfinished.map(|cache| Resumer::restore(cache, self.team.table(), &inquiries));
        self.take_turns(
            &mut inquiries,
            limit.share(self.team.nodes(), FIRST_QUESTION_SHARE),
            &mut resumer,
        );
        for inquiry in &mut inquiries {
            inquiry.questions.reverse();
        }
        self.take_turns(&mut inquiries, limit, &mut resumer);
        if let Some(resumer) = &mut resumer {
            resumer.save(self.team.table(), &inquiries);
        }
        for inquiry in &mut inquiries {
            inquiry.keep_to(self.query.ask);
        }
        inquiries
    }

    pub fn open(&mut self, position: Position, ask: Ask) -> Inquiry {
        let mut inquiry = Inquiry::new(position, ask);
        if position.outcome().is_none() {
            inquiry.learn(self.recall(&position));
        }
        let mut chance_of_winning = |attacker: Player| {
            let state = State::new(&position, attacker);
            match state.foregone() {
                // It costs nothing to ask, and may make the other question needless.
                Some(_) => 2.0,
                None if state.mover() == ATTACKER => self.team.evaluator().assess(&state).chance(),
                None => 1.0 - self.team.evaluator().assess(&state).chance(),
            }
        };
        if let [first, second] = inquiry.questions[..]
            && chance_of_winning(second) > chance_of_winning(first)
        {
            inquiry.questions.reverse();
        }
        inquiry
    }

    /// Tries the wins that look plain but lie far off. What it proves is then in the table.
    fn follow_guide(&mut self, inquiries: &mut [Inquiry], limit: Limit) {
        let ledger = self.cache.map(|cache| cache as &dyn Ledger);
        for inquiry in inquiries {
            let position = inquiry.position;
            let mut attackers = inquiry.questions.iter().copied();
            if let Some(attacker) =
                attackers.find(|&attacker| guided::is_promising(self.team, &position, attacker))
            {
                let guide = |session: &mut Self, _: &mut Inquiry| {
                    guided::prove_win(session.team, &position, attacker, ledger, limit)
                };
                if self.counted(inquiry, guide) == Ok(true) {
                    inquiry.questions = vec![attacker];
                }
            }
        }
    }

    /// Shares the budget evenly, so that one hard position does not starve the others.
    fn take_turns(
        &mut self,
        inquiries: &mut [Inquiry],
        limit: Limit,
        resumer: &mut Option<Resumer>,
    ) {
        let mut allowance = FIRST_ALLOWANCE;
        loop {
            let open: Vec<usize> = (0..inquiries.len())
                .filter(|&index| !inquiries[index].questions.is_empty())
                .collect();
            let nodes = if open.len() == 1 { u64::MAX } else { allowance };
            for (place, &index) in open.iter().enumerate() {
                let fair = limit.share(self.team.nodes(), 1.0 / (open.len() - place) as f64);
                let pause = resumer.as_ref().map(|resumer| resumer.due);
                let turn = Limit { pause, ..fair.at_most(self.team.nodes(), nodes) };
                self.counted(&mut inquiries[index], |session, inquiry| {
                    session.answer_questions(inquiry, turn);
                });
                if let Some(resumer) =
                    resumer.as_mut().filter(|resumer| resumer.due <= Instant::now())
                {
                    resumer.save(self.team.table(), inquiries);
                }
            }
            if open.is_empty() || self.team.has_reached(limit) {
                return;
            }
            allowance = allowance.saturating_mul(2);
        }
    }

    pub fn answer_questions(&mut self, inquiry: &mut Inquiry, limit: Limit) {
        let start = self.team.nodes();
        while let Some(&attacker) = inquiry.questions.first() {
            let Ok(fact) = self.ask(&inquiry.position, attacker, limit) else { return };
            let fact = fact.costing(inquiry.nodes + self.team.nodes() - start);
            inquiry.questions.remove(0);
            inquiry.learn(fact);
            self.remember(&inquiry.position, fact);
            if self.query.engine == Engine::AlphaBeta {
                let cells_left = inquiry.position.cells_left() as u8;
                inquiry.horizon = Some(self.query.depth.unwrap_or(NO_HORIZON).min(cells_left));
            }
        }
    }

    /// Does `attacker` win this unfinished game? The fact is empty if the answer lies beyond the depth.
    pub fn ask(
        &mut self,
        position: &Position,
        attacker: Player,
        limit: Limit,
    ) -> Result<Fact, Stopped> {
        let state = State::new(position, attacker);
        let any_move = || position.legal_moves().next().map_or(Answer::Fails, Answer::Succeeds);
        let answer = if state.settled().is_some() {
            if state.mover() == ATTACKER { Answer::Fails } else { any_move() }
        } else if self.query.engine == Engine::AlphaBeta {
            match alpha_beta::search(
                self.team,
                &state,
                self.query.depth.unwrap_or(NO_HORIZON),
                limit,
            )? {
                (Reach::NotYet, _) => return Ok(Fact::default()),
                (reach, _) if !reach.suits(state.mover()) => Answer::Fails,
                (_, best) => best.map_or_else(any_move, Answer::Succeeds),
            }
        } else {
            let ledger = self.cache.map(|cache| cache as &dyn Ledger);
            proof::prove(self.team, position, attacker, ledger, limit)?
        };
        Ok(fact_of(position, attacker, answer))
    }

    fn find_distances(&mut self, inquiries: &mut [Inquiry]) {
        let needs_estimates = inquiries.iter().any(|inquiry| !inquiry.fact.value.is_exact());
        let limit = self.limit.share(self.team.nodes(), if needs_estimates { 0.5 } else { 1.0 });
        let lacks_distance = |inquiry: &&mut Inquiry| {
            matches!(inquiry.fact.value, Value::Win | Value::Loss) && inquiry.fact.plies.is_none()
        };
        // A second pass gives the hard ones what the easy ones left.
        for _ in 0..=u8::from(self.query.distance) {
            let mut open: Vec<_> = inquiries.iter_mut().filter(lacks_distance).collect();
            while let Some(inquiry) = open.pop() {
                let fair = limit.share(self.team.nodes(), 1.0 / (open.len() + 1) as f64);
                self.counted(inquiry, |session, inquiry| session.find_distance(inquiry, fair));
            }
        }
    }

    /// Deepens all estimates together, and keeps the last depth that all of them reached.
    fn estimate(&mut self, mut inquiries: Vec<&mut Inquiry>) {
        let deepest = self.query.depth.unwrap_or(NO_HORIZON);
        // Where `--ask` got its answer, the user wants speed and not a better guess.
        let is_wanted = self.query.depth.is_some()
            || inquiries.iter().any(|inquiry| !inquiry.questions.is_empty());
        let limit = if self.team.monitor().is_interrupted() {
            let deadline = *self.last_look.get_or_insert_with(|| Instant::now() + LAST_LOOK);
            Limit { deadline: Some(deadline), interruptible: false, ..self.limit }
        } else {
            self.limit
        };
        for depth in deepest.min(1)..=if is_wanted { deepest } else { 1 } {
            let mut round = vec![];
            for inquiry in &mut inquiries {
                let settled = inquiry.estimate.clone().filter(|estimate| estimate.is_final);
                let searched = settled.map_or_else(
                    || {
                        self.counted(inquiry, |session, inquiry| {
                            estimate::search(session.team, &inquiry.position, depth, limit)
                        })
                    },
                    Ok,
                );
                let Ok(estimate) = searched else { return };
                round.push(estimate);
            }
            for (inquiry, estimate) in inquiries.iter_mut().zip(round) {
                inquiry.estimate = Some(estimate);
            }
        }
    }

    /// Charges the nodes of `work` to the inquiry.
    fn counted<R>(
        &mut self,
        inquiry: &mut Inquiry,
        work: impl FnOnce(&mut Self, &mut Inquiry) -> R,
    ) -> R {
        let start = self.team.nodes();
        let result = work(self, inquiry);
        inquiry.nodes += self.team.nodes() - start;
        result
    }

    pub fn recall(&self, position: &Position) -> Fact {
        let look_up = || {
            let (key, symmetry) = ExactKey::canonical(position);
            Some(self.known.get(&key)?.mirrored(symmetry.inverse()))
        };
        let known = (!self.known.is_empty()).then(look_up).flatten().unwrap_or_default();
        self.cache.and_then(|cache| cache.get(position).and(known)).unwrap_or(known)
    }

    /// Keeps a fact for the rest of the session.
    pub fn learn(&mut self, position: Position, fact: Fact) {
        let (key, symmetry) = ExactKey::canonical(&position);
        let (known, fact) = (self.known.entry(key).or_default(), fact.mirrored(symmetry));
        *known = known.and(fact).unwrap_or(fact);
    }

    pub fn remember(&self, position: &Position, fact: Fact) {
        if let Some(cache) = self.cache.filter(|_| fact.value != Value::Unknown) {
            cache.add(position, fact);
        }
    }
}
