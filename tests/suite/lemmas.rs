//! A tree's proof as a folder of certificates.

use crate::helpers::{DRAWN, LOST, Sandbox, project_file, rows, uttt};
use crate::reference::random_games;
use crate::searches::solver;
use std::fs::{self, File};
use uttt::{Ask, BareClaims, Lemma, Reader, Rules, TOP_CERTIFICATE, verify_folder};

/// Proves a position through the steps of `uttt tree`, and returns the names of its lemmas.
fn certify(sandbox: &Sandbox, position: &str, lemma_options: &str) -> Vec<String> {
    crate::tree::finish(sandbox, position, "--job-nodes 1000 --no-cache");
    let command = format!("tree certify --log log --certificate proof {lemma_options}");
    let certify = || sandbox.run(&command, &[position]).text();
    let lemmas = certify();
    for lemma in lemmas.lines() {
        sandbox.run(&format!("tree lemma --certificate proof {lemma_options}"), &[lemma]).text();
    }
    assert_eq!(certify(), "");
    lemmas.lines().map(|line| format!("proof/{}", line.split(' ').next().unwrap())).collect()
}

#[test]
fn the_folder_of_any_tree_verifies() {
    let (mut driver, mut worker, mut lemmas) = (solver(1), solver(1), 0);
    // It is its own image in a diagonal.
    let symmetric =
        Reader::new(Rules::MostBoards).position("X;X#.###.#O;X/#/........./#/#/#/........./#/O");
    let games = Rules::ALL.iter().flat_map(|&rules| random_games(rules, 14).take(8));
    for position in games.map(|pair| pair.1).chain(symmetric) {
        let (folder, mut tree) = (Sandbox::new(), driver.proof_tree(&position, Ask::Result, 8));
        while let Some(job) = tree.next_job() {
            tree.record(&worker.work(&job)).unwrap();
        }
        let prove = |lemma: Lemma| {
            let file = File::create_new(folder.path().join(lemma.file_name()))?;
            worker
                .prove_lemma(&lemma.to_string().parse().unwrap(), file)
                .map_err(std::io::Error::other)
        };
        tree.write_top(File::create(folder.path().join(TOP_CERTIFICATE)).unwrap(), prove).unwrap();
        let found = verify_folder(folder.path(), BareClaims::Refuse).unwrap();
        assert_eq!((found.claim.position, found.claim.value), (position, tree.solution().value));
        lemmas += found.lemmas;
    }
    assert!(lemmas > 100, "{lemmas}");
}

#[test]
fn a_missing_swapped_or_false_lemma_is_refused() {
    let sandbox = Sandbox::new();
    let lemmas = certify(&sandbox, LOST, "");
    let verify = || sandbox.run("verify proof --format csv", &[]);
    let row = verify().row();
    assert_eq!((&*row["result"], row["lemmas"].parse()), ("loss", Ok(lemmas.len())));
    assert!(row["longest"].parse::<u8>().unwrap() >= 14);
    let [first, second] = [0, 1].map(|index| sandbox.read_text(&lemmas[index]));
    sandbox.write(&lemmas[0], &second);
    sandbox.write(&lemmas[1], &first);
    verify().says(1, "which is of no use");
    sandbox.write(&lemmas[1], &second);
    sandbox.write(&lemmas[0], &first[..first.len() - 9]);
    verify().says(1, "does not hold: line");
    // True, and of the right position, but too weak.
    let position = first.lines().nth(2).unwrap().trim_start_matches("position ");
    let ask = if first.contains("result win") { "loss" } else { "win" };
    sandbox
        .run(&format!("solve --no-cache --ask {ask} --certificate {}", lemmas[0]), &[position])
        .text();
    verify().says(1, "which is of no use");
    // A lemma must not lean on itself.
    let header = &first[..first.find("wins").unwrap()];
    sandbox.write(&lemmas[0], format!("{header}wins lemma {} end", &lemmas[0][6..]));
    verify().says(1, "only the top of a folder may use lemmas");
    fs::remove_file(sandbox.path().join(&lemmas[0])).unwrap();
    verify().says(1, "its file is missing");
    sandbox.run("verify proof/top.txt", &[]).says(1, "the whole folder must be checked");
    sandbox.write("proof/top.txt", format!("{header}wins lemma ../elsewhere end"));
    verify().says(1, "expected the name of a lemma's file");
}

#[test]
fn bare_claims_are_believed_only_on_request_and_must_still_fit() {
    let sandbox = Sandbox::new();
    let lemmas = certify(&sandbox, LOST, "--claim-only");
    sandbox.run("verify proof", &[]).says(1, "only its claim was kept");
    let trusting = || sandbox.run("verify proof --trust-claims", &[]);
    trusting().says(0, "this is no full check");
    let text = trusting().stdout;
    assert!(text.contains("Claimed:   X wins") && !text.contains("Proved"));
    sandbox.run("verify proof --trust-claims --output", &[&lemmas[0]]).says(2, "names a lemma");
    sandbox.write(&lemmas[0], sandbox.read(&lemmas[1]));
    trusting().says(1, "which is of no use");

    let certify = |option: &str| {
        sandbox.run(&format!("tree certify --log log --certificate proof {option}"), &[LOST])
    };
    assert_eq!(certify("").text().lines().count(), lemmas.len());
    sandbox.write(&lemmas[0], "");
    assert_eq!(certify("--claim-only").text().lines().count(), 1);
    sandbox.write("proof/top.txt", "my notes");
    certify("").says(2, "would be destroyed");
}

#[test]
fn an_unfinished_log_and_a_false_lemma_get_no_certificate() {
    let sandbox = Sandbox::new();
    sandbox.run("solve", &[DRAWN]).text();
    sandbox
        .run("tree certify --log log --certificate proof", &[DRAWN])
        .says(2, "without the cache");
    let key = DRAWN.parse::<uttt::Position>().unwrap().canonical();
    let name = format!("standard-{:032x}-win.txt", key.0.canonical_key().to_u128());
    for option in ["--claim-only", "--threads 1"] {
        let lemma = format!("tree lemma {option} {name} standard {} win", key.0);
        sandbox.run(&lemma, &[]).says(1, "there is no proof");
    }
    sandbox.run("tree lemma ../name standard start win", &[]).says(2, "not a lemma");
}

#[test]
fn a_folder_of_version_2_still_verifies() {
    let run =
        uttt("verify --trust-claims --format csv", &[&project_file("tests/samples/folder-v2")]);
    let row = &rows(&run.stdout)[0];
    assert_eq!((&*row["position"], &*row["result"], &*row["trusted_lemmas"]), (LOST, "loss", "1"));
}
