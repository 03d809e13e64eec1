//! Lua's standard library, as its manual describes it.
