//! `taprig setup`: fetches the ONNX runtime and the text model.

use std::path::{Path, PathBuf};

use serde::Serialize;
use taprig::setup::{self, Progress, SetupError};
use taprig::vision::text::{TextReader, text_model_in};
use taprig::vision::{Runtime, runtime};

use super::{Exit, Failure, Output};

/// Fetch the ONNX runtime and the text model into your data folder
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  taprig setup\n  taprig setup --text-model ~/Downloads/PP-OCRv6_small_rec_onnx\n\n\
    TAPRIG_DATA names another data folder. PIP_INDEX_URL and HF_ENDPOINT name mirrors."
)]
pub struct Args {
    /// Take the text model from this folder instead of from its makers
    #[arg(long, value_name = "FOLDER")]
    text_model: Option<PathBuf>,
    /// Fetch again what is already installed
    #[arg(long)]
    force: bool,
}

#[derive(Serialize)]
struct Installed {
    data_folder: PathBuf,
    text_model: Option<PathBuf>,
    /// What will read English.
    text_engine: Option<&'static str>,
}

pub fn run(args: Args, output: &Output) -> Result<Exit, Failure> {
    let data_folder = runtime::data_folder();
    let runtime = match Runtime::load() {
        Ok(runtime) if !args.force => runtime,
        _ => {
            output.note(format!("Fetching the ONNX runtime {} (MIT licence, under 30 MB)", runtime::VERSION));
            with_bar(output, |progress| setup::install_runtime(&data_folder, progress))
                .map_err(Failure::rig)?;
            Runtime::load().map_err(Failure::rig)?
        }
    };
    let model_folder = text_model_in(&data_folder);
    if let Some(source) = &args.text_model {
        setup::copy_text_model(source, &data_folder, &runtime).map_err(Failure::input)?;
    } else if args.force || !model_folder.exists() {
        fetch_text_model(&data_folder, output);
    }
    let text_engine = TextReader::open("en", None, Some(&runtime)).map(|reader| reader.engine());
    let summary = match &text_engine {
        Ok(engine) => format!("Ready, in {}. {engine} reads text.", data_folder.display()),
        Err(error) => format!("The ONNX runtime is ready, but {error}."),
    };
    let text_model = model_folder.exists().then_some(model_folder);
    output.result(&Installed { data_folder, text_model, text_engine: text_engine.ok() }, summary);
    Ok(Exit::Passed)
}

/// A failure is only reported, since Tesseract can stand in.
fn fetch_text_model(data_folder: &Path, output: &Output) {
    output.note("Fetching the text model PP-OCRv6 small (Apache-2.0, 21 MB)");
    if let Err(error) = with_bar(output, |progress| setup::fetch_text_model(data_folder, progress)) {
        output.note(format!(
            "The text model could not be had: {error}.\nWithout it Tesseract reads text, and makes more mistakes. \
             Try again later, or download the model elsewhere and run `taprig setup --text-model FOLDER`."
        ));
    }
}

fn with_bar(
    output: &Output,
    fetch: impl FnOnce(Progress) -> Result<(), SetupError>,
) -> Result<(), SetupError> {
    let bar = output.progress(0).with_message("kB");
    let result = fetch(&|arrived, total| {
        bar.set_length(total.unwrap_or(arrived) / 1000);
        bar.set_position(arrived / 1000);
    });
    bar.finish_and_clear();
    result
}
