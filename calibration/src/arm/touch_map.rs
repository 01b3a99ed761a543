//! The map from the screen to the arm's X and Y.

use firmware_bridge::ArmXy;
use nalgebra::{DMatrix, Matrix2, Vector2};
use serde::{Deserialize, Serialize};

use super::monomials;
use crate::{DisplayView, Homography, ScreenPoint};

/// Affine, quadratic and cubic maps.
const TERM_COUNTS: [usize; 3] = [3, 6, 10];
/// A more supple map must predict this much better than a stiffer one, since it extrapolates worse.
const WORTHWHILE_GAIN: f64 = 0.72;
const CONTACTS_PER_TERM: usize = 3;
/// A contact is a stray if its error is this many times the median of at least this many.
const STRAY_MEDIANS: f64 = 4.0;
const FEWEST_TO_JUDGE: usize = 8;

/// A touch, and the mark that it left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Where the arm was sent.
    pub arm: ArmXy,
    /// Where the mark appeared.
    pub screen: ScreenPoint,
}

/// Where to send the arm for each point of the screen.
///
/// The polynomial belongs to the machine, and is written in the screen coordinates of the phone as it
/// lay when the map was fitted. The placement says how the phone has moved since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TouchMap {
    placement: Homography,
    /// Coefficients of the monomials, for X and Y.
    terms: Vec<[f64; 2]>,
}

impl TouchMap {
    /// The stiffest map that explains `contacts`: affine for a gantry, up to cubic for a jointed arm.
    /// `None` if they are fewer than three or on one line.
    pub fn fit(contacts: &[Contact]) -> Option<Self> {
        without_strays(contacts, Self::fit_all)
    }

    fn fit_all(contacts: &[Contact]) -> Option<Self> {
        let samples: Vec<Sample> = contacts.iter().map(|it| (centred(it.screen), it.arm.into())).collect();
        let mut best = Regression::fit(&samples, TERM_COUNTS[0])?;
        for &count in TERM_COUNTS[1..].iter().filter(|&&count| samples.len() >= count * CONTACTS_PER_TERM) {
            let better = |supple: &Regression| supple.held_out_error < best.held_out_error * WORTHWHILE_GAIN;
            best = Regression::fit(&samples, count).filter(better).unwrap_or(best);
        }
        Some(Self { placement: Homography::identity(), terms: best.terms })
    }

    /// The same machine's map for a phone that was put down anew, which takes only a few `contacts`.
    pub fn refit(&self, contacts: &[Contact]) -> Option<Self> {
        without_strays(contacts, |contacts| self.refit_all(contacts))
    }

    fn refit_all(&self, contacts: &[Contact]) -> Option<Self> {
        let machine = Self { placement: Homography::identity(), terms: self.terms.clone() };
        let as_first_placed = |arm| machine.to_screen(arm).map(|at| [at.x, at.y]);
        let samples: Option<Vec<Sample>> =
            contacts.iter().map(|it| Some((centred(it.screen), as_first_placed(it.arm)?))).collect();
        let affine = Regression::fit(&samples?, TERM_COUNTS[0])?.terms;
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let moved = corners.map(|[x, y]| ([x, y], evaluate(&affine, centred(ScreenPoint::new(x, y)))));
        Some(Self { placement: Homography::fit(&moved)?, ..machine })
    }

    /// Follows a phone that slid from one view to another under a camera that stayed still.
    pub fn follow_phone(&mut self, from: &DisplayView, to: &DisplayView) {
        self.placement = to.homography().then(&from.homography().inverse()).then(&self.placement);
    }

    /// The map without its bend, which is less exact on the display but holds far beyond it.
    pub fn straightened(&self) -> Self {
        Self { placement: self.placement, terms: self.terms.iter().copied().take(TERM_COUNTS[0]).collect() }
    }

    /// Where the arm touches `point`.
    pub fn to_arm(&self, point: ScreenPoint) -> ArmXy {
        let [x, y] = self.placement.apply([point.x, point.y]);
        evaluate(&self.terms, centred(ScreenPoint::new(x, y))).into()
    }

    /// The point under the stylus, by Newton's method. `None` far outside a bent map's range.
    pub fn to_screen(&self, arm: ArmXy) -> Option<ScreenPoint> {
        let mut point = ScreenPoint::CENTRE;
        for _ in 0..12 {
            let reached = self.to_arm(point);
            if reached.distance(arm) < 1e-4 {
                return Some(point);
            }
            let step = self.slopes(point).try_inverse()? * Vector2::new(arm.x - reached.x, arm.y - reached.y);
            point = ScreenPoint::new(point.x + step.x, point.y + step.y);
        }
        None
    }

    /// The display's width and height, as the arm measures them.
    pub fn display_mm(&self) -> [f64; 2] {
        let slopes = self.slopes(ScreenPoint::CENTRE);
        [slopes.column(0).norm(), slopes.column(1).norm()]
    }

    /// Arm millimetres per display width (first column) and height (second) at `point`.
    fn slopes(&self, point: ScreenPoint) -> Matrix2<f64> {
        const STEP: f64 = 1e-4;
        let arm = |dx, dy| {
            Vector2::from(<[f64; 2]>::from(self.to_arm(ScreenPoint::new(point.x + dx, point.y + dy))))
        };
        Matrix2::from_columns(&[arm(STEP, 0.0), arm(0.0, STEP)].map(|moved| (moved - arm(0.0, 0.0)) / STEP))
    }
}

