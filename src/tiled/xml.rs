//! Reads the XML form of Tiled's files. An error starts with its line.

use std::str::FromStr;

use anyhow::{Result, anyhow, ensure};
use serde_json::{Value, json};
use usvg::roxmltree::{self, Document, Node};

use super::file::{
    ChunkFile, FrameFile, LayerFile, MapFile, ObjectFile, PointFile, TemplateFile, TextFile, TileData, TileFile,
    TilesetFile,
};
use crate::diagnostic::excerpt;

/// About what the JSON parser allows.
const MAX_DEPTH: usize = 128;

/// A file that has an XML form.
pub trait FromXml: Sized {
    /// The name of its outermost element.
    const ROOT: &str;

    fn read(element: Element<'_>) -> Result<Self>;
}

pub fn parse<T: FromXml>(text: &str) -> Result<T> {
    // Old maps name a DTD.
    let options = roxmltree::ParsingOptions { allow_dtd: !text.contains("<!ENTITY"), ..Default::default() };
    let document = Document::parse_with_options(text, options).map_err(|fault| {
        use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
        let at_end = matches!(fault, NoRootNode | UnclosedRootNode | UnexpectedEndOfStream);
        let line = if at_end { text.lines().count().max(1) } else { fault.pos().row as usize };
        anyhow!("{line}: not well-formed XML: {fault}")
    })?;
    let root = Element(document.root_element());
    ensure!(
        root.name() == T::ROOT,
        root.fault(format!("it starts with <{}>, not <{}>", excerpt(root.name()), T::ROOT))
    );
    T::read(root)
}

#[derive(Clone, Copy)]
pub struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    fn name(self) -> &'a str {
        self.0.tag_name().name()
    }

    fn fault(self, cause: String) -> anyhow::Error {
        anyhow!("{}: {cause}", self.0.document().text_pos_at(self.0.range().start).row)
    }

    fn children(self, name: &'static str) -> impl Iterator<Item = Self> {
        self.0.children().filter(move |child| child.has_tag_name(name)).map(Self)
    }

    fn child(self, name: &'static str) -> Option<Self> {
        self.children(name).next()
    }

    /// The text within it.
    fn content(self) -> String {
        self.0.children().filter(Node::is_text).filter_map(|child| child.text()).collect()
    }

    fn text(self, attribute: &str) -> Option<String> {
        self.0.attribute(attribute).map(String::from)
    }

    fn maybe_number<T: FromStr>(self, attribute: &str) -> Result<Option<T>> {
        self.0.attribute(attribute).map(|written| self.parsed(attribute, written)).transpose()
    }

    fn number<T: FromStr + Default>(self, attribute: &str) -> Result<T> {
        Ok(self.maybe_number(attribute)?.unwrap_or_default())
    }

    fn parsed<T: FromStr>(self, what: &str, written: &str) -> Result<T> {
        let is_finite = written.trim().parse().is_ok_and(f64::is_finite);
        let number = written.trim().parse().ok().filter(|_| is_finite);
        number.ok_or_else(|| self.fault(format!("the {what} of <{}> cannot be '{}'", self.name(), excerpt(written))))
    }

    fn flag(self, attribute: &str) -> Result<Option<bool>> {
        Ok(self.maybe_number::<u8>(attribute)?.map(|number| number != 0))
    }

    fn check_depth(self) -> Result<()> {
        ensure!(
            self.0.ancestors().count() <= MAX_DEPTH,
            self.fault(format!("it is nested more than {MAX_DEPTH} deep"))
        );
        Ok(())
    }

    /// The file of its `<image>`.
    fn image(self) -> Result<Option<String>> {
        let Some(image) = self.child("image") else { return Ok(None) };
        ensure!(image.child("data").is_none(), image.fault("an image has to be in a file of its own".into()));
        Ok(image.text("source"))
    }

    fn transparent_color(self) -> Option<String> {
        self.child("image")?.text("trans")
    }
}

impl FromXml for MapFile {
    const ROOT: &str = "map";

    fn read(map: Element<'_>) -> Result<Self> {
        Ok(Self {
            orientation: map.text("orientation"),
            renderorder: map.text("renderorder"),
            width: map.number("width")?,
            height: map.number("height")?,
            tilewidth: map.number("tilewidth")?,
            tileheight: map.number("tileheight")?,
            infinite: map.flag("infinite")?.unwrap_or(false),
            hexsidelength: map.number("hexsidelength")?,
            staggeraxis: map.text("staggeraxis"),
            staggerindex: map.text("staggerindex"),
            parallaxoriginx: map.number("parallaxoriginx")?,
            parallaxoriginy: map.number("parallaxoriginy")?,
            tilesets: map.children("tileset").map(TilesetFile::read).collect::<Result<_>>()?,
            layers: layers(map)?,
        })
    }
}

fn layers(parent: Element<'_>) -> Result<Vec<LayerFile>> {
    parent.check_depth()?;
    let is_layer = |child: &Element<'_>| matches!(child.name(), "layer" | "imagelayer" | "objectgroup" | "group");
    parent.0.children().map(Element).filter(is_layer).map(layer).collect()
}

