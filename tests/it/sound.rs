//! Sounds, from their files to the mix.
