//! The field tables as annotations for the Lua language server.

use crate::motion::NAMED_EASES;
use crate::pixels::Blend;
use crate::scene::{Kind, Preset, Role, Spec, Type, kinds};

pub fn kinds() -> String {
    let mut lines = vec!["---@meta".to_owned(), "-- Made from Moonreel's field tables; do not edit.\n".into()];
    lines.push(alias("EaseName", NAMED_EASES.iter().map(|(name, _)| *name)));
    lines.push(alias("BlendName", Blend::NAMES.iter().map(|(name, _)| *name)));
    let shared = [&kinds::COMMON, &kinds::NODE, &kinds::FLAT, &kinds::STYLE, &kinds::SOLID, &kinds::MATERIAL];
    let records = [&kinds::ANY_STYLE, &kinds::CAMERA, &kinds::LENS, &kinds::BITMAP_FONT, &kinds::PRIMITIVE];
    for kind in shared.into_iter().chain(kinds::DRAWABLE).chain(kinds::PAINTS).chain(kinds::FILTERS).chain(records) {
        lines.push(fields_class(kind));
    }
    lines.push(format!(
        "---@alias Filter {}\n",
        kinds::FILTERS.map(|kind| format!("{}Fields", class_name(kind))).join("|")
    ));
    lines.extend(kinds::DRAWABLE.into_iter().chain([&kinds::PRIMITIVE, &kinds::CAMERA, &kinds::LENS]).map(node_class));
    for (class, variable, separator) in
        [("Draw", "draw", '.'), ("Shapes", "Shape", '.'), ("Container", "Container", ':')]
    {
        lines.push(format!("---@class {class}\n{}{variable} = {{}}\n", if separator == ':' { "local " } else { "" }));
        for kind in kinds::DRAWABLE {
            let (class, help, name) = (class_name(kind), kind.help, kind.name);
            let result = if separator == ':' { format!("---@return {class}Node\n") } else { String::new() };
            lines.push(format!(
                "---{help}\n---@param fields? {}\n{result}function {variable}{separator}{name}(fields) end\n",
                parameter(kind)
            ));
        }
    }
    lines.push("---@class Paints\npaint = {}\n".into());
    for kind in kinds::PAINTS {
        lines.push(format!(
            "---{}\n---@param fields {}\n---@return Paint\nfunction paint.{}(fields) end\n",
            kind.help,
            parameter(kind),
            kind.name
        ));
    }
    lines.join("\n")
}

fn alias<'a>(name: &str, words: impl Iterator<Item = &'a str>) -> String {
    words.fold(format!("---@alias {name}\n"), |text, word| format!("{text}---| \"{word}\"\n"))
}

fn class_name(kind: &Kind) -> String {
    match kind {
        kind if *kind == kinds::IMAGE_PAINT => "ImagePaint".into(),
        kind if *kind == kinds::ANY_STYLE => "AnyStyle".into(),
        kind => kind.name.split(' ').map(|word| word[..1].to_uppercase() + &word[1..]).collect(),
    }
}

fn main_spec(kind: &Kind) -> Option<&'static Spec> {
    kind.spec(kind.main?)
}

/// A table of fields; or the main field alone, if that is no table itself.
fn parameter(kind: &Kind) -> String {
    let alone = main_spec(kind).filter(|spec| !matches!(spec.takes, Type::Sets(_) | Type::Tuple(_)));
    format!("{}Fields{}", class_name(kind), alone.map(|spec| format!("|{}", lua_type(spec.takes))).unwrap_or_default())
}

