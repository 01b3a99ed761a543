//! Virtual rigs on simulated time, and a small app for them that needs no browser.

use std::path::Path;
use std::time::Duration;

use firmware_bridge::Stop;
use opencv::core::{CV_8UC3, Mat, Point, Rect, Scalar};
use opencv::{imgcodecs, imgproc};
use serde_json::{Map, json};
use taprig::config::AppConfig;
use taprig::explore::{Budget, Exploration};
use taprig::phone::Phone;
use taprig::rig::RigError;
use taprig::run::{Run, RunInfo};
use taprig::simulated::{Computing, Station};
use taprig::vision::{Eyes, SightSettings};
use tempfile::TempDir;
use virtual_rig::{AppSource, RigSpec};

pub fn station(spec: RigSpec) -> Station {
    Station::new(spec, Computing::Fixed).unwrap()
}

pub fn eyes() -> Eyes {
    Eyes::open(&SightSettings::default()).unwrap()
}

/// A calibrated rig with its app open.
pub fn phone(spec: RigSpec) -> (Station, Phone) {
    let mut station = station(spec);
    let phone = station.open_phone(eyes(), Stop::default(), &mut |_| ()).unwrap();
    (station, phone)
}

/// Explores for so many actions, and reads the run back.
pub fn explore(app: &AppConfig, phone: &mut Phone, actions: u32) -> (Result<(), RigError>, Run, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let info = RunInfo {
        app: "test".into(),
        strategy: "default".into(),
        seed: 1,
        simulated: true,
        started_at: jiff::Timestamp::now(),
    };
    let budget = Budget { actions: Some(actions), time: Some(Duration::from_secs(3600)) };
    let outcome = Exploration::create(folder.path(), &info).unwrap().run(phone, app, budget, &mut |_| ());
    (outcome, Run::open(folder.path()).unwrap(), folder)
}

/// Each screen's title and its buttons, which lead to the screens of their names.
const SCREENS: [(&str, &[&str]); 6] = [
    ("Garden", &["Weather", "Flowers", "Delete everything"]),
    ("Weather", &[]),
    ("Flowers", &["Roses", "Tulips"]),
    ("Roses", &[]),
    ("Tulips", &[]),
    ("Delete everything", &[]),
];

/// A recorded app of five harmless screens, and one that a careful explorer never reaches.
pub fn garden() -> (TempDir, AppSource) {
    let folder = tempfile::tempdir().unwrap();
    let mut screens = Map::new();
    for (index, (title, buttons)) in SCREENS.into_iter().enumerate() {
        let image = format!("{index}.png");
        let boxes = draw(&folder.path().join(&image), index as i32, title, buttons);
        let spots = buttons
            .iter()
            .zip(boxes)
            .map(|(to, bounds)| json!({ "gesture": "tap", "box": bounds, "to": to }));
        screens.insert(title.into(), json!({ "image": image, "hot_spots": spots.collect::<Vec<_>>() }));
    }
    std::fs::write(
        folder.path().join("app.json"),
        json!({ "start": "Garden", "screens": screens }).to_string(),
    )
    .unwrap();
    let app = AppSource::Recorded(folder.path().into());
    (folder, app)
}

/// Returns the buttons' boxes as fractions of the screen.
fn draw(path: &Path, index: i32, title: &str, buttons: &[&str]) -> Vec<[f64; 4]> {
    let mut screen = Mat::new_rows_cols_with_default(960, 540, CV_8UC3, Scalar::all(250.0)).unwrap();
    let mut panel = |rect: Rect, colour: Scalar, text: &str| {
        imgproc::rectangle(&mut screen, rect, colour, -1, imgproc::LINE_8, 0).unwrap();
        let at = Point::new(rect.x + 30, rect.y + rect.height - 26);
        let font = imgproc::FONT_HERSHEY_DUPLEX;
        imgproc::put_text(&mut screen, text, at, font, 0.9, Scalar::all(255.0), 2, imgproc::LINE_AA, false)
            .unwrap();
        [(rect.x, 540), (rect.y, 960), (rect.br().x, 540), (rect.br().y, 960)]
            .map(|(at, of)| f64::from(at) / f64::from(of))
    };
    let blue = Scalar::new(190.0, 100.0, 30.0, 0.0);
    panel(Rect::new(0, 0, 540, 120), Scalar::new(60.0, 110.0, 30.0, 0.0), title);
    panel(Rect::new(0, 888, 540, 72), Scalar::all(0.0), "");
    if buttons.is_empty() {
        panel(Rect::new(40 * index, 120 * index + 60, 280, 160), Scalar::all(120.0), "");
    }
    let places = (0..).map(|row| Rect::new(90, 220 + 90 * index + 140 * row, 360, 70));
    let boxes = buttons.iter().zip(places).map(|(label, rect)| panel(rect, blue, label)).collect();
    imgcodecs::imwrite_def(path.to_str().unwrap(), &screen).unwrap();
    boxes
}
