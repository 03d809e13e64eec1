//! The kinds of the stage.

use super::{COMMON, FLAT, LENS, MATERIAL, NO, NODE, REQUIRED, SOLID, STYLE, UNSET, WHITE, ZERO};
use crate::scene::{Preset, Type::*};

kinds! {
    RECT "rect" Rect [] [COMMON, NODE, FLAT, STYLE] "A rectangle; (x, y) is its top left corner." {
        W Number, ZERO, "Width; a negative one extends left.";
        H Number, ZERO, "Height; a negative one extends up.";
        Radius Number, ZERO, "The radius of its corners.";
    }
    CIRCLE "circle" Circle [] [COMMON, NODE, FLAT, STYLE] "A circle about (x, y)." {
        R Number, ZERO, "Radius.";
    }
    ELLIPSE "ellipse" Ellipse [] [COMMON, NODE, FLAT, STYLE] "An ellipse about (x, y)." {
        Rx Number, ZERO, "Half its width.";
        Ry Number, ZERO, "Half its height.";
    }
    ARC "arc" Arc [] [COMMON, NODE, FLAT, STYLE] "Part of a circle about (x, y); with a fill, a slice of it." {
        R Number, ZERO, "Radius.";
        Start Number, ZERO, "Degrees, clockwise from 3 o'clock.";
        Sweep Number, Preset::Number(360.0), "Degrees from the start; negative goes anticlockwise.";
    }
    LINE "line" Line [Points] [COMMON, NODE, FLAT, STYLE] "Straight pieces through points. It inherits no fill." {
        Points Sets(2), REQUIRED, "`{x1, y1, x2, y2, ...}`.";
    }
    POLYGON "polygon" Polygon [Points] [COMMON, NODE, FLAT, STYLE] "A closed shape through points." {
        Points Sets(2), REQUIRED, "`{x1, y1, x2, y2, ...}`.";
    }
    PATH "path" Path [D] [COMMON, NODE, FLAT, STYLE] "Any outline. One that was sampled with colours is stroked in them." {
        D Path, REQUIRED, "SVG path data or a path value. Tweening it morphs it.";
    }
    IMAGE "image" Image [Image] [COMMON, NODE, FLAT, STYLE] "A picture; (x, y) is its top left corner." {
        Image Image, REQUIRED, "An image or a file name.";
        W Number, UNSET, "Width. With only one of `w` and `h`, it keeps its shape.";
        H Number, UNSET, "Height.";
        Region Tuple(4), UNSET, "The part that is shown: `{x, y, w, h}`, in whole pixels.";
        Tint Color, WHITE, "Multiplies its colours.";
    }
    SPRITE "sprite" Sprite [Sheet] [COMMON, NODE, FLAT, STYLE] "A cell of a sheet, or cells in turn. A cell's pivot is its default anchor." {
        Sheet Sheet, REQUIRED, "A sheet, or the file name of one.";
        Cell Number, UNSET, "The cell that is shown, from 1. Setting it stops the playing.";
        Cells Cells, UNSET, "What plays: `\"1-4,7\"`, a list or a tag. By default, all of a timed sheet.";
        Fps Within(0.001, 1e4), UNSET, "Cells a second. By default the sheet's own timing, or else 12.";
        Durations Lengths, UNSET, "Seconds for each cell that plays.";
        Loops Loops, Preset::Flag(true), "A number of passes, or true for no end.";
        Yoyo Flag, UNSET, "Whether every other pass runs backwards. By default, as the tag says.";
        OnDone Script("fun(node: SpriteNode)"), UNSET, "Called when the last pass ends.";
        FlipX Flag, NO, "Mirrors it left to right.";
        FlipY Flag, NO, "Mirrors it top to bottom.";
        Tint Color, WHITE, "Multiplies its colours.";
    }
    TEXT "text" Text [Text] [COMMON, NODE, FLAT, STYLE, SOLID, MATERIAL] "Text; y is its top. In a world, y is its middle." {
        Text Label, Preset::Word(""), "A string, or a number, which can be tweened.";
        Format Text, UNSET, "How a number is shown, such as `\"%.1f km\"`.";
        Weight Within(1.0, 1000.0), Preset::Number(400.0), "100 is thin, 400 regular and 700 bold.";
        Align Word(&["left", "center", "right", "justify"]), Preset::Word("left"), "About x, or within `w`.";
        W Number, UNSET, "The width at which it wraps.";
        LineHeight Number, UNSET, "As a multiple of the size. By default, the font's own.";
        Along AnyPath, UNSET, "A path that its baseline follows. `align` places it on the path.";
        Start Number, ZERO, "How far along that path it is moved.";
        Depth Number, ZERO, "In a world, the thickness of its letters.";
    }
    SVG "svg" Svg [File] [COMMON, NODE, FLAT, STYLE] "A static SVG picture; (x, y) is its top left corner." {
        File Svg, REQUIRED, "A file name, or what `asset.load` gave for one.";
        W Number, UNSET, "Width. With only one of `w` and `h`, it keeps its shape.";
        H Number, UNSET, "Height.";
    }
    LIST "list" List [List] [COMMON, NODE, FLAT, STYLE, SOLID, MATERIAL] "A display list, as it is defined when it is drawn." {
        List List, REQUIRED, "Its name or number.";
    }
    GROUP "group" Group [Content] [COMMON, NODE, FLAT, STYLE, SOLID, MATERIAL] "Things that are placed, styled and faded together." {
        Content Content, UNSET, "A function that draws, which is run once. Children are drawn over that.";
    }
    BATCH "batch" Batch [Image] [COMMON, NODE, FLAT, STYLE] "Many copies of a picture, each placed by `anchor`." {
        Image Image, UNSET, "An image or a file name.";
        Sheet Sheet, UNSET, "A sheet, in place of an image.";
        Items Items, UNSET, "The first items, each `{x, y[, rotation, scale, cell]}`.";
    }
    PARTICLES "particles" Particles [Image] [COMMON, NODE, FLAT, STYLE] "A source of particles. Each keeps the place, motion and look that it was born with." {
        Image Image, UNSET, "What each looks like. The default is a dot of radius 4.";
        List List, UNSET, "A display list, in place of an image.";
        Rate Number, ZERO, "Particles a second.";
        Life NumberOr(2), Preset::Number(1.0), "Seconds, or `{least, most}`.";
        Speed NumberOr(2), Preset::Number(100.0), "Pixels a second at birth, or `{least, most}`.";
        Direction Number, Preset::Number(-90.0), "Degrees, clockwise from 3 o'clock.";
        Spread Number, Preset::Number(360.0), "The angle of the fan about the direction.";
        Gravity NumberOr(2), ZERO, "Pixels a second squared: downwards, or `{x, y}`.";
        Colors Colors, UNSET, "The colours that each goes through in its life. By default, `color`.";
        Sizes Lengths, UNSET, "The scales that each goes through in its life.";
    }
    WORLD "world" World [Content] [COMMON, NODE, FLAT, STYLE, MATERIAL] "A view of three dimensions; (x, y) is its top left corner." {
        Content Content, UNSET, "A function that draws, which is run once.";
        W Number, UNSET, "Width. By default, the stage's.";
        H Number, UNSET, "Height. By default, the stage's.";
        Camera Record(&LENS), UNSET, "Where it is seen from. Read from a node, it is a node that can be tweened.";
        Ambient Level, Preset::Number(0.2), "The light that reaches everything. With no `light` and no ambient, it is lit for you.";
    }
    PRIMITIVE "primitive" Primitive [] [COMMON, NODE, FLAT, STYLE, SOLID, MATERIAL] "What a `Shape` function draws." {}
}
