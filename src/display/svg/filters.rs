//! Filter graphs as items. Each primitive's result is an item made of its inputs: blurs and colour matrices are
//! filters on a group, an offset is a moved copy, and the compositing operators are masks and blend modes.

use anyhow::Result;
use kurbo::{Affine, Rect, Vec2};
use usvg::filtra_types::{self as fe, ColorMatrix, CompositeOperator, Input, Primitive, TransferFunction};

use super::convert::{Converter, blend_named, filled, gather, isolated, masked, rect, region, weight};
use crate::display::{Draw, Effects, Filter, Item, Mask, Paint};
use crate::pixels::{Blend, Color};

const MAX_PRIMITIVES: usize = 64;

/// What all of a filter's primitives share.
#[derive(Clone, Copy)]
struct Space {
    transform: Affine,
    region: Rect,
}

impl Converter<'_> {
    /// The source as it is, if the filter has a primitive that cannot be drawn.
    pub fn filtered(&mut self, source: Item, filter: &usvg::filter::Filter) -> Result<Item> {
        if filter.nodes().len() > MAX_PRIMITIVES {
            self.notes.add(format!("a filter of more than {MAX_PRIMITIVES} primitives"));
            return Ok(source);
        }
        let lacking: Vec<_> = filter.nodes().iter().filter_map(|node| lacking(&node.primitive)).collect();
        if !lacking.is_empty() {
            lacking.iter().for_each(|name| self.notes.add(format!("{name} (its filter is left out)")));
            return Ok(source);
        }
        let space = Space { transform: source.transform, region: rect(filter.rect()) };
        let mut results: Vec<Item> = Vec::new();
        for (node, area) in filter.nodes().iter().zip(filter.subregions()) {
            let inputs = node.inputs.iter().map(|input| match input {
                Input::SourceGraphic => source.clone(),
                Input::SourceAlpha => silhouette(source.clone(), Color::BLACK),
                Input::Result(index) => results[*index].clone(),
            });
            let inputs: Vec<Item> = inputs.collect();
            self.count(inputs.iter().map(weight).sum())?;
            let result = self.primitive(node, inputs, space)?;
            let area =
                Rect::from_origin_size((f64::from(area.x), f64::from(area.y)), (area.width.into(), area.height.into()));
            let whole = area.inflate(1e-3, 1e-3).contains_rect(space.region);
            results.push(if whole { result } else { masked(result, vec![region(area, space.transform)]) });
        }
        Ok(masked(results.pop().unwrap_or(source), vec![region(space.region, space.transform)]))
    }

    fn primitive(&mut self, node: &fe::Node<usvg::Group>, inputs: Vec<Item>, space: Space) -> Result<Item> {
        let linear = node.color_interpolation == fe::ColorInterpolation::LinearRgb;
        let in_srgb = |name: &str| self.notes.add(format!("<{name}> in linearRGB (it is drawn in sRGB)"));
        let input =
            |index: usize| inputs.get(index).cloned().unwrap_or_else(|| gather(Vec::new(), space.transform, None));
        let recolored = |name: &str, matrix: [f32; 20]| {
            let exact = if linear { from_linear(matrix) } else { Some(matrix) };
            if exact.is_none() {
                in_srgb(name);
            }
            // A matrix that adds alpha also colours the empty parts of the region.
            let empty = (matrix[19] > 0.0).then(|| filled(space.region, Color::TRANSPARENT, space.transform));
            let picture = gather(empty.into_iter().chain([input(0)]).collect(), space.transform, None);
            with_filter(picture, Filter::Matrix(exact.unwrap_or(matrix)))
        };
        let result = match &node.primitive {
            Primitive::GaussianBlur(blur) => {
                if linear && !is_one_color(&input(0), &mut None) {
                    in_srgb("feGaussianBlur");
                }
                self.blurred(input(0), blur.std_dev_x, blur.std_dev_y)
            }
            Primitive::Offset(offset) => space.moved(&input(0), offset.dx, offset.dy),
            // Not `Filter::Shadow`, whose offset does not turn with its group.
            Primitive::DropShadow(shadow) => {
                let shape =
                    silhouette(space.moved(&input(0), shadow.dx, shadow.dy), color(shadow.color, shadow.opacity));
                isolated(vec![self.blurred(shape, shadow.std_dev_x, shadow.std_dev_y), input(0)], space.transform)
            }
            Primitive::Flood(flood) => filled(space.region, color(flood.color, flood.opacity), space.transform),
            Primitive::ColorMatrix(matrix) => recolored("feColorMatrix", color_matrix(matrix)),
            Primitive::ComponentTransfer(transfer) => {
                recolored("feComponentTransfer", transfer_matrix(transfer).unwrap_or(ColorMatrix::IDENTITY))
            }
            Primitive::Blend(blend) => {
                let mode = blend_named(blend.mode.keyword()).unwrap_or_default();
                if linear && mode != Blend::Over {
                    in_srgb("feBlend");
                }
                space.stacked(input(0), input(1), mode)
            }
            Primitive::Composite(composite) => space.composited(input(0), input(1), composite.operator),
            Primitive::Image(image) => self.group(image, space.transform)?,
            _ => isolated(inputs, space.transform),
        };
        // In a group of the filter's own space, by which the next primitive scales its lengths.
        Ok(gather(vec![result], space.transform, None))
    }

    fn blurred(&self, item: Item, across: f32, down: f32) -> Item {
        if (across - down).abs() > across.max(down) * 0.02 {
            self.notes.add("a blur that differs across and down (it is drawn with their mean)");
        }
        let radius = f64::from(across.midpoint(down));
        if radius > 0.0 { with_filter(item, Filter::Blur { radius }) } else { item }
    }
}

