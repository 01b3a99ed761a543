//! Finds the glass without breaking it, and gathers the marks that the map is fitted to.
//!
//! Contact is proved at the centre first, never below the floor. Later dabs spread outwards in rings,
//! each no further than the one before has made safe.

use std::f64::consts::TAU;

use calibration::{Contact, Glass, GlassSearch, ScreenPoint, TouchMap};
use firmware_bridge::ArmXy;

use super::aim::{self, ScreenStroke};
use super::page::{GOLDEN_ANGLE, Page, distance_mm, match_marks};
use crate::rig::{Rig, RigError};

/// Half of the stylus's spring, so that the step which first touches cannot use all of it.
const STEP_MM: f64 = 1.0;
const STEP_CIRCLE_MM: f64 = 3.0;
/// Dabs at the lowest height before giving up, since any one may be lost.
const LAST_TRIES: usize = 2;
/// The dabs that show which way X and Y run. Their lengths differ, to tell them apart.
const AXIS_DABS_MM: [f64; 2] = [9.0, 17.0];
const AXIS_TRIES: usize = 3;
/// How far under the first contact those dabs go, to allow for tilt.
const AXIS_DEPTH_MM: f64 = 0.35;

/// The most that a dab may be expected to press the 2 mm spring, were the glass 2.5 doubts high.
const BOLDEST_PRESS_MM: f64 = 1.6;
/// The gate allows no more than this under the predicted glass.
const DEEPEST_MM: f64 = 0.95;
/// Each ring's size as a share of the page, and its dabs' heights in doubts above the predicted glass.
const RING_SIZES: [f64; 3] = [0.35, 0.75, 1.0];
const RING_HEIGHTS: [f64; 8] = [-0.9, 0.3, -0.3, 0.6, -0.6, 0.0, -1.2, -0.1];
/// The outer ring is repeated until the glass is known this well, or this many rings are done.
const WANTED_DOUBT_MM: f64 = 0.13;
const MOST_RINGS: usize = 7;
const SMALLEST_GRID: usize = 8;

/// A calibration's touches so far.
pub(super) struct Probe {
    contacts: Vec<Contact>,
    map: TouchMap,
    /// `None` for a pen, which has no height to find.
    search: Option<GlassSearch>,
    /// A height that is known to leave a mark near the first contact.
    proven_z: f64,
}

impl Probe {
    /// Steps down at the centre until a mark appears, then finds which way the axes run.
    pub fn make_contact(rig: &mut Rig, page: &mut Page) -> Result<Self, RigError> {
        let (first, z) = step_down(rig, page)?;
        let abilities = rig.gate.abilities();
        let search = (!abilities.two_position_pen)
            .then(|| GlassSearch::new(first.arm.at(z), STEP_MM, abilities.jointed));
        let z = (z - AXIS_DEPTH_MM).max(page.floor.unwrap_or(z));
        for attempt in 0..AXIS_TRIES {
            let contacts = dab_along_axes(rig, page, first, z, attempt)?;
            if let Some(map) = TouchMap::fit(&contacts).filter(|map| has_shape(map, page.view.aspect())) {
                return Ok(Self { contacts, map, search, proven_z: z });
            }
        }
        Err(RigError::FewMarks { seen: 1, made: 1 + 2 * AXIS_TRIES })
    }

    /// Dabs rings of points near the predicted glass, about half of which should leave a mark.
    ///
    /// A pen dabs the two inner rings only, to be sure of its aim before it nears the display's edges.
    pub fn measure_glass(&mut self, rig: &mut Rig, page: &mut Page) -> Result<(), RigError> {
        for ring in 0..MOST_RINGS {
            let room = page.room(self.map.display_mm());
            let corners = [
                (room.left, room.top),
                (room.right, room.top),
                (room.right, room.bottom),
                (room.left, room.bottom),
            ];
            let corners = corners.map(|(x, y)| self.map.to_arm(ScreenPoint::new(x, y)));
            let done = match &self.search {
                Some(search) => {
                    ring >= RING_SIZES.len()
                        && corners.iter().all(|&at| search.doubt_mm(at) < WANTED_DOUBT_MM)
                }
                None => ring + 1 == RING_SIZES.len(),
            };
            if done {
                break;
            }
            self.dab_ring(rig, page, ring)?;
        }
        Ok(())
    }

