mod along;
mod fields;
pub mod trail;

use anyhow::{Result, ensure};
use kurbo::Affine;

pub use self::fields::TIME_SCALE;
use self::fields::{ALONG, TRAIL};
use crate::scene::common::{self, CONTENT};
use crate::scene::container::{self, Container};
use crate::scene::flat::{Drawn, FlatKind, Items, Visit};
use crate::scene::spatial::{SolidKind, Spatial, WorldItem};
use crate::scene::walk::{State, Subject, Walker};
use crate::scene::{Class, Element, Field, Hooks, Kind, NodeId, Scene, Value};

pub static KIND: Kind = Kind {
    name: "group",
    help: "Things that are placed, styled and faded together.",
    main: &[CONTENT],
    own: &[CONTENT, ALONG, TRAIL, TIME_SCALE],
    shared: &common::ALL_TABLES,
    class: Class::Either(&Group, &Group),
    hooks: &Group,
};

struct Group;

impl Hooks for Group {
    fn derive_for_command(&self, element: &mut Element, _now: f64) -> Result<()> {
        ensure!(!element.has(TRAIL), "only a node can have a trail, such as layers.objects:group {{ trail = 1 }}");
        ensure!(!element.has(TIME_SCALE), "only a group that is a node can have a 'time_scale'");
        Ok(())
    }

    fn created(&self, scene: &mut Scene, id: NodeId) -> Result<()> {
        trail::follow_field(scene, id);
        Ok(())
    }

    fn changed(&self, scene: &mut Scene, id: NodeId, field: Field) -> Result<()> {
        if field == TRAIL {
            trail::follow_field(scene, id);
        }
        Ok(())
    }

    fn computed(&self, _scene: &Scene, _id: NodeId, field: Field) -> Option<Value> {
        (field == TRAIL).then_some(Value::Number(0.0))
    }

    fn holds_nodes(&self) -> bool {
        true
    }
}

impl FlatKind for Group {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        let mut drawn = container::draw(walker, visit, along::members)?;
        if visit.element().has(TRAIL) {
            let mut items = trail::items(walker, visit)?;
            items.extend_from_slice(drawn.items.as_slice());
            drawn.items = Items::Many(items);
        }
        Ok(drawn)
    }

    fn own_space(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        container::own_space(walker, visit, along::members)
    }

    fn space_of_child(&self, element: &Element, own_space: Affine, child: &Element) -> Affine {
        along::space_of_child(element, own_space, child)
    }
}

impl SolidKind for Group {
    fn draw(
        &self,
        walker: &mut Walker<'_>,
        subject: Subject<'_>,
        state: &State<Spatial>,
        out: &mut Vec<WorldItem>,
    ) -> Result<()> {
        for field in [ALONG, TRAIL] {
            ensure!(!subject.element.has(field), "a group's '{}' has no meaning in a world", field.name);
        }
        SolidKind::draw(&Container, walker, subject, state, out)
    }
}
