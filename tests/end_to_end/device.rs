//! `taprig virtual-rig` in a process of its own, for tests that need a device.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

pub struct Device {
    process: Child,
    results: Lines<BufReader<ChildStdout>>,
    /// The line that announced it: `rig`, `port` and `camera`.
    addresses: Value,
}

impl Device {
    /// Returns once `folder/rig.toml` is ready.
    pub fn start(folder: &Path, arguments: &[&str]) -> Self {
        let mut process = Command::new(env!("CARGO_BIN_EXE_taprig"))
            .args(["virtual-rig", "--json", "--out"])
            .arg(folder)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("taprig starts");
        let results = BufReader::new(process.stdout.take().expect("it is piped")).lines();
        let mut device = Self { process, results, addresses: Value::Null };
        device.addresses = device.next_result();
        device
    }

    pub fn address(&self, key: &str) -> &str {
        self.addresses[key].as_str().expect("it was announced")
    }

    /// Makes a request, and gives the truth after it.
    pub fn ask(&mut self, request: &str) -> Value {
        writeln!(self.process.stdin.as_ref().expect("it is open"), "{request}").expect("the rig is running");
        self.next_result()
    }

    /// Closes its input, sends SIGTERM, and gives its last truth.
    pub fn stop(mut self) -> Value {
        self.process.stdin = None;
        self.terminate();
        let truth = self.next_result();
        assert!(self.process.wait().expect("it was started").success());
        truth
    }

    fn terminate(&mut self) {
        if matches!(self.process.try_wait(), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        }
    }

    fn next_result(&mut self) -> Value {
        let line = self.results.next().expect("the rig is running").expect("it prints text");
        serde_json::from_str(&line).expect("it prints JSON")
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.terminate();
        let _ = self.process.wait();
    }
}
