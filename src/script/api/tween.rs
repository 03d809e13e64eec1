//! `tween`, and the methods `to`, `from`, `keys` and `follow`.

use std::rc::Rc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use mlua::{RegistryKey, Table, Value as Lua};
use rustc_hash::FxHashMap;

use super::{Handle, Image, Members, members, palette};
use crate::motion::{Ease, NAMED_EASES, Spring, Time, Timing};
use crate::scene::common::{ROTATION, ROTATION_X, ROTATION_Y, X, Y, Z};
use crate::scene::kinds::{camera, lens};
use crate::scene::{Component, Goal, Key, Motion, Target, Track, Tween, Type, Value};
use crate::script::extensions::{Family, Scope};
use crate::script::jobs::{Task, Work};
use crate::script::primitives::key_of;
use crate::script::{
    Args, Cx, Options, args, calls, convert, errors, extensions, jobs, node_in, nodes, primitives, tweening,
};

const OPTIONS: [&str; 7] = ["ease", "delay", "stagger", "loops", "yoyo", "on_done", "orient"];

/// What a tween moves: a node, or a table that it keeps alive.
pub type Subject = (Target, Option<Rc<RegistryKey>>);

#[derive(Clone, Copy, PartialEq)]
enum Verb {
    To,
    From,
    Keys,
    Follow,
}

const VERBS: [(&str, Verb); 4] =
    [("to", Verb::To), ("from", Verb::From), ("keys", Verb::Keys), ("follow", Verb::Follow)];

pub fn install(cx: Cx<'_>) -> Result<()> {
    let node = Members::of(cx, "node:", cx.rt.extensions.built_ins(Family::Node).clone());
    for (name, verb) in VERBS {
        node.add(name, move |cx, a| start(cx, verb, Rc::new([(Target::Node(nodes::this(cx, &a)?), None)]), None, &a))?;
    }
    members::publish(
        cx,
        "tween",
        calls::api_function(cx, "tween", |cx, a| {
            start(cx, Verb::To, a.read(0, "target", |target| subjects(cx, target))?, None, &a)
        })?,
    )
}

/// Lets handles chain.
pub fn add_links(handle: &Members<'_>) -> Result<()> {
    VERBS.into_iter().try_for_each(|(name, verb)| {
        handle.add(name, move |cx, a| {
            let before: Handle = a.this()?;
            start(cx, verb, before.subjects.clone().context("only a tween can be chained")?, Some(before), &a)
        })
    })
}

/// Lets the palettes of images be tweened.
pub fn add_to_images(image: &Members<'_>) -> Result<()> {
    VERBS.into_iter().filter(|(_, verb)| *verb != Verb::Follow).try_for_each(|(name, verb)| {
        image.add(name, move |cx, a| start(cx, verb, Rc::new([image_subject(cx, &a.this()?)?]), None, &a))
    })
}

fn image_subject(cx: Cx<'_>, image: &Image) -> Result<Subject> {
    let (target, table) = palette::tweened(cx, &image.0)?;
    Ok((target, Some(Rc::new(cx.store(table)?))))
}

fn subjects(cx: Cx<'_>, target: &Lua) -> Result<Rc<[Subject]>> {
    let one = |target: &Lua| match (node_in(target), target) {
        (Some(_), _) => Ok((Target::Node(nodes::live_id(cx, target)?), None)),
        (_, Lua::Table(table)) => Ok((Target::Table(table.to_pointer().addr()), Some(Rc::new(cx.store(table)?)))),
        _ => match args::object::<Image>(target) {
            Some(image) => image_subject(cx, &image),
            None => Err(args::expected("a node, a table or a list of nodes", target)),
        },
    };
    let is_list = args::as_table(target).is_some_and(|table| {
        (table.is_empty() && !table.has_metatable())
            || table.raw_get::<Lua>(1).is_ok_and(|first| first.is_table() || args::object::<Image>(&first).is_some())
    });
    Ok(if is_list { args::list(target, one)?.into() } else { Rc::new([one(target)?]) })
}

