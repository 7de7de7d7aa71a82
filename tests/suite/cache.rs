//! The cache through the command line, and under faults.

use crate::helpers::{DRAWN, HARD, LAST_CELL, LOST, Row, Sandbox, project_file, rows, table};
use std::collections::BTreeSet;

const SOLVE: &str = "solve --format csv --threads 1";

fn nodes(row: &Row) -> u64 {
    row["nodes"].parse().unwrap()
}

/// Changes the first record of the first block from a win to a loss, with a valid checksum.
fn forge(bytes: &mut [u8]) {
    let block = &mut bytes[4096..8192];
    assert_eq!(block[54], 1);
    block[54] = 3;
    let checksum = crc32fast::hash(&block[4..]);
    block[..4].copy_from_slice(&checksum.to_le_bytes());
}

#[test]
fn a_second_run_and_a_mirror_image_search_nothing() {
    let sandbox = Sandbox::new();
    let cold = sandbox.run(SOLVE, &[DRAWN]).row();
    let warm = sandbox.run(SOLVE, &[DRAWN]).row();
    assert!(nodes(&cold) > 0 && nodes(&warm) == 0);
    assert!(["result", "best_move", "line"].iter().all(|&column| cold[column] == warm[column]));
    // Read backwards, the boards and the cells are turned by half a circle.
    let turned: Vec<String> = DRAWN.split(';').map(|field| field.chars().rev().collect()).collect();
    let mirrored = sandbox.run(SOLVE, &[&turned.join(";")]).row();
    let turn = |c: char| if c == ' ' { c } else { char::from(b'a' + b'i' - c as u8) };
    assert_eq!(
        (nodes(&mirrored), mirrored["line"].chars().map(turn).collect::<String>()),
        (0, cold["line"].clone())
    );
    assert!(nodes(&sandbox.run(&format!("{SOLVE} --rules most-boards"), &[DRAWN]).row()) > 0);
    assert_eq!(
        sandbox.run(&format!("{SOLVE} --ask win"), &[DRAWN]).row()["result"],
        "at-most-draw"
    );
}

#[test]
fn a_second_analysis_searches_nothing() {
    let sandbox = Sandbox::new();
    let searched = || {
        sandbox
            .run("analyze --format csv --distance", &[LOST])
            .rows()
            .iter()
            .map(nodes)
            .sum::<u64>()
    };
    assert!(searched() > 0);
    assert_eq!(searched(), 0);
}

#[test]
fn a_stopped_search_resumes_with_either_engine() {
    for engine in ["proof", "alpha-beta"] {
        let sandbox = Sandbox::new();
        let solve = |options: String| {
            sandbox.run(&format!("{SOLVE} --ask loss --engine {engine} {options}"), &[HARD]).row()
        };
        let cold = nodes(&solve("--no-cache --time none".into()));
        assert!(!sandbox.path().join("cache.bin").exists());
        let slices: Vec<String> =
            (0..12).map(|_| solve(format!("--nodes {}", cold / 3))["result"].clone()).collect();
        assert_eq!([&slices[0], &slices[11]], ["unknown", "at-least-draw"], "{engine}");
        assert!(!sandbox.path().join("cache.bin.resume").exists());
        assert!(sandbox.run("cache check --sample 30", &[]).text().contains(" 0 wrong"));
    }
}

#[test]
fn a_resumed_search_gives_the_true_result_and_a_damaged_one_is_ignored() {
    let sandbox = Sandbox::new();
    let suite = table("data/solve-suite.csv");
    let mut resumed = 0;
    for (index, known) in
        suite.iter().take(80).enumerate().filter(|(_, row)| row["prototype_nodes"].len() == 6)
    {
        sandbox.run(&format!("{SOLVE} --nodes 9000"), &[&known["position"]]).row();
        for file in std::fs::read_dir(sandbox.path().join("cache.bin.resume")).into_iter().flatten()
        {
            let path = file.unwrap().path();
            let mut bytes = std::fs::read(&path).unwrap();
            // The root's note becomes "solved: the mover fails".
            if index % 2 == 0 {
                bytes[36..38].copy_from_slice(&[0, 255]);
            }
            std::fs::write(path, bytes).unwrap();
            resumed += 1;
        }
        assert_eq!(sandbox.run(SOLVE, &[&known["position"]]).row()["result"], known["result"]);
    }
    assert!(resumed >= 4);
}

#[test]
fn a_depth_bounds_the_distance_of_a_cached_win() {
    let sandbox = Sandbox::new();
    sandbox.run(SOLVE, &[LOST]).row();
    let row = sandbox.run(&format!("{SOLVE} --depth 2 --distance"), &[LOST]).row();
    assert_eq!([&row["result"], &row["plies"]], ["loss", ""]);
    sandbox.run("cache check --cache typo.bin", &[]).says(2, "no such file");
}

