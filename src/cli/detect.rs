//! `taprig detect`: widgets, targets and text on screenshots.

use std::fmt;
use std::path::{Path, PathBuf};

use calibration::{ScreenPoint, ScreenRect};
use opencv::core::Mat;
use opencv::prelude::*;
use serde::Serialize;
use taprig::vision::widgets::draw;
use taprig::vision::{Eyes, Layout, Method, SightSettings, Target, TextLine, Widget, WidgetClass};

use super::images::{for_each_image, save_drawing};
use super::{Exit, Failure, Output};

/// Find the widgets, the things to touch and the text on screenshots
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig detect screenshot.png --text --draw overlays")]
pub struct Args {
    /// Screenshots or rectified photos of a screen: PNG, JPEG or WebP
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// Also read the text
    #[arg(long)]
    text: bool,
    /// The text's language, such as en, zh or ru
    #[arg(long, requires = "text")]
    language: Option<String>,
    /// How to find widgets
    #[arg(long, value_enum, default_value_t)]
    detector: Method,
    /// Save each image with what was found drawn on it
    #[arg(long, value_name = "FOLDER")]
    draw: Option<PathBuf>,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let defaults = SightSettings::default();
    let language = args.language.unwrap_or(defaults.language);
    let open = if args.text { Eyes::open } else { Eyes::open_for_widgets };
    let mut eyes =
        open(&SightSettings { detector: args.detector, language, ..defaults }).map_err(Failure::input)?;
    eyes.caveats().iter().for_each(|caveat| output.note(format_args!("warning: {caveat}")));
    for_each_image(&args.images, output, |path, image| {
        let layout = eyes.layout(image).map_err(Failure::rig)?;
        let lines = args.text.then(|| eyes.read(image, &layout, ScreenRect::WHOLE));
        let found = Found::new(path, image, &layout, lines.transpose().map_err(Failure::rig)?.as_deref());
        output.result(&found, &found);
        let Some(folder) = &args.draw else { return Ok(()) };
        save_drawing(folder, path, "widgets", &draw::overlay(image, &layout).map_err(Failure::rig)?)
    })
}

/// `[x0, y0, x1, y1]` in pixels of the upright image.
type Edges = [f64; 4];

#[derive(Serialize)]
struct Found {
    image: String,
    width: i32,
    height: i32,
    widgets: Vec<FoundWidget>,
    targets: Vec<FoundTarget>,
    top_layer: Option<Edges>,
    keyboard: Option<Edges>,
    text_lines: Vec<FoundLine>,
}

#[derive(Serialize)]
struct FoundWidget {
    class: WidgetClass,
    score: f64,
    #[serde(flatten)]
    face: Face,
}

#[derive(Serialize)]
struct FoundTarget {
    kind: &'static str,
    touch_at: [f64; 2],
    likelihood: f64,
    group: Option<u32>,
    #[serde(flatten)]
    face: Face,
}

/// What widgets and targets have in common.
#[derive(Serialize)]
struct Face {
    r#box: Edges,
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checked: Option<bool>,
    disabled: bool,
}

#[derive(Serialize)]
struct FoundLine {
    r#box: Edges,
    text: Option<String>,
}

impl Found {
    fn new(path: &Path, image: &Mat, layout: &Layout, lines: Option<&[TextLine]>) -> Self {
        let (width, height) = (image.cols(), image.rows());
        let pixel =
            |at: ScreenPoint| [at.x * f64::from(width), at.y * f64::from(height)].map(|v| rounded(v, 10.0));
        let edges = |bounds: ScreenRect| {
            let [x0, y0] = pixel(ScreenPoint::new(bounds.left, bounds.top));
            let [x1, y1] = pixel(ScreenPoint::new(bounds.right, bounds.bottom));
            [x0, y0, x1, y1]
        };
        let face = |bounds, checked, disabled| Face {
            r#box: edges(bounds),
            text: lines.map(|lines| text_within(lines, bounds)),
            checked,
            disabled,
        };
        let widget = |&Widget { class, bounds, score, checked, disabled }: &Widget| FoundWidget {
            class,
            score: rounded(score.into(), 1000.0),
            face: face(bounds, checked, disabled),
        };
        let target = |target: &Target| FoundTarget {
            kind: target.kind.name(),
            touch_at: pixel(target.touch_at),
            likelihood: rounded(target.likelihood.into(), 100.0),
            group: target.group,
            face: face(target.bounds, target.checked, target.disabled),
        };
        let line = |bounds, text| FoundLine { r#box: edges(bounds), text };
        Self {
            image: path.display().to_string(),
            width,
            height,
            widgets: layout.widgets.iter().map(widget).collect(),
            targets: layout.targets.iter().map(target).collect(),
            top_layer: layout.top_layer.map(edges),
            keyboard: layout.keyboard.map(edges),
            text_lines: match lines {
                Some(lines) => lines.iter().map(|read| line(read.bounds, Some(read.text.clone()))).collect(),
                None => layout.text_lines.iter().map(|&bounds| line(bounds, None)).collect(),
            },
        }
    }
}

fn rounded(value: f64, steps_per_unit: f64) -> f64 {
    (value * steps_per_unit).round() / steps_per_unit
}

/// The lines that are centred in `bounds`, or that run through its centre.
fn text_within(lines: &[TextLine], bounds: ScreenRect) -> String {
    let within =
        |line: &&TextLine| bounds.contains(line.bounds.centre()) || line.bounds.contains(bounds.centre());
    lines.iter().filter(within).map(|line| line.text.as_str()).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} widgets, {} targets", self.image, self.widgets.len(), self.targets.len())?;
        for (panel, name) in [(self.top_layer, "a dialog, sheet or menu"), (self.keyboard, "the keyboard")] {
            panel.map_or(Ok(()), |_| write!(f, "; {name} is open"))?;
        }
        for FoundWidget { class, score, face: Face { r#box: [x0, y0, x1, y1], text, checked, disabled } } in
            &self.widgets
        {
            let state = checked.map_or("", |on| if on { "  on" } else { "  off" });
            write!(f, "\n  {class:11} {score:.2}  {x0:4.0} {y0:4.0} {x1:4.0} {y1:4.0}{state}")?;
            f.write_str(if *disabled { "  disabled" } else { "" })?;
            text.iter().filter(|text| !text.is_empty()).try_for_each(|text| write!(f, "  {text:?}"))?;
        }
        Ok(())
    }
}
