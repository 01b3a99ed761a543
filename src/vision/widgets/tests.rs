//! The rules for targets, on made-up sightings, and the finders, on drawn screens.

use calibration::{ScreenPoint, ScreenRect};
use opencv::core::{CV_8UC3, Mat, Point, Rect, Scalar};
use opencv::imgproc;

use super::WidgetClass::*;
use super::sightings::{Container, Sighting, Sightings};
use super::*;

/// A widget a line high, from `left` to `right`, centred on `y`.
fn seen(class: WidgetClass, [left, right, y]: [f64; 3], tappable: f32) -> Sighting {
    let bounds = ScreenRect::new(left, y - 0.012, right, y + 0.012);
    let checked = class.is_toggle().then_some(true);
    Sighting { widget: Widget { class, bounds, score: 0.8, checked, disabled: false }, tappable }
}

fn row(y: f64) -> Container {
    Container { kind: TargetKind::Row, bounds: ScreenRect::new(0.0, y - 0.03, 1.0, y + 0.03) }
}

fn kinds(layout: &Layout) -> Vec<&str> {
    layout.targets.iter().map(|target| target.kind.name()).collect()
}

#[test]
fn a_row_is_one_target_and_repeated_rows_share_a_group() {
    let heights = [0.2, 0.26, 0.32];
    let content = |y| {
        [
            seen(Image, [0.03, 0.1, y], 0.0),
            seen(Text, [0.15, 0.5, y], 0.1),
            seen(IconButton, [0.9, 0.95, y], 0.1),
        ]
    };
    let widgets = heights.into_iter().flat_map(content).collect();
    let layout =
        Sightings { widgets, containers: heights.map(row).into(), ..Default::default() }.into_layout(0.46);
    assert_eq!(kinds(&layout), ["row"; 3]);
    assert!(layout.targets.iter().all(|target| target.group == Some(0)));
    assert_eq!(layout.widgets.len(), 9);
}

#[test]
fn a_row_is_touched_clear_of_its_own_button() {
    let widgets = vec![seen(Text, [0.05, 0.3, 0.2], 0.1), seen(TextButton, [0.4, 0.7, 0.2], 1.0)];
    let layout = Sightings { widgets, containers: vec![row(0.2)], ..Default::default() }.into_layout(0.46);
    assert_eq!(kinds(&layout), ["row", "text_button"]);
    assert!(layout.targets[0].touch_at.x < 0.3);
}

#[test]
fn the_cells_of_a_table_are_unlikely_targets_beside_their_row() {
    let widgets = [0.05, 0.4, 0.7].map(|left| seen(Text, [left, left + 0.2, 0.2], 0.1)).into();
    let layout = Sightings { widgets, containers: vec![row(0.2)], ..Default::default() }.into_layout(0.46);
    assert_eq!(kinds(&layout), ["row", "text", "text"]);
    assert!(layout.targets[0].touch_at.x < 0.25 && layout.targets[1].likelihood < 0.5);
}

#[test]
fn a_link_inside_a_sentence_is_a_target_but_a_blue_caption_is_not() {
    let widgets = vec![seen(Text, [0.05, 0.9, 0.2], 0.0), seen(TextButton, [0.5, 0.9, 0.5], 1.0)];
    let links = [0.19, 0.49].map(|top| ScreenRect::new(0.6, top, 0.8, top + 0.02)).into();
    let layout = Sightings { widgets, links, ..Default::default() }.into_layout(0.46);
    assert_eq!(kinds(&layout), ["text", "text", "text_button"]);
    assert!(layout.targets[1].touch_at.x > 0.6 && layout.targets[1].likelihood > 0.5);
}

#[test]
fn a_toggle_takes_its_caption_and_is_touched_on_its_mark() {
    let widgets = vec![
        seen(Text, [0.05, 0.3, 0.2], 0.1),
        seen(Switch, [0.8, 0.95, 0.2], 1.0),
        seen(Checkbox, [0.05, 0.1, 0.5], 1.0),
        seen(Text, [0.13, 0.6, 0.5], 0.1),
    ];
    let layout = Sightings { widgets, containers: vec![row(0.2)], ..Default::default() }.into_layout(0.46);
    let [switch, checkbox] = &layout.targets[..] else { panic!("{:?}", kinds(&layout)) };
    assert!(switch.touch_at.x > 0.8 && switch.bounds.left < 0.05 && switch.checked == Some(true));
    assert!(checkbox.touch_at.x < 0.1 && checkbox.bounds.right == 0.6);
}

