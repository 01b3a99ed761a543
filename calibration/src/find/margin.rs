//! Reads one side of a flattened phone from the outside in: its dark border, and the first light.

use std::ops::Range;

use crate::grey::Grey;
use crate::line::{median, quantile};

/// Rows over which a sharp edge completes its step.
const STEP_ROWS: usize = 4;
/// The least rise out of the border that counts as an edge, in grey levels.
const FAINTEST_EDGE: f64 = 9.0;

/// A flattened phone, turned so that the side being read is at the top.
pub struct Side<'a> {
    pub picture: Grey<'a>,
    /// The columns along the straight part of the side.
    pub columns: Range<usize>,
    /// Whether it is a short side, where earpieces and buttons are.
    pub is_end: bool,
    /// The phone's width in pixels, which other lengths are fractions of.
    pub unit: f64,
    /// The level of the display's highlights.
    pub white: f64,
}

/// What lies along one side. Depths are in rows from the picture's edge.
#[derive(Debug)]
pub struct Margin {
    /// Where the dark border starts, if its outer edge can be seen.
    pub body: Option<f64>,
    /// The border's level.
    pub black: f64,
    /// The first long straight edge out of the border.
    pub edge: Option<Rise>,
    /// The first row of lit symbols on black, if it comes before that edge.
    pub symbols: Option<Range<f64>>,
}

/// A straight edge from dark to bright.
#[derive(Clone, Copy, Debug)]
pub struct Rise {
    pub depth: f64,
    /// How much of the side it runs along.
    pub share: f64,
    /// Its height as a share of the display's highlights.
    pub contrast: f64,
}

