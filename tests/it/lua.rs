//! The tests that are written in Lua.

use std::io::Write;
use std::path::Path;

use crate::project::{Project, Ran, capped};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");

/// Runs the tests with a `--root` that holds the checkout and, where it is there, the corpus beside it.
fn run_tests_in(folder: &str) {
    let checkout = Path::new(CHECKOUT).canonicalize().unwrap();
    let corpus = checkout.join("../shared/corpus").canonicalize().ok();
    let root = checkout.ancestors().find(|root| corpus.iter().all(|corpus| corpus.starts_with(root))).unwrap();
    let mut command = capped();
    command.args(["test", folder, "--timeout", "60", "--root"]).arg(root).current_dir(&checkout);
    let ran = Ran::from(command.output().unwrap());
    let notable =
        ran.stdout.lines().filter(|line| !line.starts_with("  ok") && !line.ends_with(".lua") && !line.is_empty());
    // Past the harness's capture, so that skips show in a passing run.
    notable.for_each(|line| _ = writeln!(std::io::stderr(), "{folder} | {line}"));
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    assert!(corpus.is_none() || !ran.stdout.contains("the corpus is out of reach"));
}

#[test]
fn the_api_does_what_it_says() {
    run_tests_in("tests/lua");
}

#[test]
fn the_examples_pass_their_tests() {
    run_tests_in("scripts");
}

#[test]
fn no_function_panics_or_hangs_on_random_values() {
    let fuzzer = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/lua/fixtures/fuzz.lua");
    for seed in 1..=6 {
        let seed = format!("seed={seed}");
        let ran = Project::new("").run_words(&[
            "bench",
            fuzzer,
            "--set",
            &seed,
            "--frames",
            "0-9",
            "--timeout",
            "60",
            "--memory",
            "256",
            "--root",
            CHECKOUT,
        ]);
        // The timers that it has started at random may well fail, but only with an error.
        assert!(matches!(ran.status, Some(0 | 1)) && !ran.stderr.contains("panicked"), "{seed}: {}", ran.stderr);
        let counts: Vec<u32> = ran.stdout.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!(counts.len() >= 2 && counts[0] > 150 && counts[1] > 500, "{seed}: {}{}", ran.stdout, ran.stderr);
    }
}
