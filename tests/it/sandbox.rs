//! What a scene may do without `--trust`, and within `--root`.

use crate::project::Project;

const WAYS_TO_WRITE: [&str; 8] = [
    "assert(io.open(FILE, 'w')):write('x')",
    "assert(io.open(FILE, 'r+')):write('x')",
    "assert(io.open('sub/../' .. FILE, 'ab')):write('x')",
    "io.output(FILE)",
    "assert(os.remove(FILE))",
    "assert(os.rename(FILE, 'here.png'))",
    "assert(os.rename('scene.lua', FILE))",
    "image.new(1, 1):save(FILE)",
];

#[test]
fn every_way_to_write_stays_in_the_scenes_folder_and_off_hidden_names() {
    for (file, advice) in [("../outside.png", "--root"), (".hidden.png", "--trust"), (".git/hooks/a.png", "--trust")] {
        for code in WAYS_TO_WRITE {
            let project = Project::new(format!("FILE = '{file}' {code}"));
            // The project is wider than the folder that the scene may write in.
            project.write("../.moonreel/mark", "");
            project.write(file, "kept");
            project.run("check scene.lua").fails(1, &["scene.lua:1:", advice]);
            assert_eq!(project.read(file), b"kept", "{code}");
        }
    }
    for option in ["--trust", "--root .."] {
        let project = Project::new("io.open('../out.txt', 'w'):write('x'):close() image.new(1, 1):save('art/a.png')");
        project.run(&format!("check scene.lua {option}")).passes();
        assert_eq!((project.read("../out.txt"), project.names("art")), (b"x".to_vec(), vec!["a.png".to_owned()]));
    }
}

#[test]
fn the_current_folder_is_not_the_scenes() {
    let project = Project::new("");
    project.write("downloads/scene.lua", "assert(io.open('../scene.lua', stage.args.mode))");
    project.run("check downloads/scene.lua --set mode=r").fails(1, &["cannot read", ".moonreel", "--root"]);
    project.run("check downloads/scene.lua --set mode=a").fails(1, &["cannot write", "--root"]);
}

#[test]
fn a_scene_reads_in_the_nearest_marked_folder() {
    for mark in [".moonreel/api.lua", ".git/HEAD", ".git"] {
        let project = Project::new("");
        project.write("a/b/scene.lua", "print(asset.load '../../near.txt')");
        project.write("a/b/far.lua", "asset.load '../../../far.txt'");
        project.write("a/b/hidden.lua", "io.lines '../../.env'");
        for file in ["near.txt", "../far.txt", ".env", "../.moonreel/api.lua"] {
            project.write(file, "text");
        }
        project.write(mark, "");
        assert_eq!(project.run("check a/b/scene.lua").passes().stdout, "text\n");
        project.run("check a/b/far.lua").fails(1, &["far.lua:1:", "outside the scene's project"]);
        project.run("check a/b/far.lua --root ..").passes();
        project.run("check a/b/hidden.lua").fails(1, &["hidden"]);
        project.run("check a/b/hidden.lua --root .").fails(1, &["hidden"]);
        project.run("check a/b/hidden.lua --root . --trust").passes();
    }
}

#[test]
#[cfg(unix)]
fn the_home_folder_is_never_a_project() {
    let project = Project::new("assert(load(stage.args.code))()");
    project.write("Downloads/scene.lua", "io.lines '../beside.txt'");
    for file in [".git/HEAD", ".bashrc", "beside.txt", "Documents/a.txt", "shapes/blob.lua"] {
        project.write(file, "return print");
    }
    // As the scene's own folder, and as one below it.
    for home in [".", "Documents"] {
        let run =
            |code: &str| project.shell(&format!("HOME=$PWD/{home} moonreel check scene.lua --set \"code={code}\""));
        run("io.lines 'beside.txt' assert(io.open('new.txt', 'w'))").passes();
        run("io.lines '.bashrc'").fails(1, &["hidden"]);
        for code in [
            "io.lines 'Documents/a.txt'",
            "assert(os.remove 'Documents/a.txt')",
            "assert(os.rename('Documents', 'gone'))",
            "layers.objects:blob {}",
        ] {
            run(code).fails(1, &["only the files directly beside it", "--root"]);
        }
    }
    project.shell("HOME=$PWD moonreel check Downloads/scene.lua").fails(1, &["outside the scene's project"]);
}

