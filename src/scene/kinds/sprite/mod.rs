mod playlist;

use std::rc::Rc;

use anyhow::{Result, bail, ensure};
use kurbo::{Affine, Point, Size};

use self::playlist::{Pace, Playlist, Round};
use crate::budget::Charged;
use crate::display::{Draw, Item, Source};
use crate::pixels::Tag;
use crate::resources::{Run, Sheet, Uses};
use crate::scene::common::{self, ON_DONE};
use crate::scene::flat::{Drawn, FlatKind, Visit};
use crate::scene::geometry_cache::{self, Geometry};
use crate::scene::pictures::TINT;
use crate::scene::walk::Walker;
use crate::scene::{Class, Element, Field, Hooks, Kind, Node, NodeId, Scene, Value};

pub static KIND: Kind = Kind {
    name: "sprite",
    help: "A cell of a sheet, or cells in turn. A cell's pivot is its default anchor.",
    main: &[SHEET],
    own: &[SHEET, CELL, CELLS, FPS, DURATIONS, LOOPS, YOYO, ON_DONE, FLIP_X, FLIP_Y, TINT],
    shared: &common::FLAT_TABLES,
    class: Class::Flat(&Sprite),
    hooks: &Sprite,
};

fields! {
    /// A sheet, or the file name of one.
    SHEET "sheet" { takes: Sheet, default: Required, invalidates: State, is_stepped: true }
    /// The cell that is shown, from 1. Setting it stops the playing.
    CELL "cell" { takes: Number, default: Unset, invalidates: State }
    /// What plays: `"1-4,7"`, a list or a tag. By default, all of a timed sheet.
    CELLS "cells" { takes: Cells, default: Unset, invalidates: State, is_stepped: true }
    /// Cells a second. By default the sheet's own timing, or else 12.
    FPS "fps" { takes: Within(0.001, 1e4), default: Unset, invalidates: State, is_stepped: true }
    /// Seconds for each cell that plays.
    DURATIONS "durations" { takes: Lengths, default: Unset, invalidates: State, is_stepped: true }
    /// A number of passes, or true for no end.
    LOOPS "loops" { takes: Loops, default: Flag(true), invalidates: State }
    /// Whether every other pass runs backwards. By default, as the tag says.
    YOYO "yoyo" { takes: Flag, default: Unset, invalidates: State }
    /// Mirrors it left to right.
    FLIP_X "flip_x" { takes: Flag, default: Flag(false), invalidates: Geometry }
    /// Mirrors it top to bottom.
    FLIP_Y "flip_y" { takes: Flag, default: Flag(false), invalidates: Geometry }
}

/// One that plays derives a [`Playlist`].
struct Sprite;

impl Hooks for Sprite {
    fn derive(&self, element: &mut Element, changed: Option<Field>, now: f64) -> Result<()> {
        element.keep_newer_of([CELL, CELLS], changed);
        let sheet = sheet(element)?;
        let Some(run) = chosen_cells(element, sheet)? else {
            still_cell(element, sheet)?;
            element.set_derived(None);
            return Ok(());
        };
        let passes = element.get(LOOPS).map_or(run.tag.loops.map(f64::from), Value::as_number);
        let playlist = Playlist::new(round(element, sheet, run)?, passes, element.derived(), now);
        element.set_derived(Some(Rc::new(playlist)));
        Ok(())
    }

    /// A command that has an end starts when it is recorded.
    fn derive_for_command(&self, element: &mut Element, now: f64) -> Result<()> {
        self.derive(element, None, 0.0)?;
        if element.derived().and_then(Playlist::ends_at).is_some() {
            element.set_derived(None);
            self.derive(element, None, now)?;
        }
        Ok(())
    }

    fn computed(&self, scene: &Scene, id: NodeId, field: Field) -> Option<Value> {
        if field != CELL {
            return None;
        }
        let playlist = scene.nodes[id].element.derived::<Playlist>();
        let index = playlist.map_or(0, |playlist| playlist.cell_at(scene.time_of(id)).0);
        Some(Value::Number(index as f64 + 1.0))
    }

