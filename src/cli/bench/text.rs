//! `taprig bench text`

use std::path::PathBuf;

use serde_json::json;
use taprig::bench::View;
use taprig::bench::text::{TextBench, TextScore};
use taprig::vision::text::TextReader;
use taprig::vision::{Eyes, Runtime, SightSettings};

use crate::cli::{Exit, Failure, Output};

/// How many lines of text are found and read exactly
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  taprig bench text tours/weui --language zh\n  taprig bench text --photos photos/"
)]
pub struct Args {
    /// Folders from `bench tour`
    #[arg(required = true)]
    dirs: Vec<PathBuf>,
    /// How their screenshots are seen
    #[arg(long, value_enum, default_value = "camera")]
    view: View,
    /// The folders hold real photos, and a labels.jsonl with `image`, `corners` and `texts: [{text, at}]`
    #[arg(long, conflicts_with = "view")]
    photos: bool,
    /// As under [sight] in rig.toml
    #[arg(long, default_value = "en")]
    language: String,
    /// Use Tesseract even where the text model would serve
    #[arg(long)]
    tesseract: bool,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let runtime = Runtime::load().map_err(Failure::rig)?;
    let reader = match args.tesseract {
        true => TextReader::tesseract(&args.language),
        false => TextReader::open(&args.language, None, Some(&runtime)),
    };
    let eyes = Eyes::open_for_widgets(&SightSettings::default()).map_err(Failure::rig)?;
    let mut bench = TextBench { eyes, reader: reader.map_err(Failure::rig)? };
    for dir in &args.dirs {
        let progress = output.progress(0);
        let score = match args.photos {
            true => bench.on_photos(dir, || progress.inc(1)),
            false => bench.on_tour(dir, args.view, || progress.inc(1)),
        };
        progress.finish_and_clear();
        let (score, engine) = (score.map_err(Failure::input)?, bench.reader.engine());
        let for_people = format!("{}, by {engine}: {}", dir.display(), told(&score));
        output
            .result(&json!({"folder": dir.to_string_lossy(), "engine": engine, "score": score}), for_people);
    }
    Ok(Exit::Passed)
}

fn told(score: &TextScore) -> String {
    let percent = |count: usize| 100.0 * count as f64 / score.lines.max(1) as f64;
    let (exact, letters) = (percent(score.exact), percent(score.letters_right));
    let mut text =
        format!("{exact:.1}% of {} lines exact, {letters:.1}% but for spaces and punctuation", score.lines);
    text.extend(score.cpu_ms.map(|times| format!("\n  CPU ms a screen: {times}")));
    text.extend(score.again_cpu_ms.map(|times| format!("\n  after a small scroll: {times}")));
    text
}
