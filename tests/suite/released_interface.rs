//! A program written against the released library. It names every public item with its exact type,
//! so it stops compiling if one is removed or changed. Add to it at each release; change nothing.

use std::collections::HashSet;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{ControlFlow, RangeInclusive};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;
#[allow(clippy::wildcard_imports)]
use uttt::*;

/// Compiles only if each expression has the type after it.
macro_rules! typed {
    ($($value:expr => $type:ty;)*) => { $(let _: $type = $value;)* };
}

/// Compiles only if each type meets the bound.
macro_rules! each {
    ($bound:path: $($type:ty),*) => {{
        const fn meets<T: $bound>() {}
        $(meets::<$type>();)*
    }};
}

trait Plain: Clone + Debug + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}
impl<T: Clone + Debug + PartialEq + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Plain for T {}

const _: () = {
    each!(Plain: Player, Square, Move, Position, Rules, Outcome, BoardStatus, Value, IllegalMove, ImpossiblePosition);
    each!(Plain: Notation, NumberedMoves, NotationError, Ask, Engine, Query, Solution, Job, Report, JobError);
    each!(Plain: CacheEntry, CacheHealth, Claim, Distinct, MoveAnalysis, PerftError, Policy, Simulation, Turn, Verdict);
    each!(Copy: Player, Square, Move, Position, Rules, Outcome, BoardStatus, Value, IllegalMove, Notation, Reader);
    each!(Copy: NumberedMoves, Ask, Engine, Query, CacheEntry, CacheHealth, Claim, Distinct, PerftError, Policy, Verdict);
    each!(Eq: Player, Square, Move, Position, Rules, Outcome, BoardStatus, Value, IllegalMove, ImpossiblePosition, Notation);
    each!(Eq: NumberedMoves, NotationError, Ask, Engine, Query, Job, JobError, CacheEntry, CacheHealth, Claim, Distinct);
    each!(Eq: PerftError, Policy, Verdict);
    each!(Hash: Player, Square, Move, Position, Rules, Outcome, BoardStatus, Value);
    each!(Ord: Square, Move);
    each!(Default: Rules, Value, Reader, Monitor, Ask, Engine, Query, Settings, Distinct, Policy, Simulation);
    each!(Display: Player, Square, Move, Position, Rules, Value, Job, Report, Verdict);
    each!(FromStr<Err = NotationError>: Position, Rules, Value, Move);
    each!(FromStr<Err = JobError>: Job, Report);
    each!(Error: IllegalMove, ImpossiblePosition, NotationError, CacheError, CertificateError, SettingsError, JobError, PerftError);
    each!(From<std::io::Error>: CertificateError, SettingsError);
    each!(From<ImpossiblePosition>: NotationError);
    each!(Clone: Monitor, Settings);
    each!(Debug: Monitor, Settings, Reader);
    each!(UnwindSafe: Monitor, Settings, Reader);
    each!(Send: Solver, Cache, Monitor, Settings, ProofTree<'static>, Perft, Census, Sampler, CacheError, CertificateError, SettingsError);
    each!(Sync: Solver, Cache, Monitor, Settings, ProofTree<'static>, Perft, Census, Sampler, CacheError, CertificateError, SettingsError);
    each!(Iterator<Item = Position>: Sampler);
};

type Noted<T> = Result<T, NotationError>;
type Started<T> = Result<T, SettingsError>;

/// These may be called in constants, and stay so.
const fn constants(position: &Position, solver: &Solver, tree: &ProofTree, sampler: &Sampler) {
    let Some(square) = Square::new(4) else { return };
    let mv = Move::new(square, square);
    typed! {
        Position::start(Rules::Open) => Position;
        position.rules().name() => &'static str;
        position.side_to_move().opponent() => Player;
        position.forced_board() => Option<Square>;
        position.is_filled(mv) => bool;
        (mv.board().index(), mv.cell()) => (usize, Square);
        (Value::Win.name(), Value::Win.is_exact(), Value::Win.for_opponent()) => (&'static str, bool, Value);
        (solver.cache(), solver.instruction_set()) => (Option<&Cache>, &'static str);
        (tree.jobs_done(), tree.jobs_out(), sampler.capacity()) => (u64, usize, usize);
        (Rules::ALL, MAX_CERTIFICATE_BYTES, Settings::MAX_THREADS) => (&'static [Rules], u64, usize);
        (Cache::FORMAT_VERSION, Cache::BYTE_LIMIT) => (u32, u64);
    }
}

#[allow(clippy::type_complexity)]
const _: () = {
    typed! {
        Square::from_letter => fn(char) -> Option<Square>;
        Move::algebraic => fn(Move) -> String;
        Value::and => fn(Value, Value) -> Option<Value>;
        Position::ply => fn(&Position) -> Option<u32>;
        Position::mark => fn(&Position, Move) -> Option<Player>;
        Position::board_status => fn(&Position, Square) -> BoardStatus;
        Position::outcome => fn(&Position) -> Option<Outcome>;
        Position::cells_left => fn(&Position) -> u32;
        Position::play => fn(&Position, Move) -> Result<Position, IllegalMove>;
        Position::with_forced_board => fn(&Position, Option<Square>) -> Result<Position, ImpossiblePosition>;
        Position::to_notation => fn(&Position, Notation) -> Noted<String>;
        Reader::new => fn(Rules) -> Reader;
        Reader::position => fn(&Reader, &str) -> Noted<Position>;
        Reader::game => fn(&Reader, &str) -> Noted<(Position, Vec<Move>)>;
        Reader::moves => fn(&Reader, &Position, &str) -> Noted<Vec<Move>>;
        Reader::play => fn(&Reader, &Position, &str) -> Noted<Position>;
        Monitor::nodes => fn(&Monitor) -> u64;
        [Monitor::interrupt, Monitor::resume] => [fn(&Monitor); 2];
        Monitor::is_interrupted => fn(&Monitor) -> bool;
        Cache::open => fn(PathBuf, &Monitor) -> Result<Cache, CacheError>;
        Cache::save => fn(&Cache) -> Result<(), CacheError>;
        Cache::take_warnings => fn(&Cache) -> Vec<String>;
        Cache::close => fn(Cache) -> Vec<String>;
        Cache::read_all => fn(&Cache, fn(CacheEntry) -> ControlFlow<()>) -> CacheHealth;
        Cache::merge => fn(&Cache, &[PathBuf]) -> Result<(), CacheError>;
        verify => fn(std::fs::File) -> Result<Claim, CertificateError>;
        Solution::best_move => fn(&Solution) -> Option<Move>;
        Solver::new => fn(&Settings) -> Started<Solver>;
        Solver::replace_cache => fn(&mut Solver, Option<Cache>) -> Option<Cache>;
        Solver::solve => fn(&mut Solver, &Position, &Query) -> Solution;
        Solver::analyze => fn(&mut Solver, &Position, &Query) -> Vec<MoveAnalysis>;
        Solver::review => fn(&mut Solver, &Position, &[Move], &Query) -> Result<Vec<Turn>, IllegalMove>;
        Solver::choose_move => fn(&mut Solver, &Position, &Query, fn(&Solution)) -> Solution;
        Solver::new_game => fn(&mut Solver);
        Solver::write_certificate => fn(&mut Solver, &Position, Value, Vec<u8>) -> Result<(), CertificateError>;
        Solver::work => fn(&mut Solver, &Job) -> Report;
        Solver::proof_tree => for<'a> fn(&'a mut Solver, &Position, Ask, u64) -> ProofTree<'a>;
        ProofTree::next_job => fn(&mut ProofTree<'static>) -> Option<Job>;
        ProofTree::take_splits => fn(&mut ProofTree<'static>) -> Vec<Report>;
        ProofTree::record => fn(&mut ProofTree<'static>, &Report) -> Result<(), JobError>;
        ProofTree::save => fn(&mut ProofTree<'static>);
        ProofTree::withdraw_needless => fn(&mut ProofTree<'static>) -> Vec<Job>;
        ProofTree::solution => fn(&mut ProofTree<'static>) -> Solution;
        [Perft::new, Perft::without_hashing] => [fn(&Settings) -> Started<Perft>; 2];
        Perft::count => fn(&Perft, &Position, u8) -> Result<u128, PerftError>;
        Census::new => fn(&Position, &Settings) -> Started<Census>;
        Census::next_ply => fn(&mut Census) -> Result<Distinct, PerftError>;
        Sampler::new => fn(Rules, RangeInclusive<u8>, Policy, u64, &Settings) -> Started<Sampler>;
        Simulation::run => fn(&Position, u64, Policy, u64, &Settings) -> Started<Simulation>;
        Simulation::plies => fn(&Simulation) -> u64;
        Simulation::possible_games => fn(&Simulation) -> Option<(f64, f64)>;
        Turn::played_analysis => fn(&Turn) -> Option<&MoveAnalysis>;
        Turn::verdict => fn(&Turn) -> Verdict;
        constants => fn(&Position, &Solver, &ProofTree, &Sampler);
        fields => fn(Reader, Query, Settings, Turn, Simulation);
        records => fn(CacheEntry, CacheHealth, Claim, Distinct);
        errors => fn(CacheError, CertificateError, SettingsError, PerftError);
    }
};

#[allow(clippy::option_option, clippy::type_complexity)]
fn fields(reader: Reader, query: Query, settings: Settings, turn: Turn, games: Simulation) {
    let MoveAnalysis { mv, solution, is_best, .. } = turn.moves[0].clone();
    typed! {
        (reader.rules, reader.first, reader.numbers, reader.board) => (Rules, Option<Player>, Option<NumberedMoves>, Option<Option<Square>>);
        (query.time, query.nodes, query.depth) => (Option<Duration>, Option<u64>, Option<u8>);
        (query.engine, query.ask, query.distance) => (Engine, Ask, bool);
        (settings.threads, settings.memory, settings.monitor) => (usize, Option<u64>, Monitor);
        [settings.certificates, settings.portable] => [bool; 2];
        turn.holding_moves().collect() => Vec<Move>;
        (turn.position, turn.value, turn.estimate, turn.moves, turn.played) => (Position, Value, f64, Vec<MoveAnalysis>, Option<Move>);
        (mv, is_best, solution.value, solution.plies, solution.estimate) => (Move, bool, Value, Option<u8>, f64);
        (solution.line, solution.depth, solution.nodes) => (Vec<Move>, Option<u8>, u64);
        ([games.games, games.x_wins, games.o_wins, games.draws, games.ended_by_line], games.lengths) => ([u64; 5], Vec<u64>);
    }
}

fn records(entry: CacheEntry, health: CacheHealth, claim: Claim, distinct: Distinct) {
    typed! {
        (entry.position, entry.value, entry.best_move, entry.plies, entry.nodes) => (Position, Value, Option<Move>, Option<u8>, u64);
        (health.damaged, health.impossible_entries, claim.position, claim.value) => (bool, u64, Position, Value);
        [distinct.positions, distinct.classes] => [u64; 2];
    }
}

fn errors(
    cache: CacheError,
    certificate: CertificateError,
    settings: SettingsError,
    perft: PerftError,
) {
    let (path, failure) = (PathBuf::new, || std::io::Error::other(""));
    typed! {
        [cache, CacheError::Io { path: path(), source: failure() }, CacheError::Foreign(path()), CacheError::Full(path()),
            CacheError::Newer { path: path(), version: 2u32 }, CacheError::Contradiction { count: 1u64, first: String::new() }] => [_; 6];
        [certificate, CertificateError::Io(failure()), CertificateError::Invalid { line: 1u64, reason: String::new() },
            CertificateError::TooLarge, CertificateError::Unproved, CertificateError::Interrupted] => [_; 6];
        [settings, SettingsError::Threads(0usize), SettingsError::TooMuchMemory { asked: 2u64, installed: 1u64 },
            SettingsError::TooLittleMemory(1u64), SettingsError::Refused(failure())] => [_; 5];
        [perft, PerftError::Overflow, PerftError::OutOfMemory { needed: 1u64 }, PerftError::Interrupted] => [_; 4];
    }
}

#[test]
fn enums_keep_their_variants_and_numbers() {
    let (a, x) = (Square::all().next().unwrap(), Player::X);
    let _ = [
        IllegalMove::GameOver,
        IllegalMove::WrongBoard(x, a),
        IllegalMove::ClosedBoard(a),
        IllegalMove::Taken,
    ];
    // These four are exhaustive, so a new variant would break a user's `match`.
    let _ = |(Player::X | Player::O)| ();
    let _ = |(Outcome::Win(_) | Outcome::Draw)| ();
    let _ = |(BoardStatus::Undecided | BoardStatus::Won(_) | BoardStatus::Tied)| ();
    let _ = |(Value::Win
             | Value::Draw
             | Value::Loss
             | Value::AtLeastDraw
             | Value::AtMostDraw
             | Value::Unknown)| ();
    macro_rules! numbered {
        ($($type:ident: $($variant:ident)*;)*) => { $(assert!([$($type::$variant as usize),*].iter().copied().eq(0..[$($type::$variant),*].len()));)* };
    }
    numbered! {
        Player: X O;
        Value: Win Draw Loss AtLeastDraw AtMostDraw Unknown;
        Rules: Standard TiedBoth MostBoards Open;
        Notation: Native Fen UtttOrg UtttAi Grid;
        NumberedMoves: Index RowColumn;
        Engine: Auto AlphaBeta Proof;
        Ask: Result Win Loss;
        Policy: Random Engine;
        Verdict: Ok Dubious Blunder;
    }
    // The moves borrow nothing of their position.
    let moves = Position::start(Rules::Standard).legal_moves();
    assert_eq!(moves.collect::<HashSet<Move>>().len(), 81);
}

#[test]
fn readings_and_names_keep_their_types() {
    type Remarks = Vec<String>;
    typed! {
        Reader::read => fn(&Reader, &str) -> Noted<Reading>;
        Reader::read_all => fn(&Reader, &str) -> Vec<Noted<Reading>>;
        Reader::read_on => fn(&Reader, Reading, &str) -> Noted<Reading>;
        Reader::whole_game => fn(&Reader, Game) -> Noted<Game>;
        Reader::split_list => fn(&Reader, &str) -> Vec<std::ops::Range<usize>>;
        Reader::stands_alone => fn(&Reader, &str) -> bool;
        Reader::default().side => Option<Player>;
        Settings::default().guide_network => Option<PathBuf>;
        MoveNotation::write => fn(MoveNotation, &Position, &[Move]) -> String;
        Game::name => fn(&Game, Player) -> Option<&str>;
        Game::set_name => fn(&mut Game, Player, &str);
        NotationError::slip => fn(&NotationError) -> Option<&Slip>;
        render::review_text_in => fn(&[Turn], MoveNotation) -> String;
        |Reading { game, notation, notes, warnings, .. }| (game, notation, notes, warnings)
            => fn(Reading) -> (Game, Option<Notation>, Remarks, Remarks);
        |Slip { game, repairs, .. }| (game, repairs) => fn(Slip) -> (Game, Vec<Repair>);
        |Repair { change, game, .. }| (change, game) => fn(Repair) -> (String, Game);
    }
    assert_eq!(NumberedMoves::Index, MoveNotation::Index);
}
