//! The vector kinds, and how any outline is filled and stroked.

use std::rc::Rc;

use anyhow::{Result, ensure};
use kurbo::{Affine, Arc, BezPath, Cap, Join, PathEl, Point, Rect, Shape, Size, Stroke};

use super::{Look, paint::paint};
use crate::display::curve::{Curve, arrows};
use crate::display::{Draw, Effects, Item, Mask, Outline, Paint, Shared, Trace};
use crate::pixels::Color;
use crate::resources::{Charged, Uses};
use crate::scene::span::mix_colors;
use crate::scene::value::Drawing;
use crate::scene::walk::Walker;
use crate::scene::{Element, Field, PathValue, Role, Value};

const MAX_DASHES: f64 = 200_000.0;
/// Curves stray from a true circle by this share of its radius.
const ROUNDNESS: f64 = 1e-5;

/// What an outline is drawn with.
pub struct Inks {
    fill: Option<Ink>,
    stroke: Option<Ink>,
}

#[derive(Clone)]
enum Ink {
    Paint(Paint),
    Drawing(Rc<Charged<Drawing>>),
}

impl Ink {
    fn of(value: Option<&Value>, look: Look<'_>, uses: &mut Uses) -> Result<Option<Self>> {
        Ok(match value {
            Some(Value::Drawing(drawing)) => Some(Self::Drawing(drawing.clone())),
            Some(other) => paint(other, look, uses)?.map(Self::Paint),
            None => None,
        })
    }

    fn item(self, id: u64, outline: Shared<Outline>, antialias: bool) -> Item {
        let painted = |outline, paint| Item::new(id, Affine::IDENTITY, Draw::Path { outline, paint, antialias });
        match self {
            Self::Paint(paint) => painted(outline, paint),
            Self::Drawing(drawing) if outline.trace == Trace::NonZero && *outline.path == drawing.frame => {
                Item { id, ..drawing.item.clone() }
            }
            Self::Drawing(drawing) => {
                let masks = vec![Mask { item: painted(outline, Paint::Solid(Color::WHITE)), luminance: false }];
                Item::group(id, Affine::IDENTITY, vec![drawing.item.clone()], Some(Effects { filters: vec![], masks }))
            }
        }
    }
}

impl Inks {
    pub fn of(walker: &mut Walker<'_>, look: Look<'_>) -> Result<Self> {
        let role = look.own.kind.role;
        let fill = if role == Role::Line { look.own.get(Field::Fill) } else { look.get(Field::Fill) };
        let plain = Some(Ink::Paint(Paint::Solid(look.color())));
        let is_stroked = is_stroked(look.own);
        let (fill, stroke) = match (fill, look.get(Field::Stroke)) {
            (None | Some(Value::Flag(false)), None) if is_stroked => (None, plain),
            (None, None | Some(Value::Flag(false))) if !is_stroked => (plain, None),
            (fill, stroke) => (Ink::of(fill, look, &mut walker.uses)?, Ink::of(stroke, look, &mut walker.uses)?),
        };
        Ok(Self { fill, stroke: stroke.filter(|_| look.number(Field::StrokeWidth) > 0.0) })
    }
}

/// Whether a shape with neither a fill nor a stroke is stroked.
pub fn is_stroked(shape: &Element) -> bool {
    matches!(shape.kind.role, Role::Line | Role::Arc) || own_path(shape).is_some_and(has_colors)
}

fn own_path(element: &Element) -> Option<&PathValue> {
    if let Some(Value::Path(path)) = element.get(Field::D) { Some(path) } else { None }
}

fn has_colors(path: &PathValue) -> bool {
    path.curve.colors().is_some()
}

fn own_rect(element: &Element) -> Rect {
    Rect::from_points(Point::ZERO, (element.number(Field::W), element.number(Field::H)))
}

/// A circle or a rectangle in one colour, which the renderer draws with no outline.
#[inline]
pub fn plain(look: Look<'_>, transform: Affine) -> Option<Item> {
    let (element, role) = (look.own, look.own.kind.role);
    (matches!(role, Role::Circle | Role::Rect) && look.get(Field::Stroke).is_none()).then_some(())?;
    (!matches!(look.get(Field::Antialias), Some(Value::Flag(false)))).then_some(())?;
    let color = look.get(Field::Fill).map_or_else(|| Some(look.color()), Value::as_color)?;
    if role == Role::Circle {
        return Some(Item::new(0, transform, Draw::Circle { radius: element.number(Field::R).max(0.0), color }));
    }
    let rect = (element.number(Field::Radius) <= 0.0).then(|| own_rect(element))?;
    Some(Item::new(0, transform.pre_translate(rect.origin().to_vec2()), Draw::Rect { size: rect.size(), color }))
}

