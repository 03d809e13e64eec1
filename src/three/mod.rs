//! Meshes, cameras and lights, and the rasteriser that draws them. Space is right-handed, with y up.

mod camera;
mod clip;
mod extrude;
mod frustum;
mod grid;
mod mesh;
mod obj;
mod polygon;
mod raster;
mod route;
mod solid;
pub mod solids;
mod tube;
mod world;

pub use camera::Camera;
pub use frustum::Frustum;
pub use mesh::{Mesh, Vertex, check_triangle_count};
pub use obj::{Model, Part, load_obj};
pub use route::Route;
pub use solid::{Material, Solid};
pub use world::{Light, LightSource, World};

#[cfg(test)]
mod tests;
