//! `stage.args`.

use anyhow::Result;

use crate::script::Cx;

pub fn install(cx: Cx<'_>) -> Result<()> {
    Ok(cx.shared_table()?.raw_set("args", cx.lua.create_table_from(cx.rt.settings.args.clone())?)?)
}
