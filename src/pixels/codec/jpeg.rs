//! What the image crate does not tell of a JPEG file.

use anyhow::Result;
use zune_core::bytestream::ZCursor;
use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;
use zune_jpeg::JpegDecoder;

use super::decoders::damaged;

pub struct Jpeg<'a>(JpegDecoder<ZCursor<&'a [u8]>>);

impl<'a> Jpeg<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        let options = DecoderOptions::default().set_strict_mode(false).jpeg_set_out_colorspace(ColorSpace::CMYK);
        let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
        decoder.decode_headers().map_err(damaged)?;
        Ok(Self(decoder))
    }

    /// What decoding it keeps for each pixel: of a progressive file, two bytes for each channel.
    pub fn working_bytes_per_pixel(&self) -> usize {
        self.0.info().filter(|info| info.sof.is_progressive()).map_or(0, |info| 2 * usize::from(info.components))
    }

    pub fn has_inks(&self) -> bool {
        matches!(self.0.input_colorspace(), Some(ColorSpace::CMYK | ColorSpace::YCCK))
    }

    /// Cyan, magenta, yellow and black for each pixel, with 0 for no ink.
    pub fn read_inks(mut self, inks: &mut [u8]) -> Result<()> {
        self.0.decode_into(inks).map_err(damaged)?;
        // Files hold them inverted, as Photoshop writes them.
        inks.iter_mut().for_each(|ink| *ink = !*ink);
        Ok(())
    }
}