fn fields_class(kind: &Kind) -> String {
    let parents: Vec<_> = kind.shared.iter().map(|table| format!("{}Fields", class_name(table))).collect();
    let colon = if parents.is_empty() { "" } else { ": " };
    let mut text = format!("---{}\n---@class {}Fields{colon}{}\n", kind.help, class_name(kind), parents.join(", "));
    if let Some(spec) = main_spec(kind) {
        let sheet = if kind.role == Role::Batch { "|Sheet" } else { "" };
        text += &format!("---@field [1]? {}{sheet} The same as `{}`.\n", lua_type(spec.takes), spec.field.name());
    }
    if kinds::FILTERS.contains(&kind) {
        text += &format!("---@field [1] \"{}\"\n", kind.name);
    }
    for spec in kind.own {
        let preset = match spec.preset {
            Preset::None => String::new(),
            Preset::Required => " Required.".into(),
            Preset::Number(number) => format!(" Default: `{number}`."),
            Preset::Flag(flag) => format!(" Default: `{flag}`."),
            Preset::Word(word) | Preset::Color(word, _) => format!(" Default: `\"{word}\"`."),
            Preset::Numbers(numbers) => {
                format!(" Default: `{{{}}}`.", numbers.iter().map(f64::to_string).collect::<Vec<_>>().join(", "))
            }
        };
        text += &format!("---@field {}? {} {}{preset}\n", spec.field.name(), lua_type(spec.takes), spec.help);
    }
    text
}

/// On a node, a number can always be read, which saves a check for nil in every sum.
fn node_class(kind: &Kind) -> String {
    let (name, container) =
        (class_name(kind), if matches!(kind.role, Role::Group | Role::World) { ", Container" } else { "" });
    let mut text = format!("---@class {name}Node: Node{container}, {name}Fields\n");
    let is_read = |spec: &&Spec| {
        matches!(spec.takes, Type::Number | Type::Within(..))
            && kind.spec(spec.field).is_some_and(|own| std::ptr::eq(own, *spec))
    };
    for spec in kind.specs().filter(is_read) {
        text += &format!("---@field {} number {}\n", spec.field.name(), spec.help);
    }
    match kind.role {
        Role::World => text + "---@field camera LensNode|LensFields\n",
        Role::Primitive => text + "---@field [string] any\n",
        _ => text,
    }
}

fn lua_type(takes: Type) -> String {
    let name = match takes {
        Type::Word(words) => return words.iter().map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join("|"),
        Type::Record(kind) => return format!("{0}Fields|{0}Node", class_name(kind)),
        Type::Script(name) if name.starts_with("fun") => return format!("({name})"),
        Type::Script(name) => name,
        Type::Number | Type::Within(..) => "number",
        Type::Flag => "boolean",
        Type::Text => "string",
        Type::Label => "string|number",
        Type::Blend => "BlendName",
        Type::Color => "Color",
        Type::Colors => "Color[]",
        Type::Level => "number|Color",
        Type::Paint => "Color|Paint|false",
        Type::Stops => "(string|table)[]",
        Type::Tuple(_) => "number[]",
        Type::NumberOr(_) | Type::Lengths => "number|number[]",
        Type::Sets(_) => "number[]|number[][]",
        Type::Tuples(_) | Type::Items => "number[][]",
        Type::Path | Type::AnyPath => "string|Path",
        Type::Clip => "string|Path|number[]",
        Type::Mask => "Image|ListName",
        Type::Filters => "Filter[]",
        Type::Image => "Image|string",
        Type::Sheet => "Sheet|string",
        Type::Cells => "string|integer|integer[]",
        Type::Loops => "integer|boolean",
        Type::Font => "string|Font|BitmapFontFields|[Sheet, string]",
        Type::Svg => "string|Svg",
        Type::List => "ListName",
        Type::Lists => "ListName|ListName[]",
        Type::Content => "function",
        Type::Model => "string|Model",
        Type::Triangles => "Vertex[][]",
    };
    name.into()
}

#[cfg(test)]
mod tests {
    /// The checkout's own copy is what its scripts are type-checked with, and its reference is made from.
    #[test]
    fn the_copy_in_assets_is_current() {
        let copy = include_str!("../../assets/editor/kinds.lua");
        assert!(copy == super::kinds(), "copy .moonreel/kinds.lua from a `moonreel new` folder to assets/editor/");
    }
}
