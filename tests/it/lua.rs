//! The tests that are written in Lua.

use std::io::Write;

use crate::project::{Project, Ran, capped};

fn run_tests_in(folder: &str) {
    let command = capped().args(["test", folder, "--timeout", "60"]).current_dir(env!("CARGO_MANIFEST_DIR")).output();
    let ran = Ran::from(command.unwrap());
    let notable =
        ran.stdout.lines().filter(|line| !line.starts_with("  ok") && !line.ends_with(".lua") && !line.is_empty());
    // Past the harness's capture, so that skips show in a passing run.
    notable.for_each(|line| _ = writeln!(std::io::stderr(), "{folder} | {line}"));
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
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
        ]);
        // The timers that it has started at random may well fail, but only with an error.
        assert!(matches!(ran.status, Some(0 | 1)) && !ran.stderr.contains("panicked"), "{seed}: {}", ran.stderr);
        let counts: Vec<u32> = ran.stdout.split(' ').filter_map(|word| word.parse().ok()).collect();
        assert!(counts.len() >= 2 && counts[0] > 150 && counts[1] > 500, "{seed}: {}{}", ran.stdout, ran.stderr);
    }
}
