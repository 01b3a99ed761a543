//! `taprig virtual-rig`, as its clients meet it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use serialport::SerialPort;
use tempfile::tempdir;

use crate::device::Device;

const PATIENCE: Duration = Duration::from_secs(60);

/// A GRBL client that has seen the banner.
struct Terminal(BufReader<Box<dyn SerialPort>>);

impl Terminal {
    fn open(device: &Device) -> Self {
        let port = serialport::new(device.address("port"), 115_200).timeout(PATIENCE).open().unwrap();
        let mut terminal = Self(BufReader::new(port));
        while !terminal.line().starts_with("Grbl 1.1h") {}
        terminal
    }

    fn line(&mut self) -> String {
        self.0.by_ref().lines().next().unwrap().unwrap()
    }

    fn ask(&mut self, text: &str) -> String {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
        self.line()
    }
}

fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "it never happened");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[test]
fn a_client_leaves_a_mark_and_the_operator_opens_the_app() {
    let folder = tempdir().unwrap();
    let mut device = Device::start(folder.path(), &["--seed", "3"]);
    let mut terminal = Terminal::open(&device);
    for line in ["G0X110\n", "G1Z-5.6F3000\n", "G4P0.1\n", "G1Z0\n", "G4P0\n"] {
        assert_eq!(terminal.ask(line), "ok");
    }
    eventually(|| device.ask("truth")["phone"]["marks"] == 1);
    assert_eq!(device.ask("truth")["phone"]["in_app"], false);
    drop(terminal);
    eventually(|| device.ask("truth")["phone"]["in_app"] == true);

    let status = Terminal::open(&device).ask("?");
    assert!(status.starts_with("<Idle|MPos:0.000,0.000,0.000"), "the next client reboots it: {status}");
    let truth = device.stop();
    assert_eq!((&truth["touches"][0]["registered"], &truth["stylus_lifted"]), (&true.into(), &true.into()));
}

#[test]
fn a_pulled_cable_takes_the_port_away_until_it_is_repaired() {
    let folder = tempdir().unwrap();
    let mut device = Device::start(folder.path(), &["--app", "none"]);
    let mut terminal = Terminal::open(&device);
    device.ask("pulled-cable");
    eventually(|| !Path::new(device.address("port")).exists());
    assert!(!matches!(terminal.0.read(&mut [0]), Ok(1)));
    device.ask("repair");
    eventually(|| Path::new(device.address("port")).exists());
    assert_eq!(Terminal::open(&device).ask("G21\n"), "ok");
}

#[test]
fn the_stream_carries_full_frames() {
    let folder = tempdir().unwrap();
    let device = Device::start(folder.path(), &["--app", "none"]);
    let request =
        ureq::get(device.address("camera")).config().proxy(None).timeout_global(Some(PATIENCE)).build();
    let mut stream = BufReader::new(request.call().unwrap().into_body().into_reader());
    let header: Vec<_> =
        stream.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
    let mut jpeg = vec![0; header[2].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
    stream.read_exact(&mut jpeg).unwrap();
    assert_eq!(image::load_from_memory(&jpeg).unwrap().into_rgb8().dimensions(), (1920, 1080));
}

#[test]
fn it_replaces_its_own_rig_file_and_no_other() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("rig.toml");
    for machine in ["grbl", "dobot"] {
        Device::start(folder.path(), &["--app", "none", "--machine", machine]).stop();
        assert!(fs::read_to_string(&path).unwrap().contains(&format!("kind = \"{machine}\"")));
    }
    fs::write(&path, "# mine").unwrap();
    let refusal =
        Command::new(env!("CARGO_BIN_EXE_taprig")).arg("virtual-rig").current_dir(&folder).output().unwrap();
    assert_eq!(refusal.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&refusal.stderr).contains("--out"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "# mine");
}
