//! `stage.args`, and the keys in it that may be misspelt.

use anyhow::{Result, anyhow};
use mlua::{Function, Table, Value as Lua};

use crate::scene::Place;
use crate::script::Cx;

/// A given key that is a near miss of an absent one, which the scene has read.
struct Doubt {
    given: String,
    wanted: String,
    place: Place,
}

#[derive(Default)]
struct Reads {
    doubts: Vec<Doubt>,
    /// How many of `doubts` have been taken.
    taken: usize,
    /// An entry that is kept out of the table until it is read, so that its reading shows.
    hidden: Option<(String, String)>,
}

pub fn install(cx: Cx<'_>) -> Result<()> {
    let args = cx.lua.create_table_from(cx.rt.settings.args.clone())?;
    if !cx.rt.settings.args.is_empty() {
        cx.lua.set_app_data(Reads::default());
        let read = cx.function("", |cx, a| read_absent(cx, a.get(1)))?;
        args.set_metatable(Some(cx.lua.create_table_from([("__index", read)])?))?;
    }
    Ok(cx.shared_table()?.raw_set("args", args)?)
}

fn read_absent(cx: Cx<'_>, key: &Lua) -> Result<Option<String>> {
    let Some(wanted) = key.as_string().map(|key| key.to_string_lossy()) else { return Ok(None) };
    if cx.with_reads(|reads| reads.hidden.as_ref().is_some_and(|(hidden, _)| *hidden == wanted))? {
        return cx.reveal_argument();
    }
    for (given, _) in cx.rt.settings.args.iter().filter(|(given, _)| is_near_miss(given, &wanted)) {
        if cx.with_reads(|reads| reads.doubts.iter().all(|doubt| doubt.given != *given))? {
            let doubt = Doubt { given: given.clone(), wanted: wanted.clone(), place: cx.place() };
            cx.with_reads(|reads| reads.doubts.push(doubt))?;
        }
    }
    Ok(None)
}

/// Stricter than a suggestion, since one command line may serve scenes that read different keys.
fn is_near_miss(given: &str, wanted: &str) -> bool {
    let allowed_edits = match given.len().max(wanted.len()) {
        0..=2 => 0,
        3..=6 => 1,
        _ => 2,
    };
    given != wanted
        && given.len().abs_diff(wanted.len()) <= allowed_edits
        && strsim::osa_distance(&given.to_lowercase(), &wanted.to_lowercase()) <= allowed_edits
}

impl Cx<'_> {
    fn with_reads<R>(self, work: impl FnOnce(&mut Reads) -> R) -> Result<R> {
        self.lua.app_data_mut().map(|mut reads| work(&mut reads)).ok_or_else(|| anyhow!("the scene has no arguments"))
    }

    /// A key that has come into doubt, with the error for the case that the scene never reads it.
    pub fn take_doubted_argument(self) -> Option<(String, anyhow::Error)> {
        let mut reads = self.lua.app_data_mut::<Reads>()?;
        let Doubt { given, wanted, place } = reads.doubts.get(reads.taken)?;
        let cause =
            format!("the argument '{given}' is given but never read; did you mean '{wanted}', which is read here?");
        let doubted = (given.clone(), self.rt.sources.borrow().locate(vec![*place], cause));
        reads.taken += 1;
        Some(doubted)
    }

    /// Makes [`Self::has_read_argument`] follow this key. Listing the arguments counts as reading it.
    pub fn follow_argument(self, key: &str) -> Result<()> {
        let args: Table = self.library("args")?;
        let value = args.raw_get(key)?;
        args.raw_set(key, Lua::Nil)?;
        let next: Function = self.lua.globals().get("next")?;
        let list = self.function("", move |cx, a| cx.reveal_argument().map(|_| (next.clone(), a.get(0).clone())))?;
        if let Some(metatable) = args.metatable() {
            metatable.raw_set("__pairs", list)?;
        }
        self.with_reads(|reads| reads.hidden = Some((key.to_owned(), value)))
    }

    pub fn has_read_argument(self) -> Result<bool> {
        self.with_reads(|reads| reads.hidden.is_none())
    }

    fn reveal_argument(self) -> Result<Option<String>> {
        let Some((key, value)) = self.with_reads(|reads| reads.hidden.take())? else { return Ok(None) };
        self.library::<Table>("args")?.raw_set(key, value.as_str())?;
        Ok(Some(value))
    }
}
