use std::fmt;
use std::sync::LazyLock;

use kurbo::{Affine, Point, Rect, Size, Vec2};

use super::{Filter, Outline, Paint, Shared};
use crate::pixels::{Area, Blend, Color, Texture};

/// One thing to draw, placed on the target. Equal items draw equal pixels, which is all that damage tracking needs.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    /// Pairs the item with its former self among its siblings. A wrong pairing costs time, never pixels.
    pub id: u64,
    /// From the item's own space to the target's pixels. A group's members carry their own, whole, transforms.
    pub transform: Affine,
    /// Nothing is drawn outside these pixels.
    pub bounds: Area,
    pub opacity: u8,
    pub blend: Blend,
    pub draw: Draw,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Draw {
    /// An antialiased disc about the origin.
    Circle {
        radius: f64,
        color: Color,
    },
    /// An antialiased rectangle from the origin.
    Rect {
        size: Size,
        color: Color,
    },
    Path {
        outline: Shared<Outline>,
        paint: Paint,
        antialias: bool,
    },
    /// A picture from the origin, a unit to each of its pixels.
    Image {
        source: Source,
        tint: Color,
        smooth: bool,
    },
    Sprites(Shared<Sprites>),
    Group(Shared<Group>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Ready(Shared<Texture>),
    /// A picture that is made only if it is drawn, and then once.
    Deferred(Shared<Deferred>),
}

pub struct Deferred {
    size: Size,
    texture: LazyLock<Texture, Box<dyn FnOnce() -> Texture + Send>>,
}

impl fmt::Debug for Deferred {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Deferred({})", self.size)
    }
}

impl Source {
    pub fn deferred(size: Size, make: impl FnOnce() -> Texture + Send + 'static) -> Self {
        Self::Deferred(Shared::new(Deferred { size, texture: LazyLock::new(Box::new(make)) }))
    }

    pub fn size(&self) -> Size {
        match self {
            Self::Ready(texture) => texture.size(),
            Self::Deferred(deferred) => deferred.size,
        }
    }

    pub fn texture(&self) -> &Texture {
        match self {
            Self::Ready(texture) => texture,
            Self::Deferred(deferred) => &deferred.texture,
        }
    }
}

/// Many copies of a few pictures.
#[derive(Debug)]
pub struct Sprites {
    /// Each picture, with the point in it that is placed and turned about.
    pub cells: Vec<(Shared<Texture>, Vec2)>,
    pub sprites: Vec<Sprite>,
    pub smooth: bool,
    /// Holds every sprite, though not tightly.
    pub reach: Rect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite {
    pub x: f32,
    pub y: f32,
    pub degrees: f32,
    pub scale: f32,
    pub cell: u32,
    pub tint: Color,
}

impl Sprites {
    pub fn new(cells: Vec<(Shared<Texture>, Vec2)>, sprites: Vec<Sprite>, smooth: bool) -> Self {
        let (mut low, mut high, mut scale) = ([f32::MAX; 2], [f32::MIN; 2], 0.0);
        let least = |a: f32, b: f32| if b < a { b } else { a };
        let most = |a: f32, b: f32| if b > a { b } else { a };
        for sprite in &sprites {
            low = [least(low[0], sprite.x), least(low[1], sprite.y)];
            high = [most(high[0], sprite.x), most(high[1], sprite.y)];
            scale = most(scale, sprite.scale.abs());
        }
        let farthest = |(texture, origin): &(Shared<Texture>, Vec2)| {
            let rest = texture.size().to_vec2() - *origin;
            origin.x.abs().max(rest.x.abs()).hypot(origin.y.abs().max(rest.y.abs())) + 1.0
        };
        let overhang = cells.iter().map(farthest).fold(0.0, f64::max) * f64::from(scale);
        let places = Rect::new(low[0].into(), low[1].into(), high[0].into(), high[1].into());
        let reach = if sprites.is_empty() { Rect::ZERO } else { places.inflate(overhang, overhang) };
        Self { cells, sprites, smooth, reach }
    }

