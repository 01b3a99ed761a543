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

use opencv::core::{Mat, MatTraitConst, Point, Rect};

use crate::error::MIN_SIDE;
use crate::grey::{brightest_channel, check_picture, luma, resized};
use crate::line::{Pixel, quantile};
use crate::upright::upright_turns;
use crate::{CameraPoint, DisplayView, Lens, Result};

pub(crate) use panel::{Evidence, Panel};

/// The longer side of the working picture, in pixels.
const WORKING_SIZE: f64 = 1200.0;
/// Enlarging further would spread edges wider than they are looked for.
const LARGEST_ZOOM: f64 = 2.0;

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
    let whole = Rect::new(0, 0, photo.cols(), photo.rows());
    let mut found = likeliest_within(photo, whole)?;
    // The border of a small display is thinner than a pixel of the working picture, so look closer.
    if let Some(area) = found.as_ref().map(|(panel, _)| surroundings(panel) & whole)
        && area.width.max(area.height) * 3 < whole.width.max(whole.height) * 2
    {
        found = likeliest_within(photo, area)?.or(found);
    }
    Ok(found.and_then(|(panel, is_lit)| is_lit.then_some(panel)))
}

/// The likeliest display in one area of a photo, and whether it is lit.
fn likeliest_within(photo: &Mat, area: Rect) -> Result<Option<(Panel, bool)>> {
    let scale = (WORKING_SIZE / f64::from(area.width.max(area.height))).min(LARGEST_ZOOM);
    if scale * f64::from(area.width.min(area.height)) < quads::NARROWEST {
        return Ok(None);
    }
    let colour = resized(&photo.roi(area)?.try_clone()?, scale)?;
    let working = brightest_channel(&colour)?;
    let mut panels = Vec::new();
    for outline in quads::outlines(&segments::straight_edges(&working)?) {
        panels.extend(panel::panel_of(&working, outline)?);
    }
    let Some(panel) = choice::likeliest(&working, panels)? else { return Ok(None) };
    let is_lit = lit::is_lit(&luma(&colour)?, &panel)?;
    let origin = Pixel::new(area.x.into(), area.y.into());
    let corners = panel.corners.map(|corner| origin + (corner.add_scalar(0.5) / scale).add_scalar(-0.5));
    Ok(Some((Panel { corners, ..panel }, is_lit)))
}

/// The box round a panel, with room for the rest of the phone.
fn surroundings(panel: &Panel) -> Rect {
    let room = 0.8 * (panel.corners[1] - panel.corners[0]).norm();
    let [low, high] = [(0.0, -room), (1.0, room)].map(|(share, room)| {
        let [x, y] =
            [0, 1].map(|axis| (quantile(panel.corners.map(|corner| corner[axis]), share) + room) as i32);
        Point::new(x, y)
    });
    Rect::from_points(low, high)
}
