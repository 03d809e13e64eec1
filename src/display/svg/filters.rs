//! An SVG's filter as a graph, with an operation or a few for each primitive.

use anyhow::Result;
use kurbo::{Rect, Vec2};
use usvg::filtra_types::{self as fe, CompositeOperator, Input, Primitive};

use super::convert::{Converter, blend_named, gather, rect, region};
use super::recolor::{color_matrix, transfer_tables};
use crate::display::{Draw, Effects, Filter, Item, Shared};
use crate::filter::{
    Blur, BlurColors, ColorSpace, Composite, Crop, Flood, Graph, GraphNodeId, GroupPart, MaskMode, Morphology,
    Operation, Operator, Recolor, Tiling,
};
use crate::pixels::{Blend, Color};

const MAX_PRIMITIVES: usize = 64;
/// A primitive that reaches far has its inputs drawn again, so each way from one to the output can cost a drawing.
const MAX_WAYS: usize = 1024;

type PrimitiveNode = fe::Node<usvg::Group>;

impl Converter<'_> {
    /// The source as it is, if the filter cannot be drawn.
    pub fn filtered(&mut self, source: Item, filter: &usvg::filter::Filter) -> Result<Item> {
        if filter.nodes().len() > MAX_PRIMITIVES || ways_to_output(filter.nodes()) > MAX_WAYS {
            self.notes
                .add(format!("a filter of more than {MAX_PRIMITIVES} primitives or {MAX_WAYS} ways through them"));
            return Ok(source);
        }
        let (transform, frame) = (source.transform, rect(filter.rect()));
        let mut builder = GraphBuilder { graph: Graph::default(), region: frame };
        let has_images = filter.nodes().iter().any(|node| matches!(node.primitive, Primitive::Image(_)));
        let content = if has_images { builder.graph.add_part(GroupPart::Member(0)) } else { Graph::CONTENT };
        let graphic = Intermediate { node: content, subregion: frame, color: uniform_color(&source) };
        let alpha = builder.blurred(graphic, Blur { colors: BlurColors::Silhouette(Color::BLACK), ..Blur::NONE });

        let mut members = vec![source];
        let mut results: Vec<Intermediate> = Vec::new();
        for (node, subregion) in filter.nodes().iter().zip(filter.subregions()) {
            self.count(1 + node.inputs.len())?;
            let subregion = Rect::from_origin_size(
                vector(subregion.x, subregion.y).to_point(),
                vector(subregion.width, subregion.height).to_size(),
            );
            let input = |input: &Input| match input {
                Input::SourceGraphic => graphic,
                Input::SourceAlpha => alpha,
                Input::Result(index) => results[*index],
            };
            let mut inputs: Vec<Intermediate> = node.inputs.iter().map(input).collect();
            if let Primitive::Image(image) = &node.primitive {
                let member = builder.graph.add_part(GroupPart::Member(members.len()));
                members.push(self.group(image, transform.pre_translate(subregion.origin().to_vec2()))?);
                inputs = vec![Intermediate { node: member, subregion, color: None }];
            }
            match builder.primitive(node, &inputs) {
                Ok(result) => results.push(builder.cropped(result, subregion)),
                Err(name) => {
                    self.notes.add(format!("{name} (its filter is left out)"));
                    return Ok(members.swap_remove(0));
                }
            }
        }
        builder.graph.output = results.last().map_or(content, |last| last.node);
        let filters = vec![Filter::Graph(Shared::new(builder.graph))];
        Ok(gather(members, transform, Some(Effects { filters, masks: vec![region(frame, transform)] })))
    }
}

/// A node of the graph, and what is known of its picture.
#[derive(Clone, Copy)]
struct Intermediate {
    node: GraphNodeId,
    subregion: Rect,
    /// Its one colour, apart from alpha. Such a picture is quicker to blur, and the same in either light.
    color: Option<Color>,
}

struct GraphBuilder {
    graph: Graph,
    region: Rect,
}