    /// Taps points spread over the page, as an app would be tapped, to make about `wanted` contacts in all.
    pub fn touch_grid(&mut self, rig: &mut Rig, page: &mut Page, wanted: usize) -> Result<(), RigError> {
        let display_mm = self.map.display_mm();
        let room = page.room(display_mm);
        let count = wanted.saturating_sub(self.contacts.len()).max(SMALLEST_GRID);
        let shape = room.width() * display_mm[0] / (room.height() * display_mm[1]);
        let columns = ((count as f64 * shape).sqrt().round() as usize).max(2);
        let rows = (count / columns).max(2);
        let snake = (0..rows * columns).map(|index| {
            let (row, step) = (index / columns, index % columns);
            let column = if row % 2 == 0 { step } else { columns - 1 - step };
            ScreenPoint::new(
                room.left + room.width() * column as f64 / (columns - 1) as f64,
                room.top + room.height() * row as f64 / (rows - 1) as f64,
            )
        });
        let aims: Vec<_> = snake.filter_map(|wanted| page.reserve(wanted, display_mm)).collect();
        let marks = tap_and_read(rig, page, &self.map, self.search.as_ref().map(GlassSearch::glass), &aims)?;
        self.add_contacts(&aims, &marks);
        Ok(())
    }

    pub fn finish(self) -> (Vec<Contact>, Option<Glass>) {
        (self.contacts, self.search.map(|search| search.glass().clone()))
    }

    fn dab_ring(&mut self, rig: &mut Rig, page: &mut Page, ring: usize) -> Result<(), RigError> {
        let display_mm = self.map.display_mm();
        let (room, size) = (page.room(display_mm), RING_SIZES[ring.min(RING_SIZES.len() - 1)]);
        let (mut aims, mut dabs) = (Vec::new(), Vec::new());
        rig.before_descending()?;
        for index in 0..RING_HEIGHTS.len() {
            // The outer rings are squared off, so that they reach the page's corners.
            let (sin, cos) = (TAU * index as f64 / RING_HEIGHTS.len() as f64).sin_cos();
            let reach = size / 2.0 / if ring == 0 { 1.0 } else { sin.abs().max(cos.abs()) };
            let across = (room.width() * reach * if ring == 0 { 2.0 } else { 1.0 }) * cos;
            let wanted =
                ScreenPoint::new(room.centre().x + across, room.centre().y + room.height() * reach * sin);
            let Some(aim) = page.reserve(wanted, display_mm) else { continue };
            let at = self.map.to_arm(aim);
            let mut z = rig.config.machine.park.z;
            if let Some(search) = &self.search {
                let (glass, doubt) = (search.glass(), search.doubt_mm(at));
                let height = RING_HEIGHTS[(index + 3 * ring) % RING_HEIGHTS.len()] * doubt;
                z = glass.z_at(at) + height.max(2.5 * doubt - BOLDEST_PRESS_MM).max(-DEEPEST_MM);
                aim::travel(rig, Some(glass), at)?;
            }
            rig.gate.probe(at, z)?;
            aims.push(aim);
            dabs.push(at.at(z));
        }
        let marks = match_marks(&aims, &page.new_marks(rig)?, display_mm);
        if marks.iter().all(Option::is_none) && !self.still_marks(rig, page)? {
            return Err(RigError::FewMarks { seen: 0, made: aims.len() });
        }
        if let Some(search) = &mut self.search {
            dabs.iter().zip(&marks).for_each(|(&dab, mark)| search.observe(dab, mark.is_some()));
        }
        self.add_contacts(&aims, &marks);
        Ok(())
    }

    /// Whether the stylus still works. If it has died, taking its silence for low glass would break the glass.
    fn still_marks(&self, rig: &mut Rig, page: &mut Page) -> Result<bool, RigError> {
        let first = self.map.to_screen(rig.config.machine.centre).unwrap_or(ScreenPoint::CENTRE);
        rig.gate.set_glass(None);
        rig.before_descending()?;
        for aim in [(); LAST_TRIES].map(|()| page.reserve(first, self.map.display_mm())).into_iter().flatten()
        {
            rig.gate.probe(self.map.to_arm(aim), self.proven_z)?;
        }
        Ok(!page.new_marks(rig)?.is_empty())
    }

