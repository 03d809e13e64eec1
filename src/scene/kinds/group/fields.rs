fields! {
    /// A path. Each child is placed and turned at the distance `x` along it, and `y` off it.
    ALONG "along" { takes: Path, default: Unset, invalidates: Geometry }
    /// The seconds in which its earlier pictures fade to nothing. With true they stay, and false clears them.
    TRAIL "trail" { takes: Lifetime, default: Unset, invalidates: State }
    /// The speed of all that moves within it, and of the timers that it and those nodes own. 0 holds.
    TIME_SCALE "time_scale" { takes: Within(0.0, 1000.0), default: Number(1.0), invalidates: State, is_stepped: true }
}
