fields! { FIELDS:
    /// What each looks like. The default is a dot of radius 4.
    IMAGE "image" { takes: Image, default: Unset, invalidates: Item }
    /// A display list, in place of an image.
    LIST "list" { takes: List, default: Unset, invalidates: Item }
    /// Particles a second.
    RATE "rate" { takes: Number, default: Number(0.0), invalidates: Item }
    /// Seconds, or `{least, most}`.
    LIFE "life" { takes: NumberOr(2), default: Number(1.0), invalidates: Item }
    /// Pixels a second at birth, or `{least, most}`.
    SPEED "speed" { takes: NumberOr(2), default: Number(100.0), invalidates: Item }
    /// Degrees, clockwise from 3 o'clock.
    DIRECTION "direction" { takes: Number, default: Number(-90.0), invalidates: Item }
    /// The angle of the fan about the direction.
    SPREAD "spread" { takes: Number, default: Number(360.0), invalidates: Item }
    /// Pixels a second squared: downwards, or `{x, y}`.
    GRAVITY "gravity" { takes: NumberOr(2), default: Number(0.0), invalidates: Item }
    /// The colours that each goes through in its life. By default, `color`.
    COLORS "colors" { takes: Colors, default: Unset, invalidates: Item }
    /// The scales that each goes through in its life.
    SIZES "sizes" { takes: Lengths, default: Unset, invalidates: Item }
}
