//! Where in a script something was made, and errors that point there.

use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::resources::Locate;

/// A line of a script, by the number that its file was given. Line 0 is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub file: u32,
    pub line: u32,
}

impl Place {
    /// Gives an error this place, unless it has one. That of a scene in a clip has its own file and line.
    pub fn locate(self, error: anyhow::Error) -> anyhow::Error {
        if error.is::<Diagnostic>() { error } else { Fault::at(self, error).into() }
    }

    /// Gives this place to the errors of a picture that is made later.
    pub fn locator(self) -> Locate {
        Arc::new(move |error| Fault { place: self, cause: format!("{error:#}") }.into())
    }
}

/// What went wrong while a frame was put together, and where the script made the thing at fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub place: Place,
    pub cause: String,
}

impl Fault {
    /// Gives an error the place, unless it has one.
    pub fn at(place: Place, error: anyhow::Error) -> Self {
        error.downcast().unwrap_or_else(|error| Self { place, cause: format!("{error:#}") })
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.cause)
    }
}

impl std::error::Error for Fault {}
