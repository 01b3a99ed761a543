//! The camera as an MJPEG stream on loopback. A viewer gets the newest frame, and never a backlog.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::serve::ListenerExt;
use opencv::core::{Mat, Vector};
use opencv::imgcodecs::{IMWRITE_JPEG_QUALITY, imencode};
use tokio::net::TcpSocket;
use tokio::runtime::{self, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::{Remote, Request};

const JPEG_QUALITY: i32 = 80;
/// About one frame, so that the kernel cannot queue many for a slow viewer.
const SEND_BUFFER_BYTES: u32 = 128 * 1024;
/// A frame that is ready later than this after its time is dropped: it would show the past as the present.
const TOLERATED_LATENESS: Duration = Duration::from_millis(30);
/// On a host so slow that every frame is late, one is still let through this often.
const LONGEST_GAP: Duration = Duration::from_millis(500);

type Frames = watch::Sender<Bytes>;

pub(super) struct Stream {
    runtime: Runtime,
    address: SocketAddr,
    frames: Frames,
    last_delivery: Instant,
}

impl Stream {
    /// Listens on `port`. Its runtime also turns SIGINT and SIGTERM into a request to quit.
    pub fn serve(port: u16, remote: Remote) -> io::Result<Self> {
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let context = runtime.enter();
        let socket = TcpSocket::new_v4()?;
        socket.set_reuseaddr(true)?;
        socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
        socket.bind((Ipv4Addr::LOCALHOST, port).into())?;
        let address = socket.local_addr()?;
        let listener = socket.listen(16)?.tap_io(|connection| drop(connection.set_nodelay(true)));
        let frames = Frames::default();
        let router = Router::new().route("/stream", get(watch_frames)).with_state(frames.clone());
        runtime.spawn(axum::serve(listener, router).into_future());
        for kind in [SignalKind::interrupt(), SignalKind::terminate()] {
            let (mut signals, remote) = (signal(kind)?, remote.clone());
            runtime.spawn(async move { signals.recv().await.map(|()| remote.send(Request::Quit)) });
        }
        drop(context);
        Ok(Self { runtime, address, frames, last_delivery: Instant::now() })
    }

    pub fn url(&self) -> String {
        format!("http://{}/stream", self.address)
    }

    pub fn is_watched(&self) -> bool {
        !self.frames.is_closed()
    }

    /// Encodes a frame now, and gives it to the viewers at `time`.
    pub fn deliver_at(&mut self, time: Instant, frame: &Mat) -> opencv::Result<()> {
        let mut jpeg = Vector::new();
        imencode(".jpg", frame, &mut jpeg, &Vector::from_slice(&[IMWRITE_JPEG_QUALITY, JPEG_QUALITY]))?;
        if time.elapsed() > TOLERATED_LATENESS && self.last_delivery.elapsed() < LONGEST_GAP {
            return Ok(());
        }
        self.last_delivery = Instant::now();
        let header = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
        let part = Bytes::from([header.as_bytes(), jpeg.as_slice(), b"\r\n"].concat());
        let frames = self.frames.clone();
        self.runtime.spawn(async move {
            tokio::time::sleep_until(time.into()).await;
            frames.send_replace(part);
        });
        Ok(())
    }
}

async fn watch_frames(State(frames): State<Frames>) -> impl IntoResponse {
    let parts = futures::stream::unfold(frames.subscribe(), |mut frames| async move {
        frames.changed().await.ok()?;
        let part = frames.borrow_and_update().clone();
        Some((Ok::<_, Infallible>(part), frames))
    });
    ([(CONTENT_TYPE, "multipart/x-mixed-replace; boundary=frame")], Body::from_stream(parts))
}
