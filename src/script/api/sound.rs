//! `sound`.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use mlua::Value as Lua;

use super::{Members, timer};
use crate::audio::{Cue, Input, Sound};
use crate::motion::Time;
use crate::resources::{Charge, Charged};
use crate::script::jobs::Work;
use crate::script::{Cx, args, errors, jobs, while_loading};

/// A sound that `asset.load` gave, with the name of its file.
#[derive(Clone)]
pub struct SoundObject(pub Rc<Charged<Arc<Sound>>>, pub String);

#[derive(Default)]
pub struct Sounds {
    started: Vec<(String, Cue)>,
    charges: Vec<Charge>,
}

impl Sounds {
    /// Every sound that has been started, with the name of its file.
    pub fn started(&self) -> &[(String, Cue)] {
        &self.started
    }

    fn start(&mut self, name: String, cue: Cue, charge: Charge) {
        self.started.push((name, cue));
        self.charges.push(charge);
    }

    pub fn stop(&mut self, index: usize, now: f64) {
        self.started[index].1.stop = Some(now);
    }
}

/// The sound loader's result: from `bytes` if a script has given them, else from the file.
pub fn load(cx: Cx<'_>, name: &str, bytes: Option<Vec<u8>>) -> Result<Lua> {
    cx.object(open(cx, name, bytes)?)
}

fn open(cx: Cx<'_>, name: &str, bytes: Option<Vec<u8>>) -> Result<SoundObject> {
    let resources = &cx.rt.resources;
    let here = || cx.rt.sources.borrow().locate(errors::places(cx).collect(), String::new()).downcast().ok();
    let sound = while_loading(|| match bytes {
        Some(bytes) => resources.open_sound(Input::Bytes(bytes.into()), name, here()),
        None => resources.sound(name, here),
    });
    Ok(SoundObject(sound?, name.to_owned()))
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let seconds = |_: Cx<'_>, sound: SoundObject, _: &str| Ok(Lua::Number(sound.0.seconds()));
    Members::new(cx, "")?.class::<SoundObject>(
        &["duration"],
        seconds,
        |a, b| Rc::ptr_eq(&a.0, &b.0),
        |sound| format!("the sound {}", sound.1),
    )?;
    let sound = Members::new(cx, "sound.")?;
    sound.add("play", |cx, a| {
        let SoundObject(sound, name) = match args::object::<SoundObject>(a.get(0)) {
            Some(loaded) => loaded.clone(),
            None => open(cx, &a.read(0, "file", args::text)?, None)?,
        };
        let options = a.options(1, &["volume", "pan", "loops", "start", "duration", "owner"])?;
        let cue = Cue {
            sound: Arc::clone(&sound),
            at: cx.now(),
            stop: None,
            volume: options.get("volume", args::within(0.0, 100.0))?.unwrap_or(1.0),
            pan: options.get("pan", args::number)?.unwrap_or(0.0).clamp(-1.0, 1.0),
            loops: options.get("loops", args::loops)?.unwrap_or(Some(1)),
            start: options.get("start", args::within(0.0, sound.seconds()))?.unwrap_or(0.0),
            duration: options.get("duration", args::seconds)?,
        };
        let end = cue.end();
        let charge = cx.rt.resources.budget.charge(size_of::<Cue>() + name.len())?;
        let index = cx.rt.sounds.borrow().started.len();
        let job = jobs::start(cx, Work::Sound(index), end.is_some(), timer::owner(cx, &options)?)?;
        if let Some(end) = end {
            cx.rt.jobs.borrow_mut().wake(job, Time::from_seconds(end));
        }
        cx.rt.sounds.borrow_mut().start(name, cue, charge);
        timer::handle(cx, job)
    })?;
    sound.publish()
}
