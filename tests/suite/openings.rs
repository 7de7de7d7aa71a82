//! The tree of best lines, and the book from which it resumes.

use crate::helpers::{LAST_CELL, Row, Sandbox, project_file, rows};
use crate::reference::random_games;
use crate::searches::solver;
use uttt::{Opening, OpeningBook, OpeningQuery, Position, Rules};

fn openings(
    threads: usize,
    position: &Position,
    (plies, top): (u8, usize),
    nodes: u64,
) -> Vec<Opening> {
    let mut query = OpeningQuery::default();
    (query.plies, query.top, query.time, query.nodes) = (plies, top, None, Some(nodes));
    solver(threads).openings(position, &query, &mut OpeningBook::default()).unwrap()
}

fn nodes(row: &Row) -> u64 {
    row["nodes"].parse().unwrap()
}

#[test]
fn the_lines_of_an_endgame_are_proved_as_the_reference_has_them() {
    for (index, (game, position)) in
        Rules::ALL.iter().flat_map(|&rules| random_games(rules, 11).take(4)).enumerate()
    {
        let lines = openings(1 + index % 3, &position, (3, 2), 100_000_000);
        assert_eq!(lines[0].value, game.solve().0);
        for line in lines {
            let end = line.moves.iter().fold(game, |game, &mv| game.play(mv));
            assert_eq!(line.value, end.solve().0.for_opponent(), "{position:?} {:?}", line.moves);
        }
    }
}

#[test]
fn values_are_backed_up_and_close_lines_get_more_search() {
    let start = Position::start(Rules::Standard);
    let lines = openings(2, &start, (2, 81), 600_000);
    let first_moves: Vec<&Opening> = lines.iter().filter(|line| line.moves.len() == 1).collect();
    assert_eq!((first_moves.len(), lines.len()), (15, 15 + 102));
    assert_eq!(first_moves.iter().map(|line| start.images_of(line.mv)).sum::<usize>(), 81);
    assert!(first_moves.is_sorted_by(|one, other| one.estimate >= other.estimate));
    for pair in lines.windows(2).filter(|pair| pair[0].moves.len() == 1) {
        assert_eq!(pair[1].rank, 1);
        assert!((pair[0].estimate + pair[1].estimate - 1.0).abs() < 1e-9);
    }
    assert!(first_moves[0].nodes > 20 * first_moves[14].nodes.max(1000));
}

#[test]
fn a_second_run_goes_on_from_the_first_even_if_that_was_killed() {
    let sandbox = Sandbox::new();
    let run = |options: &str| {
        sandbox.run(&format!("openings --plies 2 --top 1 --format csv {options}"), &[]).rows()
    };
    let first = run("--nodes 300000");
    let book = sandbox.read_text("cache.bin.book");
    sandbox.write("cache.bin.book", format!("{book}standard 99999999 0.01 0000"));
    let again = run("--nodes 0");
    assert!(2 * nodes(&again[0]) > nodes(&first[0]) && nodes(&first[0]) > 50_000);
    assert!(nodes(&run("--nodes 900000")[0]) > nodes(&again[0]));
    assert_eq!(nodes(&run("--nodes 0 --no-cache")[0]), 0);
    assert_eq!(nodes(&run("--nodes 0 --rules tied-both")[0]), 0);
}

#[test]
fn a_book_of_version_1_still_opens_and_no_other_file_is_touched() {
    let sandbox = Sandbox::new();
    sandbox.write("book", std::fs::read(project_file("tests/samples/book-v1.txt")).unwrap());
    let lines = sandbox.run("openings --plies 1 --nodes 0 --book book --format csv", &[]).rows();
    assert_eq!((&*lines[0]["move"], nodes(&lines[0])), ("ee", 81_000));
    sandbox.write("notes", "my notes");
    sandbox.run("openings --book notes", &[]).says(2, "not a book of openings");
    assert_eq!(sandbox.read_text("notes"), "my notes");
    sandbox.run("openings --book book --output book", &[]).says(2, "names the book");
    sandbox.run("solve --nodes 0 --output book", &[]).says(2, "names the book");
    sandbox.run("openings --book cache.bin", &[]).says(2, "names the cache");
}

#[test]
fn every_form_tells_estimates_from_proofs() {
    let sandbox = Sandbox::new();
    let text = sandbox.run("openings --plies 2 --top 2 --nodes 0 --svg tree.svg", &[]).text();
    assert!(text.contains("├─ X ee  0.6") && text.contains("│  └─ O") && !text.contains("proved"));
    assert_eq!(sandbox.read_text("tree.svg").matches("stroke-dasharray").count(), 6);
    let text = sandbox.run("openings --svg tree.svg", &[LAST_CELL]).text();
    assert!(text.contains("└─ O ii  O wins (proved)"), "{text}");
    assert!(!sandbox.read_text("tree.svg").contains("stroke-dasharray"));
    let over = sandbox.run("openings --moves ii --format csv", &[LAST_CELL]).text();
    assert!(
        over.starts_with("moves,position,side,move,result,estimate,images")
            && rows(&over).is_empty()
    );
    sandbox.run("openings --plies 30 --top 9", &[]).says(2, "lower --plies or --top");
}

#[test]
fn one_line_to_the_end_of_the_game_settles_within_its_budget() {
    let lines = openings(1, &Position::start(Rules::Standard), (81, 1), 100_000);
    let last = lines.last().unwrap();
    assert!(lines.iter().all(|line| line.rank == 1));
    assert!(last.position.play(last.mv).unwrap().outcome().is_some());
}
