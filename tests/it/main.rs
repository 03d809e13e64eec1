//! The `moonreel` command, used as people use it.

mod command;
mod limits;
mod lua;
mod project;
mod render;
mod runner;
mod sandbox;
mod window;