    /// A sprite's picture, and the transform from its pixels to the item's space.
    #[inline]
    pub fn placed(&self, sprite: &Sprite) -> (&Shared<Texture>, Affine) {
        let (texture, origin) = &self.cells[sprite.cell as usize];
        let (sin, cos) = super::sin_cos_degrees(sprite.degrees.into());
        let (sin, cos) = (sin * f64::from(sprite.scale), cos * f64::from(sprite.scale));
        let corner = Point::new(
            f64::from(sprite.x) - (cos * origin.x - sin * origin.y),
            f64::from(sprite.y) - (sin * origin.x + cos * origin.y),
        );
        (texture, Affine::new([cos, sin, -sin, cos, corner.x, corner.y]))
    }
}

/// Items in drawing order. With effects, an opacity or a blend mode they are composited as one picture.
#[derive(Debug)]
pub struct Group {
    pub items: Vec<Item>,
    pub effects: Option<Effects>,
    /// The union of the items' bounds, before any effect.
    pub content: Area,
    /// The sum of the items' [`Item::leaf_count`].
    leaves: usize,
}

/// Applied to a group's picture: the filters, then each mask.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    pub filters: Vec<Filter>,
    pub masks: Vec<Mask>,
}

/// Keeps a picture only where another item draws. A clip is the mask of an opaque fill.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    pub item: Item,
    /// Whether the mask's brightness counts as well as its alpha.
    pub luminance: bool,
}

impl Group {
    pub fn new(items: Vec<Item>, effects: Option<Effects>) -> Self {
        let (content, leaves) = items
            .iter()
            .fold((Area::EMPTY, 0), |(all, leaves), item| (all.union(item.bounds), leaves + item.leaf_count()));
        Self { items, effects, content, leaves }
    }
}

impl Item {
    /// An opaque item that is drawn over what is under it.
    #[inline]
    pub fn new(id: u64, transform: Affine, draw: Draw) -> Self {
        Self { id, transform, bounds: draw.bounds(transform), opacity: 255, blend: Blend::Over, draw }
    }

    pub fn group(id: u64, transform: Affine, items: Vec<Item>, effects: Option<Effects>) -> Self {
        Self::new(id, transform, Draw::Group(Shared::new(Group::new(items, effects))))
    }

    /// The members of a group that only gathers them, and so is drawn just as they would be without it.
    #[inline]
    pub fn gathered(&self) -> Option<&[Item]> {
        match &self.draw {
            Draw::Group(group) if group.effects.is_none() && self.opacity == 255 && self.blend == Blend::Over => {
                Some(&group.items)
            }
            _ => None,
        }
    }

    /// How many items this stands for once groups that only gather are opened.
    #[inline]
    pub fn leaf_count(&self) -> usize {
        match &self.draw {
            Draw::Group(group) if self.gathered().is_some() => group.leaves,
            _ => 1,
        }
    }

    /// The items, with the members of each group that only gathers in its place.
    pub fn leaves(items: &[Self]) -> Vec<Self> {
        items.iter().flat_map(|item| item.gathered().map_or_else(|| vec![item.clone()], Self::leaves)).collect()
    }

    /// The same item, with `outer` applied after its own transform.
    #[inline]
    pub fn transformed(&self, outer: Affine) -> Self {
        let draw = match &self.draw {
            Draw::Group(group) => {
                let moved = |mask: &Mask| Mask { item: mask.item.transformed(outer), ..*mask };
                let effects = group.effects.as_ref().map(|effects| Effects {
                    filters: effects.filters.clone(),
                    masks: effects.masks.iter().map(moved).collect(),
                });
                let items = group.items.iter().map(|item| item.transformed(outer)).collect();
                Draw::Group(Shared::new(Group::new(items, effects)))
            }
            leaf => leaf.clone(),
        };
        Self { opacity: self.opacity, blend: self.blend, ..Self::new(self.id, outer * self.transform, draw) }
    }
}

impl Draw {
    #[inline]
    fn bounds(&self, transform: Affine) -> Area {
        let (local, margin) = match self {
            Self::Circle { radius, .. } => {
                let [a, b, c, d, x, y] = transform.as_coeffs();
                let (wide, high) = (radius * (a * a + c * c).sqrt(), radius * (b * b + d * d).sqrt());
                return super::touched(Rect::new(x - wide, y - high, x + wide, y + high), 0.5);
            }
            Self::Rect { size, .. } => (size.to_rect(), 0.0),
            Self::Path { outline, .. } => (outline.reach, 0.5),
            Self::Image { source, .. } => (source.size().to_rect(), 1.0),
            Self::Sprites(sprites) if sprites.sprites.is_empty() => return Area::EMPTY,
            Self::Sprites(sprites) => (sprites.reach, 1.0),
            Self::Group(group) => {
                let Some(effects) = &group.effects else { return group.content };
                let filtered =
                    effects.filters.iter().fold(group.content, |area, filter| filter.spread(area, transform));
                return effects.masks.iter().fold(filtered, |area, mask| area.intersect(mask.item.bounds));
            }
        };
        super::touched(transform.transform_rect_bbox(local), margin)
    }
}
