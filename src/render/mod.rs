//! render

#[cfg(test)]
mod svg_tests;
