//! SVG files, drawn.
