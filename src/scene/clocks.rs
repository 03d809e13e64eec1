//! The time of each node. It is the stage's, until a group above the node has a `time_scale`.

use slotmap::SecondaryMap;

use super::walk::Subject;
use super::{NodeId, Scene};
use crate::motion::{LocalClock, Time};

/// Groups within each other multiply their scales, up to this.
const GREATEST_SPEED: f64 = 1e9;

#[derive(Default)]
pub(super) struct Clocks {
    /// Only for the nodes whose time has ever differed from the stage's. Each maps the stage's time to the node's.
    of_nodes: SecondaryMap<NodeId, LocalClock>,
    /// Each group's scale as it is in force: while it is tweened, its mean over the current step.
    scales: SecondaryMap<NodeId, f64>,
}

impl Scene {
    pub fn clock_of(&self, id: NodeId) -> Option<LocalClock> {
        self.clocks.of_nodes.get(id).copied()
    }

    /// A node's own time now, in seconds.
    #[inline]
    pub fn time_of(&self, id: NodeId) -> f64 {
        self.clocks.of_nodes.get(id).map_or(self.now, |clock| clock.seconds_at(self.now))
    }

    /// The same for an element that is drawn. A command keeps to the stage's time.
    pub(super) fn time_in_walk(&self, subject: Subject<'_>) -> f64 {
        subject.node.map_or(self.now, |(id, _)| self.time_of(id))
    }

    /// When, on the stage's clock, a node has a time of its own. That is never, or long ago, for one that is held.
    pub fn stage_time(&self, id: NodeId, own_time: f64) -> Option<f64> {
        let Some(clock) = self.clocks.of_nodes.get(id) else { return Some(own_time) };
        clock.when(Time::from_seconds(own_time)).map(Time::seconds)
    }

    /// How fast a node's time runs. A group's own `time_scale` has no say in that.
    #[inline]
    pub fn speed_of(&self, id: NodeId) -> f64 {
        self.clocks.of_nodes.get(id).map_or(1.0, LocalClock::speed)
    }

    /// How fast time runs within a node.
    pub fn speed_within(&self, id: NodeId) -> f64 {
        (self.speed_of(id) * self.time_scale(id)).min(GREATEST_SPEED)
    }

    pub fn time_scale(&self, id: NodeId) -> f64 {
        self.clocks.scales.get(id).copied().unwrap_or(1.0)
    }

    /// [`Self::update_clock`] has to follow, for each node within the group.
    pub fn set_time_scale(&mut self, group: NodeId, scale: f64) {
        self.clocks.scales.insert(group, scale);
    }

    pub(super) fn copy_clock(&mut self, id: NodeId, clock: Option<LocalClock>) {
        self.clocks.of_nodes.extend(clock.map(|clock| (id, clock)));
    }

    /// Has a node's time go on at the speed within its parent.
    pub fn update_clock(&mut self, id: NodeId) {
        let speed = self.nodes[id].parent.map_or(1.0, |parent| self.speed_within(parent));
        if speed != self.speed_of(id) {
            let clock = LocalClock::continuing(self.clock_of(id), Time::from_seconds(self.now), speed);
            self.clocks.of_nodes.insert(id, clock);
        }
    }
}