#[test]
fn foreign_and_newer_files_are_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run(SOLVE, &[LOST]).row();
    let mut newer = sandbox.read("cache.bin");
    newer[16] = 2;
    for (bytes, message) in
        [(newer, "format version 2"), (b"my notes".to_vec(), "not a uttt cache")]
    {
        sandbox.write("other", &bytes);
        for command in [
            "solve --nodes 9 --cache other",
            "cache info --cache other",
            "cache merge other",
            "cache merge cache.bin --cache other",
        ] {
            sandbox.run(command, &[]).says(1, message);
            assert_eq!(sandbox.read("other"), bytes);
        }
    }
}

#[test]
fn damage_warns_fails_the_check_and_changes_no_answer() {
    let sandbox = Sandbox::new();
    sandbox.run(SOLVE, &[LOST]).row();
    sandbox.run(SOLVE, &[DRAWN]).row();
    let mut bytes = sandbox.read("cache.bin");
    bytes[4096 + 54] ^= 2;
    sandbox.write("cache.bin", bytes);
    sandbox.run("cache check", &[]).says(1, "damaged");
    for (position, result, is_kept) in [(DRAWN, "draw", true), (LOST, "loss", false)] {
        let run = sandbox.run(SOLVE, &[position]);
        run.says(0, "cut or damaged");
        let row = &rows(&run.stdout)[0];
        assert_eq!((row["result"].as_str(), nodes(row) == 0), (result, is_kept));
    }
    sandbox.run("cache check", &[]).text();
}

#[test]
fn check_finds_a_wrong_entry_and_merge_reports_the_contradiction() {
    let sandbox = Sandbox::new();
    sandbox.run(SOLVE, &[LAST_CELL]).row();
    let good = sandbox.read("cache.bin");
    let mut forged = good.clone();
    forge(&mut forged);
    sandbox.write("forged", forged);
    sandbox.run("cache check --cache forged", &[]).says(1, "is wrong");
    sandbox.run("cache merge forged", &[]).says(1, "contradict each other on 1 position");
    assert_eq!(sandbox.read("cache.bin"), good);
}

#[test]
fn merged_caches_hold_both_and_their_export_solves_to_the_same() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{SOLVE} --cache one"), &[LOST]).row();
    let open = crate::reference::random_games(uttt::Rules::Open, 25).next().unwrap().1.to_string();
    sandbox.run(&format!("{SOLVE} --cache two --rules open"), &[&open]).row();
    sandbox.run("cache merge one two", &[]).text();
    let entries = |cache: &str| {
        sandbox.run("cache info --format csv --cache", &[cache]).row()["entries"]
            .parse::<usize>()
            .unwrap()
    };
    assert_eq!(entries("cache.bin"), entries("one") + entries("two"));
    sandbox.run("cache export --output all.csv", &[]).text();
    let exported = rows(&sandbox.read_text("all.csv"));
    let solved = sandbox.run("solve --no-cache --input all.csv --format csv", &[]).rows();
    assert_eq!((exported.len(), solved.len()), (entries("cache.bin"), entries("cache.bin")));
    assert!(exported.iter().any(|row| row["position"].contains('*')));
    for (exported, solved) in exported.iter().zip(&solved) {
        assert!(
            ["position", "rules", "result"]
                .iter()
                .all(|&column| exported[column] == solved[column])
        );
    }
}

#[test]
fn version_1_still_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("cache.bin", std::fs::read(project_file("tests/samples/cache-v1.bin")).unwrap());
    assert_eq!(sandbox.run("cache export", &[]).rows(), table("tests/samples/cache-v1.csv"));
    assert_eq!(nodes(&sandbox.run(SOLVE, &[DRAWN]).row()), 0);
    sandbox.run(SOLVE, &[LAST_CELL]).row();
    assert!(
        sandbox.run("cache check --sample 1000", &[]).text().contains(" 0 wrong, 0 not finished")
    );
}

#[test]
fn two_processes_both_keep_their_results() {
    let sandbox = Sandbox::new();
    let positions: BTreeSet<String> = crate::reference::random_games(uttt::Rules::Standard, 30)
        .take(12)
        .map(|game| game.1.to_string())
        .collect();
    std::thread::scope(|scope| {
        for position in &positions {
            scope.spawn(|| sandbox.run(SOLVE, &[position]).row());
        }
    });
    assert!(positions.iter().all(|position| nodes(&sandbox.run(SOLVE, &[position]).row()) == 0));
}

