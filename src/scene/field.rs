//! The vocabulary of the field tables.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use crate::pixels::Color;

macro_rules! fields {
    ($($variant:ident $name:literal)*) => {
        /// A field's name. What it holds is for each kind's table to say.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Field { $($variant),* }

        impl Field {
            const ALL: &[(Self, &str)] = &[$((Self::$variant, $name)),*];
        }
    };
}

fields! {
    X "x" Y "y" Z "z" Rotation "rotation" RotationX "rotation_x" RotationY "rotation_y" RotationZ "rotation_z"
    Scale "scale" ScaleX "scale_x" ScaleY "scale_y" ScaleZ "scale_z" Anchor "anchor" Opacity "opacity"
    Visible "visible" Blend "blend" Clip "clip" Mask "mask" Filters "filters" ClipPlanes "clip_planes"
    Name "name" Order "order" Data "data" Attributes "attributes"

    Color "color" Fill "fill" FillRule "fill_rule" Stroke "stroke" StrokeWidth "stroke_width" Cap "cap" Join "join"
    Dash "dash" DashOffset "dash_offset" Arrow "arrow" Trim "trim" Antialias "antialias" Smooth "smooth"
    Font "font" Size "size" Texture "texture" Lit "lit" DoubleSided "double_sided" Flat "flat" Specular "specular"
    Shininess "shininess"

    W "w" H "h" Radius "radius" R "r" Rx "rx" Ry "ry" Start "start" Sweep "sweep" Points "points" D "d"
    Image "image" Region "region" Tint "tint" Sheet "sheet" Cell "cell" Cells "cells" Fps "fps" Durations "durations"
    Loops "loops" Yoyo "yoyo" OnDone "on_done" FlipX "flip_x" FlipY "flip_y" Text "text" Format "format"
    Weight "weight" Align "align" LineHeight "line_height" Along "along" File "file" List "list" Content "content"
    Items "items" Rate "rate" Life "life" Speed "speed" Direction "direction" Spread "spread" Gravity "gravity"
    Colors "colors" Sizes "sizes"

    Camera "camera" Ambient "ambient" Position "position" Target "target" Up "up" Fov "fov" Ortho "ortho"
    Turns "turns" Thickness "thickness" Triangles "triangles" Fn "fn" Steps "steps" Depth "depth" Intensity "intensity"

    Zoom "zoom" Background "background" X1 "x1" Y1 "y1" X2 "x2" Y2 "y2" Stops "stops" Rows "rows" On "on" Off "off"
    PhaseX "phase_x" PhaseY "phase_y" Strength "strength" Values "values" Chars "chars"

    // What the runtime works out from an element's other fields. No table lists it.
    Derived "(derived)"
}

const _: () = assert!(Field::ALL.len() <= u128::BITS as usize, "a set of fields is one u128");

impl Field {
    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].1
    }

    #[inline]
    pub fn named(name: &[u8]) -> Option<Self> {
        static BY_NAME: LazyLock<FxHashMap<&[u8], Field>> =
            LazyLock::new(|| Field::ALL.iter().map(|(field, name)| (name.as_bytes(), *field)).collect());
        BY_NAME.get(name).copied()
    }

    #[inline]
    pub const fn bit(self) -> u128 {
        1 << self as u32
    }

    /// Whether the field only says where and how a finished shape is shown, so that changing it rebuilds nothing.
    #[inline]
    pub fn only_places(self) -> bool {
        (self as u8) <= Self::Attributes as u8 && self != Self::Anchor
    }

    /// Whether the field is inherited.
    #[inline]
    pub fn is_style(self) -> bool {
        (Self::Color as u8..=Self::Shininess as u8).contains(&(self as u8))
    }
}

