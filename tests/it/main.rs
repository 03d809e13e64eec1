//! The `moonreel` command, used as people use it.

mod command;
mod data;
mod limits;
mod lua;
mod lua_library;
mod memory;
mod missing;
mod outputs;
mod project;
mod references;
mod render;
mod runner;
mod sandbox;
mod sound;
mod window;
