//! How much of each pixel an outline covers, from vello's strip rasteriser.
//!
//! An outline is rasterised about its own origin, at its position within a pixel, so the result serves wherever
//! it moves by whole pixels. Only one that is much larger than the viewport is cut to it.

use std::cell::RefCell;
use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Vec2};
use vello_common::geometry::RectU16;
use vello_common::peniko::Fill;
use vello_common::strip::{StripFillSegment, visit_strip_fill_segments};
use vello_common::strip_generator::{StripGenerator, StripStorage};
use vello_common::tile::Tile;

use super::cache::{Cache, Recipe};
use crate::display::{Outline, Shared, Trace, axis_scales, touched};
use crate::pixels::Area;

/// How far, in pixels, the straight pieces may stray from a curve.
const TOLERANCE: f64 = 0.06;
/// Positions are rounded to this many steps a pixel, which is as fine as eight bits of coverage can show.
const SUBPIXELS: f64 = 256.0;
const TILE_ROWS: usize = Tile::HEIGHT as usize;

/// Runs of covered pixels, row by row.
#[derive(Default)]
pub struct Coverage {
    pub area: Area,
    /// Where each row's spans end.
    row_ends: Vec<u32>,
    spans: Vec<Span>,
    /// With padding at the end, so that a whole vector can be read from any span.
    pub alphas: Vec<u8>,
}

#[derive(Clone, Copy)]
pub struct Span {
    /// From the area's left edge.
    pub x: u16,
    pub length: u16,
    alphas: u32,
}

impl Span {
    const SOLID: u32 = u32::MAX;

    /// Where its coverage starts in [`Coverage::alphas`], unless it is wholly covered.
    #[inline]
    pub fn alphas(self) -> Option<usize> {
        (self.alphas != Self::SOLID).then_some(self.alphas as usize)
    }
}

impl Coverage {
    /// The coverage of `outline`, and the offset that takes its area to the target.
    pub fn of(
        outline: &Shared<Outline>,
        transform: Affine,
        antialias: bool,
        viewport: Area,
        cache: &Cache,
    ) -> (Arc<Self>, (i32, i32)) {
        let place = (transform.translation() * SUBPIXELS).round() / SUBPIXELS;
        let whole = if place.hypot() < f64::from(Area::REACH / 2) { place.floor() } else { Vec2::ZERO };
        let (local, offset) = (transform.with_translation(place - whole), (whole.x as i32, whole.y as i32));
        let mut area = touched(local.transform_rect_bbox(outline.reach), 0.0);
        let limit = |side: u32| (side * 2).clamp(1024, 32_000);
        let cut = area.width() > limit(viewport.width()) || area.height() > limit(viewport.height());
        if cut {
            area = area.intersect(viewport.translate(-offset.0, -offset.1));
        }
        let recipe = Recipe::Coverage { transform: local.as_coeffs().map(f64::to_bits), area, antialias };
        let coverage = cache.get(outline, recipe).unwrap_or_else(|| {
            let to_area = local.then_translate(-area.to_rect().origin().to_vec2());
            let border = border(outline, transform, cache);
            let size = transform.transform_rect_bbox(outline.reach).size().max_side();
            let rule = if outline.trace == Trace::EvenOdd { Fill::EvenOdd } else { Fill::NonZero };
            let coverage = RASTERISER.with_borrow_mut(|rasteriser| {
                rasteriser.flatten(&border, to_area, size, cut.then(|| area.to_rect().size().to_rect()));
                let scales = axis_scales(transform);
                // Once its overhang is under half a pixel's diagonal, it has to fill every pixel that it touches.
                if outline.is_backing && scales.x.min(scales.y) < 0.75 {
                    rasteriser.fill(area, rule, Some(1))
                } else if antialias {
                    rasteriser.fill(area, rule, None)
                } else {
                    Coverage::at_centres(&rasteriser.polygons, area, rule)
                }
            });
            let bytes = coverage.byte_size();
            cache.put(outline, recipe, Arc::new(coverage), bytes)
        });
        (coverage, offset)
    }

