//! Reads boxes off the network's maps of text lines, panels and system bars.

use calibration::ScreenRect;
use opencv::core::{CV_32S, Mat, Rect};
use opencv::imgproc;
use opencv::prelude::*;

/// The share of a line's height that the network marks; `LINE_CORE` in the training code.
const LINE_CORE: f64 = 0.6;
const INSIDE: f32 = 0.45;
/// A line of text has at least this chance somewhere.
const SURE_LINE: f32 = 0.6;
/// A false panel would hide everything around it, so it must be large, and sure all over its box.
const SMALLEST_PANEL: f64 = 0.03;
const SURE_PANEL: f32 = 0.75;
/// The system's bars lie within this share of the height from the top or the bottom.
const DEEPEST_BAR: f64 = 0.09;

/// A chance for each cell of a grid over the screen, row by row.
pub(super) struct Map {
    chances: Vec<f32>,
    columns: i32,
    rows: i32,
}

impl Map {
    pub fn new(chances: Vec<f32>, columns: i32) -> Self {
        Self { rows: chances.len() as i32 / columns, chances, columns }
    }

    pub fn text_lines(&self) -> opencv::Result<Vec<ScreenRect>> {
        Ok(self.patches()?.into_iter().filter_map(|core| self.line_around(core)).collect())
    }

    /// The largest solid rectangle.
    pub fn panel(&self) -> opencv::Result<Option<ScreenRect>> {
        let largest = self.patches()?.into_iter().max_by_key(Rect::area);
        let solid = largest.filter(|&patch| self.mean(patch) > SURE_PANEL);
        Ok(solid.map(|patch| self.on_screen(patch)).filter(|panel| panel.area() > SMALLEST_PANEL))
    }

    /// The marked rows at the top and at the bottom.
    pub fn bars(&self) -> Vec<ScreenRect> {
        let deepest = (f64::from(self.rows) * DEEPEST_BAR) as usize;
        let marked = |&row: &i32| self.mean(Rect::new(0, row, self.columns, 1)) > 0.6;
        let top = (0..self.rows).take(deepest).take_while(marked).count() as i32;
        let bottom = (0..self.rows).rev().take(deepest).take_while(marked).count() as i32;
        let bars =
            [Rect::new(0, 0, self.columns, top), Rect::new(0, self.rows - bottom, self.columns, bottom)];
        bars.into_iter().filter(|bar| !bar.empty()).map(|bar| self.on_screen(bar)).collect()
    }

    /// The chances across a line's core give its middle and height to a fraction of a cell.
    fn line_around(&self, core: Rect) -> Option<ScreenRect> {
        let rows = (core.y - 1).max(0)..(core.y + core.height + 1).min(self.rows);
        let profile: Vec<_> =
            rows.map(|row| (row, self.mean(Rect::new(core.x, row, core.width, 1)))).collect();
        let peak = profile.iter().map(|&(_, chance)| chance).fold(0.0, f32::max);
        let mass: f64 = profile.iter().map(|&(_, chance)| f64::from(chance)).sum();
        let middle =
            profile.iter().map(|&(row, chance)| (f64::from(row) + 0.5) * f64::from(chance)).sum::<f64>()
                / mass;
        let half = mass / f64::from(peak) / LINE_CORE / 2.0;
        let (rows, margin) = (f64::from(self.rows), 0.25 / f64::from(self.columns));
        let ScreenRect { left, right, .. } = self.on_screen(core);
        let line =
            ScreenRect::new(left - margin, (middle - half) / rows, right + margin, (middle + half) / rows);
        (peak > SURE_LINE && core.area() > 2).then(|| line.intersection(&ScreenRect::WHOLE))
    }

    fn patches(&self) -> opencv::Result<Vec<Rect>> {
        let inside: Vec<u8> = self.chances.iter().map(|&chance| u8::from(chance > INSIDE)).collect();
        let patches = patches(&Mat::new_rows_cols_with_data(self.rows, self.columns, &inside)?)?;
        Ok(patches.into_iter().map(|(bounds, _)| bounds).collect())
    }

    fn mean(&self, cells: Rect) -> f32 {
        let row = |y| &self.chances[(y * self.columns + cells.x) as usize..][..cells.width as usize];
        (cells.y..cells.y + cells.height).flat_map(row).sum::<f32>() / cells.area() as f32
    }

    fn on_screen(&self, cells: Rect) -> ScreenRect {
        fractions(cells, self.columns, self.rows)
    }
}

/// The box and the pixel count of each connected patch of a mask.
pub(super) fn patches(mask: &impl opencv::core::ToInputArray) -> opencv::Result<Vec<(Rect, i32)>> {
    let (mut labels, mut stats, mut centres) = (Mat::default(), Mat::default(), Mat::default());
    imgproc::connected_components_with_stats(mask, &mut labels, &mut stats, &mut centres, 4, CV_32S)?;
    let (stats, _) = stats.data_typed::<i32>()?.as_chunks();
    Ok(stats
        .iter()
        .skip(1)
        .map(|&[x, y, width, height, area]| (Rect::new(x, y, width, height), area))
        .collect())
}

/// `part` of an image of this width and height, as fractions of it.
pub(super) fn fractions(part: Rect, width: i32, height: i32) -> ScreenRect {
    let share = |length: i32, whole: i32| f64::from(length) / f64::from(whole);
    let end = part.br();
    ScreenRect::new(share(part.x, width), share(part.y, height), share(end.x, width), share(end.y, height))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(marked: &[(Rect, f32)]) -> Map {
        let chance = |cell: i32| marked.iter().find(|(rect, _)| rect.contains((cell % 50, cell / 50).into()));
        Map::new((0..5000).map(|cell| chance(cell).map_or(0.0, |&(_, chance)| chance)).collect(), 50)
    }

    #[test]
    fn a_line_is_grown_from_its_core_and_a_faint_one_is_dropped() {
        let lines =
            map(&[(Rect::new(5, 10, 30, 6), 0.9), (Rect::new(5, 40, 30, 6), 0.5)]).text_lines().unwrap();
        assert_eq!(lines.len(), 1);
        assert!(lines[0].overlap(&ScreenRect::new(0.1, 0.08, 0.7, 0.18)) > 0.97, "{lines:?}");
    }

    #[test]
    fn only_a_large_and_sure_patch_is_a_panel() {
        let dialog = Rect::new(10, 30, 30, 20);
        assert_eq!(map(&[(dialog, 0.95)]).panel().unwrap(), Some(ScreenRect::new(0.2, 0.3, 0.8, 0.5)));
        assert_eq!(map(&[(dialog, 0.6)]).panel().unwrap(), None);
        assert_eq!(map(&[(Rect::new(10, 30, 5, 5), 1.0)]).panel().unwrap(), None);
    }

    #[test]
    fn bars_cling_to_the_top_and_bottom() {
        let marked = map(&[(Rect::new(0, 0, 50, 5), 1.0), (Rect::new(0, 50, 50, 5), 1.0)]);
        assert_eq!(marked.bars(), [ScreenRect::new(0.0, 0.0, 1.0, 0.05)]);
    }
}
