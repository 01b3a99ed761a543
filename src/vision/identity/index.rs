//! Finds the known screen that is most like a new one, without comparing it with them all.

use super::mark::Mark;
use super::pairing::Side;
use super::signature::LENGTH;
use super::title::title;
use super::{Fingerprint, Verdict};

/// How many screens each kind of sketch puts forward for the full comparison.
const SHORTLIST: usize = 16;

/// A screen in three times 128 bits, one for each way of being the same screen: by its words
/// wherever they are, by its title, and by where things are. Like screens differ in few bits.
type Sketches = [u128; 3];

/// Known screens. One id may have several fingerprints, such as a list at several scroll positions.
#[derive(Clone, Debug, Default)]
pub struct ScreenIndex {
    screens: Vec<(Fingerprint, u32)>,
    sketches: Vec<Sketches>,
}

impl ScreenIndex {
    /// Adds a view of the screen `id`.
    pub fn insert(&mut self, fingerprint: Fingerprint, id: u32) {
        self.sketches.push(sketches(&fingerprint));
        self.screens.push((fingerprint, id));
    }

    /// The most similar screen, which need not be the same one. `None` only if the index is empty.
    pub fn nearest(&self, fingerprint: &Fingerprint) -> Option<(u32, Verdict)> {
        let compared = self.shortlist(&sketches(fingerprint)).into_iter().map(|position| {
            let (known, id) = &self.screens[position];
            (*id, known.compare(fingerprint))
        });
        // Of equals, the first that was inserted wins.
        compared.rev().max_by(|a, b| a.1.similarity.total_cmp(&b.1.similarity))
    }

    fn shortlist(&self, wanted: &Sketches) -> Vec<usize> {
        let mut positions = Vec::new();
        for (kind, wanted) in wanted.iter().enumerate() {
            let distances = self.sketches.iter().map(|known| (known[kind] ^ wanted).count_ones());
            let mut ranked: Vec<(u32, usize)> = distances.zip(0..).collect();
            if ranked.len() > SHORTLIST {
                ranked.select_nth_unstable(SHORTLIST);
            }
            positions.extend(ranked.iter().take(SHORTLIST).map(|&(_, position)| position));
        }
        positions.sort_unstable();
        positions.dedup();
        positions
    }
}

fn sketches(screen: &Fingerprint) -> Sketches {
    let front = screen.front();
    [sum_of_looks(&front), sum_of_looks(title(&Side::alone(screen)).as_slice()), places(&front, screen.size)]
}

/// Signatures of different words are nearly orthogonal, so two sums agree as far as their words do.
fn sum_of_looks(marks: &[&Mark]) -> u128 {
    let mut sum = [0.0; LENGTH];
    for mark in marks {
        for (total, &value) in sum.iter_mut().zip(mark.signature.values()) {
            *total += mark.weight * mark.weight * f32::from(value);
        }
    }
    sum.iter().fold(0, |bits, &total| bits << 1 | u128::from(total > 0.0))
}

/// The cells of a grid, 4 wide and 32 high, in which a mark starts.
fn places(marks: &[&Mark], [width, height]: [f32; 2]) -> u128 {
    let cell = |mark: &Mark| (mark.y / height * 32.0) as u32 * 4 + (mark.left / width * 4.0) as u32;
    marks.iter().fold(0, |bits, mark| bits | 1 << cell(mark).min(127))
}
