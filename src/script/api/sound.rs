//! `sound`.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::Result;
use mlua::Value as Lua;

use crate::audio::{Cue, Input, Sound};
use crate::motion::Time;
use crate::resources::{Charge, Charged};
use crate::script::jobs::Work;
use crate::script::{Cx, args, while_loading};

/// A sound that `asset.load` gave, with the name of its file.
#[derive(Clone)]
pub struct SoundObject(pub Rc<Charged<Arc<Sound>>>, pub String);

#[derive(Default)]
pub struct Sounds {
    pub started: Vec<(String, Cue)>,
    charges: Vec<Charge>,
}

impl Sounds {
    pub fn stop(&mut self, index: usize, now: f64) {
        self.started[index].1.stop = Some(now);
    }
}

impl Cx<'_> {
    /// The sound loader's result: from `bytes` if a script has given them, else from the file.
    pub fn load_sound(self, name: &str, bytes: Option<Vec<u8>>) -> Result<Lua> {
        self.object(self.sound(name, bytes)?)
    }

    fn sound(self, name: &str, bytes: Option<Vec<u8>>) -> Result<SoundObject> {
        let resources = &self.rt.resources;
        let here = || self.rt.sources.borrow().locate(self.places().collect(), String::new()).downcast().ok();
        let sound = while_loading(|| match bytes {
            Some(bytes) => resources.open_sound(Input::Bytes(bytes.into()), name, here()),
            None => resources.sound(name, here),
        });
        Ok(SoundObject(sound?, name.to_owned()))
    }
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let seconds = |_: Cx<'_>, sound: SoundObject, _: &str| Ok(Lua::Number(sound.0.seconds()));
    cx.members("")?.class::<SoundObject>(
        &["duration"],
        seconds,
        |a, b| Rc::ptr_eq(&a.0, &b.0),
        |sound| format!("the sound {}", sound.1),
    )?;
    let sound = cx.members("sound.")?;
    sound.add("play", |cx, a| {
        let SoundObject(sound, name) = match args::object::<SoundObject>(a.get(0)) {
            Some(loaded) => loaded.clone(),
            None => cx.sound(&a.read(0, "file", args::text)?, None)?,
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
        let (end, charge) = (cue.end(), cx.rt.resources.budget.charge(size_of::<Cue>() + name.len())?);
        let index = cx.rt.sounds.borrow().started.len();
        let job = cx.start_job(Work::Sound(index), end.is_some(), cx.owner(&options)?)?;
        end.inspect(|&end| cx.rt.jobs.borrow_mut().wake(job, Time::from_seconds(end)));
        let sounds = &mut *cx.rt.sounds.borrow_mut();
        sounds.started.push((name, cue));
        sounds.charges.push(charge);
        cx.handle(job)
    })?;
    sound.publish()
}
