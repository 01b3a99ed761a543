//! The sprung tip against the glass: what the digitiser makes of it, and what harm it does.

use std::time::Duration;

use nalgebra::Vector2;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use crate::firmware::Vector;
use crate::optics::PhonePose;
use crate::phone::{Phase, TouchEvent};
use crate::placement::{glass_under, near_display};
use crate::truth::{StylusTruth, Touch};

/// The digitiser senses a tip this close to the glass.
const SENSED_WITHIN_MM: f64 = 0.2;
const TIME_TO_REGISTER: Duration = Duration::from_millis(50);
const SCAN_PERIOD: Duration = Duration::from_millis(8);
const SPRING_TRAVEL_MM: f64 = 2.0;
/// The tip is wide, so that the digitiser still senses it when its middle is this far off the display.
const EDGE_MARGIN_MM: f64 = 1.0;
/// A tip that covers `SKIM_MM` sideways below this height, and then touches, was travelling too low.
const SKIM_HEIGHT_MM: f64 = 0.7;
const SKIM_MM: f64 = 3.0;
/// How far the tip may slide, in a rapid or under a rising pen, before it has dragged.
const DRAG_MM: f64 = 1.0;

/// How good the phone's touch sensor is with this stylus.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Digitiser {
    /// Noise of σ 0.2 mm on each axis.
    Reference,
    /// Errors of up to 1 mm on each axis, and 1% of touches lost.
    Cheap,
}

/// One unbroken stay on the glass.
struct Contact {
    /// Since when the tip has been over the display itself.
    sensed_since: Option<Duration>,
    lost: bool,
    error_mm: Vector2<f64>,
    /// The last event given to the phone, while the phone thinks it is touched.
    reported: Option<(Duration, [f64; 2])>,
    dragged_mm: f64,
}

pub(crate) struct Stylus {
    digitiser: Digitiser,
    random: ChaCha8Rng,
    contact: Option<Contact>,
    /// Where the tip last was while well clear of the glass.
    last_clear: Vector,
    pub dead: bool,
    pub events: Vec<(Duration, TouchEvent)>,
    pub truth: StylusTruth,
}

impl Stylus {
    pub fn new(digitiser: Digitiser, random: ChaCha8Rng) -> Self {
        let (last_clear, truth) = Default::default();
        Self { digitiser, random, contact: None, last_clear, dead: false, events: Vec::new(), truth }
    }

    pub fn in_contact(&self) -> bool {
        self.contact.is_some()
    }

    /// Takes the tip's unhindered position. `travelling` says that no touch is meant now.
    pub fn update(&mut self, now: Duration, tip: Vector, travelling: bool, phone: &PhonePose) {
        let height = tip.z - phone.glass_z(tip.x, tip.y);
        self.truth.stylus_lifted = height > SKIM_HEIGHT_MM;
        if self.truth.stylus_lifted {
            self.last_clear = tip;
        }
        if height > SENSED_WITHIN_MM || glass_under(phone, tip).is_none() {
            return self.leave(now, tip);
        }
        let at_mm = phone.world_to_display(tip.x, tip.y);
        let mut contact = self.contact.take().unwrap_or_else(|| self.arrive(now, tip, at_mm, phone));
        let slid_mm = self.record(now, at_mm, -height);
        if travelling {
            contact.dragged_mm += slid_mm;
            self.truth.dragged |= contact.dragged_mm > DRAG_MM;
        }
        self.sense(&mut contact, now, at_mm, phone);
        self.contact = Some(contact);
    }

    fn arrive(&mut self, now: Duration, tip: Vector, at_mm: [f64; 2], phone: &PhonePose) -> Contact {
        self.truth.dragged |= (tip - self.last_clear).xy().norm() > SKIM_MM;
        self.truth.touches.push(Touch::begin(now, at_mm, phone.display_mm));
        let random = &mut self.random;
        let (error_mm, lost) = match self.digitiser {
            Digitiser::Reference => {
                (Vector2::from_fn(|_, _| 0.2 * random.sample::<f64, _>(StandardNormal)), false)
            }
            Digitiser::Cheap => {
                (Vector2::from_fn(|_, _| random.random_range(-1.0..1.0)), random.random_bool(0.01))
            }
        };
        Contact { sensed_since: None, lost, error_mm, reported: None, dragged_mm: 0.0 }
    }

    /// Gives how far the tip has slid since the last update.
    fn record(&mut self, now: Duration, at_mm: [f64; 2], depth_mm: f64) -> f64 {
        self.truth.deepest_mm = self.truth.deepest_mm.max(depth_mm);
        self.truth.glass_damaged |= depth_mm > SPRING_TRAVEL_MM;
        self.truth.touches.last_mut().map_or(0.0, |touch| touch.extend(now, at_mm, depth_mm))
    }

    fn sense(&mut self, contact: &mut Contact, now: Duration, at_mm: [f64; 2], phone: &PhonePose) {
        if self.dead || contact.lost || !near_display(phone, at_mm, EDGE_MARGIN_MM) {
            contact.sensed_since = None;
            return self.release(contact, now);
        }
        let seen =
            [0, 1].map(|axis| (at_mm[axis] + contact.error_mm[axis]).clamp(0.0, phone.display_mm[axis]));
        let phase = match contact.reported {
            None if now - *contact.sensed_since.get_or_insert(now) >= TIME_TO_REGISTER => Phase::Down,
            Some((time, before)) if now - time >= SCAN_PERIOD && before != seen => Phase::Move,
            _ => return,
        };
        contact.reported = Some((now, seen));
        self.events.push((now, TouchEvent { phase, at_mm: seen }));
        if let Some(touch) = self.truth.touches.last_mut() {
            touch.registered = true;
        }
    }

    fn release(&mut self, contact: &mut Contact, now: Duration) {
        if let Some((_, at_mm)) = contact.reported.take() {
            self.events.push((now, TouchEvent { phase: Phase::Up, at_mm }));
        }
    }

    fn leave(&mut self, now: Duration, tip: Vector) {
        let Some(mut contact) = self.contact.take() else { return };
        self.release(&mut contact, now);
        self.last_clear = tip;
        self.truth.missed_touches +=
            self.truth.touches.last().map_or(0, |touch| usize::from(!touch.registered));
    }
}
