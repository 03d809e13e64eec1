//! The bounds of the nodes in a primitive's fields.
//!
//! They are measured once it has run, and again whenever primitives settle. Neither depends on which frames are drawn,
//! so it runs at the same moments in every seek.

use anyhow::Result;
use mlua::{Function, Table, Value as Lua};

use crate::scene::{Extent, NodeId, Value, common};
use crate::script::{Cx, args, node_in, tweening};

/// A smaller change, in pixels, is rounding. A primitive could cause one itself, by way of an anchor above it.
const TOLERANCE: f64 = 1e-6;

/// The nodes that a primitive follows, as they were when it last ran.
pub struct Following {
    /// The primitive's node. A command has none.
    follower: Option<NodeId>,
    /// Whether its kind is a table, whose `draw` can measure in its own space and is told of a removal.
    is_table: bool,
    nodes: Vec<(NodeId, Measurement)>,
}

/// The bounds on the stage and in the follower's space, where there are any.
type Measurement = [Option<Extent>; 2];

impl Following {
    pub fn new(cx: Cx<'_>, follower: Option<NodeId>, is_table: bool, mut ids: Vec<NodeId>) -> Result<Option<Self>> {
        ids.retain(|&id| Some(id) != follower && cx.rt.scene.borrow().contains(id));
        if ids.is_empty() {
            return Ok(None);
        }
        ids.sort();
        ids.dedup();
        tweening::apply_native(cx)?;
        let mut following = Self { follower, is_table, nodes: Vec::new() };
        for id in ids {
            let measurement = following.measure(cx, id)?;
            following.nodes.push((id, measurement));
        }
        Ok(Some(following))
    }

    pub fn ids(&self) -> impl Iterator<Item = NodeId> {
        self.nodes.iter().map(|(id, _)| *id)
    }

    /// The native tweens have to be up to date.
    pub fn has_changed(&self, cx: Cx<'_>) -> Result<bool> {
        for (id, before) in &self.nodes {
            let has_changed = if cx.rt.scene.borrow().contains(*id) {
                !self.measure(cx, *id)?.iter().zip(before).all(|(now, before)| is_same(now, before))
            } else {
                self.is_table
            };
            if has_changed {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn measure(&self, cx: Cx<'_>, id: NodeId) -> Result<Measurement> {
        without_followers_within(cx, self.follower, &[id], || {
            let scene = cx.rt.scene.borrow();
            let own_space = self.follower.filter(|_| self.is_table);
            let measurement =
                [scene.bounds(id, None).ok(), own_space.and_then(|space| scene.bounds(id, Some(space)).ok())];
            // What is missing or at fault is reported when it is drawn.
            scene.take_omissions();
            Ok(measurement)
        })
    }
}

fn is_same(a: &Option<Extent>, b: &Option<Extent>) -> bool {
    match (a, b) {
        (Some(Extent::Flat(a)), Some(Extent::Flat(b))) => {
            ![a.x0 - b.x0, a.y0 - b.y0, a.x1 - b.x1, a.y1 - b.y1].iter().any(|change| change.abs() > TOLERANCE)
        }
        (Some(Extent::Solid(a_least, a_most)), Some(Extent::Solid(b_least, b_most))) => {
            a_least == b_least && a_most == b_most
        }
        _ => a.is_none() && b.is_none(),
    }
}

/// Runs `work` without the drawing of the primitives that follow a group from within it, where `follower` is one of
/// them and the group is among `followed`. A frame around its own group would grow without end if it measured itself.
pub fn without_followers_within<T>(
    cx: Cx<'_>,
    follower: Option<NodeId>,
    followed: &[NodeId],
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let Some(follower) = follower.filter(|_| !followed.is_empty()) else { return work() };
    let mut hidden: Vec<(NodeId, Value)> = Vec::new();
    {
        let scene = &mut *cx.rt.scene.borrow_mut();
        let primitives = cx.rt.primitives.borrow();
        let groups: Vec<_> = scene.ancestors(follower).skip(1).filter(|above| followed.contains(above)).collect();
        for group in groups {
            for member in scene.subtree(group).into_iter().filter(|&member| primitives.follows(member, group)) {
                hidden
                    .extend(scene.node(member)?.element.get(common::CONTENT).map(|content| (member, content.clone())));
                scene.set(member, common::CONTENT, None)?;
            }
        }
    }
    let result = work();
    let scene = &mut *cx.rt.scene.borrow_mut();
    for (member, content) in hidden {
        // It may have run again meanwhile.
        if scene.node(member).is_ok_and(|node| !node.element.has(common::CONTENT)) {
            scene.set(member, common::CONTENT, Some(content))?;
        }
    }
    result
}

/// The nodes in a node's fields, at any depth of plain tables.
pub fn nodes_in(cx: Cx<'_>, fields: &Table) -> Result<Vec<NodeId>> {
    if !fields.pairs::<Lua, Lua>().any(|entry| entry.is_ok_and(|(_, value)| value.is_table())) {
        return Ok(Vec::new());
    }
    let found: Option<Table> = cx.internal::<Function>("nodes_in")?.call(fields)?;
    Ok(found.map_or_else(Vec::new, |list| leading_nodes(&list).collect()))
}

/// The nodes in a command's fields, each of which may be a node or a list of them. Its tables are not copied, so
/// thousands of commands may share a large one, which must not be searched each time.
pub fn nodes_in_command(fields: &Table) -> Result<Vec<NodeId>> {
    let mut ids = Vec::new();
    fields.for_each(|_: Lua, value: Lua| {
        match args::as_table(&value) {
            Some(list) => ids.extend(leading_nodes(list)),
            None => ids.extend(node_in(&value)),
        }
        Ok(())
    })?;
    Ok(ids)
}

fn leading_nodes(list: &Table) -> impl Iterator<Item = NodeId> {
    list.sequence_values().map_while(|item| node_in(&item.ok()?))
}
