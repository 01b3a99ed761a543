use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use virtual_rig::optics::photograph;

use super::*;
use crate::vision::image_file;
use crate::vision::sketch::Sketch;

/// Each sample has a white title on blue, a dark line on white, and a white label on a button.
const SAMPLES: [(&str, [&str; 3]); 3] = [
    ("en", ["Settings", "Total (3 items): $48.90", "Add to basket"]),
    ("zh", ["设置", "消息通知", "退出登录"]),
    ("ru", ["Настройки", "Уведомления и звуки", "Выйти"]),
];

fn sample(language: &str) -> Mat {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/vision/text/samples");
    image_file::read(&folder.join(format!("{language}.png"))).unwrap()
}

/// With an empty layout, as if the detector had missed every line.
fn texts(reader: &mut TextReader, screen: &Mat, within: ScreenRect) -> Vec<String> {
    reader.read(screen, &Layout::default(), within).unwrap().into_iter().map(|line| line.text).collect()
}

/// Answers with a new number for each crop, so that a recalled reading shows as a repeat.
struct Counter(Arc<AtomicUsize>);

impl Recogniser for Counter {
    fn name(&self) -> &'static str {
        "counter"
    }

    fn recognise(&mut self, crops: &[Mat]) -> Result<Vec<Reading>, VisionError> {
        let next =
            |_| Reading { text: format!("line{}", self.0.fetch_add(1, Ordering::Relaxed)), confidence: 1.0 };
        Ok(crops.iter().map(next).collect())
    }
}

const BODY: ScreenRect = ScreenRect::new(0.0, 0.12, 1.0, 0.9);

#[test]
fn three_scripts_are_read_through_the_camera_light_and_dark() {
    let runtime = Runtime::load().unwrap();
    for (language, expected) in SAMPLES {
        let mut reader = TextReader::open(language, None, Some(&runtime)).unwrap();
        assert_eq!(texts(&mut reader, &photograph(&sample(language), 1), ScreenRect::WHOLE), expected);
    }
}

#[test]
fn tesseract_stands_in_without_the_runtime_and_says_so() {
    for (language, expected) in SAMPLES {
        let mut reader = TextReader::open(language, None, None).unwrap();
        assert_eq!((reader.engine(), reader.caveat().is_some()), ("Tesseract", true));
        assert_eq!(texts(&mut reader, &sample(language), ScreenRect::WHOLE), expected);
    }
}

#[test]
fn only_lines_within_the_area_are_read() {
    let count = Arc::new(AtomicUsize::new(0));
    let mut reader = TextReader::with(Counter(count.clone()));
    assert_eq!(texts(&mut reader, &sample("en"), ScreenRect::new(0.0, 0.0, 1.0, 0.12)).len(), 1);
    assert_eq!(count.load(Ordering::Relaxed), 1);
}

#[test]
fn a_line_is_recalled_on_another_frame_and_at_another_height() {
    let mut reader = TextReader::with(Counter(Arc::default()));
    let list = |y| Sketch::page("Shop").rows(&["Straw hat", "Walking boots", "Total 38.90"], 24, y);
    let first = texts(&mut reader, &list(300).photograph(1), BODY);
    assert_eq!(first, ["line0", "line1", "line2"]);
    assert_eq!(texts(&mut reader, &list(217).photograph(1), BODY), first);
}

#[test]
fn one_changed_character_is_never_recalled() {
    let mut reader = TextReader::with(Counter(Arc::default()));
    let totals = ["38.90", "33.90", "38.80", "38,90", "36.90", "38.90."];
    for (index, total) in totals.iter().enumerate() {
        let screen =
            Sketch::page("Shop").text(&format!("Total with delivery {total}"), 24, 300).photograph(1);
        assert_eq!(texts(&mut reader, &screen, BODY), [format!("line{index}")], "{total}");
    }
}

#[test]
fn a_file_that_is_no_network_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("model.onnx"), "not a network").unwrap();
    let opened = TextReader::open("en", Some(folder.path()), Some(&Runtime::load().unwrap()));
    assert!(matches!(opened, Err(VisionError::TextModel { .. })));
}
