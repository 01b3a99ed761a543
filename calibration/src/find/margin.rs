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
    pub edge: Option<f64>,
    /// The first row of lit symbols on black, if it comes before that edge.
    pub symbols: Option<Range<f64>>,
}

impl Side<'_> {
    /// The margin inside the edge of a dark body at row `body`.
    pub fn inside_body(&self, body: usize) -> Margin {
        let rows = body..body + self.rows(0.09);
        let black = rows.clone().map(|row| self.level(row)).fold(f64::MAX, f64::min);
        // A case or a metal rim may shine outside the black glass.
        let is_black = |row: usize| self.level(row) < black + 0.06 * self.white;
        let start = rows.clone().find(|&row| is_black(row)).unwrap_or(body);
        let beyond_rim =
            rows.rev().find(|&row| row > start + STEP_ROWS && is_black(row) && self.ends_rim(row));
        self.margin_from(beyond_rim.unwrap_or(start), Some(body as f64), black)
    }

    /// The margin outside the edge of a lit page at row `page`.
    pub fn outside_page(&self, page: usize) -> Margin {
        let darkest = (page - self.rows(0.02)..page).min_by(|&a, &b| self.level(a).total_cmp(&self.level(b)));
        let darkest = darkest.unwrap_or(page);
        let black = self.level(darkest);
        let body = (0..darkest).rev().find(|&row| self.level(row) > black + 12.0 + 0.04 * self.white);
        let start = body.map_or(0, |row| (row + STEP_ROWS / 2).min(darkest));
        self.margin_from(start, body.map(|row| row as f64), black)
    }

    fn margin_from(&self, start: usize, body: Option<f64>, black: f64) -> Margin {
        let rows = start.saturating_sub(1)..self.picture.height / 2;
        let edge =
            rows.clone().find(|&row| self.edge_share(row, black) > 0.2).map(|row| self.steepest_near(row));
        let before_edge = edge.map_or(rows.end, |edge| (edge - 0.012 * self.unit) as usize);
        let mut lit = (start + STEP_ROWS..before_edge).filter(|&row| self.has_symbols(row, start));
        let symbols = lit.next().map(|first| {
            let last = lit.fold(first, |last, row| if row <= last + 2 { row } else { last });
            first as f64 - 0.5..last as f64 + 0.5
        });
        Margin { body, black, edge, symbols }
    }

    fn rows(&self, share_of_width: f64) -> usize {
        (share_of_width * self.unit).round() as usize
    }

    fn levels(&self, row: usize) -> impl Iterator<Item = f64> {
        self.picture.row(row)[self.columns.clone()].iter().map(|&level| f64::from(level))
    }

    fn level(&self, row: usize) -> f64 {
        median(self.levels(row).step_by(4))
    }

    /// The level at `row`, and how much it has risen `rows` further in, for each column.
    fn rises(&self, row: usize, rows: usize) -> impl Iterator<Item = (f64, f64)> {
        self.levels(row).zip(self.levels(row + rows)).map(|(outer, inner)| (outer, inner - outer))
    }

    /// Whether the whole side has just fallen back into the dark.
    fn ends_rim(&self, row: usize) -> bool {
        quantile(self.rises(row - STEP_ROWS, STEP_ROWS).map(|(_, rise)| rise), 0.75) < -FAINTEST_EDGE
    }

    /// The share of the side that rises out of the border here, in runs longer than any lettering.
    fn edge_share(&self, row: usize, black: f64) -> f64 {
        let is_edge = |(outer, rise): (f64, f64)| rise > FAINTEST_EDGE && outer < black + 0.25 * self.white;
        let marks: Vec<bool> = self.rises(row, STEP_ROWS).map(is_edge).collect();
        let runs = marks.split(|&is_edge| !is_edge).map(<[bool]>::len);
        let length: usize = runs.filter(|&run| run > self.rows(0.1)).sum();
        // An earpiece or a home bar is long too, but lies only in the middle.
        let third = marks.len() / 4;
        let off_centre = marks[..third].iter().chain(&marks[marks.len() - third..]).filter(|&&it| it).count();
        if off_centre > third / 3 { length as f64 / marks.len() as f64 } else { 0.0 }
    }

    /// The middle of the edge whose foot was met at `row`.
    fn steepest_near(&self, row: usize) -> f64 {
        let steepness = |row: usize| self.rises(row, 1).map(|(_, rise)| rise.clamp(0.0, 60.0)).sum::<f64>();
        let steepest = (row..row + 2 * STEP_ROWS).max_by(|&a, &b| steepness(a).total_cmp(&steepness(b)));
        steepest.unwrap_or(row) as f64 + 0.5
    }

    /// Whether something on this row is far brighter than the border outside it, as only lit things are.
    fn has_symbols(&self, row: usize, start: usize) -> bool {
        let outside = row.saturating_sub(self.rows(0.05)).max(start + 1);
        let lit = self.rises(outside, row - outside).filter(|&(_, rise)| rise > 0.3 * self.white);
        lit.count() >= self.rows(0.012)
    }
}
