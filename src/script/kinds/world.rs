//! `world:project`.

use anyhow::Result;

use super::Binding;
use crate::script::api::Members;
use crate::script::{convert, nodes, notices};

pub struct World;

impl Binding for World {
    fn add_methods(&self, methods: &Members<'_>) -> Result<()> {
        methods.add("project", |cx, a| {
            let id = nodes::this_up_to_date(cx, &a)?;
            let point = convert::point_arguments(&a)?;
            notices::query_scene(cx, |scene| scene.project(id, point)).map(convert::point_results)
        })
    }
}
