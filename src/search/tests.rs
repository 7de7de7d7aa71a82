use super::endgame::Endgame;
use super::table::Entry;
use super::*;
use crate::eval::{InstructionSet, Networks};
use crate::game::{ATTACKER, Key};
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
        let mover_succeeds = wins_within(&checked, attacker, 81) == (state.mover() == ATTACKER);
        assert_eq!(mover_succeeds, answer != Answer::Fails, "{position:?} for {attacker}");
        solved += 1;
    }
    assert!(solved > 1000 && given_up > 10, "{solved} {given_up}");
}

#[test]
fn a_guided_proof_claims_only_true_wins() {
    let new_team = || {
        Team::new(1, 16 << 20, Networks::built_in(), InstructionSet::fastest(), Monitor::default())
            .unwrap()
    };
    let (mut guided, mut plain, mut wins, mut handovers) = (new_team(), new_team(), 0, 0);
    for (position, attacker, state) in questions(&random_positions(6)) {
        if state.cells_left() != 43 || state.foregone().is_some() {
            continue;
        }
        let (start, limit) = (guided.nodes(), Limit::NONE.at_most(guided.nodes(), 500_000));
        if guided::prove_win(&mut guided, position, attacker, None, limit) == Ok(true) {
            let answer = proof::prove(&mut plain, position, attacker, None, Limit::NONE).unwrap();
            assert_eq!(answer != Answer::Fails, state.mover() == ATTACKER, "{position:?}");
            wins += 1;
            handovers += usize::from(guided.nodes() - start > 30_000);
        }
    }
    assert!(wins > 3 && handovers > 0, "{wins} {handovers}");
}
