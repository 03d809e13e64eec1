//! The objects of a map: their templates, the tiles among them, and what scripts are told of them.

use std::path::{Path, PathBuf};

use anyhow::Result;
use kurbo::{Affine, Point, Size, Vec2};
use rustc_hash::FxHashMap;
use serde_json::{Map, Value, json};

use super::file::{ObjectFile, TemplateFile};
use super::grid::{Grid, Orientation};
use super::source::{MapReader, color};
use super::tilesets::{FLAGS, FLIP_X, FLIP_Y, Tilesets};

/// An object that shows a tile.
pub struct TileObject {
    /// With its flags.
    pub id: u32,
    pub opacity: f64,
    size: Size,
    /// From its box, whose top left corner is the origin, to its layer.
    transform: Affine,
}

impl TileObject {
    /// `shift` is what was rounded off its layer's offset.
    pub(super) fn of(object: &ObjectFile, id: u32, shift: Vec2, grid: &Grid, tilesets: &Tilesets) -> Result<Self> {
        tilesets.check(id)?;
        let size = size(object, tilesets);
        let usual = if grid.orientation == Orientation::Isometric { (0.5, 1.0) } else { (0.0, 1.0) };
        let (across, down) = tilesets.find(id)?.0.alignment.unwrap_or(usual);
        let position = grid.object_space() * Point::new(object.x, object.y) + shift;
        let (sin, cos) = match object.rotation.unwrap_or(0.0) {
            // Exact, so that a tile which is turned by quarters stays on the pixel grid.
            degrees if degrees % 90.0 == 0.0 => {
                (degrees.to_radians().sin().round(), degrees.to_radians().cos().round())
            }
            degrees => degrees.to_radians().sin_cos(),
        };
        let turned = Affine::new([cos, sin, -sin, cos, position.x, position.y]);
        let transform = turned.pre_translate(Vec2::new(-across * size.width, -down * size.height));
        Ok(Self { id, opacity: object.opacity.unwrap_or(1.0), size, transform })
    }

    /// From the pixels of the tile that it shows, which has a size, to its layer.
    pub fn placement(&self, own: Size, tilesets: &Tilesets) -> Result<Affine> {
        let (set, _) = tilesets.find(self.id)?;
        let scale = set.scale(own, self.size);
        let middle = self.size.to_vec2() / 2.0 + Vec2::new(set.offset.x * scale.x, set.offset.y * scale.y);
        let sign = |flag: u32| if self.id & flag == 0 { 1.0 } else { -1.0 };
        let stretch = Affine::scale_non_uniform(scale.x * sign(FLIP_X), scale.y * sign(FLIP_Y));
        let placement = self.transform * Affine::translate(middle) * stretch * Affine::translate(own.to_vec2() / -2.0);
        let [a, b, c, d, ..] = placement.as_coeffs().map(f64::abs);
        let is_copied = [a, b, c, d] == [1.0, 0.0, 0.0, 1.0];
        Ok(if is_copied { placement.with_translation(snapped(placement.translation())) } else { placement })
    }
}

/// The whole pixels at which Tiled draws what is neither stretched nor turned.
pub fn snapped(offset: Vec2) -> Vec2 {
    (offset + Vec2::splat(0.5)).floor()
}

/// A tile object with no size has that of its tile.
fn size(object: &ObjectFile, tilesets: &Tilesets) -> Size {
    let tile = object.gid.and_then(|id| tilesets.size(id).ok()).unwrap_or_default();
    let side = |given: Option<f64>, tile: f64| given.filter(|&side| side != 0.0).unwrap_or(tile);
    Size::new(side(object.width, tile.width), side(object.height, tile.height))
}

/// The object of each template file, with the id that its tile has in the map.
#[derive(Default)]
pub struct Templates(FxHashMap<PathBuf, ObjectFile>);

