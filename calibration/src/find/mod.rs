//! Finds a lit display in any photo.
//!
//! Every display has a black border: a dark bezel, or a thin line inside a pale one. Straight edges
//! are joined into outlines, each outline is flattened and read from its border inwards, and the
//! result that is most like a display wins.

mod choice;
mod lit;
mod margin;
mod panel;
mod quads;
mod segments;

use opencv::core::{Mat, MatTraitConst};

use crate::error::MIN_SIDE;
use crate::grey::{brightest_channel, check_picture, luma, resized};
use crate::line::Pixel;
use crate::upright::upright_turns;
use crate::{CameraPoint, DisplayView, Lens, Result};

pub(crate) use panel::{Evidence, Panel};

/// The longer side of the working picture, in pixels.
const WORKING_SIZE: f64 = 1200.0;

/// The corners of the lit display in a photo, clockwise from the top left of its upright content.
/// `None` if no display is lit. Rounded corners are given where the straight edges would meet.
pub fn find_display(photo: &Mat) -> Result<Option<[CameraPoint; 4]>> {
    let Some(panel) = find_panel(photo)? else { return Ok(None) };
    let lens = Lens::ideal(photo.cols() as u32, photo.rows() as u32);
    let view = DisplayView { lens, corners: panel.corners.map(CameraPoint::from) };
    Ok(Some(view.turned(upright_turns(photo, &view)?).corners))
}

/// The lit display in a photo, whichever way up it is.
pub(crate) fn find_panel(photo: &Mat) -> Result<Option<Panel>> {
    if photo.cols().min(photo.rows()) < MIN_SIDE {
        return Ok(None);
    }
    check_picture(photo)?;
    let scale = (WORKING_SIZE / f64::from(photo.cols().max(photo.rows()))).min(2.0);
    if scale * f64::from(photo.cols().min(photo.rows())) < quads::NARROWEST {
        return Ok(None);
    }
    let colour = resized(photo, scale)?;
    let working = brightest_channel(&colour)?;
    let outlines = quads::outlines(&segments::straight_edges(&working)?);
    let mut panels = Vec::new();
    for outline in outlines {
        panels.extend(panel::panel_of(&working, outline)?);
    }
    let Some(panel) = choice::likeliest(&working, panels)? else { return Ok(None) };
    let to_photo = |corner: Pixel| corner.add_scalar(0.5) / scale - Pixel::repeat(0.5);
    Ok(lit::is_lit(&luma(&colour)?, &panel)?.then(|| Panel { corners: panel.corners.map(to_photo), ..panel }))
}