impl GraphBuilder {
    /// Fails with the name of a primitive that cannot be drawn. The input of an `feImage` is its picture.
    fn primitive(&mut self, node: &PrimitiveNode, inputs: &[Intermediate]) -> Result<Intermediate, &'static str> {
        let is_linear = node.color_interpolation == fe::ColorInterpolation::LinearRgb;
        let light = if is_linear { ColorSpace::Linear } else { ColorSpace::Srgb };
        let over = Composite { light, ..Composite::OVER };
        Ok(match &node.primitive {
            Primitive::Flood(flood) => self.flood(color(flood.color, flood.opacity)),
            Primitive::Image(_) => inputs[0],
            Primitive::Offset(offset) => {
                self.spread(inputs[0], Blur { offset: vector(offset.dx, offset.dy), ..Blur::NONE })
            }
            Primitive::GaussianBlur(blur) => {
                let colors = BlurColors::Own(light);
                self.spread(inputs[0], Blur { radius: radii(blur.std_dev_x, blur.std_dev_y), colors, ..Blur::NONE })
            }
            Primitive::DropShadow(shadow) => {
                let blur = Blur {
                    radius: radii(shadow.std_dev_x, shadow.std_dev_y),
                    offset: vector(shadow.dx, shadow.dy),
                    colors: BlurColors::Silhouette(color(shadow.color, shadow.opacity)),
                    ..Blur::NONE
                };
                let halo = self.spread(inputs[0], blur);
                self.add(over, &[inputs[0], halo])
            }
            Primitive::Morphology(morphology) => {
                let radius = radii(morphology.radius_x, morphology.radius_y);
                let dilates = morphology.operator == fe::MorphologyOperator::Dilate;
                let input = self.in_region(inputs[0]);
                Intermediate { color: input.color, ..self.add(Morphology { radius, dilates }, &[input]) }
            }
            Primitive::Tile(_) => self.add(Tiling(inputs[0].subregion.intersect(self.region)), inputs),
            Primitive::ColorMatrix(matrix) => {
                self.add(Recolor::Matrix { values: color_matrix(matrix), light, fills: true }, inputs)
            }
            Primitive::ComponentTransfer(transfer) => {
                self.add(Recolor::Tables(Box::new(transfer_tables(transfer, light))), inputs)
            }
            Primitive::Merge(_) => {
                let merged = inputs.iter().copied().reduce(|lower, upper| self.add(over, &[upper, lower]));
                merged.unwrap_or_else(|| self.flood(Color::TRANSPARENT))
            }
            Primitive::Blend(blend) => {
                let operator = Operator::Blend(blend_named(blend.mode.keyword()).unwrap_or_default());
                self.add(Composite { operator, light }, inputs)
            }
            Primitive::Composite(composite) => self.composite(composite.operator, light, inputs),
            Primitive::ConvolveMatrix(_) => return Err("<feConvolveMatrix>"),
            Primitive::DiffuseLighting(_) => return Err("<feDiffuseLighting>"),
            Primitive::DisplacementMap(_) => return Err("<feDisplacementMap>"),
            Primitive::SpecularLighting(_) => return Err("<feSpecularLighting>"),
            Primitive::Turbulence(_) => return Err("<feTurbulence>"),
        })
    }

    fn composite(&mut self, operator: CompositeOperator, light: ColorSpace, inputs: &[Intermediate]) -> Intermediate {
        let operator = match operator {
            CompositeOperator::In | CompositeOperator::Out => {
                let mode = MaskMode { inverted: operator == CompositeOperator::Out, ..MaskMode::ALPHA };
                return Intermediate { color: inputs[0].color, ..self.add(mode, inputs) };
            }
            CompositeOperator::Over => Operator::Blend(Blend::Over),
            CompositeOperator::Atop => Operator::Atop,
            CompositeOperator::Xor => Operator::Xor,
            CompositeOperator::Lighter => Operator::Arithmetic([0.0, 1.0, 1.0, 0.0]),
            CompositeOperator::Arithmetic { k1, k2, k3, k4 } => Operator::Arithmetic([k1, k2, k3, k4]),
        };
        self.add(Composite { operator, light }, inputs)
    }

    fn add(&mut self, operation: impl Operation + 'static, inputs: &[Intermediate]) -> Intermediate {
        let inputs: Vec<GraphNodeId> = inputs.iter().map(|input| input.node).collect();
        Intermediate { node: self.graph.add(operation, &inputs), subregion: self.region, color: None }
    }

    fn flood(&mut self, color: Color) -> Intermediate {
        Intermediate { color: Some(color), ..self.add(Flood(color), &[]) }
    }

    fn blurred(&mut self, input: Intermediate, blur: Blur) -> Intermediate {
        let blur = blur.of_uniform(input.color);
        Intermediate { color: blur.color(), ..self.add(blur, &[input]) }
    }

    /// A blur that could otherwise bring in what lies outside the filter's region.
    fn spread(&mut self, input: Intermediate, blur: Blur) -> Intermediate {
        let input = self.in_region(input);
        self.blurred(input, blur)
    }

    fn in_region(&mut self, picture: Intermediate) -> Intermediate {
        Intermediate { node: self.graph.add(Crop(self.region), &[picture.node]), ..picture }
    }

    /// The filter's own region is left to its mask: each crop would fade an antialiased edge again.
    fn cropped(&mut self, picture: Intermediate, subregion: Rect) -> Intermediate {
        let is_whole = subregion.size().min_side() > 0.0 && subregion.inflate(1e-3, 1e-3).contains_rect(self.region);
        let node = if is_whole { picture.node } else { self.graph.add(Crop(subregion), &[picture.node]) };
        Intermediate { node, subregion, ..picture }
    }
}

/// How many ways lead to the last primitive from those that read around a pixel.
fn ways_to_output(nodes: &[PrimitiveNode]) -> usize {
    let mut ways: Vec<usize> = Vec::new();
    for node in nodes {
        let mut inputs = 0_usize;
        for input in &node.inputs {
            if let Input::Result(index) = input {
                inputs = inputs.saturating_add(ways[*index]);
            }
        }
        ways.push(match node.primitive {
            // Its input is drawn for the shadow, and for what lies on it.
            Primitive::DropShadow(_) => inputs.saturating_mul(2).saturating_add(1),
            Primitive::GaussianBlur(_) | Primitive::Morphology(_) | Primitive::Offset(_) | Primitive::Tile(_) => {
                inputs.saturating_add(1)
            }
            _ => inputs,
        });
    }
    ways.pop().unwrap_or(0)
}

fn vector(x: f32, y: f32) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

/// A negative radius turns the primitive off.
fn radii(x: f32, y: f32) -> Vec2 {
    if x.min(y) < 0.0 { Vec2::ZERO } else { vector(x, y) }
}

fn color(color: fe::Color, opacity: f32) -> Color {
    [color.r, color.g, color.b, color.a * opacity].map(|channel| (channel * 255.0).round() as u8).into()
}

/// The one colour that an item draws with, apart from its alpha, if that is plain to see.
fn uniform_color(item: &Item) -> Option<Color> {
    let Draw::Group(group) = &item.draw else { return item.color().map(|color| Color { a: 255, ..color }) };
    let is_filtered = group.effects.as_ref().is_some_and(|effects| !effects.filters.is_empty());
    let mut colors = group.items.iter().map(|member| uniform_color(member).filter(|_| member.blend == Blend::Over));
    let first = colors.next()??;
    (!is_filtered && colors.all(|color| color == Some(first))).then_some(first)
}
