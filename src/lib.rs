//! Moonreel is an animation runtime that is scripted in Lua. This library is its command line, and no more: scenes
//! and the `moonreel` command are what it promises to keep.

// In layers: a module uses only those above it.

mod sync;

mod budget;
mod diagnostic;
mod files;
mod input;

mod reference;

mod pixels;

mod audio;
mod table;
mod text;
mod three;

mod resources;

mod display;

mod render;

#[allow(dead_code, unused_imports)]
mod trail;

mod motion;

mod scene;

mod script;

mod player;

mod watcher;

mod export;
mod live;
mod testing;

mod cli;

#[cfg(all(test, unix))]
mod soak_tests;
#[cfg(test)]
mod test_support;

pub use cli::main;
