//! Signs that a screen is the right way up. Lengths are in pixels, on a screen whose shorter side is 320.

use opencv::core::{Mat, MatTraitConst, Rect};

use crate::Result;
use crate::grey::Grey;
use crate::line::ramp;
use crate::symbols::{symbols, words};

/// The depth of the strips in which the system draws its bars.
pub const STRIP: i32 = 56;
/// The depth of the body above or below the display on a phone with a home button.
pub const BROW: i32 = 96;

/// How strongly a screen suggests that it is upright. Only differences between turns mean anything.
pub fn top_evidence(screen: &Mat) -> Result<f64> {
    let mut words = words(screen)?;
    words.retain(|it| lettering(it.width, it.height) > 0.0);
    Ok(bars_of(screen)? + 0.5 * left_alignment(&words) + 0.6 * ascenders(Grey::of(screen)?, &words))
}

/// [`system_bars`] for a whole screen.
pub fn bars_of(screen: &Mat) -> Result<f64> {
    let strip = |top: i32| screen.roi(Rect::new(0, top, screen.cols(), STRIP))?.try_clone();
    system_bars(&strip(0)?, &strip(screen.rows() - STRIP)?)
}

/// How much the strips at a screen's top and bottom look like its status bar and its navigation bar.
pub fn system_bars(top: &Mat, bottom: &Mat) -> Result<f64> {
    let (width, bottom) = (top.cols(), symbols(bottom, 24.0)?);
    // Status symbols are thin, so a distant or dim display leaves them faint.
    let status = status_bar(&symbols(top, 24.0)?, width).max(0.8 * status_bar(&symbols(top, 12.0)?, width));
    Ok(1.5 * status + 1.2 * home_bar(&bottom, width).max(three_buttons(&bottom, width)))
}

/// Positive if the body beyond one end of the display has an earpiece's slit, negative if a home button.
pub fn brow(body: &Mat) -> Result<f64> {
    let mut marks = symbols(body, 16.0)?;
    marks.retain(|it| {
        off_centre(it, body.cols()).abs() < 40 && it.width < 100 && it.y > 0 && it.br().y < BROW
    });
    let is_centred = |it: &Rect| off_centre(it, body.cols()).abs() < 7;
    let has_slit = marks.iter().any(|it| is_centred(it) && it.width >= 36 && it.width >= 4 * it.height);
    // A shiny ring falls into pieces.
    let whole = marks.into_iter().reduce(|a, b| a | b);
    let has_button =
        whole.is_some_and(|it| is_centred(&it) && it.height >= 38 && (it.width - it.height).abs() <= 10);
    Ok(if has_slit { 1.0 } else { -f64::from(has_button) })
}

/// The length of a box if it is shaped like a word, and otherwise 0.
pub fn lettering(length: i32, thickness: i32) -> f64 {
    let is_word = (5..=22).contains(&thickness) && length >= 2 * thickness && length >= 14;
    // The cap keeps one long bar or rule from outvoting real words.
    if is_word { f64::from(length.min(6 * thickness)) } else { 0.0 }
}

/// A row of small marks alone at the very top, with a tight cluster (signal and battery) at its right end.
fn status_bar(marks: &[Rect], width: i32) -> f64 {
    let covered = |from: i32, to: i32, counts: &dyn Fn(&Rect) -> bool| {
        let lengths =
            marks.iter().filter(|it| counts(it)).map(|it| (it.br().x.min(to) - it.x.max(from)).max(0));
        f64::from(lengths.sum::<i32>())
    };
    let row_score = |middle: i32| {
        let is_in_row = |it: &Rect| it.y >= (middle - 9).max(1) && it.br().y <= middle + 9 && it.height >= 4;
        let in_row = |from, to| covered(from, to, &is_in_row);
        let cluster =
            ramp(in_row(width - 80, width - 3), 8.0, 36.0) * ramp(in_row(width - 42, width - 3), 0.0, 8.0);
        let ends = 0.7 * cluster + 0.3 * ramp(in_row(3, 70), 4.0, 20.0);
        // Upside down, a tab bar's labels also reach both ends, but they balance, and have icons right under them.
        let imbalance = ramp((in_row(width - 100, width) - in_row(0, 100)).abs(), -40.0, 12.0);
        let below = covered(0, width, &|it| it.height >= 8 && it.y < middle + 14 && it.br().y > middle + 14);
        let above = covered(24, width - 24, &|it| it.height >= 3 && it.br().y < middle - 5);
        let solitude = ramp(above, 160.0, 40.0) * ramp(below, 200.0, 20.0).max(0.5);
        ends * imbalance * solitude * ramp(f64::from(middle), 60.0, 16.0)
    };
    (6..34).map(row_score).fold(0.0, f64::max)
}

/// A thin bar, centred just above the bottom edge.
fn home_bar(marks: &[Rect], width: i32) -> f64 {
    let is_bar = |it: &Rect| {
        let gap = STRIP - it.br().y;
        (2..=8).contains(&it.height) && (60..=200).contains(&it.width) && (2..=14).contains(&gap)
    };
    f64::from(marks.iter().any(|it| is_bar(it) && off_centre(it, width).abs() < 6))
}

/// Android's buttons: one in the middle, one on each side of it, and nothing in the corners.
fn three_buttons(marks: &[Rect], width: i32) -> f64 {
    let level = |it: &Rect| it.y + it.height / 2;
    let is_button =
        |it: &&Rect| (8..=22).contains(&it.height) && it.width <= 24 && (28..=46).contains(&level(it));
    let has_neighbours = |home: &Rect| {
        let row = marks.iter().filter(|it| (level(it) - level(home)).abs() <= 4 && it.height >= 6);
        let offsets: Vec<i32> =
            row.map(|it| off_centre(it, width)).filter(|offset| offset.abs() > 12).collect();
        let is_pair = offsets.iter().any(|&it| it > 0) && offsets.iter().any(|&it| it < 0);
        is_pair && offsets.iter().all(|offset| (50..=108).contains(&offset.abs()))
    };
    f64::from(marks.iter().filter(is_button).any(|it| off_centre(it, width).abs() < 6 && has_neighbours(it)))
}

fn off_centre(mark: &Rect, width: i32) -> i32 {
    mark.x + (mark.width - width) / 2
}

/// Lines of text that start under one another and end raggedly.
fn left_alignment(words: &[Rect]) -> f64 {
    let is_ragged_pair = |a: &Rect, b: &Rect| (a.x - b.x).abs() <= 1 && (a.br().x - b.br().x).abs() > 4;
    let aligned = words.iter().filter(|a| words.iter().any(|b| is_ragged_pair(a, b))).count();
    aligned as f64 / (0.5 * words.len() as f64 + 4.0)
}

/// More letters rise above a word than hang below it, so its strokes crowd into its lower part.
fn ascenders(screen: Grey, words: &[Rect]) -> f64 {
    let lowness = |word: &Rect| {
        let strokes = |row: i32| {
            let levels = &screen.row(row as usize)[word.x as usize..word.br().x as usize];
            levels.windows(2).map(|pair| f64::from(pair[0].abs_diff(pair[1]))).sum::<f64>()
        };
        let (upper, lower) =
            (strokes(word.y) + strokes(word.y + 1), strokes(word.br().y - 1) + strokes(word.br().y - 2));
        (lower - upper) / (lower + upper + 1.0)
    };
    2.0 * words.iter().map(lowness).sum::<f64>() / (words.len() as f64 + 4.0)
}
