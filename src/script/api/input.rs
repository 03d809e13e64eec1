//! `input`.

use anyhow::{Result, ensure};
use mlua::Function;

use super::{Members, timer};
use crate::diagnostic::unknown;
use crate::input::{self, Event};
use crate::script::convert::number_to_lua;
use crate::script::jobs::Work;
use crate::script::{Cx, args, calls, frame, jobs};

pub fn install(cx: Cx<'_>) -> Result<()> {
    let input = Members::new(cx, "input.")?;
    input.add("on", |cx, a| {
        let name = a.read(0, "event", args::text)?;
        let name = Event::NAMES
            .into_iter()
            .find(|known| *known == name)
            .ok_or_else(|| unknown("event", &name, Event::NAMES))?;
        let call = cx.store(a.read(1, "fn", args::function)?)?;
        let job = jobs::start(cx, Work::Listener(name, call), false, timer::owner(cx, &a.options(2, &["owner"])?)?)?;
        cx.rt.jobs.borrow_mut().add_listener(job);
        timer::handle(cx, job)
    })?;
    input.add("down", |cx, a| match a.get(0).as_integer() {
        Some(button) => Ok(cx.rt.input.borrow().buttons.iter().any(|&held| i64::from(held) == button)),
        None => Ok(cx.rt.input.borrow().keys.contains(&input::key(&a.read(0, "key", args::text)?)?)),
    })?;
    input.publish_with(Some(calls::api_function(cx, "input", |cx, a| {
        let name = a.read(0, "key", args::text)?;
        let (x, y) = cx.rt.input.borrow().place();
        ensure!(name == "x" || name == "y", unknown("key", &name, ["on", "down", "x", "y"]));
        Ok(number_to_lua(if name == "x" { x } else { y }))
    })?))
}

/// Gives an event to its listeners.
pub fn deliver(cx: Cx<'_>, event: &Event) -> Result<()> {
    let before = cx.rt.input.borrow().place();
    cx.rt.input.borrow_mut().apply(event);
    let (x, y) = cx.rt.input.borrow().place();
    let (dx, dy) = if let Event::Wheel { dx, dy } = *event { (dx, dy) } else { (x - before.0, y - before.1) };
    let listeners = cx.rt.jobs.borrow_mut().listeners();
    listeners.into_iter().try_for_each(|id| {
        jobs::run_step(cx, id, || {
            let call: Function = match cx.rt.jobs.borrow().work(id) {
                Some(Work::Listener(name, call)) if *name == event.name() => cx.retrieve(call)?,
                _ => return Ok(()),
            };
            let fields = cx.lua.create_table_from(
                [("x", x), ("y", y), ("dx", dx), ("dy", dy)].map(|(name, at)| (name, number_to_lua(at))),
            )?;
            match *event {
                Event::KeyDown(key) | Event::KeyUp(key) => fields.raw_set("key", key)?,
                Event::Press { button, .. } | Event::Release { button, .. } => fields.raw_set("button", button)?,
                Event::Move { .. } | Event::Wheel { .. } => {}
            }
            frame::run_callback(cx, &call, fields)
        })
    })
}
