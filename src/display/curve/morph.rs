//! Turning one path into another.
//!
//! Paths with the same commands interpolate corner by corner, as `alike` pairs them. Others are first rewritten to
//! have the same commands: subpaths are gathered into figures (an outline with its holes), figures and then holes are
//! paired by place and size, and each pair is cut alike. What has no partner shrinks to a point. A figure is only ever
//! reversed as a whole, so its holes stay holes under either fill rule.

use std::mem::discriminant;

use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape};

use super::Curve;
use super::alike::match_in_order;
use super::contour::{Contour, append_matched, best_starts};
use super::pairing::{outlines_around, pair_up};
use super::value::mix;
use crate::display::Shared;
use crate::pixels::Color;

const MAX_OVERSHOOT: f64 = 1e6;

#[derive(Debug)]
pub struct Morph {
    ends: [Curve; 2],
    /// The ends, rewritten to have the same commands.
    matched: [BezPath; 2],
    colors: Option<[Vec<Color>; 2]>,
}

impl Morph {
    /// Colours along the way are kept if both ends have them.
    pub fn new(from: &Curve, to: &Curve) -> Self {
        let ends = [copy(from), copy(to)];
        let commands = |curve: &Curve| curve.path().elements().iter().map(discriminant).collect::<Vec<_>>();
        let are_alike = commands(from) == commands(to);
        if are_alike && let Some(colors) = from.colors().zip(to.colors()) {
            let matched = [from, to].map(|end| BezPath::clone(end.path()));
            return Self { ends, matched, colors: Some([colors.0.to_vec(), colors.1.to_vec()]) };
        }
        if let Some((matched, colors)) = match_colored(from, to) {
            return Self { ends, matched, colors: Some(colors) };
        }
        let (from, to) = (contours(from.path()), contours(to.path()));
        let in_order = are_alike.then(|| match_in_order(&from, &to)).flatten();
        Self { ends, matched: in_order.unwrap_or_else(|| match_figures(figures(from), figures(to))), colors: None }
    }

    /// The two paths themselves at 0 and 1. Beyond those, the points keep going.
    pub fn at(&self, t: f64) -> Curve {
        if t == 0.0 || t == 1.0 || t.is_nan() {
            return copy(&self.ends[usize::from(t == 1.0)]);
        }
        let t = t.clamp(-MAX_OVERSHOOT, MAX_OVERSHOOT);
        let path = self.matched[0].iter().zip(self.matched[1].iter()).map(|pair| match pair {
            (PathEl::MoveTo(a), PathEl::MoveTo(b)) => PathEl::MoveTo(a.lerp(b, t)),
            (PathEl::LineTo(a), PathEl::LineTo(b)) => PathEl::LineTo(a.lerp(b, t)),
            (PathEl::QuadTo(a1, a2), PathEl::QuadTo(b1, b2)) => PathEl::QuadTo(a1.lerp(b1, t), a2.lerp(b2, t)),
            (PathEl::CurveTo(a1, a2, a3), PathEl::CurveTo(b1, b2, b3)) => {
                PathEl::CurveTo(a1.lerp(b1, t), a2.lerp(b2, t), a3.lerp(b3, t))
            }
            _ => PathEl::ClosePath,
        });
        let colors = self.colors.as_ref().map(|[from, to]| from.iter().zip(to).map(|(a, b)| mix(*a, *b, t)).collect());
        Curve::unchecked(Shared::new(path.collect()), colors)
    }
}

fn copy(curve: &Curve) -> Curve {
    Curve::unchecked(curve.path().clone(), curve.colors().map(<[Color]>::to_vec))
}

/// Two coloured polylines, each with a point wherever either has one. They run from start to start, as their colours do.
fn match_colored(from: &Curve, to: &Curve) -> Option<([BezPath; 2], [Vec<Color>; 2])> {
    let mut cuts = vec![0.0, 1.0];
    for end in [from, to] {
        end.color_at(0.0)?;
        cuts.extend(end.measure().stretches.iter().map(|stretch| stretch.distances.start / end.length()));
    }
    cuts.sort_by(f64::total_cmp);
    cuts.dedup();
    let polyline = |end: &Curve| {
        let rest = cuts[1..].iter().map(|&cut| PathEl::LineTo(end.at(cut).0));
        std::iter::once(PathEl::MoveTo(end.at(0.0).0)).chain(rest).collect()
    };
    let colors = |end: &Curve| cuts.iter().filter_map(|&cut| end.color_at(cut)).collect();
    Some(([from, to].map(polyline), [from, to].map(colors)))
}

struct Figure {
    outline: Contour,
    /// Everything within the outline, islands included.
    holes: Vec<Contour>,
}

