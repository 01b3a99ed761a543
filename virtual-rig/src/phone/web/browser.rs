//! The Chromium process, and DevTools messages to and from it.
//!
//! Messages go over pipes, not a port: nothing else on the machine can connect, and Chromium exits
//! when the pipes close, so it cannot outlive us however we end.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::phone::geometry::PIXELS_PER_POINT;
use crate::phone::{PhoneError, Shell};

const PROGRAMS: [&str; 6] = [
    "chromium-headless-shell",
    "chrome-headless-shell",
    "chromium",
    "/snap/bin/chromium",
    "chromium-browser",
    "google-chrome",
];
/// Chromium reads messages from descriptor 3 and writes to 4.
const REDIRECT: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >/dev/null"#;
const FLAGS: &str = "--headless --remote-debugging-pipe --no-first-run --no-proxy-server --mute-audio \
    --disable-gpu --disable-quic --disable-sync --disable-background-networking --disable-component-update \
    --disable-dev-shm-usage --disable-breakpad --disable-smooth-scrolling --disable-lcd-text --hide-scrollbars \
    --disable-back-forward-cache --disable-checker-imaging --font-render-hinting=none --touch-events=enabled \
    --force-webrtc-ip-handling-policy=disable_non_proxied_udp \
    --disable-features=ResamplingScrollEvents,OverscrollHistoryNavigation,PaintHolding";
const LOOPBACK: [&str; 4] = ["127.0.0.1", "::1", "localhost", "*.localhost"];
const EXIT_DEADLINE: Duration = Duration::from_secs(5);

/// Why a request got no answer.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Unanswered {
    #[error("it refused a request: {0}")]
    Refused(String),
    #[error("it did not answer in time")]
    TimedOut,
    #[error("it exited{0}")]
    Exited(String),
    #[error("the page crashed")]
    PageCrashed,
    #[error("the page is waiting on a dialog")]
    DialogOpen,
}

pub struct Browser {
    child: Child,
    requests: Option<ChildStdin>,
    messages: Receiver<Value>,
    last_id: u64,
    last_complaint: Arc<Mutex<String>>,
    _settings: TempDir,
}

impl Browser {
    /// Starts a browser that can reach loopback and `host`, and nothing else.
    pub fn launch(shell: Shell, host: &str) -> Result<Self, PhoneError> {
        let program = find_program().ok_or(PhoneError::NoBrowser)?;
        Self::spawn(&program, shell, host).map_err(|error| PhoneError::Browser(error.to_string()))
    }

    fn spawn(program: &Path, shell: Shell, host: &str) -> std::io::Result<Self> {
        let settings = tempfile::Builder::new().prefix("taprig-browser").tempdir()?;
        let fonts = settings.path().join("fonts.conf");
        std::fs::write(&fonts, font_aliases(shell))?;
        let is_root = fonts.metadata()?.uid() == 0;
        let allowed: String =
            LOOPBACK.iter().chain([&host]).map(|name| format!(", EXCLUDE {name}")).collect();
        let mut child = Command::new("sh")
            .args(["-c", REDIRECT])
            .arg(program)
            .args(FLAGS.split_whitespace())
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--host-resolver-rules=MAP * ~NOTFOUND{allowed}"))
            .arg(format!("--force-device-scale-factor={PIXELS_PER_POINT}"))
            .arg(format!("--touch-slop-distance={}", crate::phone::finger::slop(shell).floor()))
            .env("FONTCONFIG_FILE", fonts)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            // Ctrl-C is for us: the rig must be able to finish in order.
            .process_group(0)
            .spawn()?;

        let (sender, messages) = channel();
        read_in_background(child.stdout.take(), b'\0', move |text| {
            if let Ok(message) = serde_json::from_slice(text) {
                _ = sender.send(message);
            }
        });
        let last_complaint = Arc::new(Mutex::new(String::new()));
        let complaint = last_complaint.clone();
        read_in_background(child.stderr.take(), b'\n', move |line| {
            if let Ok(mut complaint) = complaint.lock() {
                *complaint = format!(", last saying {:?}", String::from_utf8_lossy(line));
            }
        });
        Ok(Self {
            requests: child.stdin.take(),
            child,
            messages,
            last_id: 0,
            last_complaint,
            _settings: settings,
        })
    }

    /// Sends a request, to a tab's session or to the browser itself, and returns its id.
    pub fn send(&mut self, session: Option<&str>, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let mut request = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = session {
            request["sessionId"] = session.into();
        }
        if let Some(pipe) = &mut self.requests {
            // A closed pipe is reported by `receive`.
            _ = pipe.write_all(format!("{request}\0").as_bytes());
        }
        self.last_id
    }

    /// The next answer or event.
    pub fn receive(&mut self, deadline: Instant) -> Result<Value, Unanswered> {
        self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|error| {
            match error {
                RecvTimeoutError::Timeout => Unanswered::TimedOut,
                RecvTimeoutError::Disconnected => Unanswered::Exited(
                    self.last_complaint.lock().map(|text| text.clone()).unwrap_or_default(),
                ),
            }
        })
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.requests = None;
        let deadline = Instant::now() + EXIT_DEADLINE;
        while self.receive(deadline).is_ok() {}
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn find_program() -> Option<PathBuf> {
    if let Some(chosen) = std::env::var_os("TAPRIG_CHROMIUM").filter(|path| !path.is_empty()) {
        return Some(chosen.into());
    }
    let path = std::env::var_os("PATH")?;
    let places = |name| std::env::split_paths(&path).map(move |folder| folder.join(name));
    PROGRAMS.into_iter().flat_map(places).find(|program| program.is_file())
}

fn read_in_background(
    pipe: Option<impl Read + Send + 'static>,
    separator: u8,
    mut take: impl FnMut(&[u8]) + Send + 'static,
) {
    let Some(pipe) = pipe else { return };
    std::thread::spawn(move || {
        BufReader::with_capacity(1 << 16, pipe)
            .split(separator)
            .map_while(Result::ok)
            .for_each(|piece| take(&piece));
    });
}

/// A fontconfig file that gives the phone's system fonts a stand-in.
fn font_aliases(shell: Shell) -> String {
    let apple = ["-apple-system", "SF UI Text", "SF Pro Text", "Helvetica Neue", "Helvetica"];
    let names = ["sans", "sans-serif", "system-ui", "Arial"].iter().chain(shell.pick(&apple[..], &[]));
    let alias = |name| {
        format!(
            r#"<match><test name="family" qual="first"><string>{name}</string></test><edit name="family" mode="prepend" binding="strong"><string>{}</string></edit></match>"#,
            shell.pick("Inter", "Roboto")
        )
    };
    let aliases: String = names.map(alias).collect();
    format!(
        r#"<fontconfig>{aliases}<include ignore_missing="yes">/etc/fonts/fonts.conf</include></fontconfig>"#
    )
}

/// Whether any thread of a process is running or waiting for a core. False where there is no `/proc`.
pub fn is_working(process: u64) -> bool {
    let threads = std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    threads
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("stat")).ok())
        .any(|stat| stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with(['R', 'D'])))
}
