//! `taprig init`, `jog` and `doctor` against `taprig virtual-rig`, over its serial port and its stream.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use taprig::config::RigConfig;
use tempfile::tempdir;

use crate::device::Device;

/// Runs in `folder`, which also stands in for the host's `/`.
fn start(folder: &Path, arguments: &[&str], input: &str) -> Child {
    let root: &[&str] = if arguments[0] == "jog" { &[] } else { &["--system-root", "."] };
    let mut command = Command::new(env!("CARGO_BIN_EXE_taprig"));
    command.args(arguments).args(root).arg("--json").current_dir(folder);
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
    child
}

/// The result, or the messages if there is none, of a command that must exit with `code`.
fn run(folder: &Path, arguments: &[&str], input: &str, code: i32) -> Value {
    let output = start(folder, arguments, input).wait_with_output().unwrap();
    let result =
        serde_json::from_slice(&output.stdout).unwrap_or(String::from_utf8_lossy(&output.stderr).into());
    assert_eq!(output.status.code(), Some(code), "{result:#}");
    result
}

fn check<'a>(examination: &'a Value, topic: &str) -> &'a Value {
    examination["checks"].as_array().unwrap().iter().find(|check| check["topic"] == topic).unwrap()
}

#[test]
fn a_new_rig_goes_from_nothing_to_a_proven_touch() {
    let (rig_folder, home) = (tempdir().unwrap(), tempdir().unwrap());
    let (mut device, home) = (Device::start(rig_folder.path(), &["--app", "none"]), home.path());
    let answers = format!("{}\ngrbl\n{}\nios\n", device.address("port"), device.address("camera"));
    assert_eq!(run(home, &["init"], &answers, 0)["machine"]["kind"], "grbl");
    assert!(run(home, &["init"], "", 2).as_str().unwrap().contains("--force"));

    // A person would see the tip touch. This one reads the height from the simulator's own file.
    let floor = RigConfig::load(Path::new(device.address("rig"))).unwrap().machine.floor.unwrap();
    let descent = format!("z {}\n", (floor + 1.2) / 8.0).repeat(8);
    let places = run(home, &["jog"], &format!("go centre\nx -2\nset centre\n{descent}set floor"), 0);
    assert_eq!(places["centre"], json!([108.0, 0.0]));
    assert!((places["floor"].as_f64().unwrap() - floor).abs() < 0.02);
    assert!(fs::read_to_string(home.join("rig.toml")).unwrap().contains("# The lowest Z allowed"));

    // Setting the floor marked the note.
    device.ask("notes");
    let examination = run(home, &["doctor", "--bundle", "bug.zip", "--frame", "view.jpg"], "", 0);
    for topic in ["link", "focus", "arm_in_view", "travel", "stylus_contact"] {
        assert_eq!(check(&examination, topic)["status"], "passed", "{examination:#}");
    }
    assert!(home.join("bug.zip").exists() && image::open(home.join("view.jpg")).unwrap().width() == 1920);
    let truth = device.stop();
    assert_eq!([&truth["stylus_lifted"], &truth["dragged"], &truth["glass_damaged"]], [true, false, false]);
}

#[test]
fn a_jog_that_is_refused_or_interrupted_at_the_glass_ends_lifted() {
    let folder = tempdir().unwrap();
    let mut device = Device::start(folder.path(), &["--app", "none"]);
    let down = format!("go centre\n{}", "z -1\n".repeat(5));
    let refusal = run(folder.path(), &["jog"], &format!("{down}z -9\nz -1\n"), 2);
    assert!(refusal.as_str().unwrap().contains("at most 1 mm down"));

    let mut jog = start(folder.path(), &["jog"], &down);
    let mut messages = BufReader::new(jog.stderr.take().unwrap()).lines();
    assert!(messages.any(|line| line.unwrap().ends_with("Z-5.00")));
    let _open_input = jog.stdin.take();
    kill_process(Pid::from_child(&jog), Signal::INT).unwrap();
    assert_eq!(jog.wait().unwrap().code(), Some(130));
    let truth = device.ask("truth");
    assert_eq!([&truth["stylus_lifted"], &truth["dragged"], &truth["glass_damaged"]], [true, false, false]);
}

#[test]
fn the_doctor_names_both_missing_devices() {
    let folder = tempdir().unwrap();
    let flags = [
        "init",
        "--no-probe",
        "--machine",
        "uarm",
        "--port",
        "no/port",
        "--camera",
        "no/camera",
        "--os",
        "ios",
    ];
    run(folder.path(), &flags, "", 0);
    let examination = run(folder.path(), &["doctor"], "", 3);
    for topic in ["link", "camera"] {
        assert!(check(&examination, topic)["remedy"].as_str().unwrap().contains("taprig init"));
    }
    assert_eq!(check(&examination, "travel")["status"], "skipped");
}
