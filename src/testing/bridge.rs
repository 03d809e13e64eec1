//! Carries values between a test's VM and a scene's. Plain data and images are copied. A node, or another object,
//! stays where it is, and the test gets a stand-in that passes every use on to it.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use mlua::{Function, MultiValue, RegistryKey, UserDataFields, Value as Lua};

use super::played::Played;
use crate::scene::NodeId;
use crate::script::api::Image;
use crate::script::{Args, Cx, args, calls, convert, errors, node_in, nodes};

const MAX_DEPTH: usize = 64;

#[derive(Clone)]
struct Remote {
    scene: Played,
    object: Object,
}

#[derive(Clone)]
enum Object {
    /// By its id, which is the same after a seek has replayed the scene.
    Node(NodeId, Rc<RegistryKey>),
    Other(Rc<RegistryKey>),
}

/// One crossing. `copies` keeps shared and cyclic tables so.
struct Crossing<'a> {
    scene: &'a Played,
    from: Cx<'a>,
    to: Cx<'a>,
    is_from_scene: bool,
    copies: rustc_hash::FxHashMap<usize, mlua::Table>,
}

impl Crossing<'_> {
    fn carry(&mut self, value: &Lua, depth: usize) -> Result<Lua> {
        ensure!(depth < MAX_DEPTH, "the tables are nested more than {MAX_DEPTH} deep");
        let (from, to) = (self.from, self.to);
        let stand_in = |object| to.object(Remote { scene: self.scene.clone(), object });
        if let Some(image) = args::object::<Image>(value) {
            return Image::adopt(to, convert::pixels(from, &image.0)?.clone());
        }
        match (value, node_in(value), args::object::<Remote>(value)) {
            (Lua::Nil | Lua::Boolean(_) | Lua::Integer(_) | Lua::Number(_), ..) => Ok(value.clone()),
            (Lua::String(text), ..) => Ok(Lua::String(to.lua.create_string(text.as_bytes())?)),
            (_, Some(id), _) if self.is_from_scene => stand_in(Object::Node(id, Rc::new(from.store(value)?))),
            (_, _, Some(remote)) => match &remote.object {
                Object::Node(_, held) | Object::Other(held) if to.lua.owns_registry_value(held) => to.retrieve(held),
                Object::Node(id, _) if Rc::ptr_eq(&remote.scene.0, &self.scene.0) => {
                    nodes::proxy(to, *id).map(Lua::Table)
                }
                _ => bail!("this is from another scene, or from before it was replayed"),
            },
            (Lua::Table(table), ..) => {
                if let Some(copy) = self.copies.get(&table.to_pointer().addr()) {
                    return Ok(Lua::Table(copy.clone()));
                }
                let copy = to.lua.create_table()?;
                self.copies.insert(table.to_pointer().addr(), copy.clone());
                for (key, item) in args::entries(table)? {
                    copy.raw_set(self.carry(&key, depth + 1)?, self.carry(&item, depth + 1)?)?;
                }
                Ok(Lua::Table(copy))
            }
            _ if self.is_from_scene => stand_in(Object::Other(Rc::new(from.store(value)?))),
            _ => bail!("{} cannot be passed from a test into a scene", args::describe(value)),
        }
    }
}

/// Does `work` in the scene's VM, on values from the test's, and brings back what it gives.
fn across(
    cx: Cx<'_>,
    scene: &Played,
    given: &MultiValue,
    work: impl FnOnce(Cx<'_>, MultiValue) -> Result<MultiValue>,
) -> Result<MultiValue> {
    scene.with(|playing| {
        let there = playing.player.vm().cx();
        let carry = |from, to, is_from_scene, values: &MultiValue| -> Result<MultiValue> {
            let mut crossing = Crossing { scene, from, to, is_from_scene, copies: Default::default() };
            values.iter().map(|value| crossing.carry(value, 0)).collect()
        };
        let results =
            work(there, carry(cx, there, false, given)?).and_then(|results| nodes::catch_up(there).map(|()| results));
        carry(there, cx, true, &results.map_err(|error| errors::explain(there, error))?)
    })
}

pub fn find(cx: Cx<'_>, scene: &Played, path: &str) -> Result<MultiValue> {
    across(cx, scene, &MultiValue::new(), |there, _| {
        let found = there.rt.scene.borrow().find(there.rt.scene.borrow().fixed.root, path)?;
        Ok([found.map_or(Ok(Lua::Nil), |id| nodes::proxy(there, id).map(Lua::Table))?].into_iter().collect())
    })
}

pub fn global(cx: Cx<'_>, scene: &Played, name: &str) -> Result<MultiValue> {
    across(cx, scene, &MultiValue::new(), |there, _| Ok([there.lua.globals().get(name)?].into_iter().collect()))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let through = |operation: &'static str| {
        calls::api_function(cx, "", move |cx, a: Args| {
            across(cx, &a.this::<Remote>()?.scene, &a.0, |there, given| {
                calls::call(there, &there.internal::<Function>(operation)?, given)
            })
        })
    };
    let same = calls::api_function(cx, "", |_, a| {
        let node = |index| match args::object::<Remote>(a.get(index))?.clone() {
            Remote { scene, object: Object::Node(id, _) } => Some((Rc::as_ptr(&scene.0), id)),
            _ => None,
        };
        Ok(node(0).is_some() && node(0) == node(1))
    })?;
    let operations = [
        ("__index", through("get")?),
        ("__newindex", through("set")?),
        ("__call", through("call")?),
        ("__tostring", through("text")?),
        ("__eq", same),
    ];
    Ok(cx.lua.register_userdata_type::<Remote>(|class| {
        operations.into_iter().for_each(|(name, function)| class.add_meta_field(name, function))
    })?)
}
