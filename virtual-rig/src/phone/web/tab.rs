//! The browser's one tab: requests to it, and the events that come between their answers.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use base64::prelude::*;
use serde_json::{Value, json};

use super::browser::{Browser, Unanswered, is_working};
use super::demo;
use crate::phone::app::Dialog;

/// Generous, so that a starved browser is not taken for a frozen app.
const ANSWER_DEADLINE: Duration = Duration::from_secs(60);
/// A request that takes longer is taken for a long poll, and no longer holds the clock.
const REQUEST_PATIENCE: Duration = Duration::from_secs(5);
/// Work that takes longer is taken to be endless, and no longer holds the clock.
const WORK_PATIENCE: Duration = Duration::from_secs(60);
const LOOK_INTERVAL: Duration = Duration::from_millis(3);
/// Work passes between processes, so one look may find them all asleep.
const QUIET_LOOKS: u32 = 3;

pub struct Tab {
    browser: Browser,
    target: Value,
    session: String,
    /// When each unfinished request began.
    requests: HashMap<String, Instant>,
    /// A request has begun or ended since [`Tab::finish_work`].
    pub network_used: bool,
    works_endlessly: bool,
    /// While one is open, the page answers nothing.
    pub dialog: Option<Dialog>,
}

impl Tab {
    pub fn new(browser: Browser) -> Self {
        Self {
            browser,
            target: Value::Null,
            session: String::new(),
            requests: HashMap::new(),
            network_used: false,
            works_endlessly: false,
            dialog: None,
        }
    }

    /// Replaces the page, in whatever state it is, with a blank one. Cookies and storage stay.
    pub fn renew(&mut self) -> Result<(), Unanswered> {
        self.session.clear();
        self.requests.clear();
        (self.dialog, self.works_endlessly) = (None, false);
        if !self.target.is_null() {
            self.browser.send(None, "Target.closeTarget", json!({"targetId": self.target}));
        }
        self.browser.send(None, "Browser.setDownloadBehavior", json!({"behavior": "deny"}));
        self.target =
            self.call_browser("Target.createTarget", json!({"url": "about:blank"}))?["targetId"].take();
        let attached =
            self.call_browser("Target.attachToTarget", json!({"targetId": self.target, "flatten": true}))?;
        self.session = attached["sessionId"].as_str().unwrap_or_default().to_owned();
        self.send("Page.enable", json!({}));
        self.send("Inspector.enable", json!({}));
        self.send("Network.enable", json!({"maxTotalBufferSize": 1, "maxResourceBufferSize": 1}));
        self.send("Fetch.enable", json!({"patterns": [{"urlPattern": format!("{}*", demo::URL)}]}));
        Ok(())
    }

