//! `moonreel new`.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::files::write_whole;
use crate::script::library;
use crate::system::Stream;

const OWN_FILES: [(&str, &str); 3] = [
    ("scene.lua", include_str!("../../assets/template/scene.lua")),
    ("scene_test.lua", include_str!("../../assets/template/scene_test.lua")),
    (".luarc.json", include_str!("../../assets/template/luarc.json")),
];

pub fn create(folder: &Path) -> Result<()> {
    for file in OWN_FILES.map(|(name, _)| folder.join(name)) {
        ensure!(file.symlink_metadata().is_err(), "{} exists already, so nothing was written", file.display());
    }
    let kinds = super::annotations::kinds();
    let editor_files =
        [(".moonreel/api.lua", include_str!("../../assets/editor/api.lua")), (".moonreel/kinds.lua", &kinds)];
    OWN_FILES
        .into_iter()
        .chain(editor_files)
        .try_for_each(|(name, text)| write_whole(&folder.join(name), text.as_bytes()))?;
    for file in library::FILES {
        write_whole(&folder.join(".moonreel/library").join(file.path), file.code.as_bytes())?;
    }
    let scene = folder.join("scene.lua");
    let advice = format!("Made {0}. Next:\n  moonreel {1}\n  moonreel test {0}\n", folder.display(), scene.display());
    Stream::Stdout.write(advice.as_bytes());
    Ok(())
}
