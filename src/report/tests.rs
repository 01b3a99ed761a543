//! Tests of whole reports.

use std::fs;
use std::path::{Path, PathBuf};

use calibration::{ScreenPoint, ScreenRect};
use tempfile::TempDir;

use super::findings::MOST_SHOWN;
use super::graph_drawing::{LAYERS_PER_TREE, MOST_DRAWN};
use super::steps::STEPS_PER_PAGE;
use crate::run::tests::{finding, info, picture, screen, tap};
use crate::run::*;

fn run_of(info: &RunInfo, fill: impl FnOnce(&RunLog) -> Result<(), RunError>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fill(&RunLog::create(folder.path(), info).unwrap()).unwrap();
    folder
}

fn report_of(folder: &TempDir) -> String {
    fs::read_to_string(super::write(folder.path()).unwrap()).unwrap()
}

fn visit(step: u32, from: u32, to: u32) -> Visit {
    Visit { step, from: Some(ScreenId(from)), to: Some(ScreenId(to)), isomorphic: false }
}

/// One of every record, with `text` wherever there is room for text.
fn full_run(text: &str) -> TempDir {
    run_of(&RunInfo { app: text.into(), strategy: text.into(), ..info() }, |log| {
        let frame = log.save_frame(&picture(40, 80))?;
        for step in 1..=STEPS_PER_PAGE as u32 + 1 {
            log.add_step(&Step { reason: text.into(), ..tap(step.into(), Some(frame)) })?;
        }
        log.add_screen(&screen(0, text, frame))?;
        log.add_screen(&screen(1, text, frame))?;
        log.add_visit(&visit(1, 0, 1))?;
        let crash = finding(FindingKind::Crash, log.step_count(), text);
        log.add_finding(&Finding { screen: Some(ScreenId(1)), ..crash })?;
        log.add_incident(&Incident { rig_s: 1.0, detail: text.into() })?;
        let (label, reason) = (text.into(), text.into());
        log.add_skipped(&Skipped { screen: ScreenId(0), target: ScreenRect::WHOLE, label, reason })?;
        log.set_calibration(&CalibrationSummary {
            p95_mm: 0.31,
            display_mm: [68.0, 147.0],
            made_at: info().started_at,
            checks: vec![CheckedPoint { at: ScreenPoint::CENTRE, error_mm: [0.25, -0.5] }],
        })?;
        log.end(&Ending::RigFailed(text.into()), 300.0)
    })
}

fn pages(dir: &Path) -> Vec<PathBuf> {
    let later = fs::read_dir(dir.join("steps")).unwrap().map(|entry| entry.unwrap().path());
    later.chain([dir.join(REPORT_FILE)]).collect()
}

#[test]
fn text_from_a_phone_stays_text() {
    let folder = full_run("\"'></title><blink x={{ 7 * 191 }}>");
    report_of(&folder);
    for page in pages(folder.path()) {
        let html = fs::read_to_string(page).unwrap();
        assert!(html.contains("&lt;blink x={{ 7 * 191 }}&gt;"));
        assert!(!html.contains("<blink") && !html.contains("\"'>"));
    }
}

#[test]
fn every_link_and_picture_leads_to_something_in_the_folder() {
    let folder = full_run("text");
    assert!(report_of(&folder).contains("000201.html#step-201"));
    for page in pages(folder.path()) {
        let html = fs::read_to_string(&page).unwrap().replace("&#x2f;", "/").replace("<base href", "");
        for link in html.split(" href=\"").skip(1).chain(html.split(" src=\"").skip(1)) {
            let link = link.split('"').next().unwrap();
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { folder.path().join(file) };
            assert!(file.is_file(), "{link}");
            let has_anchor = || fs::read_to_string(&file).unwrap().contains(&format!("id=\"{anchor}\""));
            assert!(anchor.is_empty() || has_anchor(), "{link}");
        }
    }
}

#[test]
fn errors_are_drawn_magnified_from_where_they_were_aimed() {
    let html = report_of(&full_run("text"));
    assert!(html.contains("M34.00 73.50L36.50 68.50") && html.contains("10 times its length"));
}

