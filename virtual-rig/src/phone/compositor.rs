//! Turns layers into the panel's pixels.

use std::collections::VecDeque;
use std::sync::{Arc, LazyLock};

use opencv::core::{Mat, Size};
use opencv::prelude::*;
use opencv::{imgcodecs, imgproc};
use resvg::{tiny_skia, usvg};

use super::geometry::{Panel, Rect};
use super::sheet::Sheet;
use super::shell::bars;
use crate::picture::Picture;

const CACHED_SHEETS: usize = 12;

static FONTS: LazyLock<Arc<usvg::fontdb::Database>> = LazyLock::new(|| {
    let mut fonts = usvg::fontdb::Database::new();
    fonts.load_system_fonts();
    Arc::new(fonts)
});

#[derive(Clone)]
pub enum Layer {
    Sheet(Sheet),
    /// An app's picture in its area, with a colour for everything above it and one for the rest.
    App {
        picture: Arc<Picture>,
        area: Rect,
        above: [u8; 3],
        below: [u8; 3],
    },
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Sheet(a), Self::Sheet(b)) => a.svg == b.svg,
            (Self::App { picture: a, area: here, .. }, Self::App { picture: b, area: there, .. }) => {
                Arc::ptr_eq(a, b) && here == there
            }
            _ => false,
        }
    }
}

/// Everything on the display at one moment, from the bottom up.
#[derive(Clone, PartialEq)]
pub struct Scene {
    pub panel: Panel,
    pub layers: Vec<Layer>,
}

/// The pixels of a sheet that are not clear: their index, and premultiplied RGBA.
type Raster = Vec<(u32, [u8; 4])>;

#[derive(Default)]
pub struct Compositor {
    /// Most recently used first, keyed by the whole SVG document.
    rasters: VecDeque<(String, Raster)>,
    last: Option<(Scene, Arc<Picture>)>,
}

impl Compositor {
    /// The scene in the panel's portrait orientation; the same `Arc` for the same scene as last time.
    pub fn draw(&mut self, scene: &Scene) -> Arc<Picture> {
        if let Some((_, picture)) = self.last.as_ref().filter(|(last, _)| last == scene) {
            return picture.clone();
        }
        let panel = scene.panel;
        let mut canvas = black(panel.pixels(panel.bounds().width), panel.pixels(panel.bounds().height));
        for layer in &scene.layers {
            match layer {
                Layer::Sheet(sheet) => self.paint(&mut canvas, sheet, panel),
                Layer::App { picture, area, above, below } => {
                    let (left, top) = (panel.pixels(area.x), panel.pixels(area.y));
                    let (upper, lower) =
                        canvas.rgb.as_chunks_mut().0.split_at_mut(top * canvas.width as usize);
                    upper.fill(*above);
                    lower.fill(*below);
                    paste(&mut canvas, picture, left, top);
                }
            }
        }
        if panel.landscape {
            canvas = turned_clockwise(&canvas);
        }
        self.paint(&mut canvas, &bars::cut_out(panel.portrait()), panel.portrait());
        self.last.insert((scene.clone(), Arc::new(canvas))).1.clone()
    }

    fn paint(&mut self, canvas: &mut Picture, sheet: &Sheet, panel: Panel) {
        let document = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{}" font-family="{}, DejaVu Sans, Liberation Sans, Arial"><g transform="scale({})">{}</g></svg>"#,
            canvas.width,
            canvas.height,
            panel.shell.pick("Inter, Roboto", "Roboto, Inter"),
            panel.pixels_per_point(),
            sheet.svg
        );
        let known = self.rasters.iter().position(|(cached, _)| *cached == document);
        let entry = known.and_then(|index| self.rasters.remove(index)).unwrap_or_else(|| {
            let raster = rasterise(&document, canvas.width, canvas.height).unwrap_or_default();
            (document, raster)
        });
        let pixels = canvas.rgb.as_chunks_mut::<3>().0;
        for (index, over) in &entry.1 {
            let clear = u16::from(255 - over[3]);
            for (under, over) in pixels[*index as usize].iter_mut().zip(over) {
                *under = over.saturating_add((u16::from(*under) * clear / 255) as u8);
            }
        }
        self.rasters.push_front(entry);
        self.rasters.truncate(CACHED_SHEETS);
    }
}

