//! Writes the strategies that the proof-number search has found, searching again where the table
//! has forgotten a move or a static rule stood in for one.

use crate::certificate::{
    CertificateError, Claim, Goal, MAGIC, MAX_CERTIFICATE_BYTES, MAX_POSITIONS, VERSION,
};
use crate::game::{Answer, ExactKey, Move, Position, Value};
use crate::search::{Budget, Stopped, ThreadPool, guided, proof};
use std::collections::HashMap;
use std::io::Write;

/// A map entry, with its share of empty slots and of the old map while it grows.
const BYTES_PER_POSITION: usize = 72;
const BUFFER_BYTES: usize = 64 << 10;

type Written<T = ()> = Result<T, CertificateError>;

/// `memory` bounds the map that finds shared positions.
pub fn write(
    pool: &mut ThreadPool,
    position: &Position,
    value: Value,
    memory: usize,
    output: impl Write,
) -> Written {
    let goals = Claim { position: *position, value }.goals();
    if goals.is_empty() {
        return Err(CertificateError::Unproved);
    }
    let most_numbers = memory / BYTES_PER_POSITION;
    let mut writer = Writer {
        pool,
        output,
        text: vec![],
        bytes: 0,
        numbers: HashMap::new(),
        most_numbers,
        listed: 0,
    };
    let rules = position.rules();
    write!(writer.text, "{MAGIC} {VERSION}\nrules {rules}\nposition {position}\nresult {value}")?;
    for goal in goals {
        write!(writer.text, "\nstrategy {} {}\n", goal.player, goal.word())?;
        writer.numbers.clear();
        writer.listed = 0;
        // One search from the root lets all threads share the work.
        if goal.is_met(position).is_none() {
            writer.prove(position, goal)?;
        }
        writer.follow(position, goal)?;
    }
    writer.text.extend(b"\nend\n");
    writer.flush()?;
    Ok(writer.output.flush()?)
}

struct Writer<'a, W> {
    pool: &'a mut ThreadPool,
    output: W,
    text: Vec<u8>,
    bytes: u64,
    /// The number of each listed position. As bytes, a key needs no padding.
    numbers: HashMap<[u8; 16], u32>,
    most_numbers: usize,
    listed: usize,
}

fn key(position: &Position) -> [u8; 16] {
    ExactKey::of(position).0.to_le_bytes()
}

impl<W: Write> Writer<'_, W> {
    fn follow(&mut self, position: &Position, goal: Goal) -> Written {
        match goal.is_met(position) {
            Some(true) => Ok(()),
            Some(false) => Err(CertificateError::Unproved),
            None if position.side_to_move() == goal.player => {
                let mv = self.choose(position, goal)?;
                self.put_move(b' ', mv);
                self.follow(&position.after(mv), goal)
            }
            None => self.every_reply(position, goal),
        }
    }

    fn every_reply(&mut self, position: &Position, goal: Goal) -> Written {
        let key = key(position);
        if let Some(number) = self.numbers.get(&key) {
            return Ok(write!(self.text, " ={number}")?);
        }
        if self.numbers.len() < self.most_numbers && self.numbers.try_reserve(1).is_ok() {
            self.numbers.insert(key, self.listed as u32);
        }
        self.listed += 1;
        if self.text.len() >= BUFFER_BYTES {
            self.flush()?;
        }
        self.text.extend(b" (");
        for reply in position.legal_moves() {
            self.put_move(b'\n', reply);
            self.follow(&position.after(reply), goal)?;
        }
        self.text.extend(b" )");
        Ok(())
    }

    /// A move that meets the goal: for choice, one that needs nothing more to be written.
    fn choose(&mut self, position: &Position, goal: Goal) -> Written<Move> {
        let children = || position.legal_moves().map(|mv| (mv, position.after(mv)));
        let ending = children().find(|(_, child)| goal.is_met(child) == Some(true));
        match ending
            .or_else(|| children().find(|(_, child)| self.numbers.contains_key(&key(child))))
        {
            Some((mv, _)) => Ok(mv),
            None => self.prove(position, goal)?.winning_move().ok_or(CertificateError::Unproved),
        }
    }

    fn prove(&mut self, position: &Position, goal: Goal) -> Written<Answer> {
        let question = goal.question(*position);
        if !position.could_win(question.attacker) {
            return Err(CertificateError::Unproved);
        }
        if goal.must_win && guided::is_promising(self.pool, question) {
            let guided = guided::prove_win(self.pool, question, None, Budget::UNLIMITED);
            guided.map_err(|Stopped| CertificateError::Interrupted)?;
        }
        let answer = proof::prove(self.pool, question, None, Budget::UNLIMITED);
        let answer = answer.map_err(|Stopped| CertificateError::Interrupted)?;
        if question.is_won_by_attacker(answer) == goal.must_win {
            Ok(answer)
        } else {
            Err(CertificateError::Unproved)
        }
    }

    fn put_move(&mut self, space: u8, mv: Move) {
        self.text.extend([space, mv.board().letter(), mv.cell().letter()]);
    }

    fn flush(&mut self) -> Written {
        self.bytes += self.text.len() as u64;
        if self.bytes > MAX_CERTIFICATE_BYTES || self.listed > MAX_POSITIONS {
            return Err(CertificateError::TooLarge);
        }
        if self.pool.monitor().is_interrupted() {
            return Err(CertificateError::Interrupted);
        }
        self.output.write_all(&self.text)?;
        self.text.clear();
        Ok(())
    }
}