impl Side<'_> {
    /// The margin inside the edge of a dark body at row `body`.
    pub fn inside_body(&self, body: usize) -> Margin {
        let rows = body..body + self.rows(0.09);
        let black = rows.clone().map(|row| self.level(row, 0.5)).fold(f64::MAX, f64::min);
        // A case or a metal rim may shine outside the black glass.
        let is_black = |row: usize| self.level(row, 0.5) < black + 0.06 * self.white;
        let start = rows.clone().find(|&row| is_black(row)).unwrap_or(body);
        let beyond_rim =
            rows.rev().find(|&row| row > start + STEP_ROWS && is_black(row) && self.ends_rim(row));
        self.margin_from(beyond_rim.unwrap_or(start), Some(body as f64), black)
    }

    /// The margin outside the edge of a lit page at row `page`.
    pub fn outside_page(&self, page: usize) -> Margin {
        let beside = (page - self.rows(0.02)..page).map(|row| (row, self.level(row, 0.5)));
        let (darkest, black) = beside.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((page, 0.0));
        // Symbols in a black bar have gaps between them, and whatever ends the border has none.
        let is_beyond = |&row: &usize| self.level(row, 0.15) > black + FAINTEST_EDGE + 0.01 * self.white;
        let body = (0..darkest).rev().find(is_beyond);
        let start = body.map_or(0, |row| (row + STEP_ROWS / 2).min(darkest));
        self.margin_from(start, body.map(|row| row as f64), black)
    }

    fn margin_from(&self, start: usize, body: Option<f64>, black: f64) -> Margin {
        let rows = start.saturating_sub(1)..self.picture.height / 2;
        let edge =
            rows.clone().find(|&row| self.edge_share(row, black) > 0.2).map(|row| self.rise_near(row, black));
        let before_edge = |gap: f64| edge.map_or(rows.end, |edge| (edge.depth - gap * self.unit) as usize);
        // Anything nearer to either side of the border than a bar's padding is a glint on the rim.
        let mut bar = start + STEP_ROWS + 1..before_edge(0.03);
        let first = bar.find(|&row| self.has_symbols(row, row - STEP_ROWS, row - start));
        let symbols = first.map(|first| {
            let is_lit = |&row: &usize| self.has_symbols(row, first - STEP_ROWS, row - start);
            let last = (first..before_edge(0.01)).take_while(is_lit).last().unwrap_or(first);
            let light =
                |row: usize| self.rises(first - STEP_ROWS, row).filter(|&rise| rise > FAINTEST_EDGE).sum();
            let (middle, half) = (centroid(first - 2..last + 3, light), (last + 1 - first) as f64 / 2.0);
            middle - half..middle + half
        });
        Margin { body, black, edge, symbols }
    }

    fn rows(&self, share_of_width: f64) -> usize {
        (share_of_width * self.unit).round() as usize
    }

    fn levels(&self, row: usize) -> &[u8] {
        &self.picture.row(row)[self.columns.clone()]
    }

    /// The level above `share` of a row.
    fn level(&self, row: usize, share: f64) -> f64 {
        quantile(self.levels(row).iter().step_by(4).map(|&level| f64::from(level)), share)
    }

    /// How much brighter row `inner` is than row `outer`, column by column.
    fn rises(&self, outer: usize, inner: usize) -> impl Iterator<Item = f64> {
        self.levels(outer)
            .iter()
            .zip(self.levels(inner))
            .map(|(&outer, &inner)| f64::from(inner) - f64::from(outer))
    }

    /// Whether the whole side has just fallen back into the dark.
    fn ends_rim(&self, row: usize) -> bool {
        quantile(self.rises(row - STEP_ROWS, row), 0.75) < -FAINTEST_EDGE
    }

    /// The share of the side that rises out of the border here, in runs longer than any lettering.
    fn edge_share(&self, row: usize, black: f64) -> f64 {
        let is_edge =
            |(rise, &outer): (f64, &u8)| rise > FAINTEST_EDGE && f64::from(outer) < black + 0.3 * self.white;
        let marks: Vec<bool> = self.rises(row, row + STEP_ROWS).zip(self.levels(row)).map(is_edge).collect();
        let runs = marks.split(|&is_edge| !is_edge).map(<[bool]>::len);
        let length: usize = runs.filter(|&run| run > self.rows(if self.is_end { 0.17 } else { 0.1 })).sum();
        // An earpiece or a home bar is long too, but lies only in the middle.
        let quarter = marks.len() / 4;
        let off_centre =
            marks[..quarter].iter().chain(&marks[marks.len() - quarter..]).filter(|&&it| it).count();
        if off_centre > quarter / 2 || !self.is_end { length as f64 / marks.len() as f64 } else { 0.0 }
    }

    /// The edge whose foot was met at row `foot`.
    fn rise_near(&self, foot: usize, black: f64) -> Rise {
        let steepness = |row: usize| self.rises(row, row + 1).map(|rise| rise.clamp(0.0, 60.0)).sum::<f64>();
        let slopes = (foot..foot + 2 * STEP_ROWS).map(|row| (row, steepness(row)));
        let row = slopes.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(foot, |(row, _)| row);
        let before = row.saturating_sub(STEP_ROWS / 2);
        let rises = self.rises(before, row + STEP_ROWS).filter(|&rise| rise > FAINTEST_EDGE);
        let slope = |row: usize| self.rises(row, row + 1).sum::<f64>();
        Rise {
            depth: centroid(before..row + 3, slope) + 0.5,
            share: self.edge_share(before, black),
            contrast: median(rises) / self.white,
        }
    }

    /// Whether something on `row` is as much brighter than on `outer` as only lit things are.
    /// The row is `depth` rows inside the border.
    fn has_symbols(&self, row: usize, outer: usize, depth: usize) -> bool {
        let count = self.columns.len();
        // The rim curves in at the corners, and shines.
        let corner = self.rows(0.12).saturating_sub(3 * depth);
        let (mut aside, mut central) = (Vec::new(), 0);
        for (column, rise) in self.rises(outer, row).enumerate().take(count - corner).skip(corner) {
            if self.is_end && column.abs_diff(count / 2) < self.rows(0.14) {
                central += usize::from(rise > 0.4 * self.white);
            } else if rise > 12.0 + 0.08 * self.white {
                aside.push(column);
            }
        }
        // A front camera is one spot, and of the things in the middle only a home bar is both bright and long.
        let is_spread =
            |columns: &[usize]| !self.is_end || columns[columns.len() - 1] - columns[0] > self.rows(0.08);
        (aside.len() >= self.rows(0.015) && is_spread(&aside)) || central >= self.rows(0.2)
    }
}

/// The mean of `rows`, weighted by whatever is positive in `weight`.
fn centroid(rows: Range<usize>, weight: impl Fn(usize) -> f64) -> f64 {
    let weights = rows.map(|row| (row as f64, weight(row).max(1e-6)));
    let (moment, total) =
        weights.fold((0.0, 0.0), |sums, (row, weight)| (sums.0 + row * weight, sums.1 + weight));
    moment / total
}