fn rasterise(document: &str, width: u32, height: u32) -> Option<Raster> {
    let tree = usvg::Tree::from_str(document, &usvg::Options { fontdb: FONTS.clone(), ..Default::default() });
    let mut pixmap = tiny_skia::Pixmap::new(width, height)?;
    resvg::render(&tree.ok()?, tiny_skia::Transform::identity(), &mut pixmap.as_mut());
    Some((0..).zip(pixmap.data().as_chunks().0.iter().copied()).filter(|(_, rgba)| rgba[3] > 0).collect())
}

fn black(width: usize, height: usize) -> Picture {
    Picture { width: width as u32, height: height as u32, rgb: vec![0; width * height * 3] }
}

fn paste(canvas: &mut Picture, picture: &Picture, left: usize, top: usize) {
    let rows = canvas.rgb.chunks_exact_mut(canvas.width as usize * 3).skip(top);
    for (to, from) in rows.zip(picture.rgb.chunks_exact(picture.width as usize * 3)) {
        let length = from.len().min(to.len() - left * 3);
        to[left * 3..][..length].copy_from_slice(&from[..length]);
    }
}

fn turned_clockwise(picture: &Picture) -> Picture {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let pixels = picture.rgb.as_chunks::<3>().0;
    let rgb = (0..width).flat_map(|x| (0..height).rev().flat_map(move |y| pixels[y * width + x])).collect();
    Picture { width: picture.height, height: picture.width, rgb }
}

/// A moment in a transition, `progress` running from 0 to 1.
///
/// The new picture fades in while its safe area glides the last `glide_pt` points leftwards into place.
pub fn between(from: &Picture, to: &Picture, progress: f64, glide_pt: f64, panel: Panel) -> Picture {
    let weight = (progress * 256.0) as u16;
    let shift = 3 * panel.pixels(glide_pt * (1.0 - progress).powi(2));
    let gliding = panel.pixels(panel.safe_area().y)..panel.pixels(panel.safe_area().bottom());
    let stride = to.width as usize * 3;
    let mut rgb = from.rgb.clone();
    for (y, (old, new)) in rgb.chunks_exact_mut(stride).zip(to.rgb.chunks_exact(stride)).enumerate() {
        let skipped = if gliding.contains(&y) { shift } else { 0 };
        for (old, new) in old[skipped..].iter_mut().zip(new) {
            *old = ((u16::from(*old) * (256 - weight) + u16::from(*new) * weight) >> 8) as u8;
        }
    }
    Picture { width: to.width, height: to.height, rgb }
}

/// Decodes an image file's bytes, stretching it to `size` if one is given.
pub fn decode(bytes: &[u8], size: Option<[usize; 2]>) -> opencv::Result<Picture> {
    let mut bgr = imgcodecs::imdecode(&Mat::from_slice(bytes)?, imgcodecs::IMREAD_COLOR)?;
    if let Some([width, height]) = size {
        let mut stretched = Mat::default();
        imgproc::resize(
            &bgr,
            &mut stretched,
            Size::new(width as i32, height as i32),
            0.0,
            0.0,
            imgproc::INTER_AREA,
        )?;
        bgr = stretched;
    }
    let mut rgb = Mat::default();
    imgproc::cvt_color_def(&bgr, &mut rgb, imgproc::COLOR_BGR2RGB)?;
    Ok(Picture { width: rgb.cols() as u32, height: rgb.rows() as u32, rgb: rgb.data_bytes()?.to_vec() })
}