    /// The spans of a row, counted from the area's top.
    #[inline]
    pub fn row(&self, row: usize) -> &[Span] {
        let start = row.checked_sub(1).map_or(0, |above| self.row_ends[above]);
        &self.spans[start as usize..self.row_ends[row] as usize]
    }

    /// The pixels whose centres are inside. A threshold on coverage would notch the corners of a thin frame.
    fn at_centres(polygons: &[PathEl], area: Area, rule: Fill) -> Self {
        // Just short of the centre, so that a line one pixel wide along y = 10 lights row 10.
        let first_at = |at: f64, limit: u32| ((at - 0.499).ceil() as u32).min(limit);
        let mut crossings = vec![Vec::new(); area.height() as usize];
        for (from, to) in polygons.chunk_by(same_polygon).flat_map(edges) {
            for row in first_at(from.y.min(to.y), area.height())..first_at(from.y.max(to.y), area.height()) {
                let x = from.lerp(to, (f64::from(row) + 0.499 - from.y) / (to.y - from.y)).x;
                crossings[row as usize].push((first_at(x, area.width()) as u16, if to.y > from.y { 1 } else { -1 }));
            }
        }
        let mut coverage = Self { area, ..Self::default() };
        for mut row in crossings {
            row.sort_unstable();
            let mut winding = 0;
            for (&(x, turn), &(end, _)) in row.iter().zip(row.iter().skip(1)) {
                winding += turn;
                if end > x && if rule == Fill::EvenOdd { winding % 2 != 0 } else { winding != 0 } {
                    coverage.spans.push(Span { x, length: end - x, alphas: Span::SOLID });
                }
            }
            coverage.row_ends.push(coverage.spans.len() as u32);
        }
        coverage
    }

    fn byte_size(&self) -> usize {
        self.row_ends.capacity() * size_of::<u32>() + self.spans.capacity() * size_of::<Span>() + self.alphas.capacity()
    }

    /// Adds one row of a strip, whose `columns` hold a value for each of its rows, less its uncovered ends.
    fn push_partial(&mut self, x: u16, columns: &[[u8; TILE_ROWS]], row: usize) {
        let Some(first) = columns.iter().position(|column| column[row] != 0) else { return };
        let end = columns.len() - columns.iter().rev().take_while(|column| column[row] == 0).count();
        self.spans.push(Span { x: x + first as u16, length: (end - first) as u16, alphas: self.alphas.len() as u32 });
        self.alphas.extend(columns[first..end].iter().map(|column| column[row]));
    }
}

/// The outline's border in its own space, fine enough for how much `transform` magnifies it.
fn border(outline: &Shared<Outline>, transform: Affine, cache: &Cache) -> Arc<BezPath> {
    if !matches!(outline.trace, Trace::Stroke(_)) {
        return outline.path.to_arc();
    }
    let magnification = (transform.spectral_norm() * 0.99).log2().ceil().clamp(-20.0, 40.0) as i32;
    let recipe = Recipe::Border { magnification };
    cache.get(outline, recipe).unwrap_or_else(|| {
        let border = outline.border(TOLERANCE / 2f64.powi(magnification));
        cache.put(outline, recipe, border.to_arc(), size_of_val(border.elements()))
    })
}

thread_local! {
    static RASTERISER: RefCell<Rasteriser> = RefCell::new(Rasteriser {
        generator: StripGenerator::new(1, 1, fearless_simd::Level::new()),
        storage: StripStorage::default(),
        polygons: Vec::new(),
        segments: Vec::new(),
    });
}

struct Rasteriser {
    generator: StripGenerator,
    storage: StripStorage,
    polygons: Vec<PathEl>,
    /// Each with where its alphas start, unless it is wholly covered.
    segments: Vec<(StripFillSegment, Option<u32>)>,
}

impl Rasteriser {
    /// Vello's own flattening allows a quarter of a pixel, which shows as facets on a slowly turning curve.
    fn flatten(&mut self, border: &BezPath, transform: Affine, size: f64, window: Option<Rect>) {
        self.polygons.clear();
        let placed = border.iter().map(|element| transform * element).filter(PathEl::is_finite);
        kurbo::flatten(placed, TOLERANCE.max(size * 1e-7), |element| self.polygons.push(element));
        if let Some(window) = window {
            self.polygons = pressed_into(&self.polygons, window.inflate(2.0, 2.0));
        }
    }