#[test]
fn a_cache_that_cannot_be_written_only_warns() {
    let sandbox = Sandbox::new();
    sandbox.write("file", "");
    // Permissions do not bind root, but these obstacles do.
    std::fs::create_dir(sandbox.path().join("cache.bin.lock")).unwrap();
    for cache in ["cache.bin", "file/cache.bin"] {
        let run = sandbox.run(&format!("{SOLVE} --cache {cache}"), &[LOST]);
        run.says(0, "warning");
        assert_eq!(rows(&run.stdout)[0]["result"], "loss");
    }
}

#[cfg(unix)]
mod unix {
    use super::{DRAWN, LOST, SOLVE, Sandbox, nodes, rows};
    use crate::helpers::Run;
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Child, Command, Stdio};
    use std::time::Duration;

    fn spawn(mut command: Command) -> Child {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    fn signal(child: &Child, name: &str) {
        assert!(
            Command::new("sh")
                .arg("-c")
                .arg(format!("kill -{name} {}", child.id()))
                .status()
                .unwrap()
                .success()
        );
    }

    fn wait_for_a_save(sandbox: &Sandbox) {
        let has_entries = || sandbox.run("cache info --format csv", &[]).row()["entries"] != "0";
        assert!((0..1200).any(|_| {
            std::thread::sleep(Duration::from_millis(100));
            has_entries()
        }));
    }

    #[test]
    fn a_full_disk_only_warns_and_harms_nothing() {
        let sandbox = Sandbox::new();
        sandbox.run(SOLVE, &[DRAWN]).row();
        let before = sandbox.read("cache.bin");
        // In blocks of 512 bytes: room for a part of the next save.
        let script = format!(
            "ulimit -f {}; exec \"$0\" {SOLVE} --cache cache.bin '{LOST}'",
            before.len() / 512 + 1
        );
        let output = Command::new("sh")
            .current_dir(sandbox.path())
            .args(["-c", &script, env!("CARGO_BIN_EXE_uttt")])
            .output();
        let run = Run::of(output.unwrap());
        run.says(0, "not being saved");
        assert_eq!(rows(&run.stdout)[0]["result"], "loss");
        assert_eq!(sandbox.read("cache.bin"), before);
    }

    #[test]
    fn a_killed_process_has_saved_as_it_went() {
        let sandbox = Sandbox::new();
        let mut child = spawn(sandbox.command("solve --input -", &[]));
        writeln!(child.stdin.as_ref().unwrap(), "{DRAWN}").unwrap();
        wait_for_a_save(&sandbox);
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(nodes(&sandbox.run(SOLVE, &[DRAWN]).row()), 0);
    }

    #[test]
    fn an_interrupted_search_prints_what_it_knows() {
        let suite = crate::helpers::table("data/solve-suite.csv");
        let early = suite.iter().find(|row| row["tier"] == "20").unwrap();
        for name in ["INT", "TERM"] {
            let sandbox = Sandbox::new();
            let child = spawn(
                sandbox
                    .command("solve --time none --threads 2 --format csv", &[&early["position"]]),
            );
            wait_for_a_save(&sandbox);
            signal(&child, name);
            let run = Run::of(child.wait_with_output().unwrap());
            run.says(130, "interrupted");
            let row = &rows(&run.stdout)[0];
            assert!(
                row["result"] != "draw"
                    && !row["best_move"].is_empty()
                    && !row["estimate"].is_empty()
            );
        }
    }

    #[test]
    fn rows_come_as_they_finish_and_a_silent_input_does_not_hold_up_an_interruption() {
        let sandbox = Sandbox::new();
        let mut child = spawn(sandbox.command("solve --input - --format jsonl", &[]));
        let mut input = child.stdin.take().unwrap();
        writeln!(input, "{LOST}").unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains("\"loss\""));
        signal(&child, "INT");
        assert_eq!(child.wait().unwrap().code(), Some(130));
        assert_eq!(nodes(&sandbox.run(SOLVE, &[LOST]).row()), 0);
    }
}

#[test]
fn an_unfinished_proof_serves_a_mirror_image() {
    let (sandbox, position) = (Sandbox::new(), HARD.parse().unwrap());
    let solve = |symmetry: uttt::Symmetry, options: &str| {
        let image = symmetry.of_position(&position).to_string();
        sandbox.run(&format!("{SOLVE} --ask loss {options}"), &[&image]).row()
    };
    let cold = nodes(&solve(uttt::Symmetry::ALL[0], "--no-cache"));
    let results = uttt::Symmetry::ALL
        .map(|symmetry| solve(symmetry, &format!("--nodes {}", cold / 3))["result"].clone());
    assert_eq!([&results[0], &results[7]], ["unknown", "at-least-draw"]);
    assert!(!sandbox.path().join("cache.bin.resume").exists());
    assert!(sandbox.run("cache check --sample 30", &[]).text().contains(" 0 wrong"));
}
