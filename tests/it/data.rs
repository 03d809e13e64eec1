//! Large data files, as `asset.load` reads them.

use crate::project::Project;

/// Rows of about 50 bytes.
fn table_of(rows: usize) -> String {
    let row = |index: usize| format!("{index},\"Town {index}, north\",2020-01-31,{}.25,{}\n", index % 977, index % 7);
    format!("id,town,day,size,rank\n{}", (1..=rows).map(row).collect::<String>())
}

#[test]
fn a_csv_file_of_25_mb_fits_the_default_memory_and_takes_none_of_the_scripts_time() {
    let project = Project::new("local rows = asset.load 'big.csv' print(#rows, rows[#rows].town, rows[978].size)");
    let text = table_of(540_000);
    assert!(text.len() > 25_000_000);
    project.write("big.csv", text);
    let ran = project.run("check scene.lua --frames 0-0 --timeout 0.25").passes();
    assert!(ran.stdout.starts_with("540000\tTown 540000, north\t1.25\n"), "{}", ran.stdout);
}

#[test]
fn data_that_does_not_fit_is_refused_by_name_and_leaves_the_memory_free() {
    let project = Project::new(
        "print(select(2, pcall(asset.load, stage.args.file)))
        print(#('x'):rep(4 << 20))",
    );
    project.write("rows.csv", table_of(100_000));
    project.write("lists.json", format!("[{}[]]", "[],".repeat(1_000_000)));
    project.write("long.txt", vec![b'x'; 20 << 20]);
    for file in ["rows.csv", "lists.json", "long.txt"] {
        let ran = project.run(&format!("check scene.lua --frames 0-0 --memory 16 --set file={file}")).passes();
        let message = format!("cannot load {file}: not enough memory: the scene may use 16 MiB");
        assert!(ran.stdout.contains(&message) && ran.stdout.contains("\n4194304\n"), "{}", ran.stdout);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn json_of_12_mb_stays_within_a_limit_of_64_mib() {
    // The process has a few stacks of its own beside the scene's memory. A tree of the whole file would take 400 MB.
    const MOST_KIB: u32 = 300_000;
    let project = Project::new("print(#asset.load 'big.json')");
    let line = format!("ulimit -d {MOST_KIB} && moonreel check scene.lua --frames 0-0 --memory 64 --threads 1");
    let run = || project.shell(&line);
    project.write("big.json", format!("[{}0]", "{\"x\":1},".repeat(1_500_000)));
    run().fails(1, &["scene.lua:1:", "cannot load big.json: not enough memory"]);
    project.write("big.json", format!("[{}0]", "12345.678,".repeat(1_200_000)));
    assert!(run().passes().stdout.starts_with("1200001\n"));
}

#[test]
fn a_long_sound_is_not_read_to_be_loaded() {
    const BYTES: u32 = 3600 * 48_000 * 4;
    let project = Project::new("print(asset.load('hour.wav').duration)");
    let stereo = hound::WavSpec {
        channels: 2,
        sample_rate: 48_000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut header = stereo.into_header_for_infinite_file();
    let length = header.len() as u32;
    header[4..8].copy_from_slice(&(length + BYTES - 8).to_le_bytes());
    header[length as usize - 4..].copy_from_slice(&BYTES.to_le_bytes());
    project.write("hour.wav", header);
    // The rest is a hole, which reads as silence and takes no room on the disk.
    let file = std::fs::File::options().write(true).open(project.path("hour.wav")).unwrap();
    file.set_len((length + BYTES).into()).unwrap();
    assert!(project.run("check scene.lua --frames 0-0 --memory 64").passes().stdout.starts_with("3600.0\n"));
}
