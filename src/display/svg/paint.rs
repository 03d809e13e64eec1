//! Paths, with their fills, strokes and gradients.

use anyhow::Result;
use kurbo::{Affine, BezPath, Cap, Join, PathEl, Point, Stroke, Vec2};
use usvg::tiny_skia_path::{self, PathSegment};
use usvg::{LineCap, LineJoin, Opacity, PaintOrder, SpreadMethod};

use super::convert::{Converter, affine};
use super::light::linear_stops;
use crate::display::{Draw, Gradient, GradientShape, Item, Outline, Paint, Shared, Spread, Trace};
use crate::pixels::Color;

const MAX_DASHES: f64 = 100_000.0;
/// The length given to a dot, in stroke widths: a stroker leaves out what has no length, where SVG draws its caps.
const DOT: f64 = 1e-3;

impl Converter<'_> {
    pub fn path(&mut self, path: &usvg::Path, transform: Affine, items: &mut Vec<Item>) -> Result<()> {
        self.charge.grow(path.data().len() * size_of::<PathEl>())?;
        let shape = Shared::new(bez_path(path.data()));
        let fill = path.fill().map(|fill| {
            let trace = if fill.rule() == usvg::FillRule::EvenOdd { Trace::EvenOdd } else { Trace::NonZero };
            (Outline::new(shape.clone(), trace), fill.paint(), fill.opacity())
        });
        let stroke = path.stroke().map(|stroke| (self.stroked(&shape, stroke), stroke.paint(), stroke.opacity()));
        let layers = if path.paint_order() == PaintOrder::StrokeAndFill { [stroke, fill] } else { [fill, stroke] };
        let antialias = path.rendering_mode().use_shape_antialiasing();
        for (outline, paint, opacity) in layers.into_iter().flatten() {
            let outline = Shared::new(outline);
            let painted =
                |paint: Paint| Item::new(0, transform, Draw::Path { outline: outline.clone(), paint, antialias });
            let point = |x: f32, y: f32| Point::new(x.into(), y.into());
            items.extend(match paint {
                usvg::Paint::Color(solid) => Some(painted(Paint::Solid(color(*solid, opacity)))),
                usvg::Paint::LinearGradient(linear) => {
                    let (from, to) = (point(linear.x1(), linear.y1()), point(linear.x2(), linear.y2()));
                    Some(painted(self.gradient(linear, GradientShape::Linear { from, to }, opacity)?))
                }
                usvg::Paint::RadialGradient(radial) => {
                    let (center, focus) = (point(radial.cx(), radial.cy()), point(radial.fx(), radial.fy()));
                    let (radius, focus_radius) = (radial.r().get().into(), radial.fr().get().into());
                    let shape = GradientShape::Radial { center, radius, focus, focus_radius };
                    Some(painted(self.gradient(radial, shape, opacity)?))
                }
                usvg::Paint::Pattern(pattern) => {
                    let tiled = self.tiled(pattern, painted(Paint::Solid(Color::BLACK)), outline.reach)?;
                    tiled.map(|tiled| Item { opacity: opacity.to_u8(), ..tiled })
                }
            });
        }
        Ok(())
    }

    fn stroked(&self, shape: &Shared<BezPath>, stroke: &usvg::Stroke) -> Outline {
        let width = f64::from(stroke.width().get());
        let cap = match stroke.linecap() {
            LineCap::Butt => Cap::Butt,
            LineCap::Round => Cap::Round,
            LineCap::Square => Cap::Square,
        };
        let join = match stroke.linejoin() {
            LineJoin::Miter => Join::Miter,
            LineJoin::Round => Join::Round,
            LineJoin::Bevel => Join::Bevel,
            LineJoin::MiterClip => {
                self.notes.add("the line join 'miter-clip' (it is drawn as 'miter')");
                Join::Miter
            }
        };
        let mut pen =
            Stroke::new(width).with_caps(cap).with_join(join).with_miter_limit(stroke.miterlimit().get().into());
        if let Some(dashes) = stroke.dasharray() {
            let mut dashes: Vec<f64> = dashes.iter().copied().map(f64::from).collect();
            let period: f64 = dashes.iter().sum();
            for [dash, gap] in dashes.as_chunks_mut().0.iter_mut().filter(|[dash, _]| *dash == 0.0 && cap != Cap::Butt)
            {
                *dash = (width * DOT).min(*gap);
                *gap -= *dash;
            }
            if control_length(shape) / period * dashes.len() as f64 / 2.0 <= MAX_DASHES {
                pen = pen.with_dashes(f64::from(stroke.dashoffset()).rem_euclid(period), dashes);
            } else {
                self.notes.add(format!("a stroke of more than {MAX_DASHES} dashes (it is drawn solid)"));
            }
        }
        let dotted = (cap != Cap::Butt).then(|| with_dots(shape, width * DOT)).flatten();
        Outline::new(dotted.map_or_else(|| shape.clone(), Shared::new), Trace::Stroke(Box::new(pen)))
    }

    fn gradient(&mut self, gradient: &usvg::BaseGradient, shape: GradientShape, opacity: Opacity) -> Result<Paint> {
        let stop = |stop: &usvg::Stop| (stop.offset().get().into(), color(stop.color(), stop.opacity() * opacity));
        let mut stops: Vec<(f64, Color)> = gradient.stops().iter().map(stop).collect();
        if gradient.color_interpolation() == usvg::ColorInterpolation::LinearRGB {
            stops = linear_stops(&stops);
        }
        let spread = match gradient.spread_method() {
            SpreadMethod::Pad => Spread::Pad,
            SpreadMethod::Reflect => Spread::Reflect,
            SpreadMethod::Repeat => Spread::Repeat,
        };
        self.charge.grow(size_of_val(&stops[..]))?;
        Ok(match (shape, stops.last()) {
            (_, None) => Paint::Solid(Color::TRANSPARENT),
            (GradientShape::Linear { from, to }, Some(last)) if from == to => Paint::Solid(last.1),
            _ => {
                Paint::Gradient(Shared::new(Gradient { shape, stops, spread, placement: affine(gradient.transform()) }))
            }
        })
    }
}

