use super::endgame::Endgame;
use super::table::Entry;
use super::*;
use crate::Monitor;
use crate::eval::{InstructionSet, Networks};
use crate::game::{Answer, Key, Question, Side};
use crate::testing::{questions, random_positions, wins_within};
use fastrand::Rng;

fn random_key(rng: &mut Rng) -> Key {
    Key { place: rng.u64(..), check: rng.u64(..) }
}

#[test]
fn entries_survive_growth_and_not_clearing() {
    let (mut table, mut rng) = (Table::new(3 << 20).unwrap(), Rng::with_seed(1));
    let keys: Vec<Key> = (0..20).map(|_| random_key(&mut rng)).collect();
    let entry = |key: &Key| Entry { payload: key.check >> 24, work: 64.0 };
    for key in &keys {
        table.put(*key, entry(key));
        table.count_nodes(1 << 30, || false);
    }
    assert!(keys.iter().all(|key| table.get(*key) == Some(entry(key))));
    for bit in 0..64 {
        assert_eq!(table.get(Key { check: keys[0].check ^ 1 << bit, ..keys[0] }), None);
    }
    table.clear();
    for _ in 0..20 {
        assert!(keys.iter().all(|key| table.get(*key).is_none()));
        table.count_nodes(1 << 30, || false);
    }
}

#[test]
fn racing_threads_never_read_a_torn_entry() {
    let table = Table::new(1 << 16).unwrap();
    let race = |seed| {
        let (mut rng, mut hits) = (Rng::with_seed(seed), 0);
        for _ in 0..300_000 {
            // Few keys, all for one bucket.
            let key = Key { place: 0, ..random_key(&mut Rng::with_seed(rng.u64(..12))) };
            if let Some(entry) = table.get(key) {
                assert_eq!(entry.payload, key.check >> 24);
                hits += 1;
            }
            table.put(key, Entry { payload: key.check >> 24, work: rng.f32() * 9.0 });
            table.count_nodes(1, || false);
        }
        assert!(hits > 0);
    };
    std::thread::scope(|scope| (0..4).for_each(|seed| drop(scope.spawn(move || race(seed)))));
}

#[test]
fn the_endgame_search_agrees_with_a_plain_one_or_gives_up() {
    let mut endgame = Endgame::new(Networks::built_in().proof, InstructionSet::fastest());
    let (mut solved, mut given_up) = (0, 0);
    for (position, attacker, state) in questions(&random_positions(150)) {
        if state.cells_left() > 13 || state.foregone().is_some() {
            continue;
        }
        let (answer, nodes) = endgame.solve(&state, 12);
        assert!(nodes <= 12);
        let Some(answer) = answer else {
            given_up += 1;
            continue;
        };
        let checked = answer.winning_move().map_or(*position, |mv| position.play(mv).unwrap());
        let mover_succeeds =
            wins_within(&checked, attacker, 81) == (state.mover() == Side::Attacker);
        assert_eq!(mover_succeeds, answer != Answer::Fails, "{position:?} for {attacker}");
        solved += 1;
    }
    assert!(solved > 1000 && given_up > 10, "{solved} {given_up}");
}

#[test]
fn a_guided_proof_claims_only_true_wins() {
    let new_pool = || {
        ThreadPool::new(
            1,
            16 << 20,
            &Networks::built_in(),
            InstructionSet::fastest(),
            Monitor::default(),
        )
        .unwrap()
    };
    let (mut guided, mut plain, mut wins, mut handovers) = (new_pool(), new_pool(), 0, 0);
    for (position, attacker, state) in questions(&random_positions(6)) {
        if state.cells_left() != 43 || state.foregone().is_some() {
            continue;
        }
        let question = Question { position: *position, attacker };
        let (start, budget) =
            (guided.meter.nodes(), Budget::UNLIMITED.at_most(guided.meter.nodes(), 500_000));
        if guided::prove_win(&mut guided, question, None, budget) == Ok(true) {
            let answer = proof::prove(&mut plain, question, None, Budget::UNLIMITED).unwrap();
            assert_eq!(answer != Answer::Fails, state.mover() == Side::Attacker, "{position:?}");
            wins += 1;
            handovers += usize::from(guided.meter.nodes() - start > 30_000);
        }
    }
    assert!(wins > 3 && handovers > 0, "{wins} {handovers}");
}

/// With no head start for the first thread, helpers join even the searches that are small enough
/// for a plain one to check.
#[test]
fn helpers_search_and_agree_with_a_plain_search() {
    let positions = random_positions(120);
    let cases: Vec<_> = questions(&positions)
        .filter(|(_, _, state)| {
            (14..=15).contains(&state.cells_left()) && state.foregone().is_none()
        })
        .map(|(&position, attacker, _)| {
            (Question { position, attacker }, wins_within(&position, attacker, 81))
        })
        .collect();
    let new_pool = |threads| {
        let (networks, fastest) = (Networks::built_in(), InstructionSet::fastest());
        let mut pool =
            ThreadPool::new(threads, 1 << 20, &networks, fastest, Monitor::default()).unwrap();
        pool.solo_nodes = 0;
        pool
    };
    let mut alone = new_pool(1);
    for &(question, wins) in &cases {
        let answer = proof::prove(&mut alone, question, None, Budget::UNLIMITED).unwrap();
        assert_eq!(question.is_won_by_attacker(answer), wins, "{question:?}");
    }
    for threads in [2, 3, 8] {
        let mut pool = new_pool(threads);
        let mut helped = [0; 2];
        for (caller_rests, &(question, wins)) in
            [true, false].into_iter().flat_map(|it| std::iter::repeat(it).zip(&cases))
        {
            pool.caller_rests = caller_rests;
            let by_helpers = |pool: &ThreadPool| pool.nodes_by_thread()[1..].iter().sum::<u64>();
            pool.clear_table();
            let before = by_helpers(&pool);
            let answer = proof::prove(&mut pool, question, None, Budget::UNLIMITED).unwrap();
            assert_eq!(question.is_won_by_attacker(answer), wins, "{question:?}");
            pool.clear_table();
            let between = by_helpers(&pool);
            let found =
                alpha_beta::search(&mut pool, &question.state(), 81, Budget::UNLIMITED).unwrap();
            assert_eq!(found.0 == alpha_beta::Reach::Wins, wins, "{question:?}");
            helped[0] += usize::from(caller_rests && between > before);
            helped[1] += usize::from(caller_rests && by_helpers(&pool) > between);
        }
        // The static rules answer a few with no node.
        assert!(helped.iter().all(|&count| count >= 100), "{threads} threads: {helped:?}");
    }
}

#[test]
fn a_doubling_that_is_broken_off_goes_on_where_it_was() {
    let (table, mut rng) = (Table::new(8 << 20).unwrap(), Rng::with_seed(1));
    let keys: Vec<Key> = (0..20).map(|_| random_key(&mut rng)).collect();
    let entry = Entry { payload: 1, work: 64.0 };
    for &key in &keys {
        table.put(key, entry);
    }
    let looks = std::cell::Cell::new(0);
    for _ in 0..200 {
        // Each call has time for one stretch.
        let first = looks.get();
        table.count_nodes(1 << 30, || looks.replace(looks.get() + 1) > first);
        assert!(keys.iter().all(|&key| table.get(key) == Some(entry)));
    }
    table.count_nodes(1, || unreachable!("the table has reached its full size"));
}
