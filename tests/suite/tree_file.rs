//! The file in which a tree outlives its process, and its memory.

use crate::helpers::{HARD, LOST, Sandbox};
use crate::searches::solver;
use crate::tree::{finish, forged};
use std::fs::File;
use uttt::{Ask, Job, Position, ProofTree, Value};

#[test]
fn a_tree_that_is_spilled_and_resumed_gives_out_the_same_jobs() {
    let (position, sandbox): (Position, _) = (HARD.parse().unwrap(), Sandbox::new());
    let (mut driver, mut worker, mut log) = (solver(1), solver(1), vec![]);
    let mut new_tree = || driver.proof_tree(&position, Ask::Result, 2500).into_owned();
    let attach = |mut tree: ProofTree<'static>| {
        let mut options = File::options();
        let file = options.read(true).write(true).create(true).open(sandbox.path().join("tree"));
        let note = tree.attach(file.unwrap(), 0, |_| true).unwrap();
        (tree, note.map_or(0, |note| note.parse().unwrap()))
    };
    let (mut plain, mut filed) = (new_tree(), attach(new_tree()).0);
    while let Some(job) = plain.next_job() {
        assert_eq!(filed.next_job().as_ref(), Some(&job));
        let (report, splits) = (worker.work(&job), filed.take_splits());
        plain.record(&report).unwrap();
        filed.record(&report).unwrap();
        log.extend(splits.into_iter().chain([report]));
        if filed.jobs_done() % 100 == 50 {
            filed.checkpoint(log.len().to_string()).unwrap();
        } else if filed.jobs_done() % 100 == 0 {
            drop(filed);
            let read: usize;
            (filed, read) = attach(new_tree());
            assert!(read > 0 && filed.jobs_done() == plain.jobs_done() - 50);
            log[read..].iter().for_each(|report| filed.record(report).unwrap());
        }
    }
    // Each split makes several nodes, and no more than a thousand are at hand.
    let splits = log.iter().filter(|report| report.to_string().contains(" open")).count();
    assert!(splits > 250, "{splits}");
    assert_eq!((filed.solution(), filed.solution().value), (plain.solution(), Value::Draw));
}

#[test]
fn the_jobs_that_are_out_at_a_checkpoint_are_given_out_again() {
    let sandbox = Sandbox::new();
    let serve = || {
        sandbox.pipe(&format!("tree serve {HARD} --log log --job-nodes 1000"), "slots 3\n").text()
    };
    let orders = serve();
    let jobs = orders.lines().filter_map(|line| line.strip_prefix("start ")?.parse::<Job>().ok());
    assert_eq!((jobs.count(), &serve()), (3, &orders));
}

#[test]
fn a_step_reads_only_what_is_new_unless_the_log_or_the_file_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("log", "uttt-job 1 cut\n");
    let result = || sandbox.run("tree result --log log --no-cache --format csv", &[LOST]);
    result().says(0, "line 1 is left out");
    finish(&sandbox, LOST, "--job-nodes 1000 --no-cache");
    assert_eq!((&*result().stderr, &*result().row()["result"]), ("", "loss"));

    let (log, file) = (sandbox.read_text("log"), sandbox.read("log.tree"));
    sandbox.write("log", format!("{log}my notes\n"));
    result().says(2, &format!("line {}: ", log.lines().count() + 1));
    sandbox.write("log", &log[..=log[..log.len() / 4].rfind('\n').unwrap()]);
    assert!(result().stdout.contains(",unknown,"));

    sandbox.write("log", &log);
    for damaged in [&b"my notes"[..], &file[..file.len() / 2], &file[..100]] {
        sandbox.write("log.tree", damaged);
        result().says(0, "log.tree cannot be used");
        assert!(result().stdout.contains(",loss,"));
    }
}

#[test]
fn what_a_tree_took_from_the_cache_goes_with_the_cache() {
    let sandbox = Sandbox::new();
    sandbox.run("tree result --log log", &[LOST]).text();
    assert!(!sandbox.path().join("log.tree").exists());
    let split = forged(format!("uttt-job 1 standard {LOST} X 1000"), "0 open");
    sandbox.write("log", split + "\n");
    for mv in ["cg", "ch", "ci", "ce", "cf"] {
        sandbox.run(&format!("solve --moves {mv}"), &[LOST]).text();
    }
    let result = |options: &str| {
        sandbox.run(&format!("tree result --log log --format csv {options}"), &[LOST]).row()
    };
    assert_eq!(result("")["result"], "loss");
    assert_eq!(result("--no-cache")["result"], "unknown");
}
