//! Filter graphs as items. Each primitive's result is an item made of its inputs: blurs and colour matrices are
//! filters on a group, an offset is a moved copy, and the compositing operators are masks and blend modes.

use anyhow::Result;
use kurbo::{Affine, Rect, Vec2};
use usvg::filtra_types::{self as fe, ColorMatrix, CompositeOperator, Input, Primitive, TransferFunction};

use super::convert::{Converter, blend_named, filled, gather, isolated, masked, rect, region, weight};
use super::light::{converted, table, to_linear, to_srgb};
use crate::display::{Draw, Effects, Filter, Item, Mask, Paint, Shared, Source};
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
            let area =
                Rect::from_origin_size((f64::from(area.x), f64::from(area.y)), (area.width.into(), area.height.into()));
            let result = self.primitive(node, inputs, space, area)?;
            let whole = area.inflate(1e-3, 1e-3).contains_rect(space.region);
            results.push(if whole { result } else { masked(result, vec![region(area, space.transform)]) });
        }
        Ok(masked(results.pop().unwrap_or(source), vec![region(space.region, space.transform)]))
    }

    /// `area` is the primitive's own part of the filter's region.
    fn primitive(&mut self, node: &fe::Node<usvg::Group>, inputs: Vec<Item>, space: Space, area: Rect) -> Result<Item> {
        let linear = node.color_interpolation == fe::ColorInterpolation::LinearRgb;
        let input =
            |index: usize| inputs.get(index).cloned().unwrap_or_else(|| gather(Vec::new(), space.transform, None));
        // Eight bits of linear light are coarse in the dark, so they are used only where colours really mix.
        let stacked = |layers: Vec<Item>, mixes: bool, stack: &dyn Fn(Vec<Item>) -> Item| {
            let mut seen = None;
            let is_one_color = layers.iter().all(|layer| is_one_color(layer, &mut seen));
            let shows_through = !is_one_color && !layers.iter().skip(1).all(is_solid);
            if linear && (mixes || shows_through) { in_linear_light(layers, stack) } else { stack(layers) }
        };
        let merged = |layers: Vec<Item>| isolated(layers, space.transform);
        let result = match &node.primitive {
            Primitive::GaussianBlur(blur) => {
                let blurred = |mut inputs: Vec<Item>| self.blurred(inputs.remove(0), blur.std_dev_x, blur.std_dev_y);
                let mixes = blur.std_dev_x.max(blur.std_dev_y) > 0.0 && !is_one_color(&input(0), &mut None);
                stacked(vec![input(0)], mixes, &blurred)
            }
            Primitive::Offset(offset) => space.moved(&input(0), offset.dx, offset.dy),
            // Not `Filter::Shadow`, whose offset does not turn with its group.
            Primitive::DropShadow(shadow) => {
                let shape =
                    silhouette(space.moved(&input(0), shadow.dx, shadow.dy), color(shadow.color, shadow.opacity));
                stacked(vec![self.blurred(shape, shadow.std_dev_x, shadow.std_dev_y), input(0)], false, &merged)
            }
            Primitive::Flood(flood) => filled(space.region, color(flood.color, flood.opacity), space.transform),
            Primitive::ColorMatrix(matrix) => {
                let matrix = color_matrix(matrix);
                let recolored = |item: Item, matrix: [f32; 20]| {
                    let of_nothing = [4, 9, 14, 19].map(|index| (matrix[index] * 255.0).round() as u8);
                    space.recolored(item, Filter::Matrix(matrix), of_nothing.into())
                };
                match if linear { from_linear(matrix) } else { Some(matrix) } {
                    Some(matrix) => recolored(input(0), matrix),
                    None => in_linear_light(vec![input(0)], &|mut inputs| recolored(inputs.remove(0), matrix)),
                }
            }
            Primitive::ComponentTransfer(transfer) => {
                let tables = transfer_tables(transfer, linear);
                space.recolored(input(0), Filter::Transfer(Shared::new(tables)), tables.map(|table| table[0]).into())
            }
            Primitive::Blend(blend) => {
                let mode = blend_named(blend.mode.keyword()).unwrap_or_default();
                let blended = |layers: Vec<Item>| space.stacked(layers[1].clone(), layers[0].clone(), mode);
                stacked(vec![input(1), input(0)], mode != Blend::Over, &blended)
            }
            Primitive::Composite(fe::Composite { operator }) => {
                let composited = |layers: Vec<Item>| space.composited(layers[1].clone(), layers[0].clone(), *operator);
                let layers = vec![input(1), input(0)];
                match operator {
                    CompositeOperator::In | CompositeOperator::Out => composited(layers),
                    _ => stacked(layers, matches!(operator, CompositeOperator::Lighter), &composited),
                }
            }
            Primitive::Image(image) => self.group(image, space.transform.pre_translate(area.origin().to_vec2()))?,
            _ => stacked(inputs.clone(), false, &merged),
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

    /// The item with a filter for each pixel. That leaves out empty pixels, which are to be the colour `of_nothing`.
    fn recolored(self, item: Item, filter: Filter, of_nothing: Color) -> Item {
        let recolored = with_filter(item.clone(), filter);
        if of_nothing.a == 0 {
            return recolored;
        }
        let all_or_nothing = [[0; 256], [0; 256], [0; 256], table(f32::ceil)];
        let taken = with_filter(item, Filter::Transfer(Shared::new(all_or_nothing)));
        let rest = self.composited(filled(self.region, of_nothing, self.transform), taken, CompositeOperator::Out);
        isolated(vec![rest, recolored], self.transform)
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

/// What `make` gives for the same items in linear light.
fn in_linear_light(inputs: Vec<Item>, make: &dyn Fn(Vec<Item>) -> Item) -> Item {
    converted(make(inputs.into_iter().map(|input| converted(input, to_linear)).collect()), to_srgb)
}

pub(super) fn with_filter(item: Item, filter: Filter) -> Item {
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
            None | Some(Filter::Blur { .. }) => return group.items.iter().all(|item| is_one_color(item, seen)),
            _ => return false,
        },
        _ => return false,
    };
    *seen.get_or_insert(color) == color
}

/// Whether an item hides what is under it wherever it draws, but for its edges.
fn is_solid(item: &Item) -> bool {
    let is_opaque = match &item.draw {
        Draw::Rect { color, .. } | Draw::Path { paint: Paint::Solid(color), .. } => color.a == 255,
        Draw::Path { paint: Paint::Gradient(gradient), .. } => gradient.stops.iter().all(|(_, color)| color.a == 255),
        Draw::Image { source: Source::Ready(texture), .. } => texture.is_opaque(),
        Draw::Group(group) => {
            let keeps_alpha = |effects: &Effects| {
                effects.filters.is_empty() && effects.masks.iter().all(|mask| !mask.luminance && is_solid(&mask.item))
            };
            group.effects.as_ref().is_none_or(keeps_alpha) && group.items.iter().all(is_solid)
        }
        _ => false,
    };
    is_opaque && item.opacity == 255
}

/// The same matrix for sRGB, which exists where each colour is kept or set outright and alpha depends on no colour.
fn from_linear(mut matrix: [f32; 20]) -> Option<[f32; 20]> {
    for (row, identity) in matrix.chunks_mut(5).zip(ColorMatrix::IDENTITY.chunks(5)).take(3) {
        if row[..4] == [0.0; 4] {
            row[4] = to_srgb(row[4].clamp(0.0, 1.0));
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

/// The tables for channels in sRGB, of functions that may be meant for linear light.
fn transfer_tables(transfer: &fe::ComponentTransfer, linear: bool) -> [[u8; 256]; 4] {
    let of_color = |function: &TransferFunction| match linear {
        true => table(|value| to_srgb(transferred(function, to_linear(value)))),
        false => table(|value| transferred(function, value)),
    };
    let alpha = table(|alpha| transferred(&transfer.alpha, alpha));
    [of_color(&transfer.red), of_color(&transfer.green), of_color(&transfer.blue), alpha]
}

fn transferred(function: &TransferFunction, value: f32) -> f32 {
    let entry = |values: &[f32], place: f32| values[(place as usize).min(values.len() - 1)];
    let result = match function {
        TransferFunction::Linear { slope, intercept } => slope * value + intercept,
        TransferFunction::Gamma { amplitude, exponent, offset } => amplitude * value.powf(*exponent) + offset,
        TransferFunction::Discrete(values) if !values.is_empty() => entry(values, value * values.len() as f32),
        TransferFunction::Table(values) if !values.is_empty() => {
            let place = value * (values.len() - 1) as f32;
            entry(values, place) + (entry(values, place + 1.0) - entry(values, place)) * place.fract()
        }
        _ => value,
    };
    result.clamp(0.0, 1.0)
}
