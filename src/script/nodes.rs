//! Nodes as scripts see them: making them, reading and setting their fields, and removing them.
//!
//! A node's face is an empty table with its id under a private key. What the scene cannot hold, being Lua values,
//! is in a second table under another.

use anyhow::{Context, Result, ensure};
use mlua::{LightUserData, Table, Value as Lua};
use slotmap::{Key as _, KeyData};

use super::convert::Given;
use super::lua_ffi::{node_key, placer};
use super::runtime::Runtime;
use super::{Cx, args};
use crate::scene::{Field, Key, Kind, NodeId, Role, Spec, Target, Type, Value};

static SIDE_KEY: u8 = 0;

pub fn id_in(table: &Table) -> Option<NodeId> {
    let bits = table.has_metatable().then(|| table.raw_get::<Option<i64>>(node_key()).ok())??;
    Some(KeyData::from_ffi(bits? as u64).into())
}

pub fn node_in(value: &Lua) -> Option<NodeId> {
    value.as_table().and_then(id_in)
}

impl Runtime {
    /// A number that a node has of its own, unless reading it takes more than that.
    #[inline]
    pub(super) fn plain_number(&self, id: NodeId, field: Field) -> Option<f64> {
        let (now, tweens) = (self.clock.get().seconds(), self.tweens.try_borrow().ok()?);
        let scene = &mut *self.scene.try_borrow_mut().ok()?;
        if tweens.is_moving(id) && self.native_tweens_at.get() != now {
            self.native_tweens_at.set(f64::NAN);
            tweens.apply_to(id, now, scene).ok()?;
        }
        let element = &scene.node(id).ok()?.element;
        let is_shadowed =
            matches!(element.kind.role, Role::Group | Role::World | Role::Primitive) && !field.only_places();
        element.maybe_number(field).filter(|_| !is_shadowed)
    }

    /// Sets a field that takes any number, unless that takes more than storing it.
    #[inline]
    pub(super) fn set_plain_number(&self, id: NodeId, field: Field, number: f64) -> Option<()> {
        (!self.tweens.try_borrow().ok()?.is_moving(id)).then_some(())?;
        let mut scene = self.scene.try_borrow_mut().ok()?;
        let kind = scene.node(id).ok()?.element.kind;
        let is_plain = match kind.role {
            Role::Primitive => matches!(field, Field::X | Field::Y | Field::Rotation | Field::Scale | Field::Opacity),
            Role::Sprite | Role::Surface | Role::Text => field.only_places(),
            Role::Particles => false,
            _ => true,
        };
        (is_plain && matches!(kind.spec(field)?.takes, Type::Number)).then_some(())?;
        scene.set(id, field, Some(Value::Number(number))).ok()
    }
}

