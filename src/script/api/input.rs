//! `input`.

use anyhow::{Result, ensure};
use mlua::Function;

use crate::diagnostic::unknown;
use crate::input::{self, Event};
use crate::script::convert::number_to_lua;
use crate::script::jobs::Work;
use crate::script::{Cx, args};

pub fn install(cx: Cx<'_>) -> Result<()> {
    let input = cx.members("input.")?;
    input.add("on", |cx, a| {
        let name = a.read(0, "event", args::text)?;
        let name = Event::NAMES
            .into_iter()
            .find(|known| *known == name)
            .ok_or_else(|| unknown("event", &name, Event::NAMES))?;
        let call = cx.hold(a.read(1, "fn", args::function)?)?;
        let job = cx.start_job(Work::Listener(name, call), false, cx.owner(&a.options(2, &["owner"])?)?)?;
        cx.rt.jobs.borrow_mut().listeners.push(job);
        cx.handle(job)
    })?;
    input.add("down", |cx, a| match a.get(0).as_integer() {
        Some(button) => Ok(cx.rt.input.borrow().buttons.iter().any(|&held| i64::from(held) == button)),
        None => Ok(cx.rt.input.borrow().keys.contains(&input::key(&a.read(0, "key", args::text)?)?)),
    })?;
    input.publish_with(Some(cx.function("input", |cx, a| {
        let (name, (x, y)) = (a.read(0, "key", args::text)?, cx.rt.input.borrow().place());
        ensure!(name == "x" || name == "y", unknown("key", &name, ["on", "down", "x", "y"]));
        Ok(number_to_lua(if name == "x" { x } else { y }))
    })?))
}

impl Cx<'_> {
    pub(in crate::script) fn deliver(self, event: &Event) -> Result<()> {
        let before = self.rt.input.borrow().place();
        self.rt.input.borrow_mut().apply(event);
        let (x, y) = self.rt.input.borrow().place();
        let (dx, dy) = if let Event::Wheel { dx, dy } = *event { (dx, dy) } else { (x - before.0, y - before.1) };
        let listeners = {
            let jobs = &mut *self.rt.jobs.borrow_mut();
            jobs.listeners.retain(|&id| jobs.all.contains_key(id));
            jobs.listeners.clone()
        };
        listeners.into_iter().try_for_each(|id| {
            self.guard(id, || {
                let call: Function = match &self.rt.jobs.borrow().all[id].work {
                    Work::Listener(name, call) if *name == event.name() => self.held(call)?,
                    _ => return Ok(()),
                };
                let fields = self.lua.create_table_from(
                    [("x", x), ("y", y), ("dx", dx), ("dy", dy)].map(|(name, at)| (name, number_to_lua(at))),
                )?;
                match *event {
                    Event::KeyDown(key) | Event::KeyUp(key) => fields.raw_set("key", key)?,
                    Event::Press { button, .. } | Event::Release { button, .. } => fields.raw_set("button", button)?,
                    Event::Move { .. } | Event::Wheel { .. } => {}
                }
                self.call_back(&call, fields)
            })
        })
    }
}
