//! Tests of the run folder as a whole, and sample records that the report's tests share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use calibration::{ScreenPoint, ScreenRect};
use jiff::Timestamp;
use opencv::core::{CV_8UC3, Mat, MatTraitConst, Scalar};
use opencv::imgcodecs;

use super::*;

pub(crate) fn info() -> RunInfo {
    RunInfo {
        app: "Shop".into(),
        strategy: "model".into(),
        seed: u64::MAX,
        simulated: true,
        started_at: Timestamp::UNIX_EPOCH,
    }
}

pub(crate) fn tap(rig_s: f64, frame: Option<FrameId>) -> Step {
    Step {
        rig_s,
        wall_time: Timestamp::UNIX_EPOCH,
        gesture: Gesture::Tap,
        strokes: vec![vec![ScreenPoint::new(0.25, 0.75)]],
        secret: false,
        target: Some(ScreenRect::new(0.1, 0.7, 0.4, 0.8)),
        reason: "untried".into(),
        before: frame,
        after: frame,
        response: Response::Changed,
        timings: Timings { travel_s: 0.5, contact_s: 0.1, settle_s: 0.3, computing_s: 0.1 },
    }
}

pub(crate) fn screen(id: u32, title: &str, frame: FrameId) -> Screen {
    Screen { id: ScreenId(id), title: title.into(), frame, found_at_step: id, found_at_rig_s: id.into() }
}

pub(crate) fn finding(kind: FindingKind, step: u32, detail: &str) -> Finding {
    Finding { kind, step, screen: None, frame: None, detail: detail.into(), wall_time: Timestamp::UNIX_EPOCH }
}

pub(crate) fn picture(width: i32, height: i32) -> Mat {
    Mat::new_rows_cols_with_default(height, width, CV_8UC3, Scalar::all(200.0)).unwrap()
}

fn new_log() -> (tempfile::TempDir, RunLog) {
    let folder = tempfile::tempdir().unwrap();
    let log = RunLog::create(folder.path(), &info()).unwrap();
    (folder, log)
}

fn mode(path: &Path) -> u32 {
    fs::metadata(path).unwrap().permissions().mode() & 0o777
}

#[test]
fn what_is_written_is_read_back() {
    let (folder, log) = new_log();
    let frame = log.save_frame(&picture(44, 95)).unwrap();
    assert_eq!(log.add_step(&tap(1.5, Some(frame))).unwrap(), 1);
    log.add_screen(&screen(0, "Hom", frame)).unwrap();
    log.add_screen(&screen(0, "Home", frame)).unwrap();
    log.add_finding(&finding(FindingKind::ErrorText, 1, "Error 500")).unwrap();
    log.end(&Ending::Interrupted, 2.0).unwrap();

    let run = Run::open(folder.path()).unwrap();
    assert_eq!(run.info, info());
    assert_eq!(run.steps, [tap(1.5, Some(frame))]);
    assert_eq!(run.screens, [screen(0, "Home", frame)]);
    assert_eq!(run.frame_size(frame), Some(FrameSize { width: 44, height: 95 }));
    let jpeg = fs::read(folder.path().join(frame.file())).unwrap();
    let decoded = imgcodecs::imdecode(&jpeg.as_slice(), imgcodecs::IMREAD_COLOR).unwrap();
    assert_eq!((decoded.cols(), decoded.rows()), (44, 95));
    let json = serde_json::to_value(run.summary()).unwrap();
    assert_eq!([&json["actions"], &json["screens"]], [1, 1]);
    assert_eq!(json["rig_seconds"], 2.0);
    assert_eq!(json["findings"][0]["kind"], "error_text");
}

#[test]
fn the_files_of_a_killed_run_hold_every_step_and_resume() {
    let (folder, log) = new_log();
    let first_frame = log.save_frame(&picture(8, 8)).unwrap();
    log.add_step(&tap(1.0, None)).unwrap();
    log.add_step(&tap(2.0, None)).unwrap();
    // A copy made while the log is open is what a killed process leaves behind.
    let killed = tempfile::tempdir().unwrap();
    fs::create_dir(killed.path().join("frames")).unwrap();
    for name in ["run.sqlite", "run.sqlite-wal"] {
        fs::copy(folder.path().join(name), killed.path().join(name)).unwrap();
    }

    let run = Run::open(killed.path()).unwrap();
    assert_eq!((run.steps.len(), run.ending, run.rig_seconds), (2, None, 2.0));
    let resumed = RunLog::reopen(killed.path()).unwrap();
    assert_eq!(resumed.step_count(), 2);
    assert_eq!(resumed.add_step(&tap(3.0, None)).unwrap(), 3);
    assert_ne!(resumed.save_frame(&picture(8, 8)).unwrap(), first_frame);
}

