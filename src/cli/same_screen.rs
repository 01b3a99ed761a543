//! `taprig same-screen`: whether screenshots show the same screen.

use std::path::PathBuf;

use serde::Serialize;
use taprig::vision::identity::{Judge, Method, Verdict, draw};
use taprig::vision::{Eyes, Layout, SightSettings};

use super::images::{for_each_image, save_drawing};
use super::{Exit, Failure, Output};

/// Tell for each pair of screenshots whether they show the same screen, whatever its data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  taprig same-screen shoes.png hat.png basket.png --draw seen")]
pub struct Args {
    /// Two or more PNG, JPEG or WebP files
    #[arg(required = true, num_args = 2.., value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// How to compare them
    #[arg(long, value_enum, default_value_t)]
    method: Method,
    /// Save each image here, with what the method saw drawn on it
    #[arg(long, value_name = "FOLDER")]
    draw: Option<PathBuf>,
}

#[derive(Serialize)]
struct Pair<'a> {
    a: &'a str,
    b: &'a str,
    #[serde(flatten)]
    verdict: Verdict,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let mut judge = Judge::new(args.method).map_err(Failure::rig)?;
    let eyes = args.method.needs_layout().then(|| Eyes::open_for_widgets(&SightSettings::default()));
    let mut eyes = eyes.transpose().map_err(Failure::rig)?;
    eyes.iter().flat_map(Eyes::caveats).for_each(|caveat| output.note(format!("note: {caveat}")));

    let mut screens = Vec::new();
    let exit = for_each_image(&args.images, output, |path, image| {
        let layout = eyes.as_mut().map_or(Ok(Layout::default()), |eyes| eyes.layout(image));
        let layout = layout.map_err(Failure::rig)?;
        let description = judge.describe(image, &layout).map_err(Failure::rig)?;
        if let Some(folder) = &args.draw {
            let drawing = draw(image, &layout, &description).map_err(Failure::rig)?;
            save_drawing(folder, path, "identity", &drawing)?;
        }
        screens.push((path.display().to_string(), description));
        Ok(())
    })?;
    for (index, (a, first)) in screens.iter().enumerate() {
        for (b, second) in &screens[index + 1..] {
            let verdict = first.compare(second);
            let word = if verdict.same { "same" } else { "different" };
            output.result(&Pair { a, b, verdict }, format!("{word:9}  {:.2}  {a}  {b}", verdict.similarity));
        }
    }
    Ok(exit)
}
