//! Decides, by watching frames, when the screen has finished answering.

use std::time::Duration;

use calibration::ScreenPoint;
use opencv::core::{self, Mat};
use opencv::imgproc;
use opencv::prelude::*;

use super::{Change, Glimpse, Phone, Stillness};
use crate::camera::Frame;
use crate::rig::RigError;

/// How long after a touch an unchanged screen is first given to answer, and the most that it ever is.
pub(super) const FIRST_PATIENCE: Duration = Duration::from_millis(1100);
const MOST_PATIENCE: Duration = Duration::from_millis(3200);
/// A screen of which this share has changed is no longer the one that was looked at.
pub(super) const STALE_SHARE: f64 = 0.01;
/// The screen is still if frames this far apart agree.
const STILL_FOR: Duration = Duration::from_millis(90);
/// How long a moving screen is watched, and how long an empty one is given to load.
const LONGEST_MOTION: Duration = Duration::from_secs(2);
const LONGEST_LOAD: Duration = Duration::from_secs(6);
/// Shares of the screen with any detail: a title and a spinner have less than the first, a spinner alone
/// less than the second, and noise less than the third.
const SPARSE_DETAIL: f64 = 0.015;
const EMPTY_DETAIL: f64 = 0.004;
const BLANK_DETAIL: f64 = 0.0002;
/// A spinner changes less of the screen than this.
const SPINNER_SHARE: f64 = 0.008;
/// A display is dark if nothing on it, not even the status bar, is this much brighter than its average.
const LEAST_HIGHLIGHT: f64 = 45.0;
const BRIGHTEST_DARK: f64 = 110.0;

/// A change that is hoped for.
#[derive(Clone, Copy)]
pub(super) struct Expectation<'a> {
    pub before: &'a Glimpse,
    /// Where a small change counts too.
    pub touched: Option<ScreenPoint>,
    /// When to stop hoping.
    pub until: Duration,
}

impl Phone {
    /// Watches frames exposed after `start`, until the screen is at rest or plainly will not be.
    pub(super) fn watch(
        &mut self,
        start: Duration,
        expected: Option<Expectation>,
    ) -> Result<(Frame, Stillness), RigError> {
        let first = self.rig.sharp_frame_after(start)?;
        let mut last = (first.exposed_at, Glimpse::of(&self.alignment.rectify(&first.image)?)?);
        let mut stirred_at = None;
        loop {
            let frame = self.rig.frame_after(last.0 + STILL_FOR)?;
            let screen = self.alignment.rectify(&frame.image)?;
            let (now, glimpse) = (frame.exposed_at, Glimpse::of(&screen)?);
            let change = last.1.change_to(&glimpse)?;
            if change.share() > 0.0 {
                stirred_at = Some(now);
            }
            let is_unchanged =
                |it: Expectation| it.before.change_to(&glimpse).map(|change| !change.is_real(it.touched));
            let unanswered = expected.map(is_unchanged).transpose()?.unwrap_or(false);
            let (state, patience) =
                assess(&change, glimpse.detail()?, stirred_at.is_some_and(|at| at + LONGEST_MOTION > now));
            let until = expected.filter(|_| unanswered).map_or(start + patience, |it| it.until);
            if now >= until {
                if is_dark(&screen)? {
                    return Err(RigError::DisplayDark);
                }
                return Ok((frame, state));
            }
            last = (now, glimpse);
        }
    }

    /// The screen changed at `time`, after it had been taken for settled, so this app needs more patience.
    pub(super) fn note_late_answer(&mut self, time: Duration) {
        let delay = time.saturating_sub(self.last_touch_ended);
        if delay <= MOST_PATIENCE {
            self.patience = self.patience.max((self.patience + delay) / 2);
        }
    }
}

/// What a screen is doing, and how long it is given to get over that. It `stirs` if anything at all has
/// changed lately.
fn assess(change: &Change, detail: f64, stirs: bool) -> (Stillness, Duration) {
    let is_loading = detail < EMPTY_DETAIL
        || detail < SPARSE_DETAIL && change.is_motion() && change.share() < SPINNER_SHARE;
    match (is_loading, detail < BLANK_DETAIL) {
        (true, false) if stirs => (Stillness::Spinning, LONGEST_LOAD),
        (true, true) => (Stillness::Blank, LONGEST_LOAD),
        _ if change.is_motion() => (Stillness::Restless, LONGEST_MOTION),
        (true, false) => (Stillness::Settled, LONGEST_MOTION),
        (false, _) => (Stillness::Settled, Duration::ZERO),
    }
}

fn is_dark(screen: &Mat) -> opencv::Result<bool> {
    let rim = screen.cols().min(screen.rows()) / 30;
    let inside =
        Mat::roi(screen, core::Rect::new(rim * 2, rim, screen.cols() - 4 * rim, screen.rows() - 2 * rim))?;
    let (mut green, mut around, mut highlights) = (Mat::default(), Mat::default(), Mat::default());
    core::extract_channel(&inside, &mut green, 1)?;
    imgproc::blur_def(&green, &mut around, core::Size::new(rim, rim))?;
    core::subtract_def(&green, &around, &mut highlights)?;
    let mut brightest = 0.0;
    core::min_max_loc(&highlights, None, Some(&mut brightest), None, None, &core::no_array())?;
    Ok(brightest < LEAST_HIGHLIGHT && core::mean_def(&green)?[0] < BRIGHTEST_DARK)
}
