//! How a kind is drawn that consists of meshes.

use std::sync::Arc;

use anyhow::Result;
use glam::{Affine3A, Vec3};

use super::common::{DOUBLE_SIDED, FACETED, LIT, MATERIAL_COLOR, SHININESS, SMOOTH_TEXTURE, SPECULAR, TEXTURE};
use super::spatial::{SolidKind, Spatial, WorldItem};
use super::style::Styled;
use super::walk::{State, Subject, Walker};
use super::{Element, Field, Value, geometry_cache};
use crate::three::{Material, Mesh, Solid};

/// The range of `steps`, the number of facets around a round solid.
pub const FEWEST_STEPS: f64 = 3.0;
pub const MOST_STEPS: f64 = 512.0;

pub trait MeshKind: Sync {
    /// The element's solids, in its own space. `material` is what its fields say.
    fn build(&self, walker: &mut Walker<'_>, styled: Styled<'_>, material: Material) -> Result<Meshes>;
}

#[derive(Default)]
pub struct Meshes {
    pub solids: Vec<Solid>,
    /// The memory that only these solids hold.
    pub bytes: usize,
}

impl Meshes {
    /// A mesh that was made for this element alone.
    pub fn owned(mesh: Mesh, material: Material) -> Self {
        Self { bytes: mesh.byte_size(), ..Self::shared(Arc::new(mesh), material) }
    }

    /// A mesh that is charged for elsewhere.
    pub fn shared(mesh: Arc<Mesh>, material: Material) -> Self {
        Self { solids: vec![solid(mesh, Affine3A::IDENTITY, material)], bytes: 0 }
    }

    /// A mesh of unit size, scaled to `size`. It is made once for each `name`, whatever the size is tweened to.
    pub fn scaled(
        walker: &Walker<'_>,
        name: &str,
        make: impl Fn() -> Result<Mesh>,
        size: Vec3,
        material: Material,
    ) -> Result<Self> {
        let resources = &walker.scene.resources;
        let mesh = resources.once(name, || {
            let mesh = make()?;
            let bytes = mesh.byte_size();
            resources.budget.hold(Arc::new(mesh), bytes)
        })?;
        let has_area = size.cmpgt(Vec3::ZERO).bitmask().count_ones() >= 2;
        if !has_area {
            return Ok(Self::default());
        }
        Ok(Self { solids: vec![solid(Arc::clone(&mesh), Affine3A::from_scale(size), material)], bytes: 0 })
    }
}

pub fn solid(mesh: Arc<Mesh>, transform: Affine3A, material: Material) -> Solid {
    Solid { mesh, transform, material, clip_planes: vec![] }
}

/// A field as a length, which is not negative.
pub fn length(element: &Element, field: Field) -> f32 {
    element.number(field).max(0.0) as f32
}

impl<K: MeshKind> SolidKind for K {
    fn draw(
        &self,
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Spatial>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()> {
        let styled = state.style.applied_to(subject.element);
        let solids = geometry_cache::cloned(walker, subject.element, &state.style, |walker| {
            let material = material(walker, styled)?;
            let meshes = self.build(walker, styled, material)?;
            Ok((meshes.solids, meshes.bytes))
        })?;
        for solid in solids {
            // A triangle is far less work than a command, but lists can multiply them too.
            walker.count_steps(solid.mesh.triangle_count() / 32)?;
            out.push(state.space.place(WorldItem::Solid(solid)));
        }
        Ok(())
    }
}

fn material(walker: &mut Walker<'_>, styled: Styled<'_>) -> Result<Material> {
    let mut texture = None;
    if let Some(Value::Image(picture)) = styled.get(TEXTURE) {
        walker.uses |= picture.channel;
        texture = Some(picture.load_texture()?);
    }
    Ok(Material {
        color: styled.color(MATERIAL_COLOR),
        opacity: 1.0,
        texture,
        smooth: styled.flag(SMOOTH_TEXTURE),
        lit: styled.flag(LIT),
        double_sided: styled.flag(DOUBLE_SIDED),
        faceted: styled.flag(FACETED),
        specular: styled.number(SPECULAR).max(0.0) as f32,
        shininess: styled.number(SHININESS).max(1.0) as f32,
    })
}