#[test]
fn a_file_that_the_user_names_can_be_read() {
    let project = Project::new("print(asset.load(stage.args.file .. (stage.args.rest or '')))");
    project.write("../data/a.txt", "named");
    assert_eq!(project.run("check scene.lua --set file=../data/a.txt").passes().stdout, "named\n");
    project.run("check scene.lua --set file=../data/a.txt --root .").fails(1, &["outside --root"]);
    project.run("check scene.lua --set file=../data --set rest=/a.txt").fails(1, &["outside the scene's project"]);
    project.write("write.lua", "assert(io.open(stage.args.file, 'a'))");
    project.run("check write.lua --set file=../data/a.txt").fails(1, &["cannot write"]);
    project.write(
        "a_test.lua",
        "it('asks', function() scene.open('scene.lua', { args = { file = '../data/a.txt' } }) end)",
    );
    project.run("test").fails(1, &["outside the scene's project"]);
}

#[test]
#[cfg(unix)]
fn installed_fonts_can_be_read() {
    let project = Project::new("draw.text { 'a', font = '../home/.local/share/fonts/Mine.ttf' }");
    project.write("../home/.local/share/fonts/Mine.ttf", include_bytes!("../../assets/fonts/Inter.ttf"));
    project.shell("HOME=$PWD/../home moonreel check scene.lua").passes();
    project.run("check scene.lua").fails(1, &["outside the scene's project"]);
}

#[test]
fn a_refusal_returns_as_luas_own_failures_do_and_is_told() {
    let project = Project::new(
        "for _, try in ipairs { io.open, os.remove } do
           local result, message, number = try('../a.txt')
           assert(result == nil and message:find('--root', 1, true) and number == 13)
         end
         local result, message, number = io.open('absent.txt')
         assert(result == nil and message == 'absent.txt: No such file or directory' and number == 2, message)
         assert(not pcall(require, '../a'))",
    );
    project.run("check scene.lua").fails(0, &["scene.lua:2: warning: cannot read ../a.txt"]);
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
fn a_test_cannot_lend_a_scene_a_place_to_read_or_write() {
    let project = Project::new("");
    project.write("../other/scene.lua", "assert(io.open('made.txt', 'w'))");
    project.write("a_test.lua", "it('opens', function() scene.open('../other/scene.lua') end)");
    project.run("test").fails(1, &["cannot read", "outside the scene's project"]);
    project.write("../.moonreel/mark", "");
    project.run("test").fails(1, &["cannot write", "outside the scene's folder"]);
}

#[test]
#[cfg(unix)]
fn links_lead_nowhere_that_names_cannot() {
    use std::os::unix::fs::symlink;
    let project = Project::new("assert(io.open('link', 'w'))");
    symlink("../not-yet-there", project.path("link")).unwrap();
    project.run("check scene.lua").fails(1, &["cannot write"]);
    project.write("../not-yet-there", "return 1");
    project.write("read.lua", "dofile('link')");
    project.run("check read.lua").fails(1, &["outside the scene's project"]);
    project.run("check read.lua --root . --trust").fails(1, &["outside --root"]);
    project.run("check read.lua --root ..").passes();

    symlink("project/read.lua", project.path("../inward")).unwrap();
    project.write("remove.lua", "assert(os.remove('../inward'))");
    project.run("check remove.lua").fails(1, &["outside the scene's folder"]);
}

#[test]
fn every_way_to_read_stays_in_the_project_and_so_do_files_that_files_name() {
    let project = Project::new("");
    project.write("make.lua", "image.new(2, 2):save('../out.png')");
    project.run("check make.lua --trust").passes();
    project.write("../out.lua", "");
    project.write("../out.mtl", "newmtl a\nKd 1 0 0\n");
    project.write("a.obj", "mtllib ../out.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    project.write("a.json", r#"{"frames":[{"frame":{"x":0,"y":0,"w":1,"h":1}}],"meta":{"image":"../out.png"}}"#);
    project.write("a.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><image href="../out.png"/></svg>"#);
    for code in [
        "image.load('../out.png')",
        "draw.image { '../out.png' }",
        "io.lines('../out.lua')",
        "require('../out')",
        "assert(loadfile('../out.lua'))",
        "asset.load('a.obj')",
        "sheet.load('a.json')",
        "draw.svg { 'a.svg' }",
    ] {
        project.write("scene.lua", code);
        project.run("check scene.lua --root ..").passes();
        project.run("check scene.lua --allow-missing").fails(1, &["scene.lua:1:", "--root", ".moonreel"]);
        project.run("check scene.lua --root . --trust").fails(1, &["scene.lua:1:", "outside --root"]);
    }
    project.write("scene.lua", "");
    project.run("render scene.lua -o ../frame.png --root .").fails(1, &["outside --root"]);
    project.run("run scene.lua --stats ../stats.json --root .").fails(1, &["outside --root"]);
}
