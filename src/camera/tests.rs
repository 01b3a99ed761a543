use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::mpsc;

use firmware_bridge::WallClock;
use opencv::core::{self, Scalar, Size, Vec3b, Vector};
use opencv::prelude::*;
use opencv::{imgcodecs, videoio};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::encoded::Encoded;
use super::jpeg::{JpegError, JpegReader};
use super::*;

const STREAM_HEADER: &str = "200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame";
/// For what must happen, however busy the host is.
const PATIENCE: Duration = Duration::from_secs(30);
/// For what must not.
const MOMENT: Duration = Duration::from_millis(100);

/// A noisy picture whose mean is `level`.
fn picture(level: u8) -> Mat {
    let mut image =
        Mat::new_rows_cols_with_default(96, 128, Vec3b::opencv_type(), Scalar::default()).unwrap();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    image.data_bytes_mut().unwrap().fill_with(|| random.random_range(level - 20..=level + 20));
    image
}

fn jpeg_with(level: u8, options: &[i32]) -> Vec<u8> {
    let mut bytes = Vector::new();
    imgcodecs::imencode(".jpg", &picture(level), &mut bytes, &Vector::from_slice(options)).unwrap();
    bytes.to_vec()
}

fn jpeg(level: u8) -> Vec<u8> {
    jpeg_with(level, &[])
}

/// To the nearest ten.
fn level_of(image: &Mat) -> u8 {
    (core::mean_def(image).unwrap()[1] / 10.0).round() as u8 * 10
}

fn decoded(bytes: &[u8]) -> Option<u8> {
    let jpeg = JpegReader::new(bytes).next_picture().ok()?;
    Encoded::Jpeg(jpeg).decode().ok().map(|image| level_of(&image))
}

fn open_source(source: &str, clock: Arc<WallClock>) -> Result<Box<dyn Camera>, CameraError> {
    open(&CameraSettings { source: source.into() }, clock)
}

fn refusal(source: &str) -> String {
    open_source(source, Arc::new(WallClock::new())).err().expect("the source is refused").to_string()
}

/// A loopback camera with a login, which sends the parts that it is given until it is dropped.
struct Server {
    url: String,
    parts: mpsc::Sender<Vec<u8>>,
    request: mpsc::Receiver<String>,
}

impl Server {
    fn answering(header: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://admin:hunter2@{}/stream?token=hunter2", listener.local_addr().unwrap());
        let (parts, queue) = mpsc::channel::<Vec<u8>>();
        let (heard, request) = mpsc::channel();
        std::thread::spawn(move || -> std::io::Result<()> {
            let (mut socket, _) = listener.accept()?;
            let lines = BufReader::new(&socket).lines().map_while(Result::ok);
            let _ = heard.send(lines.take_while(|line| !line.is_empty()).collect());
            write!(socket, "HTTP/1.0 {header}\r\n\r\n")?;
            for part in queue {
                socket.write_all(
                    &[b"--frame\r\nContent-Type: image/jpeg\r\n\r\n", &part[..], b"\r\n"].concat(),
                )?;
            }
            Ok(())
        });
        Self { url, parts, request }
    }

    fn connected() -> (Self, Box<dyn Camera>, Arc<WallClock>) {
        let (server, clock) = (Self::answering(STREAM_HEADER), Arc::new(WallClock::new()));
        let camera = open_source(&server.url, clock.clone()).unwrap();
        (server, camera, clock)
    }

    fn send(&self, part: Vec<u8>) {
        self.parts.send(part).unwrap();
    }
}

#[test]
fn a_slow_reader_gets_the_newest_frame_and_never_an_earlier_one() {
    let (server, mut camera, clock) = Server::connected();
    assert!(server.request.recv().unwrap().contains("Basic YWRtaW46aHVudGVyMg=="));
    [40, 80, 200].into_iter().for_each(|level| server.send(jpeg(level)));
    // Asking for any frame at all would yield 40 for ever if frames were queued and not replaced.
    let newest = loop {
        let frame = camera.frame_after(Duration::ZERO, PATIENCE).unwrap();
        if level_of(&frame.image) == 200 {
            break frame;
        }
        assert!(clock.now() < PATIENCE);
    };
    let again = camera.frame_after(Duration::ZERO, PATIENCE).unwrap();
    assert_eq!((level_of(&again.image), again.exposed_at), (200, newest.exposed_at));
    let error = camera.frame_after(newest.exposed_at, clock.now() + MOMENT).unwrap_err();
    assert!(matches!(error, CameraError::Silent { .. }) && !error.to_string().contains("hunter2"), "{error}");
}

#[test]
fn a_frame_that_arrived_in_time_but_was_exposed_too_early_does_not_count() {
    let (server, mut camera, clock) = Server::connected();
    let moved_at = clock.now();
    server.send(jpeg(40));
    let arrived_at = camera.frame_after(moved_at, PATIENCE).unwrap().exposed_at;
    camera.set_delay(arrived_at - moved_at);
    assert!(camera.frame_after(moved_at, clock.now() + MOMENT).is_err());
    server.send(jpeg(80));
    assert_eq!(level_of(&camera.frame_after(moved_at, PATIENCE).unwrap().image), 80);
}

#[test]
fn damaged_frames_are_skipped_and_named_if_nothing_else_comes() {
    let (server, mut camera, clock) = Server::connected();
    let whole = jpeg(40);
    server.send(whole[..whole.len() / 2].to_vec());
    server.send([&whole[..whole.len() / 2], &whole[whole.len() - 50..]].concat());
    let error = loop {
        match camera.frame_after(Duration::ZERO, clock.now() + MOMENT).unwrap_err() {
            CameraError::Silent { .. } if clock.now() < PATIENCE => {}
            error => break error,
        }
    };
    assert!(error.to_string().contains("cut short"), "{error}");
    server.send(jpeg(200));
    assert_eq!(level_of(&camera.frame_after(Duration::ZERO, PATIENCE).unwrap().image), 200);
}

