//! The kinds of a world. Each solid is centred on its position.

use super::{COMMON, MATERIAL, NODE, ONE, REQUIRED, SOLID, UNSET, WHITE};
use crate::scene::{Preset, Type::*};

const STEPS: crate::scene::Type = Within(3.0, 512.0);

kinds! {
    BOX "box" Box [] [COMMON, NODE, SOLID, MATERIAL] "A box." {
        Size NumberOr(3), ONE, "The length of its edges, or `{w, h, d}`.";
    }
    BALL "ball" Ball [] [COMMON, NODE, SOLID, MATERIAL] "A sphere." {
        R Number, ONE, "Radius.";
        Steps STEPS, Preset::Number(48.0), "Facets around it.";
    }
    ROD "rod" Rod [Points] [COMMON, NODE, SOLID, MATERIAL] "A tube through points." {
        Points Sets(3), REQUIRED, "`{x1, y1, z1, x2, y2, z2, ...}`.";
        R Number, Preset::Number(0.1), "Radius.";
        Steps STEPS, Preset::Number(16.0), "Facets around it.";
    }
    CONE "cone" Cone [] [COMMON, NODE, SOLID, MATERIAL] "A cone, tip up." {
        R Number, ONE, "The radius of its base.";
        H Number, ONE, "Height.";
        Steps STEPS, Preset::Number(48.0), "Facets around it.";
    }
    SPIRAL "spiral" Spiral [] [COMMON, NODE, SOLID, MATERIAL] "A tube that winds about the y axis." {
        R Number, ONE, "Its distance from the axis.";
        H Number, ONE, "Height.";
        Turns Number, Preset::Number(3.0), "How often it goes round.";
        Thickness Number, Preset::Number(0.05), "The tube's radius.";
        Steps STEPS, Preset::Number(48.0), "Pieces to a turn.";
    }
    PLANE "plane" Plane [] [COMMON, NODE, SOLID, MATERIAL] "A rectangle that faces +z." {
        W Number, ONE, "Width.";
        H Number, ONE, "Height.";
    }
    MESH "mesh" Mesh [File] [COMMON, NODE, SOLID, MATERIAL] "Triangles, from a file or from tables." {
        File Model, UNSET, "The name of an OBJ file, or what `asset.load` gave for one.";
        Triangles Triangles, UNSET, "Each is three vertices `{x, y, z, color, uv, normal}`, anticlockwise from the front.";
    }
    SURFACE "surface" Surface [Fn] [COMMON, NODE, SOLID, MATERIAL] "A sheet that a function bends. Its front is the side of du x dv." {
        Fn Script("fun(u: number, v: number): ..."), UNSET, "From u and v of 0-1 to `x, y, z[, color, uv, normal]`, or a vertex.";
        Steps NumberOr(2), Preset::Number(32.0), "Pieces along each side, or `{along u, along v}`.";
    }
    LIGHT "light" Light [] [COMMON, NODE, SOLID] "A light: from a direction if it has one, and else from its position." {
        Direction Tuple(3), UNSET, "The way that the light travels.";
        Color Color, WHITE, "Its colour.";
        Intensity Number, ONE, "Multiplies its colour.";
    }
}
