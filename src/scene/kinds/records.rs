//! Tables of things that are not drawn themselves: cameras, paints and filters.

use super::{ONE, REQUIRED, UNSET, WHITE, ZERO};
use crate::pixels;
use crate::scene::{Preset, Type::*};

const CLEAR: Preset = Preset::Color("transparent", pixels::Color::TRANSPARENT);

kinds! {
    STAGE "stage" Record [] [] "The stage." {
        Background Color, Preset::Color("black", pixels::Color::BLACK), "What lies under the layers; it may be \"transparent\".";
    }
    CAMERA "camera" Record [] [] "What moves the layers `underlay`, `objects` and `overlay`." {
        X Number, UNSET, "The point that is shown at the stage's centre.";
        Y Number, UNSET, "Likewise.";
        Zoom Number, ONE, "Magnification.";
        Rotation Number, ZERO, "Degrees that the camera is turned clockwise; the picture turns the other way.";
    }
    LENS "lens" Record [] [] "The camera of a world." {
        Position Tuple(3), Preset::Numbers(&[0.0, 0.0, 5.0]), "Where it is.";
        Target Tuple(3), Preset::Numbers(&[0.0, 0.0, 0.0]), "What it looks at.";
        Up Tuple(3), Preset::Numbers(&[0.0, 1.0, 0.0]), "Which way is up in the picture.";
        Fov Within(0.1, 179.0), Preset::Number(45.0), "The vertical angle of view, in degrees.";
        Ortho Within(1e-9, 1e12), UNSET, "The height in view, for a parallel view.";
    }

    LINEAR "linear" Record [] [] "A gradient along a line, in the space of the shape that it paints." {
        X1 Number, ZERO, "Where the first stop lies.";
        Y1 Number, ZERO, "Likewise.";
        X2 Number, ZERO, "Where the last stop lies.";
        Y2 Number, ZERO, "Likewise.";
        Stops Stops, REQUIRED, "Colours, evenly spread, or `{ at, colour }` pairs with `at` of 0-1.";
    }
    RADIAL "radial" Record [] [] "A gradient out from a point, in the space of the shape that it paints." {
        X Number, ZERO, "Where the first stop lies.";
        Y Number, ZERO, "Likewise.";
        R Number, REQUIRED, "How far from there the last stop lies.";
        Stops Stops, REQUIRED, "Colours, evenly spread, or `{ at, colour }` pairs with `at` of 0-1.";
    }
    IMAGE_PAINT "image" Record [Image] [] "An image that repeats, in the space of the shape that it paints." {
        Image Image, REQUIRED, "An image or a file name.";
        X Number, ZERO, "Where its top left corner lies.";
        Y Number, ZERO, "Likewise.";
        Scale Number, ONE, "Magnification.";
        Rotation Number, ZERO, "Degrees, clockwise.";
    }
    PATTERN "pattern" Record [Rows] [] "Eight by eight bits, fixed to the pixels of the stage or image." {
        Rows Tuple(8), REQUIRED, "Eight bytes, the top row first and the high bit leftmost.";
        On Color, WHITE, "The colour of the ones.";
        Off Color, CLEAR, "The colour of the zeros.";
        PhaseX Number, ZERO, "Pixels that it is moved right.";
        PhaseY Number, ZERO, "Pixels that it is moved down.";
    }

    BLUR "blur" Record [] [] "A Gaussian blur." {
        Radius Number, Preset::Number(4.0), "Its standard deviation, as in CSS.";
    }
    SHADOW "shadow" Record [] [] "A blurred silhouette underneath." {
        X Number, Preset::Number(4.0), "How far it is moved right.";
        Y Number, Preset::Number(4.0), "How far it is moved down.";
        Radius Number, Preset::Number(4.0), "The blur's standard deviation.";
        Color Color, Preset::Color("#00000080", pixels::Color::new(0, 0, 0, 128)), "Its colour.";
    }
    GLOW "glow" Record [] [] "A blurred halo underneath." {
        Radius Number, Preset::Number(8.0), "The blur's standard deviation.";
        Color Color, UNSET, "Its colour. By default, those of the picture.";
        Strength Number, Preset::Number(1.5), "Multiplies its brightness.";
    }
    MATRIX "matrix" Record [] [] "A colour matrix, as SVG's." {
        Values Tuple(20), REQUIRED, "Four rows, for r, g, b and a, of five numbers: a factor for each, and a term of 0-1.";
    }

    BITMAP_FONT "bitmap font" Record [] [] "A font whose letters are the cells of a sheet." {
        Sheet Sheet, REQUIRED, "The letters.";
        Chars Text, REQUIRED, "The character of each cell, in order.";
    }
}