    /// With a `threshold`, a pixel that has that much coverage is filled, and any other is empty.
    fn fill(&mut self, area: Area, rule: Fill, threshold: Option<u8>) -> Coverage {
        if area.is_empty() {
            return Coverage::default();
        }
        let whole_tiles = |side: u32| (side as u16).next_multiple_of(Tile::WIDTH);
        self.generator.reset(whole_tiles(area.width()), whole_tiles(area.height()));
        // The generator replaces the strips, but only ever adds to the alphas.
        self.storage.clear();
        let polygons = self.polygons.iter().copied();
        self.generator.generate_filled_path(polygons, rule, Affine::IDENTITY, threshold, &mut self.storage, None);

        self.segments.clear();
        visit_strip_fill_segments(
            &self.storage.strips,
            RectU16::new(0, 0, self.generator.width() / Tile::WIDTH, self.generator.height() / Tile::HEIGHT),
            &mut self.segments,
            |segments, partial| segments.push((partial.fill, Some(partial.alpha_idx))),
            |segments, solid| segments.push((solid, None)),
        );
        let mut coverage = Coverage {
            area,
            row_ends: Vec::with_capacity(area.height() as usize + TILE_ROWS),
            spans: Vec::with_capacity(self.segments.len() * TILE_ROWS),
            alphas: Vec::with_capacity(self.storage.alphas.len() + 8),
        };
        for strip in self.segments.chunk_by(|a, b| a.0.tile_y == b.0.tile_y) {
            coverage.row_ends.resize(strip[0].0.y().into(), coverage.spans.len() as u32);
            for row in 0..TILE_ROWS {
                for &(segment, alphas) in strip {
                    let (x, length) = (segment.x0(), segment.x1() - segment.x0());
                    let columns = |at: u32| &self.storage.alphas[at as usize..].as_chunks().0[..length.into()];
                    match alphas {
                        Some(at) => coverage.push_partial(x, columns(at), row),
                        None => coverage.spans.push(Span { x, length, alphas: Span::SOLID }),
                    }
                }
                coverage.row_ends.push(coverage.spans.len() as u32);
            }
        }
        coverage.row_ends.resize(area.height() as usize, coverage.spans.len() as u32);
        coverage.alphas.extend([0; 8]);
        coverage
    }
}

/// The polygons with whatever lies outside `window` pressed onto its edges, which changes nothing inside it.
/// The rasteriser works in `f32`, where far corners would bend the edges that lead to them.
fn pressed_into(polygons: &[PathEl], window: Rect) -> Vec<PathEl> {
    let press = |at: Point| Point::new(at.x.max(window.x0).min(window.x1), at.y.max(window.y0).min(window.y1));
    let mut pressed = Vec::with_capacity(polygons.len());
    for polygon in polygons.chunk_by(same_polygon) {
        pressed.extend(polygon[0].end_point().map(|first| PathEl::MoveTo(press(first))));
        for (from, to) in edges(polygon) {
            let (across, down) = (|x: f64| (x - from.x) / (to.x - from.x), |y: f64| (y - from.y) / (to.y - from.y));
            let mut crossings = [across(window.x0), across(window.x1), down(window.y0), down(window.y1)];
            crossings.sort_by(f64::total_cmp);
            let bends = crossings.into_iter().filter(|t| (0.0..1.0).contains(t)).map(|t| from.lerp(to, t));
            pressed.extend(bends.chain([to]).map(|point| PathEl::LineTo(press(point))));
        }
    }
    pressed
}

fn same_polygon(_: &PathEl, next: &PathEl) -> bool {
    !matches!(next, PathEl::MoveTo(_))
}

fn edges(polygon: &[PathEl]) -> impl Iterator<Item = (Point, Point)> {
    let corners = polygon.iter().filter_map(PathEl::end_point);
    corners.clone().zip(corners.cycle().skip(1))
}
