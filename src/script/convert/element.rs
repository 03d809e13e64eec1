//! Reads a table of fields as an element.

use anyhow::{Context, Result, bail, ensure};
use mlua::Value as Lua;

use crate::diagnostic::unknown;
use crate::scene::{Element, Field, Kind, Preset, Role, Spec, Type, Value, kinds};
use crate::script::api::SheetObject;
use crate::script::{Cx, args, errors, node_in, tweening};

/// An element, with the Lua values that the scene cannot hold.
pub struct ParsedElement {
    pub element: Element,
    pub scripted: Vec<(Field, Lua)>,
}

impl ParsedElement {
    /// Fails if it has a field that only a node can.
    pub fn for_command(self) -> Result<Element> {
        let Self { element, scripted } = self;
        let node_only = kinds::NODE.own.iter().map(|spec| spec.field).find(|&field| element.has(field));
        match node_only.or(scripted.iter().map(|(field, _)| *field).find(|&field| field != Field::Fn)) {
            Some(field) => {
                bail!("'{}' is only for nodes, such as layers.objects:{} {{ ... }}", field.name(), element.kind.name)
            }
            None => Ok(element),
        }
    }
}

/// The row of a kind's table that a key stands for.
pub fn spec(kind: &'static Kind, key: &Lua) -> Result<&'static Spec> {
    match (key, kind.main) {
        (Lua::String(name), _) => {
            kind.spec_named(&name.as_bytes()).ok_or_else(|| unknown("key", &name.to_string_lossy(), kind.field_names()))
        }
        (Lua::Integer(1), Some(main)) => kind.spec(main).context("its main field is not in its table"),
        // A paint has so few fields that they may all go by place.
        (&Lua::Integer(index), _) if kinds::PAINTS.contains(&kind) && (1..=kind.own.len() as i64).contains(&index) => {
            Ok(&kind.own[index as usize - 1])
        }
        (Lua::Integer(index), _) => bail!("item {index} has no name; write it as key = value"),
        _ => Err(args::expected("the name of a field", key)),
    }
}

/// With `lenient`, unknown keys are passed over.
pub fn element(cx: Cx<'_>, kind: &'static Kind, fields: &Lua, lenient: bool) -> Result<ParsedElement> {
    let mut parsed = ParsedElement { element: Element::new(kind, errors::place(cx)), scripted: Vec::new() };
    let entries = match fields {
        Lua::Nil => vec![],
        // The main field alone needs no table around it.
        Lua::String(_) | Lua::Function(_) | Lua::UserData(_) | Lua::Integer(_) if kind.main.is_some() => {
            vec![(Lua::Integer(1), fields.clone())]
        }
        _ => args::entries(&args::table(fields)?)?,
    };
    for (key, value) in &entries {
        let spec = match spec(kind, key) {
            Ok(_) if kind.role == Role::Batch && key.is_integer() && args::object::<SheetObject>(value).is_some() => {
                kind.spec(Field::Sheet).context("a batch takes a sheet")?
            }
            Err(_) if lenient => continue,
            spec => spec?,
        };
        ensure!(
            lenient || !parsed.element.has(spec.field),
            "'{}' is given twice: by name, and by place",
            spec.field.name()
        );
        match field_value(cx, spec, value)? {
            Some(value) => _ = parsed.element.set(spec.field, Some(value)),
            None if matches!(spec.takes, Type::Script(_)) => parsed.scripted.push((spec.field, value.clone())),
            None => {}
        }
    }
    if kind.role == Role::Surface {
        let bend = parsed.scripted.iter().find(|(field, _)| *field == Field::Fn).context("surface needs 'fn'")?;
        let mesh = super::surface(cx, &args::function(&bend.1)?, parsed.element.tuple(Field::Steps))?;
        parsed.element.set(Field::Derived, Some(mesh));
    }
    Ok(parsed)
}

/// `None` for a value that unsets the field, or that stays a Lua value.
pub fn field_value(cx: Cx<'_>, spec: &Spec, value: &Lua) -> Result<Option<Value>> {
    // So that `clip = selected and box` works.
    let is_off = value.as_boolean() == Some(false) && matches!(spec.preset, Preset::None);
    let read = || match spec.takes {
        _ if value.is_nil() => Ok(None),
        Type::Script(_) if spec.field == Field::Data => Ok(None),
        Type::Script(_) => args::function(value).map(|_| None),
        Type::Paint | Type::Flag => super::from_lua(cx, spec.takes, value).map(Some),
        _ if is_off => Ok(None),
        takes => super::from_lua(cx, takes, value).map(Some),
    };
    read().with_context(|| spec.field.name())
}

/// The fields of a camera, a paint or the like, from a table or from a node of that kind.
pub fn record(cx: Cx<'_>, kind: &'static Kind, fields: &Lua) -> Result<Element> {
    if let Some(id) = node_in(fields) {
        tweening::catch_up_node(cx, id)?;
        let element = cx.rt.scene.borrow().node(id)?.element.clone();
        ensure!(element.kind == kind, "expected a table of fields, got a {}", element.kind.name);
        return Ok(element);
    }
    let mut element = element(cx, kind, fields, false)?.element;
    element.settle(cx.now())?;
    Ok(element)
}
