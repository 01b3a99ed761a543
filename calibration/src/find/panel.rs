//! From an outline to the display that it suggests, and how believable that is.

use opencv::core::{self, Mat, Rect, Size};
use opencv::prelude::*;

use super::margin::{Margin, Side};
use super::quads::{Inside, Quad};
use crate::grey::{Grey, turned, warped};
use crate::line::{Pixel, quantile, ramp};
use crate::symbols::symbols;
use crate::{Homography, Lens, Result};

/// The outline's width once flattened, in pixels.
const WIDTH: f64 = 320.0;
/// Room round the flattened outline for black bars and the bezel, in pixels.
const ROOM: f64 = 96.0;

/// A possible display.
#[derive(Debug)]
pub struct Panel {
    /// Clockwise, starting with a short side.
    pub corners: [Pixel; 4],
    /// Whether the side that starts at each corner was seen, rather than inferred.
    pub seen: [bool; 4],
    /// How much it is like a display; comparable only within one photo.
    pub score: f64,
    /// Whether it gives out light and shows something.
    pub is_lit: bool,
}

/// The display in or around `quad`, in a one-channel photo.
pub fn panel_of(photo: &Mat, quad: &Quad) -> Result<Option<Panel>> {
    let outline = Homography::from_unit_square(quad.corners.map(Into::into));
    let aspect = Lens::ideal(photo.cols() as u32, photo.rows() as u32).aspect_of(&outline);
    if !(0.3..1.2).contains(&aspect) {
        return Ok(None);
    }
    let length = (WIDTH / aspect).round();
    let to_photo =
        Homography::scaling([1.0 / WIDTH, 1.0 / length], [-ROOM / WIDTH, -ROOM / length]).then(&outline);
    let size = Size::new((WIDTH + 2.0 * ROOM) as i32 + 1, (length + 2.0 * ROOM) as i32 + 1);
    let flat = warped(photo, &to_photo, size)?;
    let within = flat.roi(Rect::new(ROOM as i32, ROOM as i32, WIDTH as i32, length as i32))?.try_clone()?;
    let white = highlights(&within)?;
    let margins = margins(&flat, quad.inside, white)?;

    let [Some(top), Some(right), Some(bottom), Some(left)] = [0, 1, 2, 3].map(|side| depth(&margins, side))
    else {
        return Ok(None);
    };
    let (right, bottom) = (WIDTH + 2.0 * ROOM - right, length + 2.0 * ROOM - bottom);
    if right - left < 0.7 * WIDTH || bottom - top < 0.6 * length {
        return Ok(None);
    }
    let corners =
        [[left, top], [right, top], [right, bottom], [left, bottom]].map(|at| to_photo.apply(at).into());
    let seen = margins.each_ref().map(is_seen);
    let black = quantile(margins.iter().map(|margin| margin.black), 0.7);
    let size = ((right - left) * (bottom - top)).sqrt() * quad.width() / WIDTH;
    let score = size
        * quad.support
        * shape_likelihood((bottom - top) / (right - left))
        * ramp(black / white, 0.8, 0.2)
        * seen.map(|seen| if seen { 1.0 } else { 0.96 }).iter().product::<f64>();
    let area = Rect::new(left as i32, top as i32, (right - left) as i32, (bottom - top) as i32);
    let area = area & Rect::from_point_size(core::Point::default(), flat.size()?);
    let is_lit = is_lit(&flat.roi(area)?.try_clone()?, black)?;
    Ok(Some(Panel { corners, seen, score, is_lit }))
}

/// The level of the brightest things in a picture, ignoring specks.
fn highlights(picture: &Mat) -> Result<f64> {
    Ok(quantile(Grey::of(picture)?.levels.iter().step_by(7).map(|&level| f64::from(level)), 0.995).max(1.0))
}

/// The margins at the top, right, bottom and left of the flattened picture.
fn margins(flat: &Mat, inside: Inside, white: f64) -> Result<[Margin; 4]> {
    let read = |side: u8| -> Result<Margin> {
        let side_up = turned(flat, 4 - side)?;
        let picture = Grey::of(&side_up)?;
        let end = (ROOM + 0.11 * WIDTH) as usize;
        let side = Side { picture, columns: end..picture.width - end, unit: WIDTH, white };
        Ok(match inside {
            Inside::Darker => side.inside_body(ROOM as usize),
            Inside::Brighter => side.outside_page(ROOM as usize),
        })
    };
    Ok([read(0)?, read(1)?, read(2)?, read(3)?])
}

fn is_seen(margin: &Margin) -> bool {
    margin.edge.is_some() && margin.symbols.is_none()
}

/// How far in the display starts on one side. Where black meets black, this follows the phone's
/// body, which is about as wide on opposite sides, and the padding that apps leave round symbols.
fn depth(margins: &[Margin; 4], side: usize) -> Option<f64> {
    let (margin, opposite) = (&margins[side], &margins[(side + 2) % 4]);
    let mirrored = || Some(margin.body? + opposite.edge.filter(|_| is_seen(opposite))? - opposite.body?);
    let Some(symbols) = &margin.symbols else {
        let edge = margin.edge;
        let is_too_deep = |mirrored: &f64| edge.is_none_or(|edge| edge > mirrored + 0.2 * WIDTH);
        return mirrored().filter(is_too_deep).or(edge);
    };
    let padding_in_bar = margin.edge.map(|edge| edge - symbols.end).filter(|&it| it < 0.06 * WIDTH);
    let padding_by_body =
        mirrored().map(|depth| symbols.start - depth).filter(|it| (0.0..0.08 * WIDTH).contains(it));
    let padding = padding_in_bar.or(padding_by_body).unwrap_or(0.03 * WIDTH);
    Some((symbols.start - padding).max(margin.body.unwrap_or(0.0)))
}

/// Phones are from 16:9 to 22:9, and tablets from 4:3.
fn shape_likelihood(length_over_width: f64) -> f64 {
    let tablet = 0.7 * ramp(length_over_width, 1.0, 1.3);
    (tablet + 0.3 * ramp(length_over_width, 1.55, 1.72)) * ramp(length_over_width, 2.8, 2.35)
}

/// Reflections in a dark display are dim or smooth. A lit one has crisp symbols, or is bright all over.
fn is_lit(display: &Mat, black: f64) -> Result<bool> {
    let white = highlights(display)?;
    let typical = quantile(Grey::of(display)?.levels.iter().step_by(7).map(|&level| f64::from(level)), 0.3);
    let crisp = symbols(display, 45.0)?.len();
    Ok(typical > black + 90.0 || (crisp >= 6 && white > 100.0) || crisp >= 25)
}