/// What a field takes.
#[derive(Clone, Copy, Debug)]
pub enum Type {
    Number,
    /// A number from the first to the second.
    Within(f64, f64),
    Flag,
    Text,
    /// A string or a number.
    Label,
    Word(&'static [&'static str]),
    Blend,
    Color,
    Colors,
    /// A number of 0-1, or a colour.
    Level,
    Paint,
    Stops,
    /// Exactly this many numbers.
    Tuple(usize),
    /// One number, or exactly this many.
    NumberOr(usize),
    /// A flat list of numbers that come in sets of this many. The sets may also be tables of their own.
    Sets(usize),
    /// A list of lists of this many numbers.
    Tuples(usize),
    /// Lengths, none of them negative.
    Lengths,
    Path,
    /// A path in two dimensions or in three.
    AnyPath,
    Clip,
    Mask,
    Filters,
    Image,
    Sheet,
    Cells,
    Loops,
    Font,
    Svg,
    List,
    Lists,
    /// A function that draws, which is run once.
    Content,
    Items,
    Model,
    Triangles,
    Record(&'static Kind),
    /// Kept by the script's side, as it is. The text is its type for editors.
    Script(&'static str),
}

/// What a field holds until it is set.
#[derive(Clone, Copy, Debug)]
pub enum Preset {
    None,
    Required,
    Number(f64),
    Flag(bool),
    Word(&'static str),
    Color(&'static str, Color),
    Numbers(&'static [f64]),
}

/// A row of a field table.
#[derive(Debug)]
pub struct Spec {
    pub field: Field,
    pub takes: Type,
    pub preset: Preset,
    pub help: &'static str,
}

/// Which code draws a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Rect,
    Circle,
    Ellipse,
    Arc,
    Line,
    Polygon,
    Path,
    Image,
    Sprite,
    Text,
    Svg,
    List,
    Group,
    Batch,
    Particles,
    World,
    /// What a `Shape` function has drawn.
    Primitive,
    Box,
    Ball,
    Rod,
    Cone,
    Spiral,
    Plane,
    Mesh,
    Surface,
    Light,
    /// Fields that something else reads, such as a camera's or a filter's.
    Record,
}

impl Role {
    pub fn is_only_solid(self) -> bool {
        (Self::Box as u8..=Self::Light as u8).contains(&(self as u8))
    }

    pub fn is_only_flat(self) -> bool {
        !self.is_only_solid() && !matches!(self, Self::Text | Self::List | Self::Group | Self::Primitive)
    }
}

/// A named table of fields.
pub struct Kind {
    pub name: &'static str,
    pub role: Role,
    pub help: &'static str,
    /// The field that item `[1]` of a table gives.
    pub main: Option<Field>,
    pub own: &'static [Spec],
    /// The tables that it has in common with other kinds. Its own rows come first.
    pub shared: &'static [&'static Kind],
    index: OnceLock<Vec<Option<&'static Spec>>>,
}

impl Kind {
    pub(super) const fn new(
        (name, role, help): (&'static str, Role, &'static str),
        main: Option<Field>,
        own: &'static [Spec],
        shared: &'static [&'static Kind],
    ) -> Self {
        Self { name, role, help, main, own, shared, index: OnceLock::new() }
    }

    pub fn specs(&self) -> impl Iterator<Item = &'static Spec> {
        self.own.iter().chain(self.shared.iter().flat_map(|table| table.own))
    }

    #[inline]
    pub fn spec(&self, field: Field) -> Option<&'static Spec> {
        let index = || Field::ALL.iter().map(|(field, _)| self.specs().find(|spec| spec.field == *field)).collect();
        self.index.get_or_init(index)[field as usize]
    }

    #[inline]
    pub fn spec_named(&self, name: &[u8]) -> Option<&'static Spec> {
        self.spec(Field::named(name)?)
    }

    pub fn field_names(&self) -> impl Iterator<Item = &'static str> {
        let is_first = |spec: &&Spec| self.spec(spec.field).is_some_and(|first| std::ptr::eq(first, *spec));
        self.specs().filter(is_first).map(|spec| spec.field.name())
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name)
    }
}