/// The name of a primitive that cannot be drawn.
fn lacking(primitive: &Primitive<usvg::Group>) -> Option<&'static str> {
    Some(match primitive {
        Primitive::ComponentTransfer(transfer) if transfer_matrix(transfer).is_none() => {
            "a curved <feComponentTransfer>"
        }
        Primitive::Composite(fe::Composite { operator: CompositeOperator::Arithmetic { .. } }) => {
            "an arithmetic <feComposite>"
        }
        Primitive::ConvolveMatrix(_) => "<feConvolveMatrix>",
        Primitive::DiffuseLighting(_) => "<feDiffuseLighting>",
        Primitive::DisplacementMap(_) => "<feDisplacementMap>",
        Primitive::Morphology(_) => "<feMorphology>",
        Primitive::SpecularLighting(_) => "<feSpecularLighting>",
        Primitive::Tile(_) => "<feTile>",
        Primitive::Turbulence(_) => "<feTurbulence>",
        Primitive::Blend(_)
        | Primitive::ColorMatrix(_)
        | Primitive::ComponentTransfer(_)
        | Primitive::Composite(_)
        | Primitive::DropShadow(_)
        | Primitive::Flood(_)
        | Primitive::GaussianBlur(_)
        | Primitive::Image(_)
        | Primitive::Merge(_)
        | Primitive::Offset(_) => return None,
    })
}

impl Space {
    fn moved(self, item: &Item, dx: f32, dy: f32) -> Item {
        let shift = self.transform.with_translation(Vec2::ZERO) * kurbo::Point::new(dx.into(), dy.into());
        item.transformed(Affine::translate(shift.to_vec2()))
    }

    fn stacked(self, upper: Item, lower: Item, blend: Blend) -> Item {
        isolated(vec![lower, Item { blend, ..isolated(vec![upper], self.transform) }], self.transform)
    }

    fn composited(self, upper: Item, lower: Item, operator: CompositeOperator) -> Item {
        let inside =
            |item: &Item, other: &Item| masked(item.clone(), vec![Mask { item: other.clone(), luminance: false }]);
        let outside = |item: &Item, other: &Item| {
            let stencil =
                vec![filled(self.region, Color::WHITE, self.transform), silhouette(other.clone(), Color::BLACK)];
            masked(item.clone(), vec![Mask { item: gather(stencil, self.transform, None), luminance: true }])
        };
        match operator {
            CompositeOperator::In => inside(&upper, &lower),
            CompositeOperator::Out => outside(&upper, &lower),
            CompositeOperator::Atop => self.stacked(inside(&upper, &lower), outside(&lower, &upper), Blend::Add),
            CompositeOperator::Xor => self.stacked(outside(&upper, &lower), outside(&lower, &upper), Blend::Add),
            CompositeOperator::Lighter => self.stacked(upper, lower, Blend::Add),
            CompositeOperator::Over | CompositeOperator::Arithmetic { .. } => self.stacked(upper, lower, Blend::Over),
        }
    }
}

