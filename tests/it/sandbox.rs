//! What a scene may do without `--trust`, and within `--root`.

use crate::project::Project;

#[test]
fn every_way_to_write_stays_in_the_scenes_folder() {
    for code in [
        "io.open('../outside.png', 'w'):write('x')",
        "io.open('../outside.png', 'r+'):write('x')",
        "io.open('sub/../../outside.png', 'ab'):write('x')",
        "io.output('../outside.png')",
        "os.remove('../outside.png')",
        "os.rename('../outside.png', 'here.png')",
        "os.rename('scene.lua', '../outside.png')",
        "image.new(1, 1):save('../outside.png')",
    ] {
        let project = Project::new(code);
        project.write("../outside.png", "kept");
        project.run("check scene.lua").fails(1, &["scene.lua:1:", "--trust"]);
        assert_eq!(project.read("../outside.png"), b"kept", "{code}");
    }
    let project = Project::new("io.open('../outside.txt', 'w'):write('x'):close() image.new(1, 1):save('art/a.png')");
    project.run("check scene.lua --trust").passes();
    assert_eq!((project.read("../outside.txt"), project.names("art")), (b"x".to_vec(), vec!["a.png".to_owned()]));
}

#[test]
fn programs_native_code_and_bytecode_need_trust() {
    for code in [
        "os.execute('true')",
        "io.popen('true')",
        "package.loadlib('a', 'b')",
        "debug.getregistry()",
        "io.read()",
        "setmetatable({}, { __gc = print })",
    ] {
        Project::new(code).run("check scene.lua").fails(1, &["scene.lua:1:", "--trust"]);
    }
    let project = Project::new("assert(load(string.dump(function() end)))()");
    project.run("check scene.lua").fails(1, &["binary chunk"]);
    project.run("check scene.lua --trust").passes();
    project.write(
        "dump.lua",
        "io.open('compiled.lua', 'wb'):write(string.dump(function() end)):close() require 'compiled'",
    );
    project.run("check dump.lua").fails(1, &["bytecode", "--trust"]);
}

#[test]
fn a_test_cannot_lend_a_scene_a_place_to_write() {
    let project = Project::new("");
    project.write("../other/scene.lua", "io.open('made.txt', 'w')");
    project.write("a_test.lua", "it('opens', function() scene.open('../other/scene.lua') end)");
    project.run("test").fails(1, &["--trust"]);
}

#[test]
#[cfg(unix)]
fn links_lead_nowhere_that_names_cannot() {
    let project = Project::new("io.open('link', 'w')");
    std::os::unix::fs::symlink("../not-yet-there", project.path("link")).unwrap();
    project.run("check scene.lua").fails(1, &["--trust"]);
    project.write("../not-yet-there", "return 1");
    project.write("read.lua", "dofile('link')");
    project.run("check read.lua").passes();
    project.run("check read.lua --root .").fails(1, &["outside --root"]);
}

#[test]
fn root_confines_reading_too_and_files_that_files_name() {
    let project = Project::new("");
    project.write("make.lua", "image.new(2, 2):save('../out.png')");
    project.run("check make.lua --trust").passes();
    project.write("../out.lua", "");
    project.write("../out.mtl", "newmtl a\nKd 1 0 0\n");
    project.write("a.obj", "mtllib ../out.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    project.write("a.json", r#"{"frames":[{"frame":{"x":0,"y":0,"w":1,"h":1}}],"meta":{"image":"../out.png"}}"#);
    for code in [
        "image.load('../out.png')",
        "io.lines('../out.lua')",
        "require('../out')",
        "asset.load('a.obj')",
        "sheet.load('a.json')",
    ] {
        project.write("scene.lua", code);
        project.run("check scene.lua").passes();
        project.run("check scene.lua --root . --trust").fails(1, &["scene.lua:1:"]);
    }
    project.write("scene.lua", "");
    project.run("render scene.lua -o ../frame.png --root .").fails(1, &["outside --root"]);
}
