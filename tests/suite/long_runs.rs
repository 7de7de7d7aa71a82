//! Signals, limits and locks, as a long run meets them.
#![cfg(target_os = "linux")]

use crate::helpers::{LAST_CELL, LOST, Run, Sandbox, rows};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// Starts `script` in a shell, in which `$0` is the binary and `$1` is `position`.
fn start(sandbox: &Sandbox, script: &str, position: &str) -> Child {
    let mut command = Command::new("sh");
    command.current_dir(sandbox.path()).env("UTTT_CACHE", "cache.bin");
    command.args(["-c", script, env!("CARGO_BIN_EXE_uttt"), position]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> Run {
    Run::of(child.wait_with_output().unwrap())
}

fn signal(child: &Child, names: &str) {
    let script = format!("for name in {names}; do kill -$name {}; done", child.id());
    assert!(Command::new("sh").args(["-c", &script]).status().unwrap().success());
}

fn wait_until(mut condition: impl FnMut() -> bool) {
    assert!((0..6000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        condition()
    }));
}

/// The clock ticks that a process has computed for.
fn ticks(child: &Child) -> u64 {
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    stat.rsplit(") ").next().unwrap().split(' ').nth(11).unwrap().parse().unwrap()
}

fn wait_for_work(child: &Child) {
    let before = ticks(child);
    wait_until(|| ticks(child) > before + 30);
}

fn files(sandbox: &Sandbox) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path()).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

const ENDLESS: &str = "\"$0\" solve --time none --threads 1 --memory 64MiB --no-cache --format csv";

#[test]
fn an_ignored_hang_up_stays_ignored() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, &format!("exec nohup {ENDLESS}"), "");
    wait_for_work(&child);
    signal(&child, "HUP");
    let before = ticks(&child);
    wait_until(|| child.try_wait().unwrap().is_some() || ticks(&child) > before + 60);
    assert_eq!(child.try_wait().unwrap(), None);
    signal(&child, "TERM");
    finish(child).says(130, "interrupted");
}

#[test]
fn a_signal_that_comes_twice_at_once_is_one() {
    for _ in 0..4 {
        let sandbox = Sandbox::new();
        let child = start(&sandbox, &format!("exec {ENDLESS}"), "");
        wait_for_work(&child);
        signal(&child, "TERM INT");
        let run = finish(child);
        run.says(130, "interrupted");
        assert_eq!(rows(&run.stdout)[0]["result"], "unknown");
    }
}

#[test]
fn a_row_that_an_interruption_cut_short_is_done_again() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", format!("{LOST}\nee ea\n"));
    let interrupted = || {
        let command =
            "exec \"$0\" solve -i in.txt -o out.csv --time none --threads 1 --no-cache --resume";
        let child = start(&sandbox, command, "");
        // Only the second row takes so long, and it never ends.
        wait_for_work(&child);
        let meanwhile = rows(&sandbox.read_text("out.csv"));
        signal(&child, "INT");
        finish(child).says(130, "interrupted");
        (meanwhile, rows(&sandbox.read_text("out.csv")))
    };
    let (_, first) = interrupted();
    assert_eq!(first[1]["result"], "unknown");
    sandbox.run("solve -i in.txt -o out.csv --resume", &[]).says(2, "--time was none");
    let (meanwhile, second) = interrupted();
    assert_eq!((&meanwhile[..], second.len()), (&first[..1], 2));
}

#[test]
fn a_killed_run_leaves_no_draft() {
    let sandbox = Sandbox::new();
    let mut child = start(&sandbox, &format!("exec {ENDLESS} --certificate proof"), "");
    wait_for_work(&child);
    child.kill().unwrap();
    child.wait().unwrap();
    // Where the file system has no nameless files, the next run tidies up.
    sandbox.run("solve --no-cache --certificate proof", &[LAST_CELL]).text();
    assert_eq!(files(&sandbox), ["proof"]);
}

#[test]
fn a_replaced_file_keeps_its_permissions() {
    let sandbox = Sandbox::new();
    for command in
        ["solve --certificate", "solve --output", "show --svg", "review --moves ii --html"]
    {
        sandbox.write("file", "old");
        let path = sandbox.path().join("file");
        std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
        sandbox.run(&format!("{command} file"), &[LAST_CELL]).text();
        assert_ne!(sandbox.read_text("file"), "old");
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o777, 0o640, "{command}");
    }
}

#[test]
fn a_limit_on_the_address_space_is_heeded() {
    let sandbox = Sandbox::new();
    let limited = |command: &str| {
        finish(start(&sandbox, &format!("ulimit -v 300000; exec \"$0\" {command}"), LOST))
    };
    assert_eq!(limited("solve \"$1\" --no-cache --threads 2 --format csv").row()["result"], "loss");
    assert_eq!(limited("tree result \"$1\" --log log --format csv").row()["result"], "unknown");
    limited("sample -n 30000000").says(2, "--count");
    limited("sample -n 12000000 --threads 1 --memory 1GiB").says(2, "--memory");
}

#[test]
fn an_unfinished_proof_that_cannot_be_saved_gets_a_warning() {
    let script = "ulimit -f 1; exec \"$0\" solve \"$1\" --engine proof --nodes 30000 --threads 1";
    finish(start(&Sandbox::new(), script, "ee")).says(0, "an unfinished proof is not being saved");
}

#[test]
fn a_wait_for_a_lock_is_announced_and_ends_with_the_time() {
    use std::io::{BufRead, BufReader};
    let sandbox = Sandbox::new();
    let lock = std::fs::File::create(sandbox.path().join("cache.bin.lock")).unwrap();
    lock.lock().unwrap();
    let hurried = sandbox.run("solve --time 200ms --format csv", &[LAST_CELL]);
    hurried.says(0, "another process holds its lock");
    assert_eq!(rows(&hurried.stdout)[0]["result"], "win");
    let mut patient = start(&sandbox, "exec \"$0\" solve \"$1\" --time none", LOST);
    let note = BufReader::new(patient.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(note.contains("waiting for another process"), "{note}");
    drop(lock);
    finish(patient).text();
    assert_eq!(sandbox.run("solve --format csv", &[LOST]).row()["nodes"], "0");
}
