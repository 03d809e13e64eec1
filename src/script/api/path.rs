//! `path`, and the methods of path values.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;
use kurbo::{Point, Shape};
use mlua::{MultiValue, Value as Lua};

use super::Members;
use crate::display::curve::Curve;
use crate::scene::{Extent, Value};
use crate::script::convert::{extent_results, number_results};
use crate::script::{Args, Cx, args, calls, convert};
use crate::three::Route;

/// A path in two dimensions or in three.
#[derive(Clone)]
pub struct Path(pub Value);

fn route(cx: Cx<'_>, points: Vec<Vec3>, smooth: bool) -> Result<Value> {
    let bytes = points.len() * 512;
    cx.rt.resources.budget.hold(Route::new(points, smooth)?, bytes).map(Value::Route)
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let path = Members::new(cx, "path.")?;
    path.add("new", |cx, a| {
        if !a.get(0).is_table() {
            return cx.object(Path(a.read(0, "d", |data| convert::path(cx, data))?));
        }
        let point = |point: &Lua| args::tuple::<3>(point).map(|point| Vec3::from(point.map(|at| at as f32)));
        let points = args::list(a.get(0), point).context("a table is a 3D path, of points {x, y, z}")?;
        cx.object(Path(route(cx, points, a.options(1, &["smooth"])?.get("smooth", args::flag)?.unwrap_or(true))?))
    })?;
    path.add("sample", sample)?;
    path.publish()?;

    let methods = Members::new(cx, "path:")?;
    methods.add("length", |_, a| match a.this::<Path>()?.0 {
        Value::Path(path) => Ok(path.curve.length()),
        Value::Route(route) => Ok(route.length().into()),
        _ => bail!("it is no path"),
    })?;
    methods.add("at", |_, a| match (a.this::<Path>()?.0, a.read(1, "fraction", args::number)?) {
        (Value::Path(path), fraction) => {
            let (point, heading) = path.curve.at(fraction);
            Ok(number_results([point.x, point.y, heading]))
        }
        (Value::Route(route), fraction) => Ok(number_results(route.at(fraction as f32).0.to_array().map(f64::from))),
        _ => bail!("it is no path"),
    })?;
    methods.add("color", |cx, a| {
        let (Value::Path(path), fraction) = (a.this::<Path>()?.0, a.read(1, "fraction", args::number)?) else {
            return Ok(None);
        };
        path.curve.color_at(fraction).map(|color| convert::color_to_lua(cx, color)).transpose()
    })?;
    methods.add("bounds", |_, a| match a.this::<Path>()?.0 {
        Value::Path(path) => Ok(extent_results(Extent::Flat(path.curve.path().bounding_box()))),
        _ => bail!("only a 2D path has bounds"),
    })?;
    let label =
        |path: &Path| if let Value::Path(path) = &path.0 { path.curve.path().to_svg() } else { "a 3D path".into() };
    methods.class::<Path>(&[], |_, _, _| Ok(Lua::Nil), |a, b| a.0 == b.0, label)
}

fn sample(cx: Cx<'_>, a: Args) -> Result<Lua> {
    let function = a.read(0, "fn", args::function)?;
    let steps = a.optional(1, "steps", args::whole(1, 1_000_000))?.unwrap_or(100);
    let mut points = Vec::new();
    let mut depths = Vec::new();
    let mut colors = Vec::new();
    for along in (0..=steps).map(|step| step as f64 / steps as f64) {
        let results = Args(calls::call_within::<MultiValue>(cx, &function, along)?);
        let mut note = || {
            points.push(Point::new(results.read(0, "x", args::number)?, results.read(1, "y", args::number)?));
            match args::any_number(results.get(2)) {
                Some(_) => depths.push(results.read(2, "z", args::number)?),
                None => colors.extend(results.optional(2, "colour", |color| convert::color(cx, color))?),
            }
            ensure!(
                [depths.len(), colors.len()].iter().all(|count| [0, points.len()].contains(count)),
                "it has to return the same things for every step"
            );
            Ok(())
        };
        note().with_context(|| format!("what fn returns for {along}"))?;
    }
    cx.object(Path(if depths.is_empty() {
        convert::path_of(cx, Curve::from_samples(points, Some(colors).filter(|colors| !colors.is_empty()))?)?
    } else {
        route(
            cx,
            points.iter().zip(depths).map(|(at, z)| Vec3::new(at.x as f32, at.y as f32, z as f32)).collect(),
            false,
        )?
    }))
}
