//! Triangles, from and to tables, and from a surface's function.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use glam::{Affine3A, Vec2, Vec3};
use mlua::{Function, Table, Value as Lua};

use super::plain_color;
use crate::budget::Charged;
use crate::diagnostic::unknown;
use crate::scene::Value;
use crate::script::lua_ffi::Results;
use crate::script::{Args, Cx, args, calls, memory};
use crate::three::{Material, Mesh, Solid, Vertex, check_triangle_count};

const VERTEX_KEYS: [&str; 6] = ["x", "y", "z", "color", "uv", "normal"];
/// About what a triangle takes while its mesh is made.
const TRIANGLE_BYTES: usize = 256;

/// `{ x, y, z, color, uv, normal }`, each by place or by name.
fn vertex_in(cx: Cx<'_>, table: &Lua, uv: Vec2) -> Result<Vertex> {
    let table = args::table(table).context("a vertex")?;
    let mut parts = vec![Lua::Nil; VERTEX_KEYS.len()];
    for (key, value) in args::entries(&table)? {
        let name = key.to_string()?;
        let place = key
            .as_usize()
            .and_then(|place| place.checked_sub(1))
            .or(VERTEX_KEYS.iter().position(|known| *known == name));
        *place.and_then(|place| parts.get_mut(place)).ok_or_else(|| unknown("key", &name, VERTEX_KEYS))? = value;
    }
    vertex(cx, &Args(parts.into()), uv)
}

fn vertex(cx: Cx<'_>, parts: &Args, uv: Vec2) -> Result<Vertex> {
    let [x, y, z] = [0, 1, 2].map(|axis| parts.read(axis, VERTEX_KEYS[axis], args::number));
    let uv = parts.optional(4, "uv", args::tuple)?.map_or(uv, |[u, v]| Vec2::new(u as f32, v as f32));
    let normal = parts.optional(5, "normal", args::tuple::<3>)?.unwrap_or_default().map(|part| part as f32);
    let plain = Vertex::new(Vec3::new(x? as f32, y? as f32, z? as f32), normal.into(), uv);
    Ok(Vertex { color: parts.optional(3, "color", |color| super::color(cx, color))?.unwrap_or(plain.color), ..plain })
}

fn mesh(cx: Cx<'_>, mesh: Mesh) -> Result<Rc<Charged<Arc<Mesh>>>> {
    let bytes = mesh.byte_size();
    cx.rt.resources.budget.hold(Arc::new(mesh), bytes)
}

pub(super) fn triangles(cx: Cx<'_>, value: &Lua) -> Result<Value> {
    let count = args::table(value)?.raw_len();
    check_triangle_count(count).and_then(|()| memory::make_room(cx, count * TRIANGLE_BYTES))?;
    let triangles = args::list(value, |triangle| {
        let corners = args::table(triangle)?.raw_len();
        ensure!(corners == 3, "a triangle has 3 vertices, not {corners}");
        args::list(triangle, |vertex| vertex_in(cx, vertex, Vec2::ZERO))?
            .try_into()
            .map_err(|_| anyhow!("not a triangle"))
    });
    mesh(cx, Mesh::from_triangles(triangles?)?).map(Value::Mesh)
}

pub fn surface(cx: Cx<'_>, bend: &Function, steps: [f64; 2]) -> Result<Rc<Charged<Arc<Mesh>>>> {
    ensure!(steps.iter().all(|&steps| steps >= 1.0), "a surface needs at least 1 step along each side");
    let [columns, rows] = steps.map(|steps| steps.min(1e9) as usize);
    check_triangle_count(2 * columns * rows)
        .and_then(|()| memory::make_room(cx, 2 * columns * rows * TRIANGLE_BYTES))?;
    let mut points = (0..=rows)
        .flat_map(|row| (0..=columns).map(move |column| (column as f64 / columns as f64, row as f64 / rows as f64)));
    // As on a plane, v runs up and a texture's rows run down.
    let uv = |(u, v): (f64, f64)| Vec2::new(u as f32, 1.0 - v as f32);
    let mut vertices = Vec::with_capacity((columns + 1) * (rows + 1));
    while let Some((point @ (u, v), results)) = calls::sample(cx, bend, &mut points, |point, results| {
        plain_vertex(results, uv(point)).map(|it| vertices.push(it))
    })? {
        let results = Args(results);
        let uv = uv(point);
        let vertex =
            if results.get(0).is_table() { vertex_in(cx, results.get(0), uv) } else { vertex(cx, &results, uv) };
        vertices.push(vertex.with_context(|| format!("what 'fn' returns for u = {u}, v = {v}"))?);
    }
    mesh(cx, Mesh::grid(columns, rows, vertices)?)
}

pub(super) fn triangles_to_lua(cx: Cx<'_>, mesh: &Arc<Mesh>) -> Result<Table> {
    memory::make_room(cx, mesh.triangle_count() * size_of::<[Vertex; 3]>())?;
    let solid =
        Solid { mesh: mesh.clone(), transform: Affine3A::IDENTITY, material: Material::default(), clip_planes: vec![] };
    let vertex = |vertex: &Vertex| {
        // The position is there both by place and by name.
        let table = cx.lua.create_sequence_from(vertex.position.to_array())?;
        VERTEX_KEYS.into_iter().zip(vertex.position.to_array()).try_for_each(|(name, at)| table.raw_set(name, at))?;
        table.raw_set("color", super::color_to_lua(cx, vertex.color)?)?;
        table.raw_set("uv", vertex.uv.to_array())?;
        table.raw_set("normal", vertex.normal.to_array())?;
        Ok(table)
    };
    super::list_of(cx, solid.triangles().iter().map(|corners| super::list_of(cx, corners.iter().map(vertex))))
}

/// `x, y, z[, color]`.
#[inline]
fn plain_vertex(results: &Results, uv: Vec2) -> Option<Vertex> {
    if !results.is_nil(4) || !results.is_nil(5) {
        return None;
    }
    let position = Vec3::new(results.number(0)? as f32, results.number(1)? as f32, results.number(2)? as f32);
    let white = Vertex::new(position, Vec3::ZERO, uv);
    Some(if results.is_nil(3) { white } else { Vertex { color: plain_color(results, 3)?, ..white } })
}
