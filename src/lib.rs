//! Moonreel is an animation runtime that is scripted in Lua.

mod diagnostic;
mod files;

mod pixels;

mod audio;
mod text;
mod three;

mod display;

mod export;

#[cfg(test)]
mod test_support;