fn color(color: usvg::Color, opacity: Opacity) -> Color {
    Color::new(color.red, color.green, color.blue, opacity.to_u8())
}

fn bez_path(path: &tiny_skia_path::Path) -> BezPath {
    let point = |point: tiny_skia_path::Point| Point::new(point.x.into(), point.y.into());
    let elements = path.segments().map(|segment| match segment {
        PathSegment::MoveTo(to) => PathEl::MoveTo(point(to)),
        PathSegment::LineTo(to) => PathEl::LineTo(point(to)),
        PathSegment::QuadTo(control, to) => PathEl::QuadTo(point(control), point(to)),
        PathSegment::CubicTo(first, second, to) => PathEl::CurveTo(point(first), point(second), point(to)),
        PathSegment::Close => PathEl::ClosePath,
    });
    elements.collect()
}

/// At least the path's length, and quick at any size.
fn control_length(path: &BezPath) -> f64 {
    let cubics = path.segments().map(|segment| segment.to_cubic());
    cubics.map(|cubic| cubic.p0.distance(cubic.p1) + cubic.p1.distance(cubic.p2) + cubic.p2.distance(cubic.p3)).sum()
}

/// The path with a short line for each subpath that stays on one point. `None` if there is no such subpath.
fn with_dots(path: &BezPath, length: f64) -> Option<BezPath> {
    let subpaths = || path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let dot = |subpath: &[PathEl]| {
        let still = subpath.len() > 1 && control_length(&BezPath::from_vec(subpath.to_vec())) == 0.0;
        subpath[0].end_point().filter(|_| still)
    };
    subpaths().find_map(dot)?;
    let elements = subpaths().flat_map(|subpath| match dot(subpath) {
        Some(at) => vec![PathEl::MoveTo(at), PathEl::LineTo(at + Vec2::new(length, 0.0))],
        None => subpath.to_vec(),
    });
    Some(elements.collect())
}
