//! Exploration on simulated time.

use std::time::Duration;

use taprig::config::AppConfig;
use taprig::rig::RigError;
use taprig::run::{Ending, FindingKind};
use virtual_rig::{AppSource, Fault, Machine, RigSpec};

use crate::support::{explore, garden, phone};

#[test]
fn every_machine_and_the_cheap_rig_calibrate_and_explore() {
    let (_folder, app) = garden();
    let on_machine = |machine| RigSpec { machine, ..RigSpec::reference(app.clone(), 3) };
    for spec in Machine::all().map(on_machine).chain([RigSpec::cheap(app.clone(), 3)]) {
        let name = format!("{:?}", spec.machine);
        let (station, mut phone) = phone(spec);
        let (outcome, run, _folder) = explore(&station.app(), &mut phone, 14);
        let score = station.score();
        assert!(outcome.is_ok() && run.findings.is_empty(), "{name}: {outcome:?} {:?}", run.findings);
        assert!(score.screens_reached >= 3 && !score.glass_damaged && !score.dragged, "{name}: {score:?}");
    }
}

#[test]
fn a_small_app_is_exhausted_without_touching_what_deletes() {
    let (_folder, app) = garden();
    let (station, mut phone) = phone(RigSpec::reference(app, 1));
    let (outcome, run, _folder) = explore(&station.app(), &mut phone, 200);
    outcome.unwrap();
    let mut reached = station.score().screens;
    reached.sort();
    assert_eq!(reached, ["Flowers", "Garden", "Roses", "Tulips", "Weather"]);
    assert!(run.steps.len() < 200 && run.findings.is_empty(), "{:?} {:?}", run.ending, run.findings);
    assert!(run.skipped.iter().any(|skipped| skipped.label.contains("Delete")));
}

#[test]
fn the_shop_shows_its_faults_and_its_product_pages_are_skipped() {
    let (station, mut phone) = phone(RigSpec::reference(AppSource::Demo, 0));
    let (outcome, run, _folder) = explore(&station.app(), &mut phone, 110);
    outcome.unwrap();
    assert!(station.score().screens_reached >= 12, "{:?}", station.score());
    assert!(run.visits.iter().any(|visit| visit.isomorphic));
    assert!(
        run.findings.len() >= 2 && run.findings.len() <= station.score().faults_triggered.len(),
        "{:?}",
        run.findings
    );
    let crashes = run.findings.iter().filter(|finding| finding.kind == FindingKind::Crash).count();
    assert_eq!(crashes > 0, station.truth().phone.crashes > 0);
    let outside = run.visits.iter().filter(|visit| visit.to.is_none()).map(|visit| visit.step).chain([1]);
    assert!(outside.into_iter().all(|step| run.steps[step as usize - 1].after.is_none()));
}

#[test]
fn a_healthy_app_has_no_findings_and_the_users_rules_are_kept() {
    let (station, mut phone) = phone(RigSpec::reference(AppSource::HealthyDemo, 4));
    let app = AppConfig { never_touch: vec!["Gift cards".into(), "Help".into()], ..station.app() };
    let (outcome, run, _folder) = explore(&app, &mut phone, 70);
    outcome.unwrap();
    let reached = station.score().screens;
    assert!(reached.iter().any(|route| route.contains("account")), "{reached:?}");
    assert!(!reached.iter().any(|route| route.contains("gift") || route.contains("help")), "{reached:?}");
    assert_eq!(run.findings, []);
}

#[test]
fn rig_faults_in_mid_run_are_not_blamed_on_the_app() {
    type Expected = fn(&RigError) -> bool;
    let cases: [(Fault, Expected); 3] = [
        // A touch that is under way wakes the phone, to its lock screen.
        (Fault::ScreenOff, |error| matches!(error, RigError::DisplayDark | RigError::Locked)),
        (Fault::DeadCamera, |error| matches!(error, RigError::Camera(_))),
        (Fault::DeadStylus, |error| matches!(error, RigError::StylusDead)),
    ];
    let (_folder, app) = garden();
    for (fault, is_expected) in cases {
        let (station, mut phone) = phone(RigSpec::reference(app.clone(), 1));
        station.simulation.with_rig(|rig| rig.inject_at(rig.now() + Duration::from_secs(10), fault));
        let (outcome, run, _folder) = explore(&station.app(), &mut phone, 60);
        assert!(outcome.as_ref().is_err_and(is_expected), "{fault:?}: {outcome:?} {:?}", run.ending);
        assert!(
            matches!(run.ending, Some(Ending::RigFailed(_))) && run.findings.is_empty(),
            "{fault:?}: {:?}",
            run.findings
        );
        assert!(station.truth().stylus_lifted);
    }
}