#[test]
fn only_the_top_layer_and_the_keyboard_can_be_touched() {
    let layout = Sightings {
        widgets: [0.02, 0.1, 0.4, 0.8].map(|y| seen(TextButton, [0.4, 0.6, y], 1.0)).into(),
        top_layer: Some(ScreenRect::new(0.1, 0.3, 0.9, 0.5)),
        keyboard: Some(ScreenRect::new(0.0, 0.65, 1.0, 1.0)),
        ..Default::default()
    };
    assert_eq!(kinds(&layout.into_layout(0.46)), ["text_button", "key"]);
}

#[test]
fn links_outrank_plain_text_and_disabled_buttons() {
    let mut widgets = vec![
        seen(Text, [0.1, 0.3, 0.2], 0.9),
        seen(Text, [0.1, 0.3, 0.3], 0.0),
        seen(TextButton, [0.1, 0.3, 0.4], 1.0),
    ];
    widgets[2].widget.disabled = true;
    let targets = Sightings { widgets, ..Default::default() }.into_layout(0.46).targets;
    assert_eq!(
        targets.iter().map(|target| target.likelihood > 0.5).collect::<Vec<_>>(),
        [true, false, false]
    );
}

/// A clock, a heading and a button, 390 x 844.
fn drawn_screen() -> Mat {
    let mut screen = Mat::new_rows_cols_with_default(844, 390, CV_8UC3, Scalar::all(250.0)).unwrap();
    let blue = Scalar::new(230.0, 110.0, 20.0, 0.0);
    imgproc::rectangle(&mut screen, Rect::new(40, 500, 310, 48), blue, imgproc::FILLED, imgproc::LINE_8, 0)
        .unwrap();
    for (words, x, y, level) in
        [("9:41", 30, 28, 0.0), ("Your order is ready", 40, 200, 0.0), ("Continue", 154, 530, 255.0)]
    {
        let (font, ink) = (imgproc::FONT_HERSHEY_DUPLEX, Scalar::all(level));
        imgproc::put_text(&mut screen, words, Point::new(x, y), font, 0.6, ink, 1, imgproc::LINE_AA, false)
            .unwrap();
    }
    screen
}

/// The networks are tried where `taprig setup` has been run.
fn finders() -> Vec<(Method, WidgetFinder)> {
    let runtime = Runtime::load().ok();
    let usable = [Method::Regions, Method::Network, Method::Vote].into_iter();
    let usable = usable.filter(|&method| method == Method::Regions || runtime.is_some());
    usable.map(|method| (method, WidgetFinder::new(method, runtime.as_ref()).unwrap())).collect()
}

#[test]
fn every_method_finds_a_button_and_both_lines_but_not_the_clock() {
    for (method, mut finder) in finders() {
        let layout = finder.find(&drawn_screen()).unwrap();
        assert_eq!(kinds(&layout), ["text", "text_button"], "{method:?}");
        let button = ScreenRect::new(40.0 / 390.0, 500.0 / 844.0, 350.0 / 390.0, 548.0 / 844.0);
        assert!(layout.targets[1].bounds.overlap(&button) > 0.75, "{method:?}");
        assert_eq!(layout.text_lines.len(), 2, "{method:?}");
        assert!(layout.text_lines[1].contains(ScreenPoint::new(0.5, 524.0 / 844.0)), "{method:?}");
    }
}

#[test]
fn a_button_is_disabled_once_it_fades() {
    let mut screen = drawn_screen();
    let is_disabled = |screen: &Mat| {
        let widgets = vec![seen(TextButton, [0.1, 0.9, 0.62], 1.0)];
        let text_lines = vec![ScreenRect::new(0.1, 0.22, 0.5, 0.24), ScreenRect::new(0.4, 0.61, 0.6, 0.63)];
        let mut sightings = Sightings { widgets, text_lines, ..Default::default() };
        greyed::mark_disabled(screen, 0.46, &mut sightings).unwrap();
        sightings.widgets[0].widget.disabled
    };
    assert!(!is_disabled(&screen));
    let lower_half = 422 * 390 * 3;
    screen.data_bytes_mut().unwrap()[lower_half..].iter_mut().for_each(|level| *level = 170 + *level / 3);
    assert!(is_disabled(&screen));
}

#[test]
fn blank_screens_of_any_shape_have_no_targets_and_can_be_drawn() {
    for (method, mut finder) in finders() {
        for (width, height) in [(390, 844), (844, 390), (16, 16), (16, 4000)] {
            let blank = Mat::new_rows_cols_with_default(height, width, CV_8UC3, Scalar::all(240.0)).unwrap();
            let layout = finder.find(&blank).unwrap();
            assert_eq!(layout.targets, [], "{method:?} at {width} x {height}");
            draw::overlay(&blank, &layout).unwrap();
        }
    }
}

#[test]
fn the_network_is_refused_without_its_runtime() {
    assert!(matches!(WidgetFinder::new(Method::Network, None), Err(VisionError::RuntimeMissing)));
}
