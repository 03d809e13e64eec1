//! The tables that kinds share.

use super::{NO, ONE, UNSET, WHITE, YES, ZERO};
use crate::scene::{Preset, Type::*};

kinds! {
    COMMON "common" Record [] [] "Fields of everything that is drawn." {
        X Number, ZERO, "Position, rightwards.";
        Y Number, ZERO, "Position: down on the stage, up in a world.";
        Scale Number, ONE, "Magnification.";
        ScaleX Number, ONE, "Magnification along x, on top of `scale`.";
        ScaleY Number, ONE, "Magnification along y, on top of `scale`.";
        Opacity Number, ONE, "0 is clear, 1 is solid. A group's applies to it as a whole.";
        Visible Flag, YES, "Whether it is drawn.";
        Attributes Lists, UNSET, "Display lists that are applied first: their transforms and style reach it.";
    }
    NODE "node" Record [] [] "Fields of retained nodes." {
        Name Text, UNSET, "What `find` knows it by.";
        Order Number, ZERO, "Siblings are drawn by order, then by creation.";
        Data Script("any"), UNSET, "Your own value, which is not copied.";
    }
    FLAT "flat" Record [] [] "Fields of what is drawn in two dimensions." {
        Rotation Number, ZERO, "Degrees, clockwise.";
        Anchor Tuple(2), UNSET, "The fraction of the bounds, strokes aside, that sits at (x, y) and is turned about.";
        Blend Blend, Preset::Word("over"), "`over`, `add`, `xor` or a CSS blend mode.";
        Clip Clip, UNSET, "A path or `{x, y, w, h}`, in its own space, outside which nothing shows.";
        Mask Mask, UNSET, "An image or a display list, in its own space, whose alpha says what shows.";
        Filters Filters, UNSET, "Such as `{ { \"blur\", radius = 4 } }`; also `shadow`, `glow` and `matrix`.";
    }
    STYLE "style" Record [] [] "Inherited fields of what is drawn in two dimensions." {
        Color Color, WHITE, "With neither fill nor stroke, lines and arcs are stroked in it and the rest filled.";
        Fill Paint, UNSET, "A colour, a paint, or \"none\".";
        FillRule Word(&["nonzero", "evenodd"]), Preset::Word("nonzero"), "Which parts of a path are inside it.";
        Stroke Paint, UNSET, "A colour, a paint, or \"none\".";
        StrokeWidth Number, ONE, "The width of the stroke, which is centred on the outline.";
        Cap Word(&["butt", "round", "square"]), Preset::Word("butt"), "The ends of a stroke.";
        Join Word(&["miter", "round", "bevel"]), Preset::Word("miter"), "The corners of a stroke.";
        Dash Lengths, UNSET, "Lengths that are drawn and left out by turns.";
        DashOffset Number, ZERO, "How far into the dashes the stroke starts.";
        Arrow Word(&["none", "start", "end", "both"]), Preset::Word("none"), "Which ends of a stroke have heads.";
        Trim Tuple(2), Preset::Numbers(&[0.0, 1.0]), "The part of the stroke that is drawn, as two fractions.";
        Antialias Flag, YES, "If false, a pixel is either in a shape or not.";
        Smooth Flag, YES, "Whether images are filtered. If false, they snap to pixels.";
        Font Font, UNSET, "A font file, a family, or `{ sheet, chars }`. The default is Inter.";
        Size Number, Preset::Number(16.0), "The size of text. In a world it starts at 1; a bitmap font's is its own.";
    }
    SOLID "solid" Record [] [] "Fields of what is drawn in a world." {
        Z Number, ZERO, "Position, towards the default camera.";
        RotationX Number, ZERO, "Degrees about x, by the right-hand rule. Applied after z.";
        RotationY Number, ZERO, "Degrees about y. Applied last.";
        RotationZ Number, ZERO, "Degrees about z. Applied first.";
        ScaleZ Number, ONE, "Magnification along z, on top of `scale`.";
        ClipPlanes Tuples(4), UNSET, "Each `{a, b, c, d}` keeps the side where ax + by + cz + d >= 0, in its own space.";
    }
    MATERIAL "material" Record [] [] "Inherited fields of what is drawn in a world." {
        Color Color, WHITE, "Multiplies the texture and the colours of the vertices.";
        Texture Image, UNSET, "An image or a file name.";
        Smooth Flag, YES, "Whether the texture is filtered.";
        Lit Flag, YES, "If false, it shows its plain colour.";
        DoubleSided Flag, NO, "Whether the backs of triangles are drawn.";
        Flat Flag, NO, "Whether each triangle is shaded as a facet.";
        Specular Number, ZERO, "The brightness of highlights, 0-1.";
        Shininess Number, Preset::Number(32.0), "The higher, the smaller the highlights.";
    }
    ANY_STYLE "style" Record [] [STYLE, MATERIAL] "What `draw.style` sets." {}
}
