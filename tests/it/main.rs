//! The `moonreel` command, used as people use it.

mod window;