#[test]
fn an_empty_run_says_how_it_ended_and_whether_it_was_simulated() {
    let cut_off = report_of(&run_of(&info(), |_| Ok(())));
    assert!(cut_off.contains("Cut off") && cut_off.contains("Simulated rig") && cut_off.contains("no touch"));
    for (ending, words) in [
        (Ending::Finished("nothing left".into()), "Finished:</b> nothing left"),
        (Ending::Interrupted, "Interrupted."),
        (Ending::RigFailed("no camera".into()), "The rig failed:</b> no camera"),
    ] {
        let html = report_of(&run_of(&RunInfo { simulated: false, ..info() }, |log| log.end(&ending, 0.0)));
        assert!(html.contains(words) && !html.contains("Cut off") && !html.contains("Simulated"), "{words}");
    }
}

#[test]
fn a_touch_is_drawn_in_its_place_on_portrait_and_landscape_frames() {
    let html = report_of(&run_of(&info(), |log| {
        for image in [picture(40, 80), picture(80, 40)] {
            log.add_step(&tap(1.0, Some(log.save_frame(&image)?)))?;
        }
        log.add_step(&Step { secret: true, ..tap(2.0, None) }).map(drop)
    }));
    assert!(html.contains(r#"<circle cx="50" cy="300""#) && html.contains(r#"<circle cx="100" cy="150""#));
    assert_eq!(html.matches("<circle").count(), 2);
    assert!(html.contains("Secret touch") && html.contains("Outside the app"));
}

#[test]
fn a_repeated_finding_is_one_card_with_the_shortest_way_to_it() {
    let html = report_of(&run_of(&info(), |log| {
        let frame = log.save_frame(&picture(40, 80))?;
        for (id, title) in (0..).zip(["Home", "Detour", "Cart"]) {
            log.add_screen(&screen(id, title, frame))?;
        }
        for (step, (from, to)) in (1..).zip([(0, 1), (1, 2), (2, 0), (0, 2)]) {
            log.add_visit(&visit(step, from, to))?;
        }
        log.add_finding(&finding(FindingKind::Slow, 1, "dawdled"))?;
        for step in [2, 4] {
            let crash = finding(FindingKind::Crash, step, "vanished");
            log.add_finding(&Finding { screen: Some(ScreenId(2)), ..crash })?;
        }
        Ok(())
    }));
    assert_eq!(html.matches("vanished").count(), 1);
    assert!(html.find("vanished") < html.find("dawdled"));
    assert!(html.contains("<bdi>Home</bdi> → <bdi>Cart</bdi>"));
}

#[test]
fn a_long_chain_of_screens_is_cut_into_parts_and_keeps_every_arrow() {
    let links = 3 * LAYERS_PER_TREE;
    let html = report_of(&run_of(&info(), |log| {
        let frame = log.save_frame(&picture(40, 80))?;
        for id in 0..=links as u32 {
            log.add_screen(&screen(id, "", frame))?;
            log.add_visit(&visit(id, id, id + 1))?;
        }
        Ok(())
    }));
    assert_eq!(html.matches(r#"class="wire""#).count(), links);
    assert!(html.contains("To part 3") && html.contains(r#"id="part-3""#) && !html.contains("part 4"));
}

#[test]
fn what_is_too_much_to_show_is_counted() {
    let html = report_of(&run_of(&info(), |log| {
        let frame = log.save_frame(&picture(40, 80))?;
        for id in 0..MOST_DRAWN as u32 + 7 {
            log.add_screen(&screen(id, "", frame))?;
            log.add_visit(&visit(id, 0, id))?;
        }
        (0..MOST_SHOWN + 5)
            .try_for_each(|_| log.add_incident(&Incident { rig_s: 0.0, detail: "nudge".into() }))
    }));
    assert_eq!((html.matches("<image").count(), html.matches("nudge").count()), (MOST_DRAWN, MOST_SHOWN));
    assert!(html.contains("7 more are not shown") && html.contains("5 more are not shown"));
}

#[test]
fn a_deleted_frame_is_named_as_missing() {
    let folder =
        run_of(&info(), |log| log.add_step(&tap(1.0, Some(log.save_frame(&picture(8, 8))?))).map(drop));
    assert!(!report_of(&folder).contains("Frame missing"));
    fs::remove_file(folder.path().join(FrameId(1).file())).unwrap();
    assert!(report_of(&folder).contains("Frame missing"));
}
