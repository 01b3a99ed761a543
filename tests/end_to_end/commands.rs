//! The command as a user runs it, against `taprig virtual-rig` in another process, in real time.

use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use taprig::run::{Ending, Run};

use crate::device::Device;
use crate::support::garden;

fn taprig(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_taprig"));
    command.current_dir(folder).args(arguments.split(' ')).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn result_of(folder: &Path, arguments: &str) -> Value {
    let output = taprig(folder, arguments).arg("--json").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[track_caller]
fn assert_failed(output: &Output, code: i32, words: &[&str]) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

#[track_caller]
fn ending_of(run: &Path) -> Ending {
    assert!(run.join("report.html").exists());
    Run::open(run).unwrap().ending.unwrap()
}

#[test]
fn with_only_a_rig_file_it_calibrates_explores_resumes_and_fails_safely() {
    let (folder, (app, _)) = (tempfile::tempdir().unwrap(), garden());
    let folder = folder.path();
    let mut device = Device::start(folder, &["--seed", "3", "--app", app.path().to_str().unwrap()]);
    assert_failed(&taprig(folder, "explore --out early").output().unwrap(), 2, &["taprig calibrate"]);
    assert!(result_of(folder, "calibrate")["error_mm"]["p95"].as_f64().unwrap() < 1.0);

    assert_eq!(result_of(folder, "explore --actions 6 --out run")["actions"], 6);
    assert_failed(&taprig(folder, "explore --out run").output().unwrap(), 2, &["never overwritten"]);
    let resumed = result_of(folder, "explore --actions 14 --out run --resume");
    assert!(resumed["actions"] == 14 && resumed["screens"].as_u64().unwrap() >= 3, "{resumed}");
    assert!(device.ask("truth")["phone"]["screens_reached"].as_array().unwrap().len() >= 3);

    let explorer = taprig(folder, "explore --out interrupted").spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(60);
    while device.ask("truth")["stylus_lifted"] == true {
        assert!(Instant::now() < deadline, "the stylus never came down");
        thread::sleep(Duration::from_millis(10));
    }
    kill_process(Pid::from_child(&explorer), Signal::INT).unwrap();
    assert_failed(&explorer.wait_with_output().unwrap(), 130, &["lifted"]);
    assert_eq!(ending_of(&folder.join("interrupted")), Ending::Interrupted);
    assert_eq!(device.ask("truth")["stylus_lifted"], true);

    for (fault, words) in [("screen-off", ["dark", "Wake"]), ("dead-camera", ["camera", "Check"])] {
        device.ask(fault);
        assert_failed(&taprig(folder, &format!("explore --out {fault}")).output().unwrap(), 3, &words);
        assert!(matches!(ending_of(&folder.join(fault)), Ending::RigFailed(_)));
    }
    let truth = device.stop();
    assert!(truth["stylus_lifted"] == true && truth["glass_damaged"] == false && truth["dragged"] == false);
}

#[test]
fn a_missing_file_a_typo_and_a_missing_port_name_their_remedy() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let explore = || taprig(folder, "explore --out run").output().unwrap();
    assert_failed(&explore(), 2, &["rig.toml", "taprig init"]);

    // A stopped virtual rig leaves a rig.toml whose port is gone.
    let device = Device::start(folder, &["--app", "none"]);
    let rig =
        fs::read_to_string(folder.join("rig.toml")).unwrap().replace(device.address("port"), "unplugged");
    device.stop();
    fs::write(folder.join("rig.toml"), rig.replace("centre =", "center =")).unwrap();
    assert_failed(&explore(), 2, &["line", "`center`", "`centre`"]);
    assert!(!folder.join("run").exists());

    fs::write(folder.join("rig.toml"), rig).unwrap();
    assert_failed(&explore(), 3, &["no serial port at unplugged", "Plug the machine in"]);
    assert!(matches!(ending_of(&folder.join("run")), Ending::RigFailed(_)));
}
