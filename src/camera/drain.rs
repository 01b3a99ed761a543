//! The thread that keeps only a source's newest frame, and the camera that reads from it.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use firmware_bridge::Clock;

use super::encoded::{Encoded, Flaw};
use super::{Camera, CameraError, Frame, Locks};

const POLL: Duration = Duration::from_millis(2);
const OPENING_LIMIT: Duration = Duration::from_secs(15);
const LOCKING_LIMIT: Duration = Duration::from_secs(3);
/// How long closing waits for the thread to let go of the device, so that it can be opened again.
const CLOSING_LIMIT: Duration = Duration::from_millis(500);

/// Where frames come from. Its calls may block for ever, so only the draining thread makes them.
pub trait Source {
    /// Waits for the next frame. A flawed frame is skipped; an error ends the stream.
    fn next_frame(&mut self) -> Result<Result<Encoded, Flaw>, CameraError>;

    fn lock_settings(&mut self) -> Locks {
        Locks::default()
    }
}

/// What the thread has for the reader.
#[derive(Default)]
struct Mailbox {
    opened: bool,
    /// With its time of arrival. The reader takes it, so that decoding holds up nothing.
    newest: Option<(Duration, Encoded)>,
    /// What was wrong with the last frame to arrive, and when it arrived.
    flaw: Option<(Duration, String)>,
    locks: Option<Locks>,
    ending: Option<CameraError>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Mailbox>>);

impl Shared {
    fn open(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct DrainedCamera {
    name: String,
    clock: Arc<dyn Clock>,
    delay: Duration,
    mailbox: Shared,
    /// The newest frame taken from the mailbox, with its time of arrival.
    held: Option<(Duration, Encoded)>,
    /// Dropping this ends the thread.
    lock_requests: Option<Sender<()>>,
    thread: std::thread::JoinHandle<()>,
}

impl DrainedCamera {
    /// Opens the source on a thread of its own and waits until that has worked or failed.
    pub fn start<S: Source>(
        name: String,
        clock: Arc<dyn Clock>,
        open: impl FnOnce() -> Result<S, CameraError> + Send + 'static,
    ) -> Result<Self, CameraError> {
        let mailbox = Shared::default();
        let (lock_requests, requests) = mpsc::channel();
        let thread = std::thread::spawn({
            let (mailbox, clock) = (mailbox.clone(), Arc::clone(&clock));
            move || {
                let ending = open().and_then(|source| drain(source, &mailbox, &*clock, &requests)).err();
                mailbox.open().ending = ending;
            }
        });
        let lock_requests = Some(lock_requests);
        let camera = Self { name, clock, delay: Duration::ZERO, mailbox, held: None, lock_requests, thread };
        let outcome = camera.wait_for(OPENING_LIMIT, || {
            let mailbox = camera.mailbox.open();
            if mailbox.opened { Some(Ok(())) } else { mailbox.ending.clone().map(Err) }
        });
        outcome.unwrap_or_else(|| Err(camera.silent(OPENING_LIMIT))).map(|()| camera)
    }

    fn wait_for<T>(&self, limit: Duration, mut ready: impl FnMut() -> Option<T>) -> Option<T> {
        let deadline = self.clock.now() + limit;
        loop {
            match ready() {
                None if self.clock.now() < deadline => self.clock.sleep(POLL),
                outcome => return outcome,
            }
        }
    }

    /// The newest frame, if it was exposed after `time` and is sound.
    fn try_frame(&mut self, time: Duration) -> Result<Option<Frame>, CameraError> {
        let (newest, ending) = {
            let mut mailbox = self.mailbox.open();
            (mailbox.newest.take(), mailbox.ending.clone())
        };
        // A dead camera's last frame is served at most once, or it would pass for the present.
        if let (None, Some(ending)) = (&newest, ending) {
            return Err(ending);
        }
        self.held = newest.or(self.held.take());
        let Some((arrived_at, encoded)) = &self.held else { return Ok(None) };
        let exposed_at = arrived_at.saturating_sub(self.delay);
        if exposed_at <= time {
            return Ok(None);
        }
        match encoded.decode() {
            Ok(image) => Ok(Some(Frame { image, exposed_at })),
            Err(flaw) => {
                self.mailbox.open().flaw = Some((*arrived_at, flaw.to_string()));
                self.held = None;
                Ok(None)
            }
        }
    }

    fn silent(&self, waited: Duration) -> CameraError {
        CameraError::Silent { camera: self.name.clone(), waited }
    }
}

fn drain(
    mut source: impl Source,
    mailbox: &Shared,
    clock: &dyn Clock,
    lock_requests: &Receiver<()>,
) -> Result<(), CameraError> {
    mailbox.open().opened = true;
    loop {
        match lock_requests.try_recv() {
            Ok(()) => {
                let locks = source.lock_settings();
                mailbox.open().locks = Some(locks);
            }
            Err(TryRecvError::Empty) => {}
            Err(TryRecvError::Disconnected) => return Ok(()),
        }
        match source.next_frame()? {
            Ok(encoded) => mailbox.open().newest = Some((clock.now(), encoded)),
            Err(flaw) => mailbox.open().flaw = Some((clock.now(), flaw.to_string())),
        }
    }
}

impl Camera for DrainedCamera {
    fn frame_after(&mut self, time: Duration, deadline: Duration) -> Result<Frame, CameraError> {
        let started = self.clock.now();
        loop {
            if let Some(frame) = self.try_frame(time)? {
                return Ok(frame);
            }
            if self.clock.now() >= deadline {
                break;
            }
            self.clock.sleep(POLL);
        }
        Err(match self.mailbox.open().flaw.clone() {
            Some((arrived_at, cause)) if arrived_at > time => {
                CameraError::Garbled { camera: self.name.clone(), cause }
            }
            _ => self.silent(deadline.saturating_sub(started)),
        })
    }

    fn set_delay(&mut self, delay: Duration) {
        self.delay = delay;
    }

    fn lock_settings(&mut self) -> Locks {
        self.mailbox.open().locks = None;
        let asked = self.lock_requests.as_ref().is_some_and(|requests| requests.send(()).is_ok());
        asked
            .then(|| self.wait_for(LOCKING_LIMIT, || self.mailbox.open().locks))
            .flatten()
            .unwrap_or_default()
    }
}

impl Drop for DrainedCamera {
    fn drop(&mut self) {
        self.lock_requests = None;
        self.wait_for(CLOSING_LIMIT, || self.thread.is_finished().then_some(()));
    }
}
