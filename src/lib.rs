//! Moonreel is an animation runtime that is scripted in Lua.

mod diagnostic;
mod files;

mod pixels;

mod audio;
mod table;
mod text;
mod three;

mod resources;

mod display;

mod render;

mod motion;

mod scene;

mod export;

#[cfg(test)]
mod test_support;
