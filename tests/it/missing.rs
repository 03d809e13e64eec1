//! What would be left out of the picture is an error.
