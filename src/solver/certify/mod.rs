//! Writes the strategies that the exact searches have found.
//!
//! The threads each walk a piece of a strategy at a time. The caller's thread joins the pieces in
//! their order, and only then are the numbers of the listed positions known.

mod chunk;
mod lanes;
mod listings;
mod node;
mod top;
mod walk;

use super::knowledge::RECALL_AT;
use crate::certificate::{
    CertificateError, Claim, Form, Goal, MAX_CERTIFICATE_BYTES, MAX_COMPACT_BYTES, MAX_POSITIONS,
};
use crate::game::{ExactKey, Position};
use crate::search::{ThreadPool, proof};
use crate::threads::{Lead, flat_map_in_order};
use chunk::Chunk;
use flate2::{Compression, write::GzEncoder};
use listings::{Listing, Listings};
use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use top::Top;
use walk::Walker;

/// The pieces for each thread that may wait for an earlier one.
const PIECES_AHEAD: usize = 4;
/// Bounds their memory, however many threads there are.
const MOST_PIECES_AHEAD: usize = 64;
/// The chunks of one piece that may wait for an earlier piece.
const CHUNKS_AHEAD: usize = 6;
/// An entry with less work than this was not recalled from the cache.
const SMALL_WORK: f32 = RECALL_AT / 2.0;
/// The usual 6 saves 2% of the bytes, and adds a seventh to the time of solving and writing.
const GZIP_LEVEL: u32 = 5;

type Written<T = ()> = Result<T, CertificateError>;

/// `memory` bounds the table that finds shared positions.
pub fn write(
    pool: &mut ThreadPool,
    claim: &Claim,
    form: Form,
    memory: usize,
    mut output: impl Write,
) -> Written {
    if form != Form::Compact {
        return write_text(pool, claim, form, memory, &mut output);
    }
    let mut packed = GzEncoder::new(output, Compression::new(GZIP_LEVEL));
    write_text(pool, claim, form, memory, &mut packed)?;
    Ok(packed.finish()?.flush()?)
}

fn write_text(
    pool: &mut ThreadPool,
    claim: &Claim,
    form: Form,
    memory: usize,
    output: &mut dyn Write,
) -> Written {
    let goals = claim.goals();
    if goals.is_empty() {
        return Err(CertificateError::Unproved);
    }
    let mut output = Counted { output: BufWriter::with_capacity(64 << 10, output), form, bytes: 0 };
    output.write_all(claim.header(form).as_bytes())?;
    for goal in goals {
        output.write_all(goal.heading().as_bytes())?;
        write_strategy(pool, &claim.position, goal, memory, &mut output)?;
    }
    output.write_all(b"\nend\n")?;
    output.check_size(0)?;
    Ok(output.flush()?)
}

fn write_strategy(
    pool: &mut ThreadPool,
    position: &Position,
    goal: Goal,
    memory: usize,
    output: &mut Counted<impl Write>,
) -> Written {
    prove_top(pool, position, goal, &mut HashSet::new())?;
    let (listings, mut top) = (Listings::new(memory)?, Top::new(position, goal));
    let form = output.form;
    // For each piece so far, the number of its first listing.
    let (mut first_numbers, mut listed) = (vec![], 0);
    let join = |chunk: Written<Chunk>| {
        let (chunk, mut written) = (chunk?, 0);
        first_numbers.resize(chunk.piece as usize + 1, listed);
        for (offset, Listing { piece, number }) in chunk.references {
            output.write_all(&chunk.text[written..offset])?;
            write!(output, " ={}", first_numbers[piece as usize] + number as usize)?;
            written = offset;
        }
        output.write_all(&chunk.text[written..])?;
        listed += chunk.listed;
        output.check_size(listed)
    };
    pool.split(|pools| {
        let tasks = MOST_PIECES_AHEAD.min(PIECES_AHEAD * pools.len());
        let mut walkers: Vec<Walker> =
            pools.iter_mut().map(|pool| Walker::new(pool, &listings, *position, form)).collect();
        let lead = Lead { tasks, results: CHUNKS_AHEAD };
        flat_map_in_order(
            &mut walkers,
            lead,
            |walker| top.start_piece(walker),
            Walker::finish_piece,
            join,
        )
    })
}

/// Proves the large subtrees on all threads, since those from the cache or from an earlier run are
/// in the table without their insides. Returns a subtree's work, and corrects it in the table.
fn prove_top(
    pool: &mut ThreadPool,
    position: &Position,
    goal: Goal,
    seen: &mut HashSet<ExactKey>,
) -> Written<f32> {
    let state = goal.question(*position).state();
    if goal.is_met(&state).is_some() || seen.contains(&ExactKey::of(position)) {
        return Ok(0.0);
    }
    let answer = walk::prove(pool, position, goal)?;
    let work = proof::work_on(pool.table(), &state);
    if work < SMALL_WORK || goal.horizon.is_some() {
        return Ok(work);
    }
    seen.insert(ExactKey::of(position));
    let mut inside = 0.0;
    for mv in
        position.legal_moves().filter(|&mv| answer.winning_move().is_none_or(|best| mv == best))
    {
        inside += prove_top(pool, &position.after(mv), goal, seen)?;
    }
    proof::store(pool.table(), &state, answer, work.max(inside));
    Ok(work.max(inside))
}

struct Counted<W: Write> {
    output: BufWriter<W>,
    form: Form,
    bytes: u64,
}

impl<W: Write> Counted<W> {
    fn check_size(&self, listed: usize) -> Written {
        let most =
            if self.form == Form::Compact { MAX_COMPACT_BYTES } else { MAX_CERTIFICATE_BYTES };
        let is_too_large = self.bytes > most || listed > MAX_POSITIONS;
        if is_too_large { Err(CertificateError::TooLarge) } else { Ok(()) }
    }
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.output.write(bytes).inspect(|&count| self.bytes += count as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