fn with_filter(item: Item, filter: Filter) -> Item {
    let transform = item.transform;
    gather(vec![item], transform, Some(Effects { filters: vec![filter], masks: Vec::new() }))
}

fn silhouette(item: Item, color: Color) -> Item {
    let mut matrix = [0.0; 20];
    [matrix[4], matrix[9], matrix[14], matrix[18]] = color.channels().map(|channel| f32::from(channel) / 255.0);
    with_filter(item, Filter::Matrix(matrix))
}

fn color(color: fe::Color, opacity: f32) -> Color {
    [color.r, color.g, color.b, color.a * opacity].map(|channel| (channel * 255.0).round() as u8).into()
}

/// Whether an item has a single colour, apart from alpha, so that blurring it mixes none.
fn is_one_color(item: &Item, seen: &mut Option<[u8; 3]>) -> bool {
    let color = match &item.draw {
        Draw::Rect { color, .. } | Draw::Path { paint: Paint::Solid(color), .. } => [color.r, color.g, color.b],
        Draw::Group(group) => match group.effects.as_ref().and_then(|effects| effects.filters.last()) {
            Some(Filter::Matrix(matrix)) if (0..3).all(|row| matrix[5 * row..][..4] == [0.0; 4]) => {
                [4, 9, 14].map(|index| (matrix[index] * 255.0).round() as u8)
            }
            _ => return group.items.iter().all(|item| is_one_color(item, seen)),
        },
        _ => return false,
    };
    *seen.get_or_insert(color) == color
}

/// The same matrix for sRGB, which exists where each colour is kept or set outright and alpha depends on no colour.
fn from_linear(mut matrix: [f32; 20]) -> Option<[f32; 20]> {
    for (row, identity) in matrix.chunks_mut(5).zip(ColorMatrix::IDENTITY.chunks(5)).take(3) {
        if row[..4] == [0.0; 4] {
            let light = row[4].clamp(0.0, 1.0);
            row[4] = if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
        } else if row != identity {
            return None;
        }
    }
    (matrix[15..18] == [0.0; 3]).then_some(matrix)
}

fn color_matrix(matrix: &ColorMatrix) -> [f32; 20] {
    const LUMA: [f32; 3] = [0.213, 0.715, 0.072];
    const QUARTER_TURN: [[f32; 3]; 3] = [[-0.213, -0.715, 0.928], [0.143, 0.140, -0.283], [-0.787, 0.715, 0.072]];
    // Each colour is its grey, plus some of its difference from grey, plus some of that difference turned.
    let (turned, kept) = match *matrix {
        ColorMatrix::Matrix(numbers) => return numbers,
        ColorMatrix::LuminanceToAlpha => {
            return std::array::from_fn(|index| if (15..18).contains(&index) { LUMA[index - 15] } else { 0.0 });
        }
        ColorMatrix::Saturate(amount) => (0.0, amount),
        ColorMatrix::HueRotate(degrees) => degrees.to_radians().sin_cos(),
    };
    std::array::from_fn(|index| match (index / 5, index % 5, ColorMatrix::IDENTITY[index]) {
        (row @ 0..3, column @ 0..3, own) => {
            LUMA[column] + kept * (own - LUMA[column]) + turned * QUARTER_TURN[row][column]
        }
        (_, _, own) => own,
    })
}

/// `None` unless every channel's function is a straight line.
fn transfer_matrix(transfer: &fe::ComponentTransfer) -> Option<[f32; 20]> {
    let mut matrix = [0.0; 20];
    for (row, function) in [&transfer.red, &transfer.green, &transfer.blue, &transfer.alpha].into_iter().enumerate() {
        (matrix[6 * row], matrix[5 * row + 4]) = match function {
            TransferFunction::Identity => (1.0, 0.0),
            TransferFunction::Linear { slope, intercept } => (*slope, *intercept),
            TransferFunction::Table(values) => match values[..] {
                [] => (1.0, 0.0),
                [only] => (0.0, only),
                [low, high] => (high - low, low),
                _ => return None,
            },
            _ => return None,
        };
    }
    Some(matrix)
}