    fn add_contacts(&mut self, aims: &[ScreenPoint], marks: &[Option<ScreenPoint>]) {
        let contact =
            |(&aim, mark): (_, &Option<_>)| Some(Contact { arm: self.map.to_arm(aim), screen: (*mark)? });
        let fresh: Vec<_> = aims.iter().zip(marks).filter_map(contact).collect();
        self.contacts.extend(fresh);
        if let Some(map) = TouchMap::fit(&self.contacts) {
            self.map = map;
        }
    }
}

/// Taps `aims` and returns the mark of each. Refuses if more than a fifth left none.
pub(super) fn tap_and_read(
    rig: &mut Rig,
    page: &mut Page,
    map: &TouchMap,
    glass: Option<&Glass>,
    aims: &[ScreenPoint],
) -> Result<Vec<Option<ScreenPoint>>, RigError> {
    for &aim in aims {
        aim::touch(rig, map, glass, &[ScreenStroke::tap(aim)])?;
    }
    let marks = match_marks(aims, &page.new_marks(rig)?, map.display_mm());
    let (seen, made) = (marks.iter().flatten().count(), aims.len());
    if seen * 5 < made * 4 || seen == 0 {
        return Err(RigError::FewMarks { seen, made });
    }
    Ok(marks)
}

/// Whether the display has about the `aspect` that the camera sees. If not, the marks were mixed up.
fn has_shape(map: &TouchMap, aspect: f64) -> bool {
    let [width, height] = map.display_mm();
    (0.7..1.4).contains(&(width / height / aspect))
}

/// The first mark, and the height that made it.
pub(super) fn step_down(rig: &mut Rig, page: &mut Page) -> Result<(Contact, f64), RigError> {
    let machine = &rig.config.machine;
    let (centre, top, floor) = (machine.centre, machine.park.z, page.floor);
    let lowest = floor.unwrap_or(top);
    let steps = (2..).map(|step| top - f64::from(step) * STEP_MM).take_while(|&z| z > lowest);
    // Each dab takes another place around the centre, since one on an old dot would not show.
    for (z, turn) in steps.chain([lowest; LAST_TRIES]).zip(page.dot_count()..) {
        let (sin, cos) = (turn as f64 * GOLDEN_ANGLE).sin_cos();
        let arm = ArmXy::new(centre.x + STEP_CIRCLE_MM * cos, centre.y + STEP_CIRCLE_MM * sin);
        rig.before_descending()?;
        rig.gate.probe(arm, z)?;
        if let Some(&screen) = page.new_marks(rig)?.first() {
            return Ok((Contact { arm, screen }, z));
        }
    }
    Err(RigError::NoMark)
}

/// `first` and a contact along each axis from it, if both dabs left a mark.
fn dab_along_axes(
    rig: &mut Rig,
    page: &mut Page,
    first: Contact,
    z: f64,
    attempt: usize,
) -> Result<Vec<Contact>, RigError> {
    // Each attempt takes fresh places, and another side of the centre in case the glass slopes away.
    let [short, long] = AXIS_DABS_MM;
    let offsets = [[[short, 0.0], [0.0, long]], [[-short, 0.0], [0.0, -long]], [[0.0, -short], [long, 0.0]]];
    let dabs = offsets[attempt].map(|[dx, dy]| ArmXy::new(first.arm.x + dx, first.arm.y + dy));
    rig.before_descending()?;
    dabs.iter().try_for_each(|&at| rig.gate.probe(at, z))?;
    let mut marks = page.new_marks(rig)?;
    let from_first = |mark: &ScreenPoint| distance_mm(first.screen, *mark, [page.view.aspect(), 1.0]);
    marks.sort_by(|a, b| from_first(a).total_cmp(&from_first(b)));
    let along = dabs.into_iter().zip(&marks).map(|(arm, &screen)| Contact { arm, screen });
    Ok(if marks.len() == dabs.len() { along.chain([first]).collect() } else { Vec::new() })
}
