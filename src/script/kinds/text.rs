//! `text:split`.

use anyhow::{Result, ensure};

use super::Binding;
use crate::diagnostic::choose;
use crate::scene::kinds::text;
use crate::scene::{Field, NodeId};
use crate::script::api::Members;
use crate::script::{Cx, args, nodes, notices};
use crate::text::Unit;

const UNITS: [(&str, Unit); 3] = [("letters", Unit::Letters), ("words", Unit::Words), ("lines", Unit::Lines)];

pub struct Text;

impl Binding for Text {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("split", |cx, a| {
            let id = nodes::this_up_to_date(cx, &a)?;
            let unit = a.optional(1, "unit", |unit| choose("mode", &args::text(unit)?, &UNITS))?;
            ensure!(*nodes::kind_of(cx, id)? == text::KIND, "only text can be split");
            unsplit(cx, id)?;
            let pieces = text::split(&mut cx.rt.scene.borrow_mut(), id, unit.unwrap_or(Unit::Letters));
            notices::report_omissions(cx)?;
            nodes::proxies(cx, &pieces?)
        })
    }

    fn changed(&self, cx: Cx<'_>, id: NodeId, _field: Field) -> Result<()> {
        let is_outdated = text::has_outdated_pieces(cx.rt.scene.borrow().node(id)?);
        if is_outdated { unsplit(cx, id) } else { Ok(()) }
    }
}

fn unsplit(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let removed = text::unsplit(&mut cx.rt.scene.borrow_mut(), id)?;
    nodes::forget(cx, &removed)
}
