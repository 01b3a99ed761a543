//! From an outline to the display that it suggests.

use opencv::core::{Mat, Rect, Size};
use opencv::prelude::*;

use super::margin::{Margin, Rise, Side};
use super::quads::{Inside, Quad};
use crate::grey::{Grey, turned, warped};
use crate::line::Pixel;
use crate::{Homography, Lens, Result};

/// The outline's width once flattened, in pixels.
const WIDTH: f64 = 320.0;
/// Room round the flattened outline for black bars and the bezel, in pixels.
const ROOM: f64 = 112.0;

/// A possible display.
#[derive(Debug)]
pub struct Panel {
    /// The outline that suggested it.
    pub outline: Quad,
    /// Clockwise, starting with a short side.
    pub corners: [Pixel; 4],
    /// The side that starts at each corner.
    pub sides: [PanelSide; 4],
    /// Its length over its width, with perspective taken out.
    pub shape: f64,
    /// The level of its highlights.
    pub white: f64,
    /// Whether its outline is a dark one with square corners: the border inside a pale bezel.
    pub is_in_pale_bezel: bool,
}

/// One side of a possible display.
#[derive(Debug)]
pub struct PanelSide {
    pub evidence: Evidence,
    /// The level of the border.
    pub black: f64,
    /// The width of the border as a share of the outline's, if its outer edge was seen.
    pub border: Option<f64>,
}

/// What a side's position rests on.
#[derive(Clone, Copy, Debug)]
pub enum Evidence {
    /// The edge of the lit area.
    Edge(Rise),
    /// Symbols on black, and the padding that apps leave round them.
    Symbols,
    /// The phone's body alone.
    Body,
}

/// The display in or around `outline`, in a one-channel photo.
pub fn panel_of(photo: &Mat, outline: Quad) -> Result<Option<Panel>> {
    let square = Homography::from_unit_square(outline.corners.map(Into::into));
    let aspect = Lens::ideal(photo.cols() as u32, photo.rows() as u32).aspect_of(&square);
    if !(0.3..1.2).contains(&aspect) {
        return Ok(None);
    }
    let length = (WIDTH / aspect).round();
    let to_photo =
        Homography::scaling([1.0 / WIDTH, 1.0 / length], [-ROOM / WIDTH, -ROOM / length]).then(&square);
    let flat = warped(
        photo,
        &to_photo,
        Size::new((WIDTH + 2.0 * ROOM) as i32 + 1, (length + 2.0 * ROOM) as i32 + 1),
    )?;
    let within = flat.roi(Rect::new(ROOM as i32, ROOM as i32, WIDTH as i32, length as i32))?.try_clone()?;
    let white = Grey::of(&within)?.level_above(0.997).max(1.0);
    let margins = margins(&flat, outline.inside, white)?;

    let is_square = outline.inside == Inside::Darker && has_square_corners(Grey::of(&flat)?, &margins);
    let usual_bezel = if is_square { 0.012 } else { 0.045 } * WIDTH;
    let places = [0, 1, 2, 3].map(|side| place(&margins, side, usual_bezel));
    let [Some(top), Some(right), Some(bottom), Some(left)] = places else { return Ok(None) };
    let places = [top, right, bottom, left];
    let (top, right, bottom, left) =
        (top.0, WIDTH + 2.0 * ROOM - right.0, length + 2.0 * ROOM - bottom.0, left.0);
    if right - left < 0.7 * WIDTH || bottom - top < (0.6 * length).max(1.25 * (right - left)) {
        return Ok(None);
    }
    let corners =
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|at| to_photo.apply(at).into());
    let sides = std::array::from_fn(|side| {
        let (Margin { black, body, .. }, (depth, evidence)) = (&margins[side], places[side]);
        PanelSide { evidence, black: *black, border: body.map(|body| (depth - body) / WIDTH) }
    });
    Ok(Some(Panel {
        outline,
        corners,
        sides,
        shape: (bottom - top) / (right - left),
        white,
        is_in_pale_bezel: is_square,
    }))
}

