fields! {
    /// A path. Each child is placed and turned at the distance `x` along it, and `y` off it.
    ALONG "along" { takes: Path, default: Unset, invalidates: Geometry }
    /// The seconds in which its earlier pictures fade to nothing. With true they stay, and false clears them.
    TRAIL "trail" { takes: Lifetime, default: Unset, invalidates: State }
}
