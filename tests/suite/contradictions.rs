//! False results, from a worker or in the cache, and what stays of them.

use crate::helpers::{HARD, LOST, Sandbox, rows};
use crate::tree::forged;

const SOLVE: &str = "solve --threads 1 --format csv";

/// Reports that make `LOST` a draw, and a true one that contradicts them.
fn reports(sandbox: &Sandbox) -> (String, String) {
    let job = |attacker: &str| format!("uttt-job 1 standard {LOST} {attacker} 1000000");
    let lies = format!("{}\n{}\n", forged(job("X"), "9 ch"), forged(job("O"), "9 fails"));
    (lies, sandbox.run("tree work", &[&job("X")]).text())
}

/// A cache in which `LOST` is a draw.
fn poisoned() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("log", reports(&sandbox).0);
    assert_eq!(sandbox.run("tree result --log log --format csv", &[LOST]).row()["result"], "draw");
    assert!(sandbox.run("cache export", &[]).rows().iter().any(|row| row["result"] == "draw"));
    sandbox
}

#[test]
fn a_false_report_to_one_process_stays_out_of_the_cache_and_the_log_keeps_the_evidence() {
    let sandbox = Sandbox::new();
    let (lies, truth) = reports(&sandbox);
    sandbox.pipe(&format!("tree serve --log log {LOST}"), lies + &truth).says(2, "contradicts");
    sandbox.run("tree result --log log", &[LOST]).says(2, LOST);
    assert_eq!(sandbox.run("cache export", &[]).rows().len(), 0);
    assert_eq!(sandbox.run(SOLVE, &[LOST]).row()["result"], "loss");
}

#[test]
fn a_later_step_takes_back_what_the_earlier_ones_saved() {
    for step in ["next", "result", "serve"] {
        let sandbox = poisoned();
        let (lies, truth) = reports(&sandbox);
        // The order of a log does not matter.
        sandbox.write("log", if step == "next" { truth + &lies } else { lies + &truth });
        sandbox.run(&format!("tree {step} --log log"), &[LOST]).says(2, "contradicts");
        assert_eq!(sandbox.run("cache export", &[]).rows().len(), 0, "{step}");
        assert_eq!(sandbox.run(SOLVE, &[LOST]).row()["result"], "loss");
        sandbox.run("cache check", &[]).says(0, "cache.bin.contradictions");
    }
}

#[test]
fn reports_that_both_players_win_contradict_each_other() {
    let sandbox = Sandbox::new();
    let job = |attacker: &str| format!("uttt-job 1 standard {LOST} {attacker} 1000");
    sandbox
        .write("log", format!("{}\n{}\n", forged(job("X"), "9 fails"), forged(job("O"), "9 ch")));
    sandbox.run("tree result --log log", &[LOST]).says(2, "line 2: the report contradicts");
}

#[test]
fn a_command_that_meets_a_false_entry_says_so_and_solves_again() {
    for command in ["solve", "analyze", "analyze --distance", "review --moves ch"] {
        let sandbox = poisoned();
        let run = sandbox.run(&format!("{command} --threads 1 --format csv"), &[LOST]);
        run.says(0, "contradict each other");
        run.says(0, "cache.bin.resume");
        let column = if command.starts_with("review") { "result_before" } else { "result" };
        assert!(
            rows(&run.stdout).iter().all(|row| row[column] == "loss"),
            "{command}: {}",
            run.stdout
        );
        assert_eq!(sandbox.run(SOLVE, &[LOST]).row()["result"], "loss");
        assert!(
            sandbox.run("cache check --sample 1000", &[]).stdout.contains(" 0 wrong"),
            "{command}"
        );
    }
}

#[test]
fn the_advice_to_delete_a_wrong_cache_covers_its_unfinished_proofs() {
    poisoned().run("cache check", &[]).says(1, "delete cache.bin and the folder cache.bin.resume");
}

#[test]
fn a_contradicted_log_leaves_the_users_own_unfinished_proof() {
    let (sandbox, job) = (Sandbox::new(), format!("uttt-job 1 standard {HARD} X 1000"));
    sandbox.run(&format!("{SOLVE} --nodes 30000"), &[HARD]).row();
    let mv = HARD.parse::<uttt::Position>().unwrap().legal_moves().next().unwrap();
    sandbox.write(
        "log",
        format!("{}\n{}\n", forged(&job, &format!("9 {mv}")), forged(&job, "9 fails")),
    );
    let files = || std::fs::read_dir(sandbox.path().join("cache.bin.resume")).unwrap().count();
    let before = files();
    sandbox.run("tree result --log log", &[HARD]).says(2, "contradicts");
    assert_eq!(files(), before);
}

#[test]
fn play_tells_of_a_contradiction_at_once() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::Stdio;
    let sandbox = poisoned();
    let mut command = sandbox.command("play", &[LOST]);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "values").unwrap();
    let warning = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    assert!(warning.contains("contradict each other"), "{warning}");
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(sandbox.run(SOLVE, &[LOST]).row()["result"], "loss");
}