/// Fits again without the contacts that are far worse than the rest, such as a speck taken for a mark.
fn without_strays(contacts: &[Contact], fit: impl Fn(&[Contact]) -> Option<TouchMap>) -> Option<TouchMap> {
    let map = fit(contacts)?;
    let error = |contact: &Contact| map.to_arm(contact.screen).distance(contact.arm);
    let mut errors: Vec<f64> = contacts.iter().map(error).collect();
    errors.sort_by(f64::total_cmp);
    let worst = STRAY_MEDIANS * errors[errors.len() / 2];
    let kept: Vec<Contact> = contacts.iter().filter(|contact| error(contact) <= worst).copied().collect();
    if kept.len() < contacts.len() && kept.len() >= FEWEST_TO_JUDGE { fit(&kept) } else { Some(map) }
}

/// An input from -1 to 1 on each axis, and the output wanted for it.
type Sample = ([f64; 2], [f64; 2]);

struct Regression {
    terms: Vec<[f64; 2]>,
    /// The summed squared error of each sample's prediction from all the others.
    held_out_error: f64,
}

impl Regression {
    fn fit(samples: &[Sample], count: usize) -> Option<Self> {
        let design =
            DMatrix::from_fn(samples.len(), count, |row, term| monomials(samples[row].0, count)[term]);
        let wanted = DMatrix::from_fn(samples.len(), 2, |row, axis| samples[row].1[axis]);
        let normal = design.transpose() * &design;
        if normal.symmetric_eigenvalues().min() < 1e-5 {
            return None;
        }
        let solver = normal.try_inverse()? * design.transpose();
        let terms = &solver * &wanted;
        let (residuals, leverage) = (&design * &terms - wanted, (&design * solver).diagonal());
        let held_out =
            residuals.row_iter().zip(&leverage).map(|(row, h)| row.norm_squared() / (1.0 - h).powi(2));
        Some(Self {
            held_out_error: held_out.sum(),
            terms: terms.row_iter().map(|it| [it[0], it[1]]).collect(),
        })
    }
}

fn centred(point: ScreenPoint) -> [f64; 2] {
    [2.0 * point.x - 1.0, 2.0 * point.y - 1.0]
}

fn evaluate(terms: &[[f64; 2]], input: [f64; 2]) -> [f64; 2] {
    let values = monomials(input, terms.len().min(TERM_COUNTS[2]));
    [0, 1].map(|axis| terms.iter().zip(&values).map(|(term, value)| term[axis] * value).sum())
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// A mirrored machine whose errors reach `bend_mm` at the display's corners.
    fn machine(bend_mm: f64) -> impl Fn(ScreenPoint) -> ArmXy {
        move |point| {
            let [u, v] = centred(point);
            ArmXy::new(100.0 + 73.5 * v + 3.0 * u + bend_mm * u * v, 34.0 * u - 6.0 * v + bend_mm * v * v)
        }
    }

    fn contacts(count: usize, truth: impl Fn(ScreenPoint) -> ArmXy) -> Vec<Contact> {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut contact = |_| {
            let screen = ScreenPoint::new(random.random(), random.random());
            let exact = truth(screen);
            let mut noise = || random.random_range(-0.3..0.3);
            Contact { screen, arm: ArmXy::new(exact.x + noise(), exact.y + noise()) }
        };
        (0..count).map(&mut contact).collect()
    }

    #[test]
    fn a_gantry_gets_an_affine_map_and_a_bent_arm_a_suppler_one() {
        for (bend_mm, terms) in [(0.0, 3), (2.0, 6)] {
            let map = TouchMap::fit(&contacts(40, machine(bend_mm))).unwrap();
            let corner = ScreenPoint::new(0.05, 0.95);
            assert_eq!(map.terms.len(), terms);
            assert!(map.to_arm(corner).distance(machine(bend_mm)(corner)) < 0.3);
        }
    }

    #[test]
    fn a_refit_keeps_the_bend_under_a_moved_phone() {
        let moved = |at: ScreenPoint| machine(2.0)(ScreenPoint::new(1.05 - at.x, 0.98 - at.y));
        let map = TouchMap::fit(&contacts(60, machine(2.0))).unwrap().refit(&contacts(10, moved)).unwrap();
        let corner = ScreenPoint::new(0.1, 0.1);
        assert!(map.to_arm(corner).distance(moved(corner)) < 0.4);
    }

    #[test]
    fn a_stray_mark_does_not_pull_the_map() {
        let mut contacts = contacts(20, machine(0.0));
        contacts[3].arm.x += 7.0;
        let at = contacts[3].screen;
        assert!(TouchMap::fit(&contacts).unwrap().to_arm(at).distance(machine(0.0)(at)) < 0.2);
    }

    #[test]
    fn contacts_on_one_line_fix_no_map() {
        let along = |y| Contact { screen: ScreenPoint::new(0.5, y), arm: ArmXy::new(y, 0.0) };
        assert_eq!(TouchMap::fit(&[0.2, 0.4, 0.9].map(along)), None);
    }
}
