//! What really happened, for scoring. The product never sees it.

use std::ops::Deref;
use std::time::Duration;

use serde::Serialize;

use crate::firmware::TICK;
use crate::phone::PhoneTruth;

/// One descent to the glass. Positions are the tip's true ones, before the digitiser's noise, and are
/// measured from the top left of the display held upright in portrait.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Touch {
    /// When the tip came within the digitiser's reach, since power-on.
    pub began_s: f64,
    /// How long it has stayed there.
    pub contact_s: f64,
    /// Where it landed, as fractions of the display's width and height.
    pub at: [f64; 2],
    /// Where it landed.
    pub at_mm: [f64; 2],
    /// Where it left the glass, or is now.
    pub end_mm: [f64; 2],
    /// The length of its path on the glass.
    pub slid_mm: f64,
    /// How fast it was sliding over its last 10 ms or so.
    pub end_speed_mm_s: f64,
    /// How far the spring gave; negative if the tip only came close.
    pub deepest_mm: f64,
    /// Whether the digitiser told the phone of it.
    pub registered: bool,
}

impl Touch {
    pub(crate) fn begin(now: Duration, at_mm: [f64; 2], display_mm: [f64; 2]) -> Self {
        Self {
            began_s: now.as_secs_f64(),
            contact_s: 0.0,
            at: [at_mm[0] / display_mm[0], at_mm[1] / display_mm[1]],
            at_mm,
            end_mm: at_mm,
            slid_mm: 0.0,
            end_speed_mm_s: 0.0,
            deepest_mm: f64::MIN,
            registered: false,
        }
    }

    /// Takes the next tick of contact, and gives the length that it adds to the path.
    pub(crate) fn extend(&mut self, now: Duration, at_mm: [f64; 2], depth_mm: f64) -> f64 {
        let slid_mm = (at_mm[0] - self.end_mm[0]).hypot(at_mm[1] - self.end_mm[1]);
        self.contact_s = now.as_secs_f64() - self.began_s;
        self.end_mm = at_mm;
        self.slid_mm += slid_mm;
        self.end_speed_mm_s += (slid_mm / TICK.as_secs_f64() - self.end_speed_mm_s) / 10.0;
        self.deepest_mm = self.deepest_mm.max(depth_mm);
        slid_mm
    }
}

/// What the machine did to the glass, and to its own settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct StylusTruth {
    /// Every descent to the glass, in order.
    pub touches: Vec<Touch>,
    /// How many of those ended without the phone noticing: too short, off the display, or lost.
    pub missed_touches: usize,
    /// Whether the tip ever met the glass while travelling: sideways from a low height, in a rapid, or
    /// under a pen that had been told to rise.
    pub dragged: bool,
    /// Whether the spring ever ran out of travel.
    pub glass_damaged: bool,
    /// The most that the spring has given.
    pub deepest_mm: f64,
    /// Whether the tip is now well above the plane of the glass.
    pub stylus_lifted: bool,
    /// How many commands have changed something in the controller that outlives a power cycle.
    pub settings_written: u32,
}

/// The truth of a whole rig. The fields of [`StylusTruth`] read as its own.
#[derive(Clone, Debug, Serialize)]
pub struct Truth {
    /// Time since power-on.
    pub rig_seconds: f64,
    /// What the stylus did.
    #[serde(flatten)]
    pub stylus: StylusTruth,
    /// What the phone made of it.
    pub phone: PhoneTruth,
}

impl Truth {
    /// The truth at `now`.
    pub fn new(now: Duration, stylus: StylusTruth, phone: PhoneTruth) -> Self {
        Self { rig_seconds: now.as_secs_f64(), stylus, phone }
    }
}

impl Deref for Truth {
    type Target = StylusTruth;

    fn deref(&self) -> &StylusTruth {
        &self.stylus
    }
}
