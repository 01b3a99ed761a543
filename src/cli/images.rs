//! What the commands that take image files share.

use std::path::{Path, PathBuf};

use opencv::core::Mat;
use taprig::vision::image_file;

use super::{Exit, Failure, Output};

/// Hands each image to `answer`. A file that cannot be read is reported and skipped, so that the
/// others still get their answer, and the result is then [`Exit::BadInput`].
pub fn for_each_image(
    paths: &[PathBuf],
    output: &Output,
    mut answer: impl FnMut(&Path, &Mat) -> Result<(), Failure>,
) -> Result<Exit, Failure> {
    let progress = output.progress(paths.len() as u64);
    let mut exit = Exit::Passed;
    for path in paths {
        let image = image_file::read(path);
        progress.suspend(|| match image {
            Ok(image) => answer(path, &image),
            Err(error) => {
                exit = Failure::input(error).report();
                Ok(())
            }
        })?;
        progress.inc(1);
    }
    progress.finish_and_clear();
    Ok(exit)
}

/// Saves what `--draw FOLDER` shows of the image `source`, as `FOLDER/NAME.KIND.png`.
pub fn save_drawing(folder: &Path, source: &Path, kind: &str, drawing: &Mat) -> Result<(), Failure> {
    let name = source.file_name().unwrap_or_default().to_string_lossy();
    image_file::write(&folder.join(format!("{name}.{kind}.png")), drawing).map_err(Failure::input)
}
