//! Sorting solids by how they are shaded.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::sampler::Sampler;
use crate::three::Solid;

/// What fragments must have in common to be shaded together. Colours are not part of it: the points carry those.
pub struct Shader<'a> {
    pub sampler: Option<Sampler<'a>>,
    pub lit: bool,
    pub specular: f32,
    pub shininess: f32,
    pub translucent: bool,
}

impl<'a> Shader<'a> {
    /// The different shaders that the solids need, and the index of each solid's.
    pub fn for_solids(solids: &'a [Solid]) -> (Vec<Self>, Vec<u32>) {
        let (mut shaders, mut known) = (Vec::new(), FxHashMap::default());
        let index_for = |Solid { mesh, material, .. }: &'a Solid| {
            let texture = material.texture.as_ref().filter(|texture| !texture.surface().pixels.is_empty());
            let opaque = mesh.opaque && material.color.a == 255 && material.opacity >= 1.0;
            let translucent = !opaque || texture.is_some_and(|texture| !texture.is_opaque());
            let (lit, specular, shininess) = (material.lit, material.specular, material.shininess.max(0.0));
            let sampling = texture.map(|texture| (Arc::as_ptr(texture), material.smooth, mesh.repeats));
            *known.entry((sampling, lit, specular.to_bits(), shininess.to_bits(), translucent)).or_insert_with(|| {
                let sampler = texture.map(|texture| Sampler::new(texture, material.smooth, mesh.repeats));
                shaders.push(Self { sampler, lit, specular, shininess, translucent });
                shaders.len() as u32 - 1
            })
        };
        let indices = solids.iter().map(index_for).collect();
        (shaders, indices)
    }
}