#[test]
fn a_closed_stream_is_reported_and_its_last_frame_is_not_repeated() {
    let (server, mut camera, _) = Server::connected();
    server.send(jpeg(40));
    let last = camera.frame_after(Duration::ZERO, PATIENCE).unwrap();
    drop(server);
    for time in [last.exposed_at, Duration::ZERO] {
        let message = camera.frame_after(time, PATIENCE).unwrap_err().to_string();
        assert!(
            message.starts_with("lost the camera http://127.0.0.1") && !message.contains("hunter2"),
            "{message}"
        );
    }
    assert_eq!(camera.lock_settings(), Locks::default());
}

#[test]
fn wrong_addresses_get_a_remedy_and_keep_the_password_out() {
    for (header, remedy) in [
        ("401 Unauthorized", "login"),
        ("404 Not Found", "stream itself"),
        ("302 Found\r\nLocation: /elsewhere", "302"),
        ("200 OK\r\nContent-Type: text/html", "web page"),
        ("nonsense", "rig.toml"),
    ] {
        let message = refusal(&Server::answering(header).url);
        assert!(message.contains(remedy) && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn no_spelling_of_a_password_is_shown() {
    for source in [
        "http://me:secret@camera/stream",
        "http://me:a@secret/b@camera/stream",
        "http://me:secret?secret@camera/stream",
        "http://camera/stream?user=me@secret&password=secret",
    ] {
        let shown = format!("{:?}", CameraSettings { source: source.into() });
        assert!(shown.contains("http://") && !shown.contains("secret"), "{shown}");
    }
}

#[test]
fn sound_pictures_of_every_kind_are_accepted() {
    assert_eq!(decoded(&jpeg_with(80, &[imgcodecs::IMWRITE_JPEG_PROGRESSIVE, 1])), Some(80));
    assert_eq!(decoded(&jpeg_with(80, &[imgcodecs::IMWRITE_JPEG_RST_INTERVAL, 2])), Some(80));
    let (outer, thumbnail) = (jpeg(80), jpeg(200));
    let length = (thumbnail.len() as u16 + 2).to_be_bytes();
    assert_eq!(decoded(&[&outer[..2], &[0xFF, 0xE1], &length, &thumbnail, &outer[2..]].concat()), Some(80));
}

#[test]
fn a_picture_with_a_piece_missing_is_refused() {
    for options in [&[][..], &[imgcodecs::IMWRITE_JPEG_RST_INTERVAL, 2]] {
        let whole = jpeg_with(80, options);
        let middle = whole.len() / 2;
        assert_eq!(decoded(&[&whole[..middle], &whole[middle + 900..]].concat()), None);
    }
}

#[test]
fn oversized_pictures_are_refused_before_decoding() {
    let mut bytes = jpeg(80);
    let header = bytes.windows(2).position(|pair| pair == [0xFF, 0xC0]).unwrap();
    bytes[header + 5..][..4].copy_from_slice(&[0x70, 0, 0x70, 0]);
    let flaw = Encoded::Jpeg(JpegReader::new(&bytes[..]).next_picture().unwrap()).decode().unwrap_err();
    assert!(flaw.to_string().contains("28672 x 28672"), "{flaw}");
    let endless = BufReader::new(std::io::repeat(7));
    assert!(matches!(JpegReader::new(endless).next_picture(), Err(JpegError::TooLong)));
}

#[test]
fn raw_frames_are_converted_and_short_ones_refused() {
    let red_yuyv = [81, 90, 81, 240].repeat(32 * 32);
    let red_nv12 = [vec![81; 64 * 32], [90, 240].repeat(32 * 16)].concat();
    let size = [64, 32];
    for frame in [Encoded::Yuyv { size, bytes: red_yuyv.clone() }, Encoded::Nv12 { size, bytes: red_nv12 }] {
        let [blue, green, red] = frame.decode().unwrap().at_2d::<Vec3b>(31, 63).unwrap().0;
        assert!(blue < 5 && green < 5 && red > 250);
    }
    assert!(Encoded::Yuyv { size, bytes: red_yuyv[..1000].to_vec() }.decode().is_err());
}

#[test]
fn a_video_plays_in_order_and_then_ends() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("clip.avi").display().to_string();
    let codec = videoio::VideoWriter::fourcc('M', 'J', 'P', 'G').unwrap();
    let mut writer = videoio::VideoWriter::new(&path, codec, 50.0, Size::new(128, 96), true).unwrap();
    (4..=12).for_each(|step| writer.write(&picture(step * 10)).unwrap());
    writer.release().unwrap();

    let mut camera = open_source(&path, Arc::new(WallClock::new())).unwrap();
    let (mut levels, mut time) = (Vec::new(), Duration::ZERO);
    let error = loop {
        match camera.frame_after(time, PATIENCE) {
            Ok(frame) => {
                levels.push(level_of(&frame.image));
                time = frame.exposed_at;
            }
            Err(error) => break error,
        }
    };
    assert!(levels.is_sorted() && levels.last() == Some(&120), "{levels:?}");
    assert!(matches!(error, CameraError::Ended { .. }), "{error}");
}

#[test]
fn sources_that_are_not_cameras_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("clip.mp4"), "not a video").unwrap();
    assert!(refusal(&path("video9")).contains("taprig init --list"));
    assert!(refusal(&path("clip.mp4")).contains("not a video"));
    assert!(refusal(&path("")).contains("neither a camera nor a file"));
    assert!(refusal("rtsp://camera.invalid/live").contains("not supported"));
}