    fn ends_at(&self, node: &Node) -> Option<f64> {
        node.element.derived().and_then(Playlist::ends_at)
    }
}

fn sheet(element: &Element) -> Result<&Sheet> {
    let Some(Value::Sheet(sheet)) = element.get(SHEET) else { bail!("sprite needs 'sheet'") };
    Ok(sheet)
}

/// The index of the cell that a sprite shows while it does not play.
fn still_cell(element: &Element, sheet: &Sheet) -> Result<usize> {
    sheet.index(element.maybe_number(CELL).unwrap_or(1.0))
}

/// The cells that play, if any do.
fn chosen_cells(element: &Element, sheet: &Sheet) -> Result<Option<Rc<Charged<Run>>>> {
    ensure!(!element.has(CELL) || !element.has(CELLS), "a sprite takes 'cell' or 'cells', not both");
    let is_timed = element.has(FPS) || element.has(DURATIONS) || sheet.layout.cells[0].seconds.is_some();
    Ok(Some(match element.get(CELLS) {
        Some(Value::Text(cells)) => sheet.run(Some(cells))?,
        Some(numbers) => {
            let cells = numbers.as_numbers().iter().map(|&number| sheet.index(number));
            sheet.run_of(Tag::new("", cells.collect::<Result<_>>()?))?
        }
        None if is_timed && !element.has(CELL) => sheet.run(None)?,
        None => return Ok(None),
    }))
}

fn round(element: &Element, sheet: &Sheet, run: Rc<Charged<Run>>) -> Result<Round> {
    let count = run.tag.cells.len();
    ensure!(count > 0, "'cells' names no cell");
    let pace = match (element.numbers(DURATIONS), element.maybe_number(FPS)) {
        ([], None) => Pace::OfSheet,
        ([], Some(fps)) => Pace::Even(fps.recip().max(0.0)),
        ([seconds], _) => Pace::Even(seconds.max(0.0)),
        (durations, _) => {
            ensure!(durations.len() == count, "'durations' has {} numbers, but {count} cells play", durations.len());
            Pace::Listed(sheet.budget.hold(Run::ends(durations.iter().copied()), size_of_val(durations))?)
        }
    };
    let wants_yoyo = if element.has(YOYO) { element.flag(YOYO) } else { run.tag.yoyo };
    let round = Round { run, pace, yoyo: wants_yoyo && count > 1 };
    ensure!(round.seconds() > 0.0, "the cells' durations are all 0");
    Ok(round)
}

impl FlatKind for Sprite {
    fn draw(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Drawn> {
        geometry_cache::draw(walker, visit, |walker| build(walker, visit))
    }

    fn own_space(&self, walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Affine> {
        Ok(self.draw(walker, visit)?.own_space)
    }
}

fn build(walker: &mut Walker<'_>, visit: Visit<'_>) -> Result<Geometry> {
    let styled = visit.styled();
    let element = styled.own;
    let sheet = sheet(element)?;
    let (cell, is_playing) = match element.derived::<Playlist>() {
        Some(playlist) => playlist.cell_at(walker.scene.time_in_walk(visit.subject)),
        None => (still_cell(element, sheet)?, false),
    };
    if is_playing {
        walker.uses |= Uses::CLOCK;
    }
    let source = match sheet.deferred(cell, &mut walker.uses) {
        Some(deferred) => Source::Deferred(deferred.into()),
        None => Source::Ready(sheet.load_texture(cell, &mut walker.uses)?.into()),
    };
    let Size { width, height } = source.size();
    let mirror = |field, side: f64| if element.flag(field) { (-1.0, side) } else { (1.0, 0.0) };
    let (across, x) = mirror(FLIP_X, width);
    let (down, y) = mirror(FLIP_Y, height);
    let flip = Affine::new([across, 0.0, 0.0, down, x, y]);
    let pivot = sheet.layout.cells[cell].pivot.map(|(x, y)| flip * Point::new(x * width, y * height));
    let draw = Draw::Image { source, tint: element.color(TINT), smooth: styled.flag(common::SMOOTH) };
    Ok(Geometry { item: Item::new(0, flip, draw), pivot, bytes: 0 })
}
