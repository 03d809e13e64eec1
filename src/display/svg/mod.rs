//! SVG files as display items.

mod audit;
mod convert;
mod css;
mod document;
mod expansion;
mod filters;
mod fonts;
mod light;
mod notes;
mod paint;
mod pattern;
mod rasters;
mod recolor;
#[cfg(test)]
mod tests;

pub use document::Svg;
