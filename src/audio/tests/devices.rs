//! The speaker on devices that the tests set up. It runs in a process of its own, whose environment names the device.

use std::io::Read;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use super::*;

const NO_DEVICE: &str = "audio::tests::devices::with_no_device_there_is_one_notice";

/// Plays half a second under an ALSA configuration. Gives the notices, and the file `heard` if it was written.
fn play_under(configuration: &str) -> (String, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("test.conf"), configuration).unwrap();
    let mut command = crate::test_support::rerun(NO_DEVICE);
    command.current_dir(&folder).env("ALSA_CONFIG_PATH", "test.conf").env("JACK_NO_START_SERVER", "1");
    let output = command.env("PULSE_SERVER", folder.path().join("absent")).output().unwrap();
    assert!(output.status.success());
    (String::from_utf8(output.stderr).unwrap(), std::fs::read(folder.path().join("heard")).ok())
}

#[test]
fn with_no_device_there_is_one_notice() {
    if std::env::var_os("ALSA_CONFIG_PATH").is_some_and(|path| path == "test.conf") {
        let (mut speaker, cues) = (Speaker::default(), [cue(vec![0.25; 48_000])]);
        assert_eq!(speaker.follow(&[], 0.0, true).or(speaker.follow(&cues, 0.0, false)), None);
        assert!(!Path::new("heard").exists());
        for frame in 0..30 {
            speaker.follow(&cues, f64::from(frame) / 60.0, true).inspect(|notice| eprintln!("{notice}"));
            std::thread::sleep(Duration::from_millis(16));
        }
        return;
    }
    assert_eq!(play_under("").0, "no audio device was found: playing without sound\n");
}

#[test_with::file(/usr/share/alsa/alsa.conf)]
#[test]
fn the_speaker_plays_through_alsa() {
    let (notices, heard) = play_under("pcm.!default { type file; slave.pcm { type null }; file heard; format raw }");
    assert_eq!(notices, "");
    assert!(heard.unwrap().chunks(4).filter(|sample| *sample == 0.25_f32.to_ne_bytes()).count() > 1000);
}

/// A program that ends with the test.
struct Running(Child);

impl Running {
    /// `folder` holds the socket and the settings of the test's own sound server.
    fn start(command: &mut Command, folder: &Path) -> Self {
        command.current_dir(folder).env("HOME", folder).env("XDG_RUNTIME_DIR", folder).env_remove("XDG_CONFIG_HOME");
        command.env_remove("DISPLAY").env_remove("DBUS_SESSION_BUS_ADDRESS");
        command.env("PULSE_SERVER", folder.join("socket")).env("ALSA_CONFIG_PATH", "absent.conf");
        command.env("JACK_NO_START_SERVER", "1").stdout(Stdio::piped()).stderr(Stdio::null());
        Self(command.spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test_with::executable(pulseaudio, parec)]
#[test]
fn sound_comes_back_when_its_server_restarts() {
    const NAME: &str = "audio::tests::devices::sound_comes_back_when_its_server_restarts";
    const PATIENCE: Duration = Duration::from_secs(60);
    if std::env::var_os("ALSA_CONFIG_PATH").is_some_and(|path| path == "absent.conf") {
        let (mut speaker, began) = (Speaker::default(), Instant::now());
        let cues = [Cue { loops: None, ..cue(vec![0.25; 48_000]) }];
        while began.elapsed() < 2 * PATIENCE {
            speaker.follow(&cues, began.elapsed().as_secs_f64(), true);
            std::thread::sleep(Duration::from_millis(16));
        }
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let is_heard = || {
        let options = ["--device=nowhere.monitor", "--latency-msec=20", "--format=s16le", "--rate=48000"];
        let mut recorder = Running::start(Command::new("parec").args(options), folder);
        let mut half_second = Vec::new();
        recorder.0.stdout.take().unwrap().take(96_000).read_to_end(&mut half_second).unwrap();
        let samples = half_second.as_chunks().0.iter().map(|&bytes| i16::from_le_bytes(bytes));
        samples.filter(|sample| sample.abs_diff(8192) <= 1).count() > 1000
    };
    // It starts before the first server does.
    let _speaker = Running::start(&mut crate::test_support::rerun(NAME), folder);
    for start in ["first", "second"] {
        let mut server = Command::new("pulseaudio");
        server.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm"]);
        server.arg(format!("--load=module-native-protocol-unix socket={}/socket auth-anonymous=1", folder.display()));
        let _server = Running::start(server.arg("--load=module-null-sink sink_name=nowhere rate=48000"), folder);
        let began = Instant::now();
        while !is_heard() {
            assert!(began.elapsed() < PATIENCE, "nothing is heard after the server's {start} start");
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}
