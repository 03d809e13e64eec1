//! Moonreel is an animation runtime that is scripted in Lua.

mod diagnostic;
mod files;

mod pixels;

mod audio;
mod table;
mod text;
mod three;

mod display;

mod render;

mod export;

#[cfg(test)]
mod test_support;
