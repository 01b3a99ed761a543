//! Decides, by watching frames, when the screen has finished answering.

use std::time::Duration;

use calibration::ScreenPoint;
use opencv::core::{self, Mat};

use super::{Glimpse, Phone, Stillness};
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
/// Shares of the screen with any detail: a spinner has less than the first, and noise less than the second.
const LOADING_DETAIL: f64 = 0.004;
const BLANK_DETAIL: f64 = 0.0002;
/// A display is dark if nothing on it, not even the status bar, is this much brighter than its average.
const LEAST_HIGHLIGHT: f64 = 45.0;
const BRIGHTEST_DARK: f64 = 110.0;

impl Phone {
    /// Watches frames exposed after `start`. `before` is the screen before a touch, and where that landed.
    pub(super) fn watch(
        &mut self,
        start: Duration,
        before: Option<(&Glimpse, Option<ScreenPoint>)>,
    ) -> Result<(Frame, Stillness), RigError> {
        let first = self.rig.sharp_frame_after(start)?;
        let (mut since, mut last) = (first.exposed_at, Glimpse::of(&self.alignment.rectify(&first.image)?)?);
        let (mut moving_since, mut last_stirred) = (since, Duration::ZERO);
        loop {
            let frame = self.rig.frame_after(since + STILL_FOR)?;
            let screen = self.alignment.rectify(&frame.image)?;
            let glimpse = Glimpse::of(&screen)?;
            let (now, change, detail) = (frame.exposed_at, last.change_to(&glimpse)?, glimpse.detail()?);
            let answered = match before {
                Some((before, touched)) => before.change_to(&glimpse)?.is_real(touched),
                None => true,
            };
            if change.share() > 0.0 {
                last_stirred = now;
            }
            let is_empty = detail < LOADING_DETAIL;
            if is_empty || !change.is_motion() {
                moving_since = now;
            }
            let waited_for_load = now >= start + LONGEST_LOAD;
            let may_yet_answer = !answered && now < self.last_touch_ended + self.patience;
            let verdict = if may_yet_answer || is_empty && answered && !waited_for_load {
                None
            } else if is_empty && is_dark(&screen)? {
                return Err(RigError::DisplayDark);
            } else if is_empty && answered && last_stirred + MOST_PATIENCE > now {
                Some(Stillness::Spinning)
            } else if detail < BLANK_DETAIL {
                Some(Stillness::Blank)
            } else if !change.is_motion() {
                Some(Stillness::Settled)
            } else {
                (now >= moving_since + LONGEST_MOTION || waited_for_load).then_some(Stillness::Restless)
            };
            if let Some(stillness) = verdict {
                return Ok((frame, stillness));
            }
            (since, last) = (now, glimpse);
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

fn is_dark(screen: &Mat) -> opencv::Result<bool> {
    use opencv::prelude::*;
    let rim = screen.cols().min(screen.rows()) / 30;
    let inside =
        Mat::roi(screen, core::Rect::new(rim * 2, rim, screen.cols() - 4 * rim, screen.rows() - 2 * rim))?;
    let (mut green, mut around, mut highlights) = (Mat::default(), Mat::default(), Mat::default());
    core::extract_channel(&inside, &mut green, 1)?;
    opencv::imgproc::blur_def(&green, &mut around, core::Size::new(rim, rim))?;
    core::subtract_def(&green, &around, &mut highlights)?;
    let mut brightest = 0.0;
    core::min_max_loc(&highlights, None, Some(&mut brightest), None, None, &core::no_array())?;
    Ok(brightest < LEAST_HIGHLIGHT && core::mean_def(&green)?[0] < BRIGHTEST_DARK)
}
