//! `node:play`.

use anyhow::{Context, Result, ensure};
use mlua::Value as Lua;

use super::handle::Handle;
use super::tween::{ease, keyed_tracks, keys_in, split_smooth};
use crate::diagnostic::unknown;
use crate::motion::Ease;
use crate::scene::common::NAME;
use crate::scene::{NodeId, Target};
use crate::script::steering::{Play, PlayOptions, Steered};
use crate::script::{Args, Cx, args, nodes};

const OPTIONS: [&str; 7] = ["start", "speed", "loops", "ease", "weight", "fade", "on_done"];

pub fn play(cx: Cx<'_>, a: Args) -> Result<Lua> {
    let owner = nodes::this(cx, &a)?;
    let options = a.options(2, &OPTIONS)?;
    let (ease, key_ease) = split_smooth(options.get("ease", |given| ease(cx, given))?.unwrap_or(Ease::LINEAR));
    let mut keyed = Vec::new();
    for (path, keys) in args::entries(&a.read(1, "animation", args::table)?)? {
        ensure!(
            path.is_string(),
            r#"an animation has keys under each path, such as {{ ["."] = {{ {{ 1, {{ x = 9 }} }} }} }}"#
        );
        let path = args::text(&path)?;
        let keys = keys_in(cx, &keys, &key_ease).with_context(|| format!("'{path}'"))?;
        keyed.push((node_at(cx, owner, &path)?, keys, path));
    }
    ensure!(!keyed.is_empty(), "the animation has no keys");
    let seconds = keyed.iter().map(|(_, keys, _)| keys[keys.len() - 1].0).fold(0.0, f64::max);
    let mut parts = Vec::new();
    for (node, keys, path) in keyed {
        parts.push((node, keyed_tracks(cx, Target::Node(node), &keys, seconds).with_context(|| format!("'{path}'"))?));
    }
    let options = PlayOptions {
        start: options.get("start", args::seconds)?,
        speed: options.get("speed", args::number)?.unwrap_or(1.0),
        passes: options.get("loops", args::loops)?.unwrap_or(Some(1)),
        ease: ease.lasting(seconds),
        weight: options.get("weight", args::within(0.0, 1.0))?.unwrap_or(1.0),
        fade: options.get("fade", args::seconds)?.unwrap_or(0.0),
        on_done: options.get("on_done", |call| cx.store(args::function(call)?))?,
    };
    let play = Play::start(cx, owner, parts, seconds, options)?;
    cx.object(Handle { job: play.job(), steered: Steered::Play(play), subjects: None, ends: None })
}

/// The node at a path. Where there is none, the error has the nearest name among the last one's children.
fn node_at(cx: Cx<'_>, from: NodeId, path: &str) -> Result<NodeId> {
    let scene = cx.rt.scene.borrow();
    path.split('/').try_fold(from, |parent, name| {
        scene.find(parent, name)?.ok_or_else(|| {
            let children = scene.children(parent).map(|children| children.clone()).unwrap_or_default();
            let names = children.iter().filter_map(|&child| Some(scene.node(child).ok()?.element.text(NAME)));
            unknown("node", name, names.filter(|name| !name.is_empty())).context(format!("'{path}'"))
        })
    })
}
