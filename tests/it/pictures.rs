//! Pictures that must come out the same in every way of rendering them.
