//! A group's `time_scale`: when it changes, all that moves within the group goes on at the new speed.

use anyhow::Result;
use mlua::RegistryKey;

use crate::scene::kinds::group::TIME_SCALE;
use crate::scene::{NodeId, Target};
use crate::script::jobs::{self, Work};
use crate::script::pace::Steering;
use crate::script::{Cx, clips, emitting, tweening};

/// Has to follow every change of a group's `time_scale`, or of the tween that has it.
pub fn update(cx: Cx<'_>, group: NodeId) -> Result<()> {
    let ask = &mut |ease: &RegistryKey, share: f64| tweening::call_ease(cx, ease, share);
    let scale = match tweening::holder(cx, group, TIME_SCALE) {
        Some(tween) => tween.mean_in_step(TIME_SCALE, cx.rt.clock.get().now(), ask)?,
        None => cx.rt.scene.borrow().node(group)?.element.number(TIME_SCALE),
    };
    // An ease may overshoot.
    let scale = scale.max(0.0);
    if scale == cx.rt.scene.borrow().time_scale(group) {
        return Ok(());
    }
    cx.rt.scene.borrow_mut().set_time_scale(group, scale);
    follow_speeds(cx, group)
}

/// Has to follow a node's move to another parent.
pub fn follow_move(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let scene = cx.rt.scene.borrow();
    let speed = scene.node(id)?.parent.map_or(1.0, |parent| scene.speed_within(parent));
    let has_changed = speed != scene.speed_of(id);
    drop(scene);
    if has_changed { follow_speeds(cx, id) } else { Ok(()) }
}

/// Gives a node, and each below it, the speed within its parent.
fn follow_speeds(cx: Cx<'_>, top: NodeId) -> Result<()> {
    let nodes = cx.rt.scene.borrow().subtree(top);
    // The births so far follow from the old speeds.
    nodes.iter().try_for_each(|&id| emitting::before_change(cx, Target::Node(id)))?;
    for id in nodes {
        // A custom ease may have removed it.
        if cx.rt.scene.borrow().contains(id) {
            cx.rt.scene.borrow_mut().update_clock(id);
            follow_speed(cx, id)?;
        }
    }
    Ok(())
}

fn follow_speed(cx: Cx<'_>, id: NodeId) -> Result<()> {
    let speed = cx.rt.scene.borrow().speed_of(id);
    let tweens = cx.rt.tweens.borrow().of(id);
    for tween in tweens {
        let chain = tweening::job_of(cx, tween).and_then(|job| cx.rt.jobs.borrow().chain_of(job));
        let steering = chain.as_ref().filter(|chain| chain.is_steered()).map(|chain| chain.steering());
        tweening::set_clock(cx, tween, &steering.unwrap_or_default(), None);
        if let Some(chain) = chain {
            chain.follow_group(cx, speed);
        }
    }
    jobs::await_end(cx, id)?;

    let group_speed = cx.rt.scene.borrow().speed_within(id);
    let owned = cx.rt.jobs.borrow().owned_by(id);
    for job in owned {
        let mut jobs = cx.rt.jobs.borrow_mut();
        if let Some(Work::Play(play)) = jobs.work(job) {
            let play = play.clone();
            drop(jobs);
            play.steer(cx, Steering { group_speed, ..play.steering() }, None)?;
        } else if jobs.is_timer(job) {
            let steering = Steering { group_speed, ..jobs.steering(job) };
            jobs.steer_timer(job, steering, cx.rt.clock.get().now());
        }
    }
    clips::update(cx, id)
}
