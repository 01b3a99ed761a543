//! What a nudge to the phone or the camera costs a run that is tapping known points.

use std::time::Duration;

use calibration::ScreenPoint;
use firmware_bridge::Stop;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use virtual_rig::{Digitiser, Fault, RigSpec, Touch};

use crate::calibrate::{Calibration, calibrate};
use crate::phone::{Action, Observation, Phone};
use crate::rig::RigError;
use crate::simulated::{Computing, Station, StationError};
use crate::vision::Eyes;

/// Taps that follow the one which the nudge falls on.
const LATER_TAPS: usize = 4;
/// Targets keep this share of the display from its edges, where the system's own gestures begin.
const MARGIN: f64 = 0.1;
/// Contact is so brief that chance alone would seldom put a nudge there, so this share is aimed at it.
const MID_TOUCH_SHARE: f64 = 0.25;
/// A run that holds a tap back this often in a row has not gone on.
const MOST_LOOKS: usize = 5;

/// What is slid 5 mm and turned 3°.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Culprit {
    /// The phone.
    Phone,
    /// The camera.
    Camera,
}

impl Culprit {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Phone, Self::Camera];

    /// As incidents call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Phone => "phone",
            Self::Camera => "camera",
        }
    }

    fn fault(self) -> Fault {
        match self {
            Self::Phone => Fault::NudgedPhone,
            Self::Camera => Fault::NudgedCamera,
        }
    }
}

/// One nudge and what followed.
#[derive(Clone, Debug, Serialize)]
pub struct Trial {
    /// The rig's seed.
    pub seed: u64,
    /// What was nudged.
    pub culprit: Culprit,
    /// Whether the stylus was on the glass at that moment.
    pub mid_touch: bool,
    /// How far each tap truly was from its target, at the worse of landing and leaving. The first tap
    /// comes before the nudge.
    pub errors_mm: Vec<f64>,
    /// How many of those are over [`tolerance_mm`].
    pub astray: usize,
    /// What the run says that it corrected.
    pub incidents: Vec<String>,
    /// Why the run did not go on unaided.
    pub stopped: Option<String>,
}

impl Trial {
    /// Whether the run blamed what was nudged, and not the other.
    pub fn named_culprit(&self) -> bool {
        let blames = |it: Culprit| {
            self.incidents.iter().any(|incident| incident.starts_with(&format!("The {} ", it.name())))
        };
        Culprit::ALL.into_iter().all(|it| blames(it) == (it == self.culprit))
    }

    /// Whether the run named the culprit and went on, with at most one touch astray.
    pub fn passed(&self) -> bool {
        self.astray <= 1 && self.named_culprit() && self.stopped.is_none()
    }
}

/// A touch further than this from its target has gone astray.
pub fn tolerance_mm(spec: &RigSpec) -> f64 {
    if matches!(spec.digitiser, Digitiser::Cheap) { 1.5 } else { 1.0 }
}

/// Calibrates `spec` once, and tries each culprit on a twin of that rig. Without a calibration, both stop.
pub fn trials(spec: &RigSpec) -> Result<Vec<Trial>, StationError> {
    let power_on = || Station::new(spec.clone(), Computing::Fixed);
    let first = power_on()?;
    let calibration =
        first.connect(Stop::default()).and_then(|mut rig| calibrate(&mut rig, None, spec.seed, &mut |_| ()));
    let mut random = ChaCha8Rng::seed_from_u64(spec.seed);
    let mut trials = Vec::new();
    for culprit in Culprit::ALL {
        let mut trial = Trial {
            seed: spec.seed,
            culprit,
            mid_touch: false,
            errors_mm: Vec::new(),
            astray: 0,
            incidents: Vec::new(),
            stopped: None,
        };
        trial.stopped = match &calibration {
            Ok(calibration) => {
                let mut station = power_on()?;
                station.open_app();
                run(&station, calibration, &mut random, &mut trial).err().map(|halt| halt.to_string())
            }
            Err(error) => Some(format!("not calibrated: {error}")),
        };
        trial.astray = trial.errors_mm.iter().filter(|&&error| error > tolerance_mm(spec)).count();
        trials.push(trial);
    }
    Ok(trials)
}

#[derive(Debug, thiserror::Error)]
enum Halt {
    #[error(transparent)]
    Rig(#[from] RigError),
    #[error("a tap was held back {MOST_LOOKS} times in a row")]
    HeldBack,
    #[error("a tap did not reach the glass")]
    NoContact,
}

fn run(
    station: &Station,
    calibration: &Calibration,
    random: &mut impl Rng,
    trial: &mut Trial,
) -> Result<(), Halt> {
    let eyes = Eyes::open(&station.config.sight).map_err(RigError::from)?;
    let mut phone = Phone::open(station.connect(Stop::default())?, calibration.clone(), eyes)?;
    let seen = phone.look()?;
    let mut tapper = Tapper { station, phone, seen, trial };

    // The first tap is made twice, so that its timing is known when the nudge is placed on the second.
    let (target, began_s) = (any_target(random), tapper.phone.now().as_secs_f64());
    let rehearsal = tapper.tap(target)?;
    let now_s = tapper.phone.now().as_secs_f64();
    let nudge_s = if random.random_bool(MID_TOUCH_SHARE) {
        now_s + rehearsal.began_s - began_s + rehearsal.contact_s / 2.0
    } else {
        now_s + random.random_range(0.0..now_s - began_s)
    };
    let fault = tapper.trial.culprit.fault();
    station.simulation.with_rig(|rig| rig.inject_at(Duration::from_secs_f64(nudge_s), fault));
    let touch = tapper.tap(target);
    tapper.trial.mid_touch =
        station.truth().touches.iter().any(|it| (it.began_s..it.began_s + it.contact_s).contains(&nudge_s));
    touch?;
    (0..LATER_TAPS).try_for_each(|_| tapper.tap(any_target(random)).map(drop))
}

fn any_target(random: &mut impl Rng) -> ScreenPoint {
    let [x, y] = [(); 2].map(|()| random.random_range(MARGIN..1.0 - MARGIN));
    ScreenPoint::new(x, y)
}

/// Taps as a run does, and scores each tap in `trial`.
struct Tapper<'a> {
    station: &'a Station,
    phone: Phone,
    seen: Observation,
    trial: &'a mut Trial,
}

impl Tapper<'_> {
    /// A tap counts even if the run stops before it has seen the result.
    fn tap(&mut self, target: ScreenPoint) -> Result<Touch, Halt> {
        let earlier = self.station.truth().touches.len();
        let performed = self.perform(target);
        self.trial.incidents.extend(self.phone.take_incidents());
        let touch = self.station.truth().touches.get(earlier).cloned();
        if let Some(touch) = &touch {
            let [width, height] = self.station.simulation.with_rig(|rig| rig.phone_mut().display_mm());
            let error = |[x, y]: [f64; 2]| (x - target.x * width).hypot(y - target.y * height);
            self.trial.errors_mm.push(error(touch.at_mm).max(error(touch.end_mm)));
        }
        performed.and(touch.ok_or(Halt::NoContact))
    }

    fn perform(&mut self, target: ScreenPoint) -> Result<(), Halt> {
        for _ in 0..MOST_LOOKS {
            if let Some(outcome) = self.phone.perform(Action::tap(target), &self.seen)? {
                self.seen = outcome.seen;
                return Ok(());
            }
            self.seen = self.phone.look()?;
        }
        Err(Halt::HeldBack)
    }
}
