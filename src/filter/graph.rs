//! The graph, and what can be known of it without drawing.

use std::sync::Arc;

use kurbo::Affine;
use smallvec::SmallVec;

use super::Operation;
use crate::pixels::Area;

/// A picture that the renderer draws from a group's items.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GroupPart {
    /// All of its members.
    Content,
    /// One member alone, for a graph with several inputs.
    Member(usize),
    Mask(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphNodeId(pub(super) usize);

#[derive(Clone, Debug)]
pub(super) enum GraphNode {
    Part(GroupPart),
    Step { operation: Arc<dyn Operation>, inputs: SmallVec<[GraphNodeId; 2]> },
}

/// Operations in an order in which each comes after its inputs.
#[derive(Clone, Debug)]
pub struct Graph {
    pub(super) nodes: Vec<GraphNode>,
    /// The node whose picture is the graph's. Adding an operation makes it that one.
    pub output: GraphNodeId,
}

/// A value for each node.
pub(super) type PerNode<T> = SmallVec<[T; 8]>;

impl Default for Graph {
    /// The graph that leaves the content as it is.
    fn default() -> Self {
        let mut nodes = Vec::with_capacity(4);
        nodes.push(GraphNode::Part(GroupPart::Content));
        Self { nodes, output: Self::CONTENT }
    }
}

impl Graph {
    pub const CONTENT: GraphNodeId = GraphNodeId(0);

    pub fn add_part(&mut self, part: GroupPart) -> GraphNodeId {
        self.push(GraphNode::Part(part))
    }

    pub fn add(&mut self, operation: impl Operation + 'static, inputs: &[GraphNodeId]) -> GraphNodeId {
        self.output = self.push(GraphNode::Step { operation: Arc::new(operation), inputs: inputs.into() });
        self.output
    }

    /// Adds another graph, which takes this one's output for its content.
    pub fn append(&mut self, other: &Self) {
        let (content, offset) = (self.output, self.nodes.len() - 1);
        let renumbered = |id: GraphNodeId| if id == Self::CONTENT { content } else { GraphNodeId(id.0 + offset) };
        for node in &other.nodes[1..] {
            let mut node = node.clone();
            if let GraphNode::Step { inputs, .. } = &mut node {
                inputs.iter_mut().for_each(|input| *input = renumbered(*input));
            }
            self.nodes.push(node);
        }
        self.output = renumbered(other.output);
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    fn push(&mut self, node: GraphNode) -> GraphNodeId {
        self.nodes.push(node);
        GraphNodeId(self.nodes.len() - 1)
    }

    /// Works out a value for each node, from those of its inputs.
    fn fold<T: Copy>(
        &self,
        of_part: impl Fn(GroupPart) -> T,
        of_step: impl Fn(&dyn Operation, &mut [T]) -> T,
    ) -> PerNode<T> {
        let mut values = PerNode::new();
        for node in &self.nodes {
            let value = match node {
                GraphNode::Part(part) => of_part(*part),
                GraphNode::Step { operation, inputs } => {
                    let mut inputs: SmallVec<[T; 2]> = inputs.iter().map(|input| values[input.0]).collect();
                    of_step(&**operation, &mut inputs)
                }
            };
            values.push(value);
        }
        values
    }

    pub(super) fn bounds_of_nodes(&self, of_part: impl Fn(GroupPart) -> Area, transform: Affine) -> PerNode<Area> {
        self.fold(of_part, |operation, inputs| {
            let reach = operation.reach(transform);
            inputs.iter_mut().for_each(|input| *input = reach.affected(*input));
            operation.bounds(inputs, transform)
        })
    }

    /// The pixels that its picture may lie on, given those of each part.
    pub fn bounds(&self, of_part: impl Fn(GroupPart) -> Area, transform: Affine) -> Area {
        self.bounds_of_nodes(of_part, transform)[self.output.0]
    }

    /// The most that the margins on the way from any part add up to, with the part's own.
    pub fn margin(&self, of_part: impl Fn(GroupPart) -> i32, transform: Affine) -> i32 {
        let margins = self.fold(of_part, |operation, inputs| {
            inputs.iter().copied().max().unwrap_or(0).saturating_add(operation.reach(transform).margin())
        });
        margins[self.output.0]
    }

    /// How far a change to the content spreads. `None` if it may alter the whole picture.
    pub fn spread_of_change(&self, transform: Affine) -> Option<i32> {
        let of_part = |part| match part {
            GroupPart::Content | GroupPart::Mask(_) => Some(0),
            // Adding or removing one changes what the others stand for.
            GroupPart::Member(_) => None,
        };
        let spreads = self.fold(of_part, |operation, inputs| {
            let reach = Some(operation.reach(transform)).filter(|reach| !reach.is_far())?;
            let affected = reach.affected(Area::of_size(1, 1));
            let own = (-affected.x0).max(-affected.y0).max(affected.x1 - 1).max(affected.y1 - 1);
            Some(own + inputs.iter().try_fold(0, |most, input| Some(most.max((*input)?)))?)
        });
        spreads[self.output.0]
    }
}