fn layer(layer: Element<'_>) -> Result<LayerFile> {
    let data = layer.child("data");
    let chunks: Vec<_> = data.iter().flat_map(|data| data.children("chunk")).map(chunk).collect::<Result<_>>()?;
    Ok(LayerFile {
        kind: if layer.name() == "layer" { "tilelayer" } else { layer.name() }.into(),
        name: layer.text("name").unwrap_or_default(),
        visible: layer.flag("visible")?,
        opacity: layer.maybe_number("opacity")?,
        x: layer.number("x")?,
        y: layer.number("y")?,
        offsetx: layer.maybe_number("offsetx")?,
        offsety: layer.maybe_number("offsety")?,
        parallaxx: layer.maybe_number("parallaxx")?,
        parallaxy: layer.maybe_number("parallaxy")?,
        tintcolor: layer.text("tintcolor"),
        mode: layer.text("mode"),
        width: layer.maybe_number("width")?,
        height: layer.maybe_number("height")?,
        encoding: data.and_then(|data| data.text("encoding")),
        compression: data.and_then(|data| data.text("compression")),
        data: data.filter(|_| chunks.is_empty()).map(tile_data).transpose()?,
        chunks,
        image: layer.image()?,
        transparentcolor: layer.transparent_color(),
        repeatx: layer.flag("repeatx")?.unwrap_or(false),
        repeaty: layer.flag("repeaty")?.unwrap_or(false),
        draworder: layer.text("draworder"),
        objects: layer.children("object").map(object).collect::<Result<_>>()?,
        layers: layers(layer)?,
    })
}

fn chunk(chunk: Element<'_>) -> Result<ChunkFile> {
    Ok(ChunkFile {
        x: chunk.number("x")?,
        y: chunk.number("y")?,
        width: chunk.number("width")?,
        height: chunk.number("height")?,
        data: tile_data(chunk)?,
    })
}

fn tile_data(data: Element<'_>) -> Result<TileData> {
    let text = data.content();
    if !text.trim().is_empty() {
        return Ok(TileData::Text(text));
    }
    data.children("tile").map(|tile| tile.number("gid")).collect::<Result<_>>().map(TileData::Ids)
}

fn object(object: Element<'_>) -> Result<ObjectFile> {
    Ok(ObjectFile {
        id: object.number("id")?,
        template: object.text("template"),
        name: object.text("name"),
        kind: object.text("type"),
        class: object.text("class"),
        x: object.number("x")?,
        y: object.number("y")?,
        width: object.maybe_number("width")?,
        height: object.maybe_number("height")?,
        rotation: object.maybe_number("rotation")?,
        opacity: object.maybe_number("opacity")?,
        visible: object.flag("visible")?,
        gid: object.maybe_number("gid")?,
        ellipse: object.child("ellipse").is_some(),
        point: object.child("point").is_some(),
        polygon: object.child("polygon").map(points).transpose()?,
        polyline: object.child("polyline").map(points).transpose()?,
        text: object.child("text").map(|text| TextFile { text: text.content() }),
        properties: properties(object)?,
    })
}

fn points(shape: Element<'_>) -> Result<Vec<PointFile>> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',').unwrap_or((pair, ""));
        Ok(PointFile { x: shape.parsed("points", x)?, y: shape.parsed("points", y)? })
    };
    shape.text("points").unwrap_or_default().split_whitespace().map(point).collect()
}

/// In the form that they have in JSON.
fn properties(owner: Element<'_>) -> Result<Value> {
    let listed = owner.children("properties").flat_map(|list| list.children("property"));
    listed.map(property).collect()
}

fn property(property: Element<'_>) -> Result<Value> {
    property.check_depth()?;
    let kind = property.text("type").unwrap_or_default();
    let written = property.text("value").unwrap_or_else(|| property.content());
    let value = match kind.as_str() {
        "int" | "object" => property.parsed::<i64>("value", &written)?.into(),
        "float" => property.parsed::<f64>("value", &written)?.into(),
        "bool" => matches!(written.as_str(), "true" | "1").into(),
        "class" => properties(property)?,
        "list" => property.children("item").map(self::property).collect::<Result<_>>()?,
        _ => written.into(),
    };
    Ok(json!({ "name": property.text("name"), "type": kind, "value": value }))
}

impl FromXml for TemplateFile {
    const ROOT: &str = "template";

    fn read(template: Element<'_>) -> Result<Self> {
        let shown = template.child("object").ok_or_else(|| template.fault("the template has no object".into()))?;
        Ok(Self { tileset: template.child("tileset").map(TilesetFile::read).transpose()?, object: object(shown)? })
    }
}

impl FromXml for TilesetFile {
    const ROOT: &str = "tileset";

    fn read(tileset: Element<'_>) -> Result<Self> {
        Ok(Self {
            firstgid: tileset.number("firstgid")?,
            source: tileset.text("source"),
            name: tileset.text("name").unwrap_or_default(),
            tilewidth: tileset.number("tilewidth")?,
            tileheight: tileset.number("tileheight")?,
            margin: tileset.number("margin")?,
            spacing: tileset.number("spacing")?,
            image: tileset.image()?,
            transparentcolor: tileset.transparent_color(),
            tileoffset: match tileset.child("tileoffset") {
                Some(offset) => PointFile { x: offset.number("x")?, y: offset.number("y")? },
                None => PointFile::default(),
            },
            objectalignment: tileset.text("objectalignment"),
            tilerendersize: tileset.text("tilerendersize"),
            fillmode: tileset.text("fillmode"),
            tiles: tileset.children("tile").map(tile).collect::<Result<_>>()?,
        })
    }
}

fn tile(tile: Element<'_>) -> Result<TileFile> {
    let frames = tile.children("animation").flat_map(|animation| animation.children("frame"));
    let frame =
        |frame: Element<'_>| Ok(FrameFile { tileid: frame.number("tileid")?, duration: frame.number("duration")? });
    Ok(TileFile {
        id: tile.number("id")?,
        kind: tile.text("type"),
        class: tile.text("class"),
        image: tile.image()?,
        x: tile.number("x")?,
        y: tile.number("y")?,
        width: tile.maybe_number("width")?,
        height: tile.maybe_number("height")?,
        animation: frames.map(frame).collect::<Result<_>>()?,
        properties: properties(tile)?,
    })
}
