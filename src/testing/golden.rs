//! Comparing a frame with a golden image.

use std::path::Path;

use anyhow::{Result, bail};

use super::scenes::Played;
use crate::pixels::{self, Color, LoadOptions, Surface};
use crate::script::api::{Image, channels};
use crate::script::{Args, Cx, args};

/// Antialiasing differs by this much between CPUs.
const DEFAULT_TOLERANCE: i64 = 2;
const DEFAULT_OUTLIERS: f64 = 0.001;

pub fn install(cx: Cx<'_>, update: bool) -> Result<()> {
    let library = cx.shared_table()?;
    library.raw_set(
        "channels",
        cx.function("expect.pixel", |cx, a| a.read(0, "colour", |color| cx.color(color)).map(channels))?,
    )?;
    Ok(library.raw_set("expect_frame", cx.function("expect.frame", move |cx, a| compare(cx, &a, update))?)?)
}

fn compare(cx: Cx<'_>, a: &Args, update: bool) -> Result<()> {
    let actual = match (args::object::<Played>(a.get(0)), args::object::<Image>(a.get(0))) {
        (Some(scene), _) => scene.read(|frame| Ok(frame.clone()))?,
        (_, Some(image)) => image.0.texture().surface().clone(),
        _ => bail!(args::expected("a scene or an image", a.get(0))),
    };
    let (name, options) = (a.read(1, "file", args::text)?, a.options(2, &["tolerance", "outliers"])?);
    let tolerance = options.get("tolerance", args::whole(0, 255))?.unwrap_or(DEFAULT_TOLERANCE) as u8;
    let allowed = options.get("outliers", args::within(0.0, 1.0))?.unwrap_or(DEFAULT_OUTLIERS);
    let (resources, file) = (&cx.rt.resources, Path::new(&name));
    let save = |file: &Path, surface: &Surface| {
        resources.files.write(file, &pixels::Image::from_surface(surface).encode("png")?)
    };
    let (actual_file, difference_file) = (file.with_extension("actual.png"), file.with_extension("diff.png"));

    let exists = resources.files.readable(file)?.exists();
    let golden =
        exists.then(|| resources.load_image(file, LoadOptions::default()).map(|image| image.to_surface(image.area())));
    let fault = match golden {
        None => Some("does not exist; look at the frame, then write it with --update".to_owned()),
        Some(Err(error)) => Some(format!("cannot be used: {error:#}")),
        Some(Ok(golden)) if golden.area() != actual.area() => {
            Some(format!("is {}x{}, but the frame is {}x{}", golden.width, golden.height, actual.width, actual.height))
        }
        Some(Ok(golden)) => {
            let (picture, outliers, worst) = difference(&golden, &actual, tolerance);
            let differs = outliers as f64 > allowed * actual.pixels.len() as f64;
            if update && worst > 0 {
                return save(file, &actual);
            }
            differs.then(|| save(&difference_file, &picture)).transpose()?.map(|()| {
                format!(
                    "differs from the frame in {outliers} pixels, by up to {worst} levels; see {}",
                    resources.shown(&difference_file)
                )
            })
        }
    };
    if let Some(fault) = fault.as_ref().filter(|_| !update) {
        save(&actual_file, &actual)?;
        bail!("the golden image {} {fault} (the frame is in {})", resources.shown(file), resources.shown(&actual_file));
    }
    // What an earlier failure left would only mislead.
    for stale in [&actual_file, &difference_file].into_iter().filter(|stale| resources.files.path(stale).exists()) {
        std::fs::remove_file(resources.files.writable(stale)?)?;
    }
    fault.map_or(Ok(()), |_| save(file, &actual))
}

/// A dim copy of the frame with its outliers in red, their number, and the largest difference.
fn difference(golden: &Surface, actual: &Surface, tolerance: u8) -> (Surface, usize, u8) {
    let apart = |(a, b): (&u32, &u32)| {
        a.to_le_bytes().into_iter().zip(b.to_le_bytes()).map(|(a, b)| a.abs_diff(b)).max().unwrap_or(0)
    };
    let distances: Vec<u8> = golden.pixels.iter().zip(&actual.pixels).map(apart).collect();
    let shade = |(&distance, pixel): (&u8, &u32)| {
        let dim = pixel.to_le_bytes()[1] / 4;
        if distance > tolerance { Color::new(255, 0, 0, 255) } else { Color::new(dim, dim, dim, 255) }.premultiplied()
    };
    let picture = Surface { pixels: distances.iter().zip(&actual.pixels).map(shade).collect(), ..*actual };
    (
        picture,
        distances.iter().filter(|&&distance| distance > tolerance).count(),
        distances.iter().copied().max().unwrap_or(0),
    )
}