fn ease(cx: Cx<'_>, ease: &Lua) -> Result<Ease<RegistryKey>> {
    let custom = match ease {
        Lua::Function(function) => function.clone(),
        Lua::Table(table) if table.raw_get::<Lua>(1)?.is_string() => return spring(cx, table),
        Lua::Table(_) => {
            let points = args::tuple::<4>(ease)?;
            ensure!(
                [points[0], points[2]].iter().all(|x| (0.0..=1.0).contains(x)),
                "x1 and x2 of a Bézier ease are from 0 to 1"
            );
            return Ok(Ease::Bezier(Rc::new(points)));
        }
        _ => {
            let name = args::text(ease).map_err(|_| args::expected("a name, {x1, y1, x2, y2} or a function", ease))?;
            match (
                extensions::added(cx, Scope::Scene, Family::Ease, &name)?,
                NAMED_EASES.iter().find(|(known, _)| *known == name),
            ) {
                (None, Some(&(_, curve))) => return Ok(Ease::Named(curve)),
                _ => extensions::function(cx, Family::Ease, &name)?,
            }
        }
    };
    Ok(Ease::Custom(Rc::new(cx.store(custom)?)))
}

/// `{ "spring", stiffness = 170, damping = 26 }`.
fn spring(cx: Cx<'_>, table: &Table) -> Result<Ease<RegistryKey>> {
    let name = args::text(&table.raw_get(1)?)?;
    ensure!(name == "spring", crate::diagnostic::unknown("ease with options", &name, ["spring"]));
    ensure!(table.raw_len() == 1, "a spring's numbers have names: stiffness and damping");
    let named = convert::shallow_copy(cx, table)?;
    named.raw_set(1, Lua::Nil)?;
    let options = Options::new(&Lua::Table(named), &["stiffness", "damping"])?;
    let stiffness = options.get("stiffness", args::finite)?.unwrap_or(Spring::DEFAULT_STIFFNESS);
    let damping = options.get("damping", args::finite)?.unwrap_or(Spring::DEFAULT_DAMPING);
    Ok(Ease::Spring(Rc::new(Spring::new(stiffness, damping)?)))
}

/// The keys of a table of fields, with the values that they are to have.
fn aims(cx: Cx<'_>, target: Target, fields: &Lua) -> Result<Vec<(Key, Value)>> {
    let aim = |(key, value): (Lua, Lua)| match target {
        Target::Node(id) if !primitives::is_own_field(cx, id, &key)? => {
            let field = convert::field(nodes::kind_of(cx, id)?, &key)?;
            let name = field.name;
            ensure!(!matches!(field.takes, Type::Record(_)), "tween the {name} itself: world.{name}:to(...)");
            ensure!(
                field.can_be_tweened(),
                "cannot tween '{name}': only numbers, colours, paths and lists of numbers tween"
            );
            Ok((Key::Field(field), convert::from_lua(cx, field.takes, &value).context(name)?))
        }
        _ => key_of(&key)
            .and_then(|key| Ok((key.clone(), convert::tweenable(cx, &value, None).with_context(|| key.to_string())?))),
    };
    let aim_or_advise = |entry: (Lua, Lua)| {
        let option = entry.0.as_string().and_then(|key| OPTIONS.into_iter().find(|option| key == option));
        aim(entry).map_err(|error| match option {
            Some(option) => anyhow!("'{option}' is an option: it goes in a table of its own, after the fields"),
            None => error,
        })
    };
    args::entries(&args::table(fields).context("fields")?)?.into_iter().map(aim_or_advise).collect()
}

