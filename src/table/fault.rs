//! What is wrong with a table, before the name of its file is known.

use anyhow::anyhow;

/// Why a table cannot be read, and where.
pub struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Fault {
    pub fn at(line: usize, cause: impl Into<String>) -> Self {
        Self { line, cause: cause.into() }
    }

    pub fn within(self, file: &str) -> anyhow::Error {
        anyhow!("{file}:{}: {}", self.line, self.cause)
    }
}
