//! What is filled to draw an outline: its path or its glyphs, or the borders of their strokes.

use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Rect, Stroke};
use smallvec::{SmallVec, smallvec};

use super::cache::{Cache, Recipe};
use super::rasteriser::Contours;
use crate::display::{Curves, Outline, Shared, Trace, axis_scales, stroke_border};
use crate::text::{Lettering, PlacedGlyph};

/// How far, in pixels, the border of a stroke may stray from where it should be.
const TOLERANCE: f64 = 0.06;

/// `transform` takes the outline to pixels. Glyphs that lie outside `window` are left out.
pub fn contours(outline: &Shared<Outline>, transform: Affine, window: Rect, cache: &Cache) -> SmallVec<[Contours; 1]> {
    let path = match (&outline.curves, &outline.trace) {
        (_, Trace::Stroke(pen)) if !pen.dash_pattern.is_empty() => border(outline, transform, cache),
        (Curves::Text(lettering), trace) => return glyphs(lettering, trace, transform, window, cache).collect(),
        (Curves::Path(_), Trace::Stroke(_)) => border(outline, transform, cache),
        (Curves::Path(path), _) => path.to_arc(),
    };
    smallvec![Contours { path, transform, reach: transform.transform_rect_bbox(outline.reach) }]
}

fn glyphs(
    lettering: &Lettering,
    trace: &Trace,
    transform: Affine,
    window: Rect,
    cache: &Cache,
) -> impl Iterator<Item = Contours> {
    let overhang = trace.overhang(true);
    let reach_of = move |bounds: Rect| transform.transform_rect_bbox(bounds.inflate(overhang, overhang));
    lettering.select(move |bounds| reach_of(bounds).overlaps(window)).filter_map(move |glyph| {
        let path = match trace {
            Trace::Stroke(pen) => glyph_border(glyph, pen, transform, cache)?,
            Trace::NonZero | Trace::EvenOdd => glyph.outline.path.clone(),
        };
        Some(Contours { path, transform: transform * glyph.transform, reach: reach_of(glyph.bounds()) })
    })
}

/// The outline's border in its own space, fine enough for how much `transform` magnifies it.
fn border(outline: &Shared<Outline>, transform: Affine, cache: &Cache) -> Arc<BezPath> {
    let magnification = magnification(transform);
    let tolerance = TOLERANCE / 2f64.powi(magnification);
    if is_one_plain_line(outline) {
        // It is stroked in less time than it would be filed.
        return outline.border(tolerance).to_arc();
    }
    let recipe = Recipe::Border { magnification };
    cache.get(outline, recipe).unwrap_or_else(|| {
        let border = outline.border(tolerance);
        cache.put(outline, recipe, border.to_arc(), size_of_val(border.elements()))
    })
}

fn is_one_plain_line(outline: &Outline) -> bool {
    let (Curves::Path(path), Trace::Stroke(pen)) = (&outline.curves, &outline.trace) else { return false };
    matches!(path.elements(), [PathEl::MoveTo(_), PathEl::LineTo(_)]) && pen.dash_pattern.is_empty()
}

/// A border in a glyph's own space, where it serves each copy that has that size and pen. A glyph of no size has none.
fn glyph_border(glyph: &PlacedGlyph, pen: &Stroke, transform: Affine, cache: &Cache) -> Option<Arc<BezPath>> {
    // Rounded, so that it is the same however the glyph is turned.
    let width = Some((pen.width / axis_scales(glyph.transform).x) as f32).filter(|width| width.is_finite())?;
    let magnification = magnification(transform * glyph.transform);
    let recipe = Recipe::GlyphBorder {
        magnification,
        width: width.to_bits(),
        miter_limit: pen.miter_limit.to_bits(),
        join_and_caps: [pen.join as u8, pen.start_cap as u8, pen.end_cap as u8],
    };
    let path = Shared::from(glyph.outline.path.clone());
    Some(cache.get(&path, recipe).unwrap_or_else(|| {
        let pen = Stroke { width: width.into(), ..pen.clone() };
        let reach = glyph.outline.bounds.inflate(pen.width, pen.width);
        let border = stroke_border(&path, &pen, TOLERANCE / 2f64.powi(magnification), reach);
        let bytes = size_of_val(border.elements());
        cache.put(&path, recipe, Arc::new(border), bytes)
    }))
}

/// As a power of two, rounded up.
fn magnification(transform: Affine) -> i32 {
    (transform.spectral_norm() * 0.99).log2().ceil().clamp(-20.0, 40.0) as i32
}