impl Templates {
    /// An object of the file `from`, with what it leaves to its template filled in, and its properties by name.
    pub fn complete(
        &mut self,
        object: ObjectFile,
        from: &Path,
        tilesets: &mut Tilesets,
        reader: &mut MapReader<'_>,
    ) -> Result<ObjectFile> {
        let mut template = ObjectFile::default();
        if let Some(reference) = &object.template {
            let name = reader.reader.resolve(from, reference);
            if !self.0.contains_key(&name) {
                self.0.insert(name.clone(), load_template(&name, tilesets, reader)?);
            }
            template = self.0[&name].clone();
        }
        let gid = object.gid.or(template.gid).filter(|id| id & !FLAGS != 0);
        let tile = gid.and_then(|id| tilesets.description(id));
        let mut properties = tile.map(|tile| by_name(&tile.properties)).unwrap_or_default();
        properties.extend(by_name(&template.properties));
        properties.extend(by_name(&object.properties));
        let of_tile = tile.and_then(|tile| tile.kind.clone().or(tile.class.clone()));
        let kinds = [object.kind, object.class, template.kind, template.class, of_tile];
        Ok(ObjectFile {
            name: object.name.or(template.name),
            kind: kinds.into_iter().flatten().find(|kind| !kind.is_empty()),
            class: None,
            width: object.width.or(template.width),
            height: object.height.or(template.height),
            rotation: object.rotation.or(template.rotation),
            opacity: object.opacity.or(template.opacity),
            visible: object.visible.or(template.visible),
            gid,
            ellipse: object.ellipse || template.ellipse,
            point: object.point || template.point,
            polygon: object.polygon.or(template.polygon),
            polyline: object.polyline.or(template.polyline),
            text: object.text.or(template.text),
            properties: properties.into(),
            ..object
        })
    }
}

fn load_template(name: &Path, tilesets: &mut Tilesets, reader: &mut MapReader<'_>) -> Result<ObjectFile> {
    let TemplateFile { tileset, mut object } = reader.parse(name)?;
    if let Some((tileset, id)) = tileset.zip(object.gid) {
        let tile = (id & !FLAGS).saturating_sub(tileset.firstgid);
        object.gid = Some(tilesets.first_id_of(tileset, name, reader)?.saturating_add(tile) | id & FLAGS);
    }
    Ok(object)
}

fn by_name(properties: &Value) -> Map<String, Value> {
    let Value::Array(listed) = properties else { return properties.as_object().cloned().unwrap_or_default() };
    let entry = |property: &Value| (property["name"].as_str().unwrap_or_default().to_owned(), value_of(property));
    listed.iter().map(entry).collect()
}

fn value_of(property: &Value) -> Value {
    let value = &property["value"];
    match (property["type"].as_str(), value) {
        (Some("class"), _) => by_name(value).into(),
        (Some("list"), Value::Array(items)) => items.iter().map(value_of).collect(),
        // In the order that CSS has.
        (Some("color"), Value::String(written)) => color(written).map_or(Value::Null, |color| {
            format!("#{:02x}{:02x}{:02x}{:02x}", color.r, color.g, color.b, color.a).into()
        }),
        _ => value.clone(),
    }
}

/// A complete object as `map.objects` has it. `shift` goes from its layer to the map's picture.
pub fn describe(object: ObjectFile, layer: &str, shift: Vec2, grid: &Grid, tilesets: &Tilesets) -> Value {
    // Whole numbers are integers in Lua too.
    let number = |number: f64| if number.fract() == 0.0 { json!(number as i64) } else { json!(number) };
    let space = grid.object_space();
    let position = space * Point::new(object.x, object.y) + shift;
    let size = size(&object, tilesets);
    let shapes = [
        ("tile", object.gid.is_some()),
        ("ellipse", object.ellipse),
        ("point", object.point),
        ("polygon", object.polygon.is_some()),
        ("polyline", object.polyline.is_some()),
        ("text", object.text.is_some()),
    ];
    let points = object.polygon.or(object.polyline).map(|points| {
        let offsets = points.iter().map(|point| space * Point::new(point.x, point.y) - space * Point::ZERO);
        offsets.map(|offset| json!([number(offset.x), number(offset.y)])).collect::<Value>()
    });
    json!({
        "id": object.id,
        "name": object.name.unwrap_or_default(),
        "type": object.kind.unwrap_or_default(),
        "layer": layer,
        "shape": shapes.iter().find(|(_, is_it)| *is_it).map_or("rectangle", |(shape, _)| shape),
        "x": number(position.x),
        "y": number(position.y),
        "width": number(size.width),
        "height": number(size.height),
        "rotation": number(object.rotation.unwrap_or(0.0)),
        "visible": object.visible.unwrap_or(true),
        "gid": object.gid,
        "points": points,
        "text": object.text.map(|text| text.text),
        "properties": object.properties,
    })
}