/// The margins at the top, right, bottom and left of the flattened picture.
fn margins(flat: &Mat, inside: Inside, white: f64) -> Result<[Margin; 4]> {
    let read = |side: u8| -> Result<Margin> {
        let side_up = turned(flat, 4 - side)?;
        let picture = Grey::of(&side_up)?;
        let is_end = side.is_multiple_of(2);
        let skipped = (ROOM + if is_end { 0.08 } else { 0.12 } * WIDTH) as usize;
        let side = Side { picture, columns: skipped..picture.width - skipped, is_end, unit: WIDTH, white };
        Ok(match inside {
            Inside::Darker => side.inside_body(ROOM as usize),
            Inside::Brighter => side.outside_page(ROOM as usize),
        })
    };
    Ok([read(0)?, read(1)?, read(2)?, read(3)?])
}

/// A phone's body is rounded, so a dark outline that fills its corners is the thin border in a pale bezel.
fn has_square_corners(flat: Grey, margins: &[Margin; 4]) -> bool {
    let across = |inset: f64| [ROOM + inset, flat.width as f64 - 1.0 - ROOM - inset];
    let down = |inset: f64| [ROOM + inset, flat.height as f64 - 1.0 - ROOM - inset];
    let is_filled = |[x, y]: [usize; 2]| {
        let [outside, inside] =
            [-4.0, 3.0].map(|inset| flat.sample(across(inset)[x], down(inset)[y]).unwrap_or(0.0));
        inside < (outside + margins[2 * y].black) / 2.0 && outside > inside + 20.0
    };
    [[0, 0], [1, 0], [1, 1], [0, 1]].into_iter().filter(|&corner| is_filled(corner)).count() >= 3
}

/// How far in the display starts on one side. Where black meets black, this follows the phone's
/// body, which is about as wide on opposite sides.
fn place(margins: &[Margin; 4], side: usize, usual_bezel: f64) -> Option<(f64, Evidence)> {
    let (margin, is_end) = (&margins[side], side.is_multiple_of(2));
    let mirrored = margin.body.zip(bezel(&margins[(side + 2) % 4])).map(|(body, bezel)| body + bezel);
    let by_light = match &margin.symbols {
        None => margin.edge.map(|edge| (edge.depth, Evidence::Edge(edge))),
        // Bars and pictures run right up to the long sides, so symbols there may have no padding.
        Some(symbols) if !is_end => {
            let by_body = mirrored.or(margin.body.map(|body| body + usual_bezel));
            let depth = by_body.unwrap_or(symbols.start - 0.03 * WIDTH);
            Some((depth.clamp(symbols.start - 0.045 * WIDTH, symbols.start), Evidence::Symbols))
        }
        Some(symbols) => {
            let in_bar = margin.edge.map(|edge| edge.depth - symbols.end).filter(|&it| it < 0.06 * WIDTH);
            let by_body =
                mirrored.map(|depth| symbols.start - depth).filter(|it| (0.0..0.08 * WIDTH).contains(it));
            let padding = in_bar.or(by_body.map(|it| it.min(0.045 * WIDTH))).unwrap_or(0.035 * WIDTH);
            Some(((symbols.start - padding).max(margin.body.unwrap_or(0.0)), Evidence::Symbols))
        }
    };
    let Some(body) = margin.body else { return by_light };
    // The first light may be far inside a black app. Brows and chins vary, but the long sides match.
    let slack = match (is_end, mirrored) {
        (true, _) if usual_bezel < 0.02 * WIDTH => 0.04,
        (true, Some(_)) => 0.2,
        (true, None) => 0.3,
        (false, Some(_)) => 0.035,
        (false, None) => 0.06,
    };
    let expected = mirrored.unwrap_or(body + usual_bezel);
    by_light.filter(|(depth, _)| *depth < expected + slack * WIDTH).or(Some((expected, Evidence::Body)))
}

/// The width of the border, where both of its edges were seen.
fn bezel(margin: &Margin) -> Option<f64> {
    let edge = margin.edge.filter(|_| margin.symbols.is_none())?;
    Some(edge.depth - margin.body?).filter(|&width| width < 0.32 * WIDTH)
}