pub fn item(walker: &mut Walker<'_>, look: Look<'_>) -> Result<(Item, usize)> {
    if let Some(item) = plain(look, Affine::IDENTITY) {
        return Ok((item, 0));
    }
    let (element, inks, rect) = (look.own, Inks::of(walker, look)?, own_rect(look.own));
    let (path, bytes) = match own_path(element) {
        Some(given) => (given.curve.path().clone(), 0),
        None => {
            let path = geometry(element, rect, inks.fill.is_some());
            let bytes = size_of_val(path.elements());
            (Shared::new(path), bytes)
        }
    };
    Ok((inked(&path, inks, look, None)?, bytes + 2 * size_of::<Outline>()))
}

fn geometry(element: &Element, rect: Rect, filled: bool) -> BezPath {
    let arc = |radii: Size, start: f64, sweep: f64| {
        let arc = Arc::new(Point::ZERO, radii.to_vec2(), start.to_radians(), sweep.to_radians(), 0.0);
        if radii.min_side() > 0.0 && sweep != 0.0 { arc.to_path(radii.max_side() * ROUNDNESS) } else { BezPath::new() }
    };
    let closed = |mut path: BezPath| {
        path.extend((!path.elements().is_empty()).then_some(PathEl::ClosePath));
        path
    };
    let round = Size::new(element.number(Field::R), element.number(Field::R));
    let (radius, sweep) = (element.number(Field::Radius), element.number(Field::Sweep).clamp(-360.0, 360.0));
    match element.kind.role {
        Role::Rect if radius > 0.0 => {
            rect.to_rounded_rect(radius).to_path(radius.min(rect.width()).max(1e-9) * ROUNDNESS)
        }
        Role::Rect => rect.to_path(0.0),
        Role::Circle => closed(arc(round, 0.0, 360.0)),
        Role::Ellipse => closed(arc(Size::new(element.number(Field::Rx), element.number(Field::Ry)), 0.0, 360.0)),
        Role::Arc => {
            let mut path = arc(round, element.number(Field::Start) % 360.0, sweep);
            let is_slice = filled && sweep.abs() < 360.0 && !path.elements().is_empty();
            path.extend(is_slice.then_some(PathEl::LineTo(Point::ZERO)));
            if filled || sweep.abs() == 360.0 { closed(path) } else { path }
        }
        role => {
            let path = polyline(element.numbers(Field::Points).as_chunks().0.iter().map(|&[x, y]| Point::new(x, y)));
            if role == Role::Polygon { closed(path) } else { path }
        }
    }
}

fn polyline(points: impl IntoIterator<Item = Point>) -> BezPath {
    let step = |(index, point)| if index == 0 { PathEl::MoveTo(point) } else { PathEl::LineTo(point) };
    points.into_iter().enumerate().map(step).collect()
}

/// The item for an outline that is filled, stroked, or both.
pub fn inked(path: &Shared<BezPath>, inks: Inks, look: Look<'_>, layout_box: Option<Rect>) -> Result<Item> {
    let antialias = look.flag(Field::Antialias);
    let outline = |path, trace| Shared::new(Outline { layout_box, ..Outline::new(path, trace) });
    let item = |id, outline, ink: Ink| ink.item(id, outline, antialias);
    let white = Ink::Paint(Paint::Solid(Color::WHITE));
    let (given, mut items) = (own_path(look.own), Vec::new());
    if let Some(ink) = inks.fill {
        let filled = match (look.word(Field::FillRule), given) {
            ("evenodd", _) if layout_box.is_none() => outline(path.clone(), Trace::EvenOdd),
            (_, Some(given)) => given.filled(),
            _ => outline(path.clone(), Trace::NonZero),
        };
        items.push(item(0, filled, ink));
    }
    if let Some(ink) = inks.stroke {
        let (pen, mut line) = (pen(path, look)?, path.clone());
        let [from, to] = look.giver(Field::Trim).tuple(Field::Trim);
        if [from, to] != [0.0, 1.0] {
            line = Shared::new(match given {
                Some(given) => given.curve.trimmed(from, to),
                None => Curve::new(BezPath::clone(path))?.trimmed(from, to),
            });
            // Its bounds, and so its anchor, stay those of the whole while it is drawn on.
            items.push(Item {
                opacity: 0,
                ..item(3, outline(path.clone(), Trace::Stroke(Box::new(Stroke::new(0.0)))), white.clone())
            });
        }
        let mut heads = None;
        if let arrow @ ("start" | "end" | "both") = look.word(Field::Arrow) {
            let (shortened, tips) = arrows(&line, pen.width, arrow != "end", arrow != "start");
            (line, heads) = (Shared::new(shortened), Some(outline(Shared::new(tips), Trace::NonZero)));
        }
        let stroked = [Some(outline(line, Trace::Stroke(Box::new(pen.clone())))), heads].into_iter().flatten().zip(1..);
        match given.filter(|given| has_colors(given)) {
            Some(given) => {
                let shape = stroked.map(|(outline, id)| item(id, outline, white.clone())).collect();
                items.push(colored(&given.curve, &pen, Item::group(0, Affine::IDENTITY, shape, None)));
            }
            None => items.extend(stroked.map(|(outline, id)| item(id, outline, ink.clone()))),
        }
    }
    Ok(if items.len() == 1 { items.swap_remove(0) } else { Item::group(0, Affine::IDENTITY, items, None) })
}

