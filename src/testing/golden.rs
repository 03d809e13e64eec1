//! Comparing a frame with a golden image, and writing one.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Result, bail, ensure};

use super::played::Played;
use super::report::plain;
use crate::files::{has_extension, real_path};
use crate::pixels::{self, Color, LoadOptions, Surface};
use crate::script::api::{Image, channels};
use crate::script::{Args, Cx, args, calls, convert, errors, while_loading};
use crate::sync::lock;

/// Antialiasing differs by a level between CPUs.
const DEFAULT_TOLERANCE: i64 = 2;

/// What the runs of all files share about golden images.
#[derive(Clone, Default)]
pub struct Goldens {
    is_updating: bool,
    /// What `--update` has done with each, by its real path, in words that explain a later mismatch.
    updated: Arc<Mutex<HashMap<PathBuf, String>>>,
}

impl Goldens {
    /// The same, for a run in which the first frame that is compared with a golden image becomes that image.
    pub fn updating(&self) -> Self {
        Self { is_updating: true, ..self.clone() }
    }

    fn expect_frame(&self, cx: Cx<'_>, a: &Args) -> Result<()> {
        let frame = match (args::object::<Played>(a.get(0)), args::object::<Image>(a.get(0))) {
            (Some(scene), _) => scene.read(|frame| Ok(frame.clone()))?,
            (_, Some(image)) => image.0.load_image()?.to_surface(image.0.area()),
            _ => bail!(args::expected("a scene or an image", a.get(0))),
        };
        let name = a.read(1, "file", args::text)?;
        ensure!(has_extension(&name, &["png"]), "a golden image is a PNG, so '{name}' has to end in .png");
        let options = a.options(2, &["tolerance", "outliers"])?;
        let tolerance = options.get("tolerance", args::whole(0, 255))?.unwrap_or(DEFAULT_TOLERANCE) as u8;
        let share = options.get("outliers", args::within(0.0, 1.0))?.unwrap_or(0.0);

        let golden = Golden { cx, file: Path::new(&name) };
        let real = real_path(&cx.rt.resources.files.readable(golden.file)?)?;
        let history = lock(&self.updated).get(&real).cloned();
        while_loading(|| {
            if self.is_updating && history.is_none() {
                let history = match golden.update(&frame) {
                    Ok(()) => format!(
                        "--update took it from another frame, at {}; each picture needs a file of its own",
                        cx.rt.sources.borrow().describe(errors::place(cx))
                    ),
                    Err(error) => format!("--update failed: {error:#}"),
                };
                lock(&self.updated).insert(real, history);
                return Ok(());
            }
            golden.check(&frame, tolerance, share, history)
        })
    }
}

pub fn install(cx: Cx<'_>, goldens: Goldens) -> Result<()> {
    let internals = &cx.rt.internals;
    internals.raw_set(
        "channels",
        calls::api_function(cx, "expect.pixel", |cx, a| {
            a.read(0, "colour", |color| convert::color(cx, color)).map(channels)
        })?,
    )?;
    Ok(internals
        .raw_set("expect_frame", calls::api_function(cx, "expect.frame", move |cx, a| goldens.expect_frame(cx, &a))?)?)
}

/// One golden image, and the two pictures that a mismatch leaves beside it.
struct Golden<'a> {
    cx: Cx<'a>,
    file: &'a Path,
}

impl Golden<'_> {
    fn load(&self) -> Result<Surface> {
        Ok(self.cx.rt.resources.load_image(self.file, LoadOptions::default())?.into_surface())
    }

    fn save(&self, file: &Path, picture: &Surface) -> Result<()> {
        self.cx.rt.resources.files.write(file, &pixels::Image::from_surface(picture).encode("png")?)
    }

    /// Leaves the file alone if it holds the frame already.
    fn update(&self, frame: &Surface) -> Result<()> {
        if self.load().is_ok_and(|golden| golden.area() == frame.area() && golden.pixels == frame.pixels) {
            return Ok(());
        }
        self.save(self.file, frame)?;
        let line = format!("wrote {}\n", plain(&self.cx.rt.resources.shown(self.file)));
        self.cx.rt.settings.host.print(line.as_bytes());
        Ok(())
    }

    /// `share` of the pixels may differ by more than `tolerance`. `history` is what `--update` did with the file.
    fn check(&self, frame: &Surface, tolerance: u8, share: f64, history: Option<String>) -> Result<()> {
        let resources = &self.cx.rt.resources;
        let actual_file = self.file.with_extension("actual.png");
        let difference_file = self.file.with_extension("diff.png");
        // What an earlier failure left would only mislead.
        for stale in [&actual_file, &difference_file] {
            if resources.files.path(stale).exists() {
                resources.files.remove(stale)?;
            }
        }
        // A picture that cannot be saved must not hide the mismatch.
        let leave = |file: &Path, picture: &Surface| match self.save(file, picture) {
            Ok(()) => resources.shown(file),
            Err(error) => format!("no file ({error:#})"),
        };
        let fault = match self.load() {
            Err(error) if crate::files::is_missing(&error) => {
                "does not exist; look at the frame, then write it with --update".to_owned()
            }
            Err(error) => format!("cannot be used: {error:#}"),
            Ok(golden) if golden.area() != frame.area() => {
                format!("is {}x{}, but the frame is {}x{}", golden.width, golden.height, frame.width, frame.height)
            }
            Ok(golden) => {
                let (picture, outliers, worst) = difference(&golden, frame, tolerance);
                if outliers as f64 <= share * frame.pixels.len() as f64 {
                    return Ok(());
                }
                let marked = leave(&difference_file, &picture);
                let pixels = if outliers == 1 { "pixel" } else { "pixels" };
                format!("differs from the frame in {outliers} {pixels}, by up to {worst} levels, as marked in {marked}")
            }
        };
        let history = history.map(|history| format!("; {history}")).unwrap_or_default();
        let actual = leave(&actual_file, frame);
        bail!("the golden image {} {fault} (the frame is in {actual}){history}", resources.shown(self.file))
    }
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
