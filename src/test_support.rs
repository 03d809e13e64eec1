//! What the unit tests of several modules share.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

/// A folder of the public test corpus beside the checkout. Where it is absent, says that the test is skipped.
pub fn corpus(folder: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus").join(folder);
    if !path.is_dir() {
        // Past the test harness's capture, so that the skip shows in a passing run.
        writeln!(std::io::stderr(), "skipped: ../shared/corpus/{folder} is absent").ok();
    }
    path.is_dir().then_some(path)
}

/// The rows of a corpus folder's `expected.tsv`, without the header.
pub fn expected_rows(folder: &Path) -> Vec<Vec<String>> {
    let table = std::fs::read_to_string(folder.join("expected.tsv")).unwrap();
    table.lines().skip(1).map(|line| line.split('\t').map(String::from).collect()).collect()
}

pub fn gunzip(file: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(file).unwrap()).read_to_end(&mut bytes).unwrap();
    bytes
}