/// Each key's time, fields and ease.
fn keys_in(cx: Cx<'_>, keys: &Lua) -> Result<Vec<(f64, Lua, Ease<RegistryKey>)>> {
    let keys = args::list(keys, |key| {
        let table = args::table(key)?;
        let names = ["time", "fields", "ease"];
        for (name, _) in args::entries(&table)?.iter().filter(|(name, _)| !matches!(name, Lua::Integer(1..=3))) {
            ensure!(
                names.contains(&name.to_string()?.as_str()),
                crate::diagnostic::unknown("key", &name.to_string()?, names)
            );
        }
        let part = |place: usize| {
            table
                .raw_get(place + 1)
                .and_then(|given: Lua| if given.is_nil() { table.raw_get(names[place]) } else { Ok(given) })
        };
        let parts = Args((0..3).map(part).collect::<mlua::Result<_>>()?);
        Ok((
            parts.read(0, "time", args::seconds)?,
            parts.get(1).clone(),
            parts.optional(2, "ease", |given| ease(cx, given))?.unwrap_or(Ease::LINEAR),
        ))
    })?;
    ensure!(!keys.is_empty(), "there has to be at least one key");
    ensure!(keys.is_sorted_by(|a, b| a.0 <= b.0), "the keys have to be in order of time");
    Ok(keys)
}

fn keyed_tracks(
    cx: Cx<'_>,
    target: Target,
    keys: &[(f64, Lua, Ease<RegistryKey>)],
    seconds: f64,
) -> Result<Vec<Track<RegistryKey>>> {
    let mut by_field: Vec<(Key, Vec<(f64, _, _)>)> = Vec::new();
    let mut places = FxHashMap::default();
    for (time, fields, ease) in keys {
        for (key, value) in aims(cx, target, fields)? {
            let place = *places.entry(key.clone()).or_insert(by_field.len());
            if place == by_field.len() {
                by_field.push((key, Vec::new()));
            }
            let stops = &mut by_field[place].1;
            let share = if seconds > 0.0 { time / seconds } else { 0.0 };
            let previous = stops.last().map_or(0.0, |(share, ..)| *share);
            stops.push((share, value, ease.lasting((share - previous) * seconds)));
        }
    }
    Ok(by_field.into_iter().map(|(key, stops)| Track { key, goal: Goal::Keys(stops.into()) }).collect())
}

fn following_tracks(cx: Cx<'_>, target: Target, path: &Value, orient: bool) -> Result<Vec<Track<RegistryKey>>> {
    let Target::Node(id) = target else { bail!("only a node can follow a path") };
    let kind = nodes::kind_of(cx, id)?;
    let in_world = cx.rt.scene.borrow().world_of(id).is_some();
    let [x, y, z] = [(X, Component::Axis(0)), (Y, Component::Axis(1)), (Z, Component::Axis(2))];
    let (places, turns) = match (path, in_world) {
        (Value::Route(_), _) if *kind == lens::KIND => {
            (vec![(lens::POSITION, Component::Position)], vec![(lens::TARGET, Component::Ahead)])
        }
        (Value::Route(_), true) => {
            (vec![x, y, z], vec![(ROTATION_X, Component::Turn(0)), (ROTATION_Y, Component::Turn(1))])
        }
        (Value::Path(_), false) if kind.is_drawn() || *kind == camera::KIND => {
            (vec![x, y], vec![(ROTATION, Component::Turn(2))])
        }
        _ => bail!("what is in a world follows a 3D path, and what is on the stage a 2D one"),
    };
    Ok(places
        .into_iter()
        .chain(turns.into_iter().filter(|_| orient))
        .map(|(field, component)| Track::along(field, path, component))
        .collect())
}