    /// Sends a request whose answer does not matter.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.browser.send(Some(&self.session), method, params)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, Unanswered> {
        if self.dialog.is_some() {
            return Err(Unanswered::DialogOpen);
        }
        let id = self.send(method, params);
        self.answer_to(id)
    }

    /// Calls one of the functions that `script/main.js` offers.
    pub fn ask(&mut self, function: &str, argument: Value) -> Result<Value, Unanswered> {
        let expression = format!("window.__shell.{function}({argument})");
        let request = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        let mut answer = self.call("Runtime.evaluate", request)?;
        match answer.get("exceptionDetails") {
            Some(details) => Err(Unanswered::Refused(details["exception"]["description"].to_string())),
            None => Ok(answer["result"]["value"].take()),
        }
    }

    pub fn close_dialog(&mut self, accept: bool) {
        if let Some(dialog) = self.dialog.take() {
            let answer = json!({"accept": accept, "promptText": dialog.input.unwrap_or_default()});
            self.send("Page.handleJavaScriptDialog", answer);
        }
    }

    /// Waits, in real time, until no request is open and all the browser's threads sleep.
    pub fn finish_work(&mut self) -> Result<(), Unanswered> {
        let processes = self.call_browser("SystemInfo.getProcessInfo", json!({}))?;
        let processes = processes["processInfo"].as_array().into_iter().flatten();
        let processes: Vec<u64> = processes.filter_map(|process| process["id"].as_u64()).collect();
        let (started, mut quiet_looks) = (Instant::now(), 0);
        while quiet_looks < QUIET_LOOKS && !self.works_endlessly {
            self.listen_until(Instant::now() + LOOK_INTERVAL * if quiet_looks == 0 { 4 } else { 1 })?;
            self.requests.retain(|_, began| began.elapsed() < REQUEST_PATIENCE);
            let busy = !self.requests.is_empty() || processes.iter().copied().any(is_working);
            quiet_looks = if busy { 0 } else { quiet_looks + 1 };
            self.works_endlessly = started.elapsed() > WORK_PATIENCE;
        }
        self.network_used = false;
        Ok(())
    }

    fn call_browser(&mut self, method: &str, params: Value) -> Result<Value, Unanswered> {
        let id = self.browser.send(None, method, params);
        self.answer_to(id)
    }

    fn answer_to(&mut self, id: u64) -> Result<Value, Unanswered> {
        let deadline = Instant::now() + ANSWER_DEADLINE;
        loop {
            let mut message = self.browser.receive(deadline)?;
            if message["id"] == id {
                return match message["error"]["message"].as_str() {
                    Some(reason) => Err(Unanswered::Refused(reason.to_owned())),
                    None => Ok(message["result"].take()),
                };
            }
            self.notice(&message)?;
        }
    }

    fn listen_until(&mut self, deadline: Instant) -> Result<(), Unanswered> {
        loop {
            match self.browser.receive(deadline) {
                Err(Unanswered::TimedOut) => return Ok(()),
                message => self.notice(&message?)?,
            }
        }
    }

    fn notice(&mut self, event: &Value) -> Result<(), Unanswered> {
        if event["sessionId"] != self.session {
            return Ok(());
        }
        let params = &event["params"];
        let text = |key: &str| params[key].as_str().unwrap_or_default().to_owned();
        match event["method"].as_str().unwrap_or_default() {
            // A worker's script has no loader, and its end is not reported here.
            "Network.requestWillBeSent" if params["loaderId"] != "" && params["type"] != "EventSource" => {
                self.requests.insert(text("requestId"), Instant::now());
                self.network_used = true;
            }
            "Network.loadingFinished" | "Network.loadingFailed" => {
                self.network_used |= self.requests.remove(&text("requestId")).is_some();
            }
            "Fetch.requestPaused" => self.serve_demo(params),
            // From now on CSS animations move only when the page's simulated clock moves them.
            "Page.frameNavigated" => _ = self.send("Animation.setPlaybackRate", json!({"playbackRate": 0})),
            "Page.javascriptDialogOpening" => {
                let leaving = params["type"] == "beforeunload";
                self.dialog = Some(Dialog {
                    message: if leaving { "Leave this page?".to_owned() } else { text("message") },
                    cancellable: params["type"] != "alert",
                    input: (params["type"] == "prompt").then(|| text("defaultPrompt")),
                });
                return Err(Unanswered::DialogOpen);
            }
            "Inspector.targetCrashed" => return Err(Unanswered::PageCrashed),
            _ => {}
        }
        Ok(())
    }

    fn serve_demo(&mut self, paused: &Value) {
        let file = demo::file(paused["request"]["url"].as_str().unwrap_or_default());
        let (content_type, body) = file.unwrap_or(("text/plain", b"Not found"));
        let response = json!({
            "requestId": paused["requestId"],
            "responseCode": if file.is_some() { 200 } else { 404 },
            "responseHeaders": [{"name": "Content-Type", "value": content_type}],
            "body": BASE64_STANDARD.encode(body),
        });
        self.send("Fetch.fulfillRequest", response);
    }
}
