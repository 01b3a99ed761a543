//! Finds a lit display in any photo.
//!
//! Every display has a black border: a dark bezel, or a thin line inside a pale one. Straight edges
//! are joined into outlines, each outline is flattened and read from its border inwards, and the
//! result that is most like a display wins.

mod margin;
mod panel;
mod quads;
mod segments;

use opencv::core::{Mat, MatTraitConst};

use crate::grey::{brightest_channel, check_picture, resized};
use crate::line::Pixel;
use crate::upright::upright_turns;
use crate::{CameraPoint, DisplayView, Homography, Lens, Result};
use quads::{Inside, Quad};

pub(crate) use panel::Panel;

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
    check_picture(photo)?;
    let scale = (WORKING_SIZE / f64::from(photo.cols().max(photo.rows()))).min(2.0);
    if scale * f64::from(photo.cols().min(photo.rows())) < quads::NARROWEST {
        return Ok(None);
    }
    let working = resized(&brightest_channel(photo)?, scale)?;
    let outlines = quads::outlines(&segments::straight_edges(&working)?);
    let mut panels = Vec::new();
    for outline in &outlines {
        let panel = panel::panel_of(&working, outline)?;
        panels.extend(panel);
    }
    panels.retain(|panel| panel.is_lit && panel.score > 0.0 && !is_pale_body(panel, &outlines));
    let best = panels.into_iter().max_by(|a, b| a.score.total_cmp(&b.score));
    let to_photo = |corner: Pixel| corner.add_scalar(0.5) / scale - Pixel::repeat(0.5);
    Ok(best.map(|panel| Panel { corners: panel.corners.map(to_photo), ..panel }))
}

/// A white phone on a dark desk looks like a lit page, but has a display's black border centred in it.
fn is_pale_body(panel: &Panel, outlines: &[Quad]) -> bool {
    let to_panel = Homography::from_unit_square(panel.corners.map(Into::into)).inverse();
    outlines.iter().filter(|quad| quad.inside == Inside::Darker && quad.support > 0.7).any(|quad| {
        let corners = quad.corners.map(|corner| to_panel.apply(corner.into()));
        let margins = |axis: usize| {
            let places = corners.map(|corner| corner[axis]);
            [places.into_iter().fold(1.0, f64::min), 1.0 - places.into_iter().fold(0.0, f64::max)]
        };
        let ([left, right], [top, bottom]) = (margins(0), margins(1));
        let is_centred = (left - right).abs() < 0.03 && (top - bottom).abs() < 0.04;
        is_centred && (0.01..0.1).contains(&left) && (0.01..0.17).contains(&top)
    })
}
