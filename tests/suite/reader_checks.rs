//! What must hold for any bytes that reach a reader. Shared by the fuzzer and the property tests.

use std::ops::ControlFlow;
use uttt::{
    Cache, Game, Monitor, MoveNotation, Notation, Player, Query, Reader, Rules, Settings, Solver,
    Square,
};

fn solver() -> Solver {
    let mut settings = Settings::default();
    settings.threads = 1;
    settings.memory = Some(1 << 20);
    Solver::new(&settings).unwrap()
}

fn within(nodes: u64) -> Query {
    let mut query = Query::default();
    query.nodes = Some(nodes);
    query
}

/// Whatever is read as a position can be played on, and reads back from every notation that holds it.
pub fn notation(options: u8, bytes: &[u8]) {
    let options = usize::from(options);
    let mut reader = Reader::new(Rules::ALL[options % 4]);
    reader.numbers = MoveNotation::ALL.get(options / 4 % 32).copied();
    reader.board = (options >= 128).then(|| Square::new(options % 10));
    let text = &String::from_utf8_lossy(bytes);
    games(reader, text);
    let Ok(position) = reader.position(text) else { return };
    assert_eq!(position.legal_moves().count() == 0, position.outcome().is_some());
    assert!(position.legal_moves().all(|mv| position.play(mv).is_ok()));
    let plain = Reader::new(position.rules());
    for notation in [Notation::Native, Notation::Fen, Notation::UtttOrg, Notation::UtttAi] {
        if let Ok(text) = position.to_notation(notation) {
            assert_eq!(plain.position(&text), Ok(position), "{text}");
        }
    }
    if let Ok(grid) = position.to_notation(Notation::Grid) {
        let mut reader = plain;
        reader.board = Some(position.forced_board());
        reader.first = Some(if grid.matches('O').count() > grid.matches('X').count() {
            Player::O
        } else {
            Player::X
        });
        assert_eq!(reader.position(&grid).unwrap().to_notation(Notation::Grid), Ok(grid));
    }
}

/// Every game that comes of a text is legal, and a list's items are in order and apart.
fn games(reader: Reader, text: &str) {
    let check = |game: &Game| {
        let saved = Reader::default().read_game(&game.to_string()).unwrap();
        assert_eq!(
            (saved.start(), saved.moves(), saved.name(Player::X)),
            (game.start(), game.moves(), game.name(Player::X))
        );
    };
    for reading in reader.read_all(text) {
        match reading {
            Ok(reading) => check(&reading.game),
            Err(error) => error
                .slip()
                .iter()
                .flat_map(|slip| slip.repairs.iter().take(3))
                .for_each(|repair| check(&repair.game)),
        }
    }
    let items = reader.split_list(text);
    assert!(
        items.iter().all(|item| !item.is_empty())
            && items.windows(2).all(|pair| pair[0].end <= pair[1].start),
        "{items:?}"
    );
}

/// Whatever the checker accepts is true.
pub fn certificate(bytes: &[u8]) {
    if let Ok(claim) = uttt::verify(bytes) {
        let found = solver().solve(&claim.position, &within(20_000)).value;
        assert!(found.and(claim.value).is_some(), "{claim:?}, but {found}");
        if let Some((attacker, plies)) = claim.delay {
            let is_mover = attacker == claim.position.side_to_move();
            let ask = if is_mover { uttt::Ask::Win } else { uttt::Ask::Loss };
            let query = within(20_000).with_ask(ask).with_within(plies);
            assert_ne!(solver().solve(&claim.position, &query).within, Some(true), "{claim:?}");
        }
    }
}

/// Any file is refused untouched, or can be read, solved with and saved to. Mending the checksums
/// lets forged contents reach the code behind them.
pub fn cache(mend_checksums: bool, bytes: &[u8]) {
    let mut bytes = bytes.to_vec();
    for block in bytes.chunks_exact_mut(4096).skip(1).filter(|_| mend_checksums) {
        let checksum = crc32fast::hash(&block[4..]);
        block[..4].copy_from_slice(&checksum.to_le_bytes());
    }
    let folder = tempfile::TempDir::new().unwrap();
    let path = folder.path().join("cache");
    std::fs::write(&path, &bytes).unwrap();
    let Ok(cache) = Cache::open(&path, &Monitor::default()) else {
        assert_eq!(std::fs::read(&path).unwrap(), bytes);
        return;
    };
    let mut entries = vec![];
    cache.read_all(|entry| {
        entries.push(entry);
        ControlFlow::Continue(())
    });
    let mut solver = solver();
    solver.replace_cache(Some(cache));
    for entry in entries.iter().step_by(entries.len() / 6 + 1) {
        let solution = solver.solve(&entry.position, &within(200));
        assert!(
            solution
                .line
                .iter()
                .try_fold(entry.position, |position, &mv| position.play(mv))
                .is_ok()
        );
        solver.analyze(&entry.position, &within(50));
    }
    solver.cache().unwrap().save().unwrap();
}