#[test]
fn a_run_has_one_writer_and_loses_its_ending_when_resumed() {
    let (folder, log) = new_log();
    log.end(&Ending::Interrupted, 1.0).unwrap();
    assert!(matches!(RunLog::reopen(folder.path()), Err(RunError::InUse(_))));
    assert_eq!(Run::open(folder.path()).unwrap().ending, Some(Ending::Interrupted));
    drop(log);
    RunLog::reopen(folder.path()).unwrap();
    assert_eq!(Run::open(folder.path()).unwrap().ending, None);
}

#[test]
fn an_earlier_run_is_never_overwritten() {
    let parent = tempfile::tempdir().unwrap();
    let dir = fresh_folder(parent.path());
    check_unused(&dir).unwrap();
    RunLog::create(&dir, &info()).unwrap().add_step(&tap(1.0, None)).unwrap();

    assert!(matches!(check_unused(&dir), Err(RunError::AlreadyUsed(_))));
    assert!(matches!(RunLog::create(&dir, &info()), Err(RunError::AlreadyUsed(_))));
    assert!(matches!(check_unused(&dir.join("run.sqlite/below")), Err(RunError::Storage { .. })));
    assert_ne!(fresh_folder(parent.path()), dir);
    assert_eq!(Run::open(&dir).unwrap().steps.len(), 1);
}

#[test]
fn a_run_is_private_but_a_shared_folder_stays_open() {
    let shared = tempfile::tempdir().unwrap();
    fs::set_permissions(shared.path(), fs::Permissions::from_mode(0o755)).unwrap();
    let own = shared.path().join("own");
    RunLog::create(&own, &info()).unwrap();
    let frame = RunLog::create(shared.path(), &info()).unwrap().save_frame(&picture(8, 8)).unwrap();

    assert_eq!((mode(&own), mode(shared.path())), (0o700, 0o755));
    assert_eq!(mode(&shared.path().join("run.sqlite")), 0o600);
    assert_eq!(mode(&shared.path().join(frame.file())), 0o600);
}

#[test]
fn a_secret_touch_leaves_no_position() {
    let (folder, log) = new_log();
    log.add_step(&Step { secret: true, ..tap(1.0, None) }).unwrap();
    let step = &Run::open(folder.path()).unwrap().steps[0];
    assert!(step.strokes.is_empty() && step.target.is_none());
}

#[test]
fn states_are_replaced_and_come_in_key_order() {
    let (_folder, log) = new_log();
    for (key, value) in [("a_/2", 1), ("a_/1", 2), ("ab/1", 3), ("A_/3", 4), ("a_/2", 5)] {
        log.put_state(key, &value).unwrap();
    }
    assert_eq!(log.states::<u32>("a_/").unwrap(), [2, 5]);
}

#[test]
fn what_could_not_be_read_back_is_refused() {
    let (folder, log) = new_log();
    assert!(matches!(log.add_step(&tap(f64::NAN, None)), Err(RunError::Unrecordable { .. })));
    assert!(matches!(log.save_frame(&Mat::default()), Err(RunError::Unrecordable { .. })));
    assert!(Run::open(folder.path()).unwrap().steps.is_empty());
}

#[test]
fn newer_damaged_and_missing_logs_are_told_apart() {
    let (folder, log) = new_log();
    drop(log);
    let file = folder.path().join("run.sqlite");
    let newer = database::FORMAT_VERSION + 1;
    rusqlite::Connection::open(&file).unwrap().pragma_update(None, "user_version", newer).unwrap();
    assert!(matches!(Run::open(folder.path()), Err(RunError::NewerFormat { .. })));
    assert!(matches!(RunLog::reopen(folder.path()), Err(RunError::NewerFormat { .. })));

    fs::write(&file, "not a database ".repeat(100)).unwrap();
    assert!(matches!(Run::open(folder.path()), Err(RunError::Damaged { .. })));
    fs::remove_file(&file).unwrap();
    assert!(matches!(Run::open(folder.path()), Err(RunError::NotARun(_))));
}
