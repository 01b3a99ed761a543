//! Finds links by their colour: blue or purple words on a plain background, also inside a paragraph.

use calibration::ScreenRect;
use opencv::core::{Mat, Vec3b};
use opencv::prelude::*;

/// A background whose channels differ by more than this has a colour of its own.
const MOST_BACKGROUND_TINT: f32 = 60.0;
/// How far blue stands above the ink's weakest channel, as a share of the ink's contrast.
const LEAST_BLUENESS: f32 = 0.4;
/// In grey levels, averaged over a slice of a line.
const FAINTEST_INK: f32 = 8.0;
/// Lines are judged in slices half as wide as high; a link is at least this many.
const SHORTEST_LINK: usize = 3;
/// Taller lines, as a share of the screen's longer side, are headings.
const TALLEST_LINK: f64 = 0.03;

type Bgr = [f32; 3];

/// The blue stretches of `lines`.
pub(super) fn links(screen: &Mat, lines: &[ScreenRect]) -> opencv::Result<Vec<ScreenRect>> {
    let (width, height) = (f64::from(screen.cols()), f64::from(screen.rows()));
    let mut links = Vec::new();
    for line in lines.iter().filter(|line| line.height() * height < TALLEST_LINK * width.max(height)) {
        let columns = (line.left * width) as usize..(line.right * width) as usize;
        let rows = (line.top * height) as i32..(line.bottom * height) as i32;
        let pixels = rows.map(|y| Ok(&screen.at_row::<Vec3b>(y)?[columns.clone()]));
        let slices = slices(&pixels.collect::<opencv::Result<Vec<_>>>()?);
        let edge = |slice: usize| line.left + line.width() * slice as f64 / slices.len() as f64;
        let mut start = 0;
        for run in slices.chunk_by(PartialEq::eq) {
            if run[0] && run.len() >= SHORTEST_LINK {
                links.push(ScreenRect { left: edge(start), right: edge(start + run.len()), ..*line });
            }
            start += run.len();
        }
    }
    Ok(links)
}

/// Whether each slice of a line, given as rows of pixels, is blue. A space takes after the slice before it.
fn slices(rows: &[&[Vec3b]]) -> Vec<bool> {
    let Some(paper) = background(rows) else { return Vec::new() };
    let (length, step) = (rows[0].len(), rows.len().div_ceil(2));
    let mut is_blue = false;
    let judge = |start: usize| {
        let colour = mean(rows.iter().flat_map(|row| &row[start..length.min(start + step)]));
        let [blue, green, red] = [0, 1, 2].map(|channel| colour[channel] - paper[channel]);
        let contrast = blue.abs().max(green.abs()).max(red.abs());
        if contrast > FAINTEST_INK {
            is_blue = blue - green.min(red) > LEAST_BLUENESS * contrast;
        }
        is_blue
    };
    (0..length).step_by(step).map(judge).collect()
}

/// The median colour along the line's top and bottom, if that is white, grey or black.
fn background(rows: &[&[Vec3b]]) -> Option<Bgr> {
    let mut edge: Vec<_> = rows.first()?.iter().chain(*rows.last()?).collect();
    edge.sort_by_key(|pixel| pixel.0.map(u16::from).iter().sum::<u16>());
    let [blue, green, red] = edge.get(edge.len() / 2)?.0.map(f32::from);
    let tint = blue.max(green).max(red) - blue.min(green).min(red);
    (tint < MOST_BACKGROUND_TINT).then_some([blue, green, red])
}

fn mean<'a>(pixels: impl Iterator<Item = &'a Vec3b>) -> Bgr {
    let (mut total, mut count) = ([0.0; 3], 0.0);
    for pixel in pixels {
        total = [0, 1, 2].map(|channel| total[channel] + f32::from(pixel[channel]));
        count += 1.0;
    }
    total.map(|sum| sum / count)
}

#[cfg(test)]
mod tests {
    use opencv::core::{CV_8UC3, Point, Scalar};
    use opencv::imgproc::{FONT_HERSHEY_SIMPLEX, LINE_AA, put_text};

    use super::*;

    fn links_in(paper: [f64; 3], inks: [[f64; 3]; 2]) -> Vec<ScreenRect> {
        let colour = |[blue, green, red]: [f64; 3]| Scalar::new(blue, green, red, 0.0);
        let mut screen = Mat::new_rows_cols_with_default(800, 400, CV_8UC3, colour(paper)).unwrap();
        for (words, x, ink) in [("Please read our", 20, inks[0]), ("terms of use", 155, inks[1])] {
            put_text(
                &mut screen,
                words,
                Point::new(x, 413),
                FONT_HERSHEY_SIMPLEX,
                0.5,
                colour(ink),
                1,
                LINE_AA,
                false,
            )
            .unwrap();
        }
        links(&screen, &[ScreenRect::new(0.05, 0.5, 0.64, 0.52)]).unwrap()
    }

    #[test]
    fn the_blue_part_of_a_line_is_a_link_on_light_and_on_dark() {
        let blue = [255.0, 122.0, 0.0];
        for (paper, ink) in [([250.0; 3], [30.0; 3]), ([10.0; 3], [240.0; 3])] {
            let [link] = links_in(paper, [ink, blue])[..] else { panic!("not one link on {paper:?}") };
            assert!((link.left - 155.0 / 400.0).abs() < 0.03 && link.right > 0.6, "{link:?}");
        }
    }

    #[test]
    fn red_words_and_white_on_a_coloured_bar_are_not() {
        assert_eq!(links_in([250.0; 3], [[30.0; 3], [40.0, 40.0, 230.0]]), []);
        assert_eq!(links_in([0.0, 140.0, 255.0], [[255.0; 3]; 2]), []);
    }
}
