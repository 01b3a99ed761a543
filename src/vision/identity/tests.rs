use opencv::core::Rect;

use super::*;
use crate::vision::WidgetClass::{Image, Switch, TextButton};
use crate::vision::sketch::Sketch;

const SETTINGS: [&str; 7] =
    ["Account", "Notifications", "Privacy", "Storage and data", "Language", "Help", "About us"];
const SOUNDS: [&str; 7] =
    ["Ring tone", "Vibration", "Alarm volume", "Keyboard clicks", "Media", "Lock sound", "Reset"];

fn seen(sketch: &Sketch, seed: u64) -> Fingerprint {
    Fingerprint::of(&sketch.photograph(seed), &sketch.layout).unwrap()
}

/// Through the camera, and the same either way round.
fn same(a: &Sketch, b: &Sketch) -> bool {
    let (a, b) = (seen(a, 1), seen(b, 2));
    assert_eq!(a.compare(&b).same, b.compare(&a).same);
    a.compare(&b).same
}

fn settings() -> Sketch {
    Sketch::page("Settings").rows(&SETTINGS, 24, 160)
}

fn product(name: &str, price: &str, story: &str, bgr: [u8; 3]) -> Sketch {
    Sketch::page(name)
        .widget(Image, Rect::new(20, 120, 400, 320), bgr, "")
        .rows(&[name, price, "Description", story, "Free delivery"], 24, 490)
        .widget(TextButton, Rect::new(20, 800, 400, 50), [200, 100, 20], "Add to basket")
}

#[test]
fn the_clock_and_a_switch_make_no_difference() {
    let with_switch = |x| settings().widget(Switch, Rect::new(340, 140, 70, 30), [90, 200, 60], x);
    assert!(same(&with_switch("o"), &with_switch("I").clock("23:08")));
}

#[test]
fn a_list_scrolled_a_little_is_the_same() {
    let rows = [&SETTINGS[2..], &["Legal", "Sign out"]].concat();
    assert!(same(&settings(), &Sketch::page("Settings").rows(&rows, 24, 137)));
}

#[test]
fn two_products_are_the_same_although_their_titles_differ() {
    let hat = product("Straw hat", "$19", "Woven by hand in Ecuador", [60, 180, 220]);
    assert!(same(&hat, &product("Walking boots", "$120.50", "Dry feet all year", [40, 60, 90])));
}

#[test]
fn two_menus_with_one_layout_differ() {
    assert!(!same(&settings(), &Sketch::page("Sounds").rows(&SOUNDS, 24, 160)));
}

#[test]
fn the_same_choices_under_another_title_differ() {
    let choices = |title| Sketch::page(title).rows(&["Everybody", "My contacts", "Nobody"], 24, 160);
    assert!(!same(&choices("Last seen"), &choices("Profile photo")));
}

#[test]
fn a_dialog_a_menu_and_a_keyboard_each_make_another_screen() {
    assert!(!same(&settings(), &settings().layer(Rect::new(50, 380, 340, 160), &["Sign out?", "Yes"])));
    assert!(!same(&settings(), &settings().layer(Rect::new(290, 110, 140, 60), &["Reload"])));
    assert!(!same(&settings(), &settings().keyboard()));
}

#[test]
fn a_layer_that_the_detector_misses_is_still_told_from_the_page_and_matched_with_itself() {
    let detected = settings().layer(Rect::new(220, 150, 200, 180), &["Copy link", "Rename", "Delete"]);
    let mut missed = detected.clone();
    missed.layout.top_layer = None;
    assert!(!same(&settings(), &missed));
    assert!(same(&detected, &missed));
}

#[test]
fn a_list_with_other_entries_is_the_same() {
    let folder = |rows: &[&str]| Sketch::page("Files").rows(rows, 24, 160).rows(&["Open"; 7], 360, 160);
    assert!(same(&folder(&SETTINGS), &folder(&SOUNDS)));
}

#[test]
fn a_menu_is_itself_wherever_it_opens() {
    let menu = |page: Sketch, y, rows: &[&str]| page.layer(Rect::new(220, y, 200, 180), rows);
    let (edit, other_page) = (["Copy", "Rename", "Delete"], Sketch::page("Sounds").rows(&SOUNDS, 24, 160));
    assert!(same(&menu(settings(), 150, &edit), &menu(other_page, 420, &edit)));
    assert!(!same(&menu(settings(), 150, &edit), &menu(settings(), 150, &["By name", "By size", "By date"])));
}

#[test]
fn a_fingerprint_survives_being_saved() {
    let fingerprint = seen(&settings(), 1);
    assert_eq!(
        serde_json::from_str::<Fingerprint>(&serde_json::to_string(&fingerprint).unwrap()).unwrap(),
        fingerprint
    );
}

#[test]
fn the_index_finds_a_screen_among_more_than_it_compares() {
    let numbered = |id: u32| {
        let word = |salt: u32| format!("{:x}", (id * 31 + salt).wrapping_mul(2_654_435_761));
        Sketch::page(&word(1)).rows(&[&word(2), &word(3), &word(4)], 24, 160)
    };
    let mut index = ScreenIndex::default();
    assert_eq!(index.nearest(&seen(&settings(), 1)), None);
    for id in 0..120 {
        index.insert(Fingerprint::of(&numbered(id).screenshot(), &numbered(id).layout).unwrap(), id);
    }
    for id in [3, 77, 119] {
        let (found, verdict) = index.nearest(&seen(&numbered(id), 5)).unwrap();
        assert_eq!((found, verdict.same), (id, true));
    }
    assert!(!index.nearest(&seen(&settings(), 1)).unwrap().1.same);
}

#[test]
fn each_baseline_tells_a_copy_from_another_page() {
    let pages = [settings(), settings().clock("9:42"), product("Hat", "$19", "Woven", [40, 60, 90])];
    for method in [Method::Wireframe, Method::AverageHash, Method::DifferenceHash, Method::PerceptualHash] {
        let mut judge = Judge::new(method).unwrap();
        let [page, copy, other] =
            pages.each_ref().map(|page| judge.describe(&page.screenshot(), &page.layout).unwrap());
        assert!(page.compare(&copy).same && !page.compare(&other).same, "{method:?}");
    }
}
