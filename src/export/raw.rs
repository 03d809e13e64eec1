use std::io::{IsTerminal, Write};
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::job::Encoder;
use crate::audio::Cue;
use crate::pixels::Surface;

/// Straight RGBA on stdout.
pub struct Raw;

impl Raw {
    pub fn create() -> Result<Self> {
        ensure!(!std::io::stdout().is_terminal(), "stdout is a terminal; pipe the frames into a program or a file");
        Ok(Self)
    }
}

impl Encoder for Raw {
    fn frame(&mut self, frame: Arc<Surface>) -> Result<()> {
        let straight = (!frame.is_opaque()).then(|| frame.to_colors());
        let bytes = straight.as_deref().map_or(bytemuck::cast_slice(&frame.pixels), bytemuck::cast_slice);
        let mut out = std::io::stdout().lock();
        Ok(out.write_all(bytes).and_then(|()| out.flush())?)
    }

    fn finish(self: Box<Self>, _: &[Cue]) -> Result<()> {
        Ok(())
    }
}