impl Figure {
    /// The points of a grid that it fills. They are only of use to a partner with holes.
    fn inked_points(&self, partner: &Self) -> Vec<Point> {
        const SIDE: u8 = 15;
        if partner.holes.is_empty() || !self.outline.is_loop {
            return Vec::new();
        }
        let steps = || (0..SIDE).map(|step| (f64::from(step) + 0.5) / f64::from(SIDE));
        let grid = steps().flat_map(|y| steps().map(move |x| from_unit_square(self.outline.bounds) * Point::new(x, y)));
        let within = |contour: &Contour, point: Point| contour.bounds.contains(point) && contour.path.contains(point);
        grid.filter(|&point| within(&self.outline, point) && !self.holes.iter().any(|hole| within(hole, point)))
            .collect()
    }
}

fn contours(path: &BezPath) -> Vec<Contour> {
    let subpaths = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    subpaths.map(|subpath| Contour::new(BezPath::from_vec(subpath.to_vec()))).collect()
}

fn figures(mut contours: Vec<Contour>) -> Vec<Figure> {
    contours.retain(|contour| contour.path.elements().len() > 1);
    // The largest first, so that an outline comes before its holes.
    contours.sort_by(|a, b| b.area.abs().total_cmp(&a.area.abs()));
    let around = outlines_around(&contours);
    let mut figures: Vec<Option<Figure>> = Vec::with_capacity(contours.len());
    for (contour, around) in contours.into_iter().zip(around) {
        match around.and_then(|outline| figures[outline].as_mut()) {
            Some(figure) => {
                figure.holes.push(contour);
                figures.push(None);
            }
            None => figures.push(Some(Figure { outline: contour, holes: Vec::new() })),
        }
    }
    figures.into_iter().flatten().collect()
}

fn match_figures(from: Vec<Figure>, to: Vec<Figure>) -> [BezPath; 2] {
    let mut paths = [BezPath::new(), BezPath::new()];
    let whole = |figures: &[Figure]| figures.iter().map(|figure| figure.outline.bounds).reduce(|a, b| a.union(b));
    let frames = [whole(&from), whole(&to)].map(Option::unwrap_or_default);
    for pair in pair_up([from, to], frames, |figure| figure.outline.bounds) {
        let (from, to) = match pair {
            [Some(from), Some(to)] => (from, to),
            [from, to] => {
                let centre = from.iter().chain(&to).next().map_or(Point::ZERO, |only| only.outline.bounds.center());
                let vanished = || Figure { outline: Contour::point(centre), holes: Vec::new() };
                (from.unwrap_or_else(vanished), to.unwrap_or_else(vanished))
            }
        };
        append_figures(from, to, &mut paths);
    }
    paths
}

fn append_figures(from: Figure, mut to: Figure, paths: &mut [BezPath; 2]) {
    let reversed = to.outline.reversed();
    let opposed = if from.outline.is_loop && to.outline.is_loop {
        from.outline.area * to.outline.area < 0.0
    } else {
        best_starts(&from.outline, &reversed).1 < best_starts(&from.outline, &to.outline).1
    };
    if opposed {
        to = Figure { outline: reversed, holes: to.holes.iter().map(Contour::reversed).collect() };
    }
    append_matched(&from.outline, &to.outline, paths);

    let frames = [from.outline.bounds, to.outline.bounds];
    let inked = [from.inked_points(&to), to.inked_points(&from)];
    // A hole without a partner closes up in the other figure's ink; anywhere else it would show as a blot.
    let closed_up = |hole: &Contour, own: usize, other: usize| {
        let place = from_unit_square(frames[own]).inverse() * hole.bounds.center();
        let place = if place.is_finite() { from_unit_square(frames[other]) * place } else { frames[other].center() };
        let nearest =
            inked[other].iter().min_by(|a, b| a.distance_squared(place).total_cmp(&b.distance_squared(place)));
        Contour::point(nearest.copied().unwrap_or(place))
    };
    let by_direction = |holes: Vec<Contour>| holes.into_iter().partition::<Vec<_>, _>(|hole| hole.area < 0.0);
    let (from, to) = (by_direction(from.holes), by_direction(to.holes));
    for holes in [[from.0, to.0], [from.1, to.1]] {
        for pair in pair_up(holes, frames, |hole| hole.bounds) {
            match pair {
                [Some(from), Some(to)] => append_matched(&from, &to, paths),
                [Some(from), None] => append_matched(&from, &closed_up(&from, 0, 1), paths),
                [None, Some(to)] => append_matched(&closed_up(&to, 1, 0), &to, paths),
                [None, None] => {}
            }
        }
    }
}

fn from_unit_square(rect: Rect) -> Affine {
    Affine::new([rect.width(), 0.0, 0.0, rect.height(), rect.x0, rect.y0])
}