impl Cx<'_> {
    /// The id in a node's face, even if the node has been removed.
    pub fn node_id(self, value: &Lua) -> Result<NodeId> {
        node_in(value).ok_or_else(|| args::expected("a node", value))
    }

    /// The id of a node that is still there.
    pub fn node(self, value: &Lua) -> Result<NodeId> {
        let id = self.node_id(value)?;
        self.kind_of(id).map(|_| id)
    }

    pub fn kind_of(self, id: NodeId) -> Result<&'static Kind> {
        Ok(self.rt.scene.borrow().node(id)?.element.kind)
    }

    pub fn face(self, id: NodeId) -> Result<Table> {
        if let Some(known) = self.rt.faces.borrow().get(id) {
            return Ok(self.lua.registry_value(known)?);
        }
        let face = self.lua.create_table_with_capacity(0, 1)?;
        if self.kind_of(id)?.role == Role::Batch {
            // Found without a call, since it may be used thousands of times a frame.
            let ordinary = self.library::<Table>("own_methods")?.raw_get("set")?;
            face.raw_set("set", placer(self.lua, self.rt, id, &face, ordinary)?)?;
        }
        self.make_face(id, &face, self.library("node_metatable")?).map(|()| face)
    }

    pub fn make_face(self, id: NodeId, face: &Table, metatable: Table) -> Result<()> {
        face.raw_set(node_key(), id.data().as_ffi() as i64)?;
        face.set_metatable(Some(metatable))?;
        let held = self.hold(face)?;
        self.rt.faces.borrow_mut().insert(id, held);
        Ok(())
    }

    pub fn faces(self, ids: &[NodeId]) -> Result<Table> {
        self.list_of(ids.iter().map(|&id| self.face(id)))
    }

    /// The Lua values that belong to a node.
    pub fn side(self, face: &Table) -> Result<Table> {
        let key = LightUserData((&raw const SIDE_KEY).cast_mut().cast());
        if !face.raw_get::<Lua>(key)?.is_table() {
            face.raw_set(key, self.lua.create_table()?)?;
        }
        Ok(face.raw_get(key)?)
    }

    pub fn add_node(self, parent: NodeId, given: Given) -> Result<Table> {
        let id = self.rt.scene.borrow_mut().add(parent, given.element)?;
        let face = self.face(id)?;
        for (field, value) in given.scripted {
            self.side(&face)?.raw_set(field.name(), value)?;
        }
        if self.kind_of(id)?.role == Role::Sprite {
            self.await_sprite(id)?;
        }
        Ok(face)
    }

    pub fn get_field(self, id: NodeId, spec: &Spec) -> Result<Lua> {
        if let Type::Script(_) = spec.takes {
            return Ok(self.side(&self.face(id)?)?.raw_get(spec.field.name())?);
        }
        let lens = self.rt.scene.borrow().lens(id).filter(|_| spec.field == Field::Camera);
        if let Some(lens) = lens {
            return self.face(lens).map(Lua::Table);
        }
        self.catch_up_node(id)?;
        let value = self.rt.scene.borrow().get(id, spec.field)?;
        value.map_or(Ok(Lua::Nil), |value| self.show(&value))
    }

    /// Sets a field as an assignment does: it is taken from any tween that has it.
    pub fn assign(self, id: NodeId, spec: &Spec, given: &Lua) -> Result<()> {
        let (field, value) = (spec.field, self.field_value(spec, given)?);
        let lens = self.rt.scene.borrow().lens(id).filter(|_| field == Field::Camera);
        if let Some(lens) = lens {
            return self.assign_record(lens, value.as_ref());
        }
        if let Type::Script(_) = spec.takes {
            ensure!(field != Field::Fn || !given.is_nil(), "surface needs 'fn'");
            self.side(&self.face(id)?)?.raw_set(field.name(), given)?;
            return if field == Field::Fn { self.bend_surface(id) } else { Ok(()) };
        }
        let set = || self.store(id, field, value).map(|()| self.take_over(Target::Node(id), &[Key::Field(field)]));
        if self.kind_of(id)?.role == Role::Particles { self.change_emitter(id, set) } else { set() }
    }

    /// Gives a camera these fields, and no others.
    pub fn assign_record(self, id: NodeId, record: Option<&Value>) -> Result<()> {
        for spec in self.kind_of(id)?.specs() {
            let value = if let Some(Value::Record(record)) = record { record.get(spec.field).cloned() } else { None };
            self.store(id, spec.field, value)?;
            self.take_over(Target::Node(id), &[Key::Field(spec.field)]);
        }
        Ok(())
    }

    /// Sets a field, and does what follows from that on the script's side.
    pub fn store(self, id: NodeId, field: Field, value: Option<Value>) -> Result<()> {
        let role = self.kind_of(id)?.role;
        let is_new_text = field == Field::Text && self.rt.scene.borrow().node(id)?.element.get(field) != value.as_ref();
        self.rt.scene.borrow_mut().set(id, field, value)?;
        match role {
            Role::Text if is_new_text => self.unsplit(id),
            Role::Sprite if !field.only_places() => self.await_sprite(id),
            Role::Surface if field == Field::Steps => self.bend_surface(id),
            _ => Ok(()),
        }
    }

    fn bend_surface(self, id: NodeId) -> Result<()> {
        let steps = self.rt.scene.borrow().node(id)?.element.tuple(Field::Steps);
        let mesh = self.surface(&self.side(&self.face(id)?)?.raw_get(Field::Fn.name())?, steps)?;
        self.rt.scene.borrow_mut().set(id, Field::Derived, Some(mesh))
    }

    /// Removing a node twice does no harm.
    pub fn remove_node(self, id: NodeId) -> Result<()> {
        if !self.rt.scene.borrow().contains(id) {
            return Ok(());
        }
        let removed = self.rt.scene.borrow_mut().remove(id)?;
        self.forget(&removed)
    }

    pub fn unsplit(self, id: NodeId) -> Result<()> {
        let removed = self.rt.scene.borrow_mut().unsplit(id)?;
        self.forget(&removed)
    }

    fn forget(self, removed: &[NodeId]) -> Result<()> {
        for &id in removed {
            self.rt.faces.borrow_mut().remove(id);
            self.rt.primitives.borrow_mut().forget(id);
            self.drop_tweens_of(id);
            self.cancel_owned_by(id)?;
        }
        Ok(())
    }

    /// The node that a method was called on.
    pub fn this_node(self, arguments: &super::Args) -> Result<NodeId> {
        let id = node_in(arguments.get(0)).context("call it with a colon, not a dot")?;
        self.kind_of(id).map(|_| id)
    }

    /// Brings everything that shapes the picture up to the present, before a script asks about it.
    pub fn catch_up(self) -> Result<()> {
        self.catch_up_for(&[])
    }

    /// The same, where it is known which nodes are asked about.
    pub fn catch_up_for(self, nodes: &[NodeId]) -> Result<()> {
        self.run_emitters()?;
        self.apply_native_tweens()?;
        self.run_primitives_for(nodes)
    }
}