fn start(cx: Cx<'_>, verb: Verb, subjects: Rc<[Subject]>, before: Option<Handle>, a: &Args) -> Result<Lua> {
    let keys = (verb == Verb::Keys).then(|| a.read(1, "keys", |keys| keys_in(cx, keys))).transpose()?;
    let path = (verb == Verb::Follow).then(|| a.read(1, "path", |path| convert::path(cx, path))).transpose()?;
    let seconds = match &keys {
        Some(keys) => keys[keys.len() - 1].0,
        None => a.read(if path.is_some() { 2 } else { 1 }, "seconds", args::seconds)?,
    };
    let options: Options =
        a.options(if keys.is_some() { 2 } else { 3 }, &OPTIONS[..OPTIONS.len() - usize::from(path.is_none())])?;
    let passes = options.get("loops", args::loops)?.unwrap_or(Some(1));
    let yoyo = options.get("yoyo", args::flag)?.unwrap_or(false);
    let timing = Timing { seconds, passes, yoyo };
    ensure!(seconds > 0.0 || passes.is_some(), "a tween that loops without end needs a length above 0");
    let delay = Time::from_seconds(options.get("delay", args::seconds)?.unwrap_or(0.0));
    let stagger = Time::from_seconds(options.get("stagger", args::seconds)?.unwrap_or(0.0));
    let ease = options.get("ease", |given| ease(cx, given))?.unwrap_or(Ease::LINEAR).lasting(seconds);
    let on_done = options.get("on_done", |call| cx.store(args::function(call)?))?;
    let orient = options.get("orient", args::flag)?;
    let now = cx.rt.clock.get().now();
    let begins = before
        .as_ref()
        .map_or(Some(now), |before| before.ends)
        .context("nothing can follow a tween that has no end")?
        .max(now);

    let mut moves = Vec::with_capacity(subjects.len());
    for (index, (target, table)) in (0..).zip(subjects.iter()) {
        // A chain goes on with those of its nodes that are left.
        if matches!(*target, Target::Node(id) if !cx.rt.scene.borrow().contains(id)) {
            continue;
        }
        let goal =
            |(key, value)| Track { key, goal: if verb == Verb::From { Goal::From(value) } else { Goal::To(value) } };
        let mut tracks = match (&keys, &path) {
            (Some(keys), _) => keyed_tracks(cx, *target, keys, seconds)?,
            (_, Some(path)) => following_tracks(cx, *target, path, orient.unwrap_or(false))?,
            _ => aims(cx, *target, a.get(2))?.into_iter().map(goal).collect(),
        };
        tracks.shrink_to_fit();
        moves.push((*target, table.clone(), tracks, begins + delay + stagger.times(index)));
    }
    let ends = timing.length().map(|length| moves.last().map_or(begins, |last| last.3 + length));
    let job = jobs::start(cx, Work::Nothing, ends.is_some(), None)?;
    let chain = before.as_ref().map_or(job, |before| before.chain);
    let rank = cx.rt.jobs.borrow().rank(job);
    let motion = Rc::new(Motion { timing, ease, place: errors::place(cx), job: job.bits(), chain: chain.bits(), rank });
    let mut parts = smallvec::SmallVec::new();
    let mut at_once = Vec::new();
    {
        let jobs = &mut *cx.rt.jobs.borrow_mut();
        let tweens = &mut *cx.rt.tweens.borrow_mut();
        for (target, table, tracks, start_time) in moves {
            let part = tweens.add(Tween {
                target,
                table,
                motion: motion.clone(),
                start_time,
                start: start_time.seconds(),
                tracks,
            });
            // What is to come from somewhere waits there through its delay.
            let claims = if verb == Verb::From { begins } else { start_time };
            if claims.is_due_by(now) {
                at_once.push(part)
            } else {
                jobs.plan(job, claims, Task::Begin(part))
            }
            parts.push(part);
        }
        if parts.is_empty() {
            jobs.wake(job, now);
        }
        jobs.set_tweens(job, parts, on_done, chain);
    }
    let accounted = cx.rt.jobs.borrow_mut().account(cx.rt.tweens.borrow().len());
    if let Err(error) = accounted.and_then(|()| at_once.into_iter().try_for_each(|part| tweening::begin(cx, part))) {
        return jobs::cancel(cx, job).and(Err(error));
    }
    cx.object(Handle { job, chain, subjects: Some(subjects), ends })
}