fn pen(path: &BezPath, look: Look<'_>) -> Result<Stroke> {
    let cap = match look.word(Field::Cap) {
        "round" => Cap::Round,
        "square" => Cap::Square,
        _ => Cap::Butt,
    };
    let join = match look.word(Field::Join) {
        "round" => Join::Round,
        "bevel" => Join::Bevel,
        _ => Join::Miter,
    };
    let pen = Stroke::new(look.number(Field::StrokeWidth)).with_caps(cap).with_join(join).with_miter_limit(4.0);
    let lengths = look.giver(Field::Dash).numbers(Field::Dash);
    // As in SVG, an odd number of lengths is taken twice.
    let dashes: Vec<f64> = lengths.repeat(1 + lengths.len() % 2).into_iter().map(|length| length.max(0.0)).collect();
    let period: f64 = dashes.iter().sum();
    if period <= 0.0 {
        return Ok(pen);
    }
    let count =
        path.perimeter(1.0_f64.max(path.control_box().size().max_side() * 1e-3)) / period * dashes.len() as f64 / 2.0;
    ensure!(
        count <= MAX_DASHES,
        "this dash pattern would cut the stroke into {count:.0} dashes; the limit is {MAX_DASHES}"
    );
    // A dash of no length is a dot, which needs a direction for its caps.
    let dashes = dashes.into_iter().map(|length| length.max(period * 1e-4));
    Ok(pen.with_dashes(look.number(Field::DashOffset).rem_euclid(period), dashes))
}

/// A stroke in the colours along its curve: a wider ribbon of overlapping pieces, seen through the stroke's `shape`.
fn colored(curve: &Curve, pen: &Stroke, shape: Item) -> Item {
    const LEVELS_A_PIECE: u8 = 4;
    let points = curve.path().iter().filter_map(|element| element.end_point());
    let samples: Vec<_> = points.zip(curve.colors().unwrap_or_default().iter().copied()).collect();
    let mut steps: Vec<(Point, Color)> = Vec::new();
    for (&(from, first), &(to, last)) in samples.iter().zip(samples.iter().skip(1)).filter(|(a, b)| a.0 != b.0) {
        let change = first.channels().into_iter().zip(last.channels()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0);
        let pieces = f64::from(change / LEVELS_A_PIECE).min(from.distance(to)).ceil().max(1.0);
        let piece = |index: u32| f64::from(index) / pieces;
        steps.extend(
            (0..pieces as u32).map(|i| (from.lerp(to, piece(i)), mix_colors(first, last, piece(i) + 0.5 / pieces))),
        );
    }
    steps.extend(samples.last());
    let ribbon = |shade: fn(Color) -> Color| -> Vec<Item> {
        let wide = |first: bool, last: bool| {
            let cap = |is_end| if is_end { Cap::Square } else { Cap::Butt };
            Stroke::new(pen.width + 2.0).with_join(pen.join).with_start_cap(cap(first)).with_end_cap(cap(last))
        };
        (0..steps.len().saturating_sub(1))
            .map(|index| {
                // Each runs on under the next, so that no seam shows.
                let end = (index + 3).min(steps.len());
                let path = Shared::new(polyline(steps[index..end].iter().map(|step| step.0)));
                let trace = Trace::Stroke(Box::new(wide(index == 0, end == steps.len())));
                let outline = Shared::new(Outline { is_backing: true, ..Outline::new(path, trace) });
                let draw = Draw::Path { outline, paint: Paint::Solid(shade(steps[index].1)), antialias: false };
                Item::new(index as u64, Affine::IDENTITY, draw)
            })
            .collect()
    };
    let mut masks = vec![Mask { item: shape, luminance: false }];
    if steps.iter().any(|step| step.1.a < 255) {
        let alphas = ribbon(|color| Color::new(color.a, color.a, color.a, 255));
        masks.push(Mask { item: Item::group(0, Affine::IDENTITY, alphas, None), luminance: true });
    }
    Item::group(
        1,
        Affine::IDENTITY,
        ribbon(|color| Color { a: 255, ..color }),
        Some(Effects { filters: vec![], masks }),
    )
}
