//! Tells a lit display from the reflections in a dark one.

use opencv::core::{Mat, Rect, Size};

use super::Panel;
use crate::grey::{Grey, warped};
use crate::line::median;
use crate::symbols::symbols;
use crate::{Homography, Result};

/// The size at which the display is examined.
const SIZE: Size = Size::new(280, 560);
/// The share of each side that is left out, since it may be border or case.
const RIM: f64 = 0.02;

/// Whether `panel` gives out light, in a one-channel photo.
///
/// Glass reflects a twentieth of the room's light, so reflections are dim unless they are of lamps,
/// which are few and out of focus. A lit display has many crisp symbols, or outshines the room.
pub fn is_lit(photo: &Mat, panel: &Panel) -> Result<bool> {
    let pixel = [SIZE.width, SIZE.height].map(|count| (1.0 - 2.0 * RIM) / f64::from(count));
    let to_photo = Homography::from_unit_square(panel.corners.map(Into::into));
    let display = warped(photo, &Homography::scaling(pixel, [RIM; 2]).then(&to_photo), SIZE)?;
    let (levels, room) = (Grey::of(&display)?, Grey::of(photo)?.level_above(0.8));
    let black = median(panel.sides.iter().map(|side| side.black));
    let is_blank_page = levels.level_above(0.3) > (black + 80.0).max(0.9 * room);
    let mut symbols = symbols(&display, 14.0 + 0.15 * room)?;
    symbols.retain(|it| it.x > 0 && it.br().x < SIZE.width);
    let is_bright = |area: &&Rect| {
        let rows =
            (area.y..area.br().y).map(|y| &levels.row(y as usize)[area.x as usize..area.br().x as usize]);
        area.width.min(area.height) >= 5 && rows.flatten().any(|&level| f64::from(level) > 0.68 * room)
    };
    let bright = symbols.iter().filter(is_bright).count();
    Ok(is_blank_page || bright >= 7 || symbols.len() >= 45)
}
