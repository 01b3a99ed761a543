//! A controller that answers from a script, on a clock of its own.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use firmware_bridge::{ArmError, Clock, Gate, Link, MachineKind, MachineSettings, Stop};

#[derive(Default)]
pub struct State {
    now: Duration,
    /// What a request must contain, and its reply. The newest rule that matches wins.
    rules: Vec<Rule>,
    unread: VecDeque<u8>,
    sent: String,
}

struct Rule {
    request: String,
    reply: String,
    once: bool,
}

#[derive(Clone, Default)]
pub struct Script(Arc<Mutex<State>>);

impl Script {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap()
    }

    /// Prints `text` unasked.
    pub fn say(&self, text: &str) -> &Self {
        self.state().unread.extend(text.bytes());
        self
    }

    /// Answers every request that contains `request`. `{}` in the reply stands for a uArm's tag.
    pub fn always(&self, request: &str, reply: &str) -> &Self {
        self.state().rules.push(Rule { request: request.into(), reply: reply.into(), once: false });
        self
    }

    /// Answers only the next such request.
    pub fn once(&self, request: &str, reply: &str) -> &Self {
        self.state().rules.push(Rule { request: request.into(), reply: reply.into(), once: true });
        self
    }

    /// Takes what the host has sent since this was last called.
    pub fn take_sent(&self) -> String {
        std::mem::take(&mut self.state().sent)
    }

    pub fn connect(&self, settings: &MachineSettings) -> Result<Gate, ArmError> {
        Gate::connect(Box::new(self.clone()), Arc::new(self.clone()), Stop::default(), settings)
    }
}

impl Clock for Script {
    fn now(&self) -> Duration {
        self.state().now
    }

    fn sleep(&self, duration: Duration) {
        self.state().now += duration;
    }
}

impl Link for Script {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let state = &mut *self.state();
        let text = String::from_utf8_lossy(bytes);
        state.sent += &text;
        for request in text.split_inclusive('\n').filter(|request| *request != "\n") {
            let Some(index) = state.rules.iter().rposition(|rule| request.contains(&rule.request)) else {
                continue;
            };
            let tag = request.trim_start_matches('#').split(' ').next().unwrap_or_default();
            state.unread.extend(state.rules[index].reply.replace("{}", tag).bytes());
            if state.rules[index].once {
                state.rules.remove(index);
            }
        }
        Ok(())
    }

    /// Gives a few bytes at a time, as a serial port may.
    fn read(&mut self, buffer: &mut [u8], timeout: Duration) -> io::Result<usize> {
        let state = &mut *self.state();
        let count = state.unread.len().min(if timeout.is_zero() { buffer.len() } else { 7 });
        state.now += if count == 0 { timeout } else { timeout.min(Duration::from_micros(600)) };
        buffer.iter_mut().zip(state.unread.drain(..count)).for_each(|(slot, byte)| *slot = byte);
        Ok(count)
    }
}

/// A machine that is parked at its origin and may go 200 mm each way.
pub fn settings(kind: MachineKind) -> MachineSettings {
    MachineSettings {
        kind,
        port: "scripted".into(),
        baud: None,
        dtr: None,
        homing: false,
        jointed: false,
        x_range: [-200.0, 200.0],
        y_range: [-200.0, 200.0],
        park: [0.0; 3].into(),
        centre: [0.0; 2].into(),
        floor: Some(-6.0),
        pen: None,
        joints: None,
    }
}
