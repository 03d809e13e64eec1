//! The frames of an animated GIF, PNG or WebP, each as the whole picture that a viewer would show.

use std::io::Cursor;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, ImageFormat};

use super::decode::{Codec, decode, naming, open, still};
use super::decoders::{damaged, explain, working_limits};
use super::profile::Profile;
use super::{LoadOptions, whole};
use crate::budget::{Budget, Charge};
use crate::pixels::image::Storage;
use crate::pixels::{Blit, BlitMode, Color, Image};

/// What browsers show a frame for when its file gives it no time.
const UNTIMED_SECONDS: f64 = 0.1;
/// Browsers take a GIF's shortest delay for none, and so do the files that were made for them.
const UNTIMED_GIF_SECONDS: f64 = 0.0101;
/// Pictures that are held while a frame is composed: the canvas, the frame as it was read, and the result.
const WORKING_COPIES: usize = 3;

/// At most `most` frames, each with its seconds. A still image is one frame with none.
pub fn decode_frames(bytes: &[u8], name: &str, budget: &Budget, most: usize) -> Result<Vec<(Image, Option<f64>)>> {
    let Ok(Codec::Common(format)) = Codec::of(bytes, name) else {
        return Ok(vec![(decode(bytes, name, LoadOptions::default(), budget)?, None)]);
    };
    let read = || {
        let mut film = Film { frames: Vec::new(), charge: budget.charge(0)?, most };
        film.read(&whole::completed(bytes, format)?, format, budget)?;
        Ok(film.frames)
    };
    let frames = read().map_err(|fault| naming(name, &fault))?;
    let is_animated = frames.len() > 1;
    let untimed = if format == ImageFormat::Gif { UNTIMED_GIF_SECONDS } else { 0.0 };
    let timed = |seconds: f64| if seconds > untimed { Some(seconds) } else { is_animated.then_some(UNTIMED_SECONDS) };
    Ok(frames.into_iter().map(|(image, seconds)| (image, timed(seconds))).collect())
}

struct Film {
    frames: Vec<(Image, f64)>,
    charge: Charge,
    most: usize,
}

impl Film {
    fn read(&mut self, bytes: &[u8], format: ImageFormat, budget: &Budget) -> Result<()> {
        let profile = Profile::of(&mut open(Cursor::new(bytes), format)?).filter(|profile| !profile.is_cmyk());
        match format {
            ImageFormat::Gif => self.read_composed(GifDecoder::new(Cursor::new(bytes)).map_err(explain)?)?,
            ImageFormat::Png => self.read_apng(bytes)?,
            ImageFormat::WebP => {
                let decoder = WebPDecoder::new(Cursor::new(bytes)).map_err(explain)?;
                if decoder.has_animation() {
                    self.read_composed(decoder)?;
                }
            }
            _ => {}
        }
        if let Some(profile) = profile {
            self.frames.iter_mut().try_for_each(|(frame, _)| profile.convert(frame))?;
        }
        if self.frames.is_empty() {
            self.frames.push((still(bytes, format, LoadOptions::default(), budget)?, 0.0));
        }
        Ok(())
    }

    fn push(&mut self, frame: Image, seconds: f64) -> Result<()> {
        let count = self.frames.len() + 1;
        self.count_frames((frame.width(), frame.height()), count)?;
        self.frames.push((frame, seconds));
        Ok(())
    }

    fn count_frames(&mut self, (width, height): (u32, u32), count: usize) -> Result<()> {
        ensure!(count <= self.most, "it has more than the limit of {} frames", self.most);
        let bytes = (count + WORKING_COPIES).saturating_mul(4 * width as usize * height as usize);
        self.charge.resize(bytes).map_err(|fault| anyhow!("at frame {count} of {width}x{height} pixels, {fault}"))
    }

    fn read_composed<'a>(&mut self, mut decoder: impl ImageDecoder + AnimationDecoder<'a>) -> Result<()> {
        self.count_frames(decoder.dimensions(), 1)?;
        decoder.set_limits(working_limits(decoder.dimensions())).map_err(explain)?;
        decoder.into_frames().try_for_each(|frame| {
            let frame = frame.map_err(explain)?;
            let (width, height) = frame.buffer().dimensions();
            let pixels = Storage::Rgba(bytemuck::pod_collect_to_vec(frame.buffer().as_raw()));
            self.push(Image::from_storage(width, height, pixels), Duration::from(frame.delay()).as_secs_f64())
        })
    }

    /// Composed here because the image crate refuses 16-bit frames, and brings back what a frame cleared when the
    /// next one is disposed of to "previous". Adds nothing for a still PNG.
    fn read_apng(&mut self, bytes: &[u8]) -> Result<()> {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::normalize_to_color8());
        let mut reader = decoder.read_info().map_err(damaged)?;
        let (Some(animation), size) = (reader.info().animation_control, reader.info().size()) else { return Ok(()) };
        self.count_frames(size, animation.num_frames as usize)?;
        let mut canvas = Image::new(size.0, size.1)?;
        let mut buffer = vec![0; reader.output_buffer_size().context("the picture is too large")?];
        if reader.info().frame_control.is_none() {
            // The picture for viewers that cannot animate.
            reader.next_frame(&mut buffer).map_err(damaged)?;
        }
        for _ in 0..animation.num_frames {
            let layout = reader.next_frame(&mut buffer).map_err(damaged)?;
            let control = reader.info().frame_control.ok_or_else(|| damaged("a frame has no header"))?;
            let (x, y) = (control.x_offset as i32, control.y_offset as i32);
            let mode = if control.blend_op == png::BlendOp::Source { BlitMode::Copy } else { BlitMode::default() };
            let mut shown = canvas.clone();
            shown.blit(Some(&png_frame(&buffer, &layout)), &Blit { x, y, mode, ..Blit::default() })?;
            if control.dispose_op != png::DisposeOp::Previous {
                canvas.clone_from(&shown);
            }
            if control.dispose_op == png::DisposeOp::Background {
                let wipe = Blit { x, y, mode: BlitMode::Copy, ..Blit::default() };
                canvas.blit(Some(&Image::new(layout.width, layout.height)?), &wipe)?;
            }
            let per_second = if control.delay_den == 0 { 100 } else { control.delay_den };
            self.push(shown, f64::from(control.delay_num) / f64::from(per_second))?;
        }
        Ok(())
    }
}

fn png_frame(buffer: &[u8], layout: &png::OutputInfo) -> Image {
    let color = |samples: &[u8]| match *samples {
        [r, g, b, a] => Color::new(r, g, b, a),
        [r, g, b] => Color::new(r, g, b, 255),
        _ => Color::new(samples[0], samples[0], samples[0], samples.get(1).copied().unwrap_or(255)),
    };
    let pixels = buffer[..layout.buffer_size()].chunks_exact(layout.color_type.samples());
    Image::from_storage(
        layout.width,
        layout.height,
        Storage::Rgba(pixels.map(|pixel| color(pixel).to_bits()).collect()),
    )
}
