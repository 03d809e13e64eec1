//! What Tiled's files hold, with the names that their JSON form has.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled map")]
pub struct MapFile {
    pub orientation: Option<String>,
    pub renderorder: Option<String>,
    pub width: u32,
    pub height: u32,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub infinite: bool,
    pub hexsidelength: u32,
    pub staggeraxis: Option<String>,
    pub staggerindex: Option<String>,
    pub parallaxoriginx: f64,
    pub parallaxoriginy: f64,
    pub tilesets: Vec<TilesetFile>,
    pub layers: Vec<LayerFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a layer")]
pub struct LayerFile {
    #[serde(rename = "type")]
    pub kind: String,
    pub name: String,
    pub visible: Option<bool>,
    pub opacity: Option<f64>,
    pub x: f64,
    pub y: f64,
    pub offsetx: Option<f64>,
    pub offsety: Option<f64>,
    pub parallaxx: Option<f64>,
    pub parallaxy: Option<f64>,
    pub tintcolor: Option<String>,
    pub mode: Option<String>,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub encoding: Option<String>,
    pub compression: Option<String>,
    pub data: Option<TileData>,
    pub chunks: Vec<ChunkFile>,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub repeatx: bool,
    pub repeaty: bool,
    pub draworder: Option<String>,
    pub objects: Vec<ObjectFile>,
    pub layers: Vec<LayerFile>,
}

/// A part of a layer of an infinite map.
#[derive(Deserialize)]
#[serde(expecting = "a chunk")]
pub struct ChunkFile {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub data: TileData,
}

pub enum TileData {
    Ids(Vec<u32>),
    /// In the layer's `encoding`.
    Text(String),
}

/// What is not given comes from its template.
#[derive(Clone, Default, Deserialize)]
#[serde(default, expecting = "an object")]
pub struct ObjectFile {
    pub id: u32,
    pub template: Option<String>,
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    /// What Tiled 1.9 calls the type.
    pub class: Option<String>,
    pub x: f64,
    pub y: f64,
    pub width: Option<f64>,
    pub height: Option<f64>,
    pub rotation: Option<f64>,
    pub opacity: Option<f64>,
    pub visible: Option<bool>,
    pub gid: Option<u32>,
    pub ellipse: bool,
    pub point: bool,
    pub polygon: Option<Vec<PointFile>>,
    pub polyline: Option<Vec<PointFile>>,
    pub text: Option<TextFile>,
    /// A list of `{name, type, value}` or, in old files, an object.
    pub properties: Value,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, expecting = "x and y")]
pub struct PointFile {
    pub x: f64,
    pub y: f64,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, expecting = "a text")]
pub struct TextFile {
    pub text: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a Tiled template")]
pub struct TemplateFile {
    pub tileset: Option<TilesetFile>,
    pub object: ObjectFile,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a Tiled tile set")]
pub struct TilesetFile {
    pub firstgid: u32,
    /// The file that has all the rest.
    pub source: Option<String>,
    pub name: String,
    pub tilewidth: u32,
    pub tileheight: u32,
    pub margin: u32,
    pub spacing: u32,
    pub image: Option<String>,
    pub transparentcolor: Option<String>,
    pub tileoffset: PointFile,
    pub objectalignment: Option<String>,
    pub tilerendersize: Option<String>,
    pub fillmode: Option<String>,
    #[serde(deserialize_with = "tile_list")]
    pub tiles: Vec<TileFile>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a tile")]
pub struct TileFile {
    pub id: u32,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    pub class: Option<String>,
    /// With the part of it that is the tile.
    pub image: Option<String>,
    pub x: i32,
    pub y: i32,
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub animation: Vec<FrameFile>,
    pub properties: Value,
}

#[derive(Deserialize)]
#[serde(expecting = "a frame")]
pub struct FrameFile {
    pub tileid: u32,
    /// In milliseconds.
    pub duration: u32,
}

fn tile_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<TileFile>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "its tiles are not a list of tiles")]
    enum Listed {
        InOrder(Vec<TileFile>),
        /// As before Tiled 1.2.
        ById(BTreeMap<String, TileFile>),
    }
    match Listed::deserialize(deserializer)? {
        Listed::InOrder(tiles) => Ok(tiles),
        Listed::ById(tiles) => {
            let numbered = |(id, tile): (String, TileFile)| id.parse().map(|id| TileFile { id, ..tile });
            tiles.into_iter().map(numbered).collect::<Result<_, _>>().map_err(serde::de::Error::custom)
        }
    }
}

/// An untagged enum would first copy each of a million numbers into a value of eight times its size.
impl<'de> Deserialize<'de> for TileData {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TileDataVisitor)
    }
}

struct TileDataVisitor;

impl<'de> Visitor<'de> for TileDataVisitor {
    type Value = TileData;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a list of tiles, or Base64 text")
    }

    fn visit_str<E>(self, text: &str) -> Result<TileData, E> {
        Ok(TileData::Text(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut ids: A) -> Result<TileData, A::Error> {
        std::iter::from_fn(|| ids.next_element().transpose()).collect::<Result<_, _>>().map(TileData::Ids)
    }
}
