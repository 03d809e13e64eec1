//! What all the steps of drawing one picture share.

use fearless_simd::Level;

use super::lighting::Lighting;
use super::shader::Shader;
use crate::three::camera::View;

pub const TILE_WIDTH: usize = 64;
pub const TILE_HEIGHT: usize = 32;

/// What every part of one picture needs.
pub struct Frame<'a> {
    pub view: View,
    pub lighting: Lighting,
    pub shaders: Vec<Shader<'a>>,
    pub antialias: bool,
    pub level: Level,
}
