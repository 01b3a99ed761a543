//! Tells disabled buttons by their caption, which is much fainter than the screen's other text.

use calibration::ScreenRect;
use opencv::core::{Mat, Vec3b};
use opencv::prelude::*;

use super::WidgetClass;
use super::sightings::Sightings;

/// Under this share of the screen's strongest contrast, a caption is greyed out.
const FAINT: f32 = 0.4;
/// Squarer buttons are keys and tab bar items, which are often grey although they work.
const LEAST_ELONGATION: f64 = 1.6;

/// `aspect` is the screen's width over its height.
pub(super) fn mark_disabled(screen: &Mat, aspect: f64, seen: &mut Sightings) -> opencv::Result<()> {
    let contrasts: Vec<_> =
        seen.text_lines.iter().map(|line| contrast(screen, line)).collect::<Result<_, _>>()?;
    let strongest = f32::from(contrasts.iter().copied().max().unwrap_or(0));
    for button in seen.widgets.iter_mut().map(|sighting| &mut sighting.widget) {
        let bounds = button.bounds;
        if button.class == WidgetClass::TextButton
            && bounds.width() * aspect > LEAST_ELONGATION * bounds.height()
        {
            let captions =
                seen.text_lines.iter().zip(&contrasts).filter(|(line, _)| bounds.contains(line.centre()));
            let caption = captions.map(|(_, &contrast)| contrast).max();
            button.disabled |= caption.is_some_and(|contrast| f32::from(contrast) < FAINT * strongest);
        }
    }
    Ok(())
}

/// The widest range of any channel within `line`.
fn contrast(screen: &Mat, line: &ScreenRect) -> opencv::Result<u8> {
    let (width, height) = (f64::from(screen.cols()), f64::from(screen.rows()));
    let mut ranges = [(u8::MAX, u8::MIN); 3];
    for y in (line.top * height) as i32..(line.bottom * height) as i32 {
        for pixel in &screen.at_row::<Vec3b>(y)?[(line.left * width) as usize..(line.right * width) as usize]
        {
            for ((least, most), level) in ranges.iter_mut().zip(pixel.0) {
                (*least, *most) = (level.min(*least), level.max(*most));
            }
        }
    }
    Ok(ranges.iter().map(|&(least, most)| most.saturating_sub(least)).max().unwrap_or(0))
}
