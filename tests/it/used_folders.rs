//! `asset.use`.

use crate::project::Project;

/// A project whose scene, `ad/scene.lua`, uses `brand` and then `common`.
fn branded(scene: &str) -> Project {
    let project = Project::new("");
    project.write(".moonreel/mark", "");
    project.write("brand/a.txt", "brand");
    project.write("common/a.txt", "common");
    project.write("ad/scene.lua", format!("asset.use '../brand' asset.use '../common'\n{scene}"));
    project
}

#[track_caller]
fn prints(project: &Project, expected: &str) {
    assert_eq!(project.run("check ad/scene.lua").passes().stdout.lines().next(), Some(expected));
}

#[test]
fn files_are_looked_for_beside_the_scene_and_then_in_order() {
    let project = branded("print(asset.load 'a.txt', io.open('b.txt'):read 'a', asset.load 'c.txt')");
    project.write("common/b.txt", "common");
    project.write("brand/c.txt", "brand");
    project.write("ad/c.txt", "own");
    prints(&project, "brand\tcommon\town");
}

#[test]
fn modules_are_looked_for_in_the_same_order() {
    let project = branded("print((require 'colors'), (require 'fonts'))");
    project.write("brand/colors.lua", "return 'brand'");
    project.write("brand/fonts.lua", "return 'brand'");
    project.write("ad/fonts/init.lua", "return 'own'");
    prints(&project, "brand\town");
}

#[test]
fn extensions_are_found_even_if_their_kind_was_used_before() {
    let project = branded("");
    let scene = "layers.objects:rect {}:to(1, { x = 1 }, { ease = 'linear' }) asset.use '../brand'
        print(layers.objects:logo { filters = { { 'soft' } } }:owner(), Ease.snap(0))";
    project.write("ad/scene.lua", scene);
    project.write("brand/shapes/logo.lua", "return { draw = function() end, owner = function() return 'brand' end }");
    project.write("brand/filters/soft.lua", "return function() return { { 'blur', 1 } } end");
    project.write("brand/eases/snap.lua", "return function() return 1 end");
    project.write("ad/eases/snap.lua", "return function() return 2 end");
    prints(&project, "brand\t2");
}

#[test]
fn an_error_names_the_file_that_was_found() {
    let project = branded("draw.logo {}");
    project.write("brand/shapes/logo.lua", "return function()\nerror('broken') end");
    project.run("check ad/scene.lua").fails(1, &["brand/shapes/logo.lua:2: broken"]);
}

#[test]
fn a_file_refers_to_those_beside_it() {
    let project = branded("asset.load 'logo.obj' print 'loaded'");
    project.write("brand/logo.obj", "mtllib logo.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    project.write("brand/logo.mtl", "newmtl a\n");
    project.write("ad/logo.mtl", "newmtl a\nmap_Kd absent.png\n");
    prints(&project, "loaded");
}

#[test]
fn a_scene_in_a_clip_is_found_there_and_has_its_own_folder() {
    let project = branded("layers.objects:scene { 'sting.lua' }");
    project.write("ad/a.txt", "own");
    project.write("common/b.txt", "common");
    project.write("brand/sting.lua", "stage { duration = 1 } print(asset.load 'a.txt', (io.open 'b.txt'))");
    prints(&project, "brand\tnil");
}

#[test]
fn writing_stays_in_the_scenes_folder() {
    let project = branded(
        "local before = asset.load 'a.txt'
        io.open('a.txt', 'w'):write('own'):close()
        local after = asset.load 'a.txt'
        os.remove 'a.txt'
        print(before, after, (os.remove 'a.txt'), asset.load 'a.txt')",
    );
    prints(&project, "brand\town\tnil\tbrand");
    assert_eq!(project.read("brand/a.txt"), b"brand");
}

#[test]
fn the_folder_has_to_lie_in_the_project() {
    let project = branded("asset.use(stage.args.folder)");
    project.write("../outside/a.txt", "");
    let fails = |folder, cause| project.run(&format!("check ad/scene.lua --set folder={folder}")).fails(1, &[cause]);
    fails("../../outside", "outside the scene's project");
    fails("../.moonreel", "hidden");
    fails("../absent", "no such folder");
    fails("../brand/a.txt", "no such folder");
}

#[cfg(unix)]
#[test]
fn a_link_in_the_folder_leads_no_further_than_a_name() {
    let project = branded("asset.load 'b.txt'");
    project.write("../outside.txt", "");
    std::os::unix::fs::symlink(project.path("../outside.txt"), project.path("brand/b.txt")).unwrap();
    project.run("check ad/scene.lua").fails(1, &["outside the scene's project"]);
}
