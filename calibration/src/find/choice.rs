//! Chooses among the possible displays in a photo.
//!
//! Scores are sums of log-odds, whose weights were tuned on the staged photos of `taprig bench find-screen`.

use opencv::core::{Mat, Size};

use super::panel::{Evidence, Panel, PanelSide};
use super::quads::Inside;
use crate::grey::{turned, warped};
use crate::line::{Pixel, quantile, ramp};
use crate::symbols::words;
use crate::upright::{STRIP, WIDTH, system_bars};
use crate::{Homography, Result};

/// The panel that is most like a display, in a one-channel photo.
pub fn likeliest(photo: &Mat, panels: Vec<Panel>) -> Result<Option<Panel>> {
    let lettering: Vec<Pixel> = words(photo)?
        .iter()
        .filter(|it| it.width.min(it.height) >= 5 && it.width.max(it.height) <= 90)
        .map(|it| Pixel::new(f64::from(2 * it.x + it.width), f64::from(2 * it.y + it.height)) / 2.0)
        .collect();
    let score = |panel: &Panel| -> Result<f64> {
        let overrun =
            panels.iter().filter(|rival| overruns(panel, &rival.outline.corners)).map(border_certainty);
        let content = 3.8 * bars(photo, panel)? + 2.0 * (3.0 + enclosed(panel, &lettering)).ln();
        Ok(outline_score(panel) + border_score(panel) + content - overrun.fold(0.0, f64::max))
    };
    let scores = panels.iter().map(score).collect::<Result<Vec<f64>>>()?;
    Ok(panels.into_iter().zip(scores).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(panel, _)| panel))
}

/// A display is large, has a phone's shape (16:9 to 20:9, or less surely a tablet's), and comes from
/// a complete outline, preferably a dark one, whose border is known on every side.
fn outline_score(panel: &Panel) -> f64 {
    let [a, b, c, _] = panel.corners;
    1.5 * ((a - b).norm() * (b - c).norm()).ln()
        + 3.5 * ramp(panel.shape, 1.2, 1.72) * ramp(panel.shape, 2.8, 2.25)
        + 8.0 * panel.outline.support
        + 4.0 * f64::from(panel.outline.inside == Inside::Darker)
}

/// Its border is dark all round, as wide on opposite sides, and ends in long, strong edges.
fn border_score(Panel { sides, white, .. }: &Panel) -> f64 {
    let blacks = sides.each_ref().map(|side| side.black / white);
    let (darkest, palest) = (quantile(blacks, 0.0), quantile(blacks, 1.0));
    let mismatch = |side: usize, limit: f64| {
        sides[side].border.zip(sides[side + 2].border).map_or(0.3, |(a, b)| ramp((a - b).abs(), 0.0, limit))
    };
    let firmness = |side: &PanelSide| match side.evidence {
        Evidence::Edge(rise) => 0.5 * rise.share + 1.5 * rise.contrast.min(0.6),
        Evidence::Symbols => -0.3,
        Evidence::Body => 0.0,
    };
    sides.iter().map(firmness).sum::<f64>()
        - 3.5 * palest
        - 3.0 * (palest - darkest)
        - 7.0 * mismatch(0, 0.15)
        - 2.0 * mismatch(1, 0.05)
}

/// How many of `points` lie on the panel.
fn enclosed(panel: &Panel, points: &[Pixel]) -> f64 {
    let to_panel = square_onto(&panel.corners).inverse();
    let is_inside =
        |point: &&Pixel| to_panel.apply((**point).into()).iter().all(|it| (0.0..1.0).contains(it));
    points.iter().filter(is_inside).count() as f64
}

/// How much the panel's ends look like a status bar and a navigation bar, either way up.
fn bars(photo: &Mat, panel: &Panel) -> Result<f64> {
    let pixel = [1.0 / f64::from(WIDTH), 1.0 / (f64::from(WIDTH) * panel.shape)];
    let strip = |top: f64| {
        let source = Homography::scaling(pixel, [pixel[0] / 2.0, top + pixel[1] / 2.0])
            .then(&square_onto(&panel.corners));
        warped(photo, &source, Size::new(WIDTH, STRIP))
    };
    let (first, last) = (strip(0.0)?, strip(1.0 - f64::from(STRIP) * pixel[1])?);
    Ok(system_bars(&first, &last)?.max(system_bars(&turned(&last, 2)?, &turned(&first, 2)?)?))
}

/// The log-odds that the panel's outline is the outer edge of the black border round a whole display.
fn border_certainty(panel: &Panel) -> f64 {
    let outline = &panel.outline;
    let [_, right, _, left] = gaps(&outline.corners, &panel.corners);
    let is_border = outline.inside == Inside::Darker
        && outline.support > 0.8
        && (1.55..2.35).contains(&panel.shape)
        && (left - right).abs() < 0.015;
    f64::from(is_border) * if panel.is_in_pale_bezel { 7.0 } else { 3.0 }
}

/// Whether `panel` takes in a pale bezel beyond `border`. Such a bezel on a dark desk, or inside a dark
/// rim, looks like a larger lit page.
fn overruns(panel: &Panel, border: &[Pixel; 4]) -> bool {
    let gaps = gaps(&panel.corners, border);
    gaps.iter().all(|gap| (-0.05..0.18).contains(gap)) && gaps.iter().any(|&gap| gap > 0.015)
}

/// How far `inner` lies inside the top, right, bottom and left of `outer`, as shares of its size.
fn gaps(outer: &[Pixel; 4], inner: &[Pixel; 4]) -> [f64; 4] {
    let to_outer = square_onto(outer).inverse();
    let places = inner.map(|corner| to_outer.apply(corner.into()));
    let [xs, ys] = [0, 1].map(|axis| places.map(|place| place[axis]));
    [quantile(ys, 0.0), 1.0 - quantile(xs, 1.0), 1.0 - quantile(ys, 1.0), quantile(xs, 0.0)]
}

fn square_onto(corners: &[Pixel; 4]) -> Homography {
    Homography::from_unit_square(corners.map(Into::into))
}
