//! Tesseract, run as a program: for scripts that the text model lacks, and where there is no model.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use opencv::core::{self, Mat, Rect, Scalar, Vector};
use opencv::imgcodecs;
use opencv::prelude::*;

use super::{Language, Reading, Recogniser, crop};
use crate::vision::VisionError;
use crate::vision::ink::blurred;

const LINE_HEIGHT_PX: i32 = 48;
/// Cut off the top and the bottom, where the next line of a paragraph would show.
const TRIM_PX: i32 = 4;
const BORDER_PX: i32 = 10;
const DEADLINE: Duration = Duration::from_secs(120);
const ENGLISH: &str = "eng";

pub struct Tesseract {
    /// In Tesseract's form, such as `rus+eng`.
    languages: String,
}

impl Tesseract {
    pub fn open(language: &Language) -> Result<Self, VisionError> {
        let listing = run(&["--list-langs"]).unwrap_or_default();
        let is_installed = |name: &str| listing.lines().skip(1).any(|line| line == name);
        let mut names: Vec<_> = language.tesseract.split('+').collect();
        if let Some(missing) = names.iter().find(|name| !is_installed(name)) {
            let package = missing.replace('_', "-");
            let remedy = format!(
                "check `language` under [sight], and run `taprig setup` or install Tesseract's data for it \
                 (`sudo apt install tesseract-ocr tesseract-ocr-{package}`)"
            );
            return Err(VisionError::NoTextEngine { language: language.name.into(), remedy });
        }
        // Apps in every language show some English.
        if !names.contains(&ENGLISH) && is_installed(ENGLISH) {
            names.push(ENGLISH);
        }
        Ok(Self { languages: names.join("+") })
    }
}

impl Recogniser for Tesseract {
    fn name(&self) -> &'static str {
        "Tesseract"
    }

    /// All crops go as the pages of one file, because starting Tesseract costs far more than a line.
    fn recognise(&mut self, crops: &[Mat]) -> Result<Vec<Reading>, VisionError> {
        let failed = |error: io::Error| VisionError::Tesseract(error.to_string());
        let pages = crops.iter().map(black_on_white).collect::<Result<Vector<Mat>, _>>()?;
        let file = tempfile::Builder::new().suffix(".tif").tempfile().map_err(failed)?;
        let path = file.path().to_string_lossy();
        imgcodecs::imwrite_def(file.path(), &pages)?;
        let options =
            ["--psm", "7", "--dpi", "300", "-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"];
        let table =
            run(&[&[&*path, "stdout", "-l", &self.languages], &options[..]].concat()).map_err(failed)?;
        Ok(readings_by_page(&table, crops.len()))
    }
}

/// A line as Tesseract reads it best: large, sharp, dark on light, and with room around it.
fn black_on_white(line: &Mat) -> opencv::Result<Mat> {
    let grey = crop::to_height(&crop::grey(line)?, LINE_HEIGHT_PX, 1.0)?;
    let [mut sharp, mut stretched, mut page] = <[Mat; 3]>::default();
    core::add_weighted_def(&grey, 2.0, &blurred(&grey, 2.5)?, -1.0, 0.0, &mut sharp)?;
    let trimmed = sharp.roi(Rect::new(0, TRIM_PX, sharp.cols(), sharp.rows() - 2 * TRIM_PX))?;
    core::normalize(&trimmed, &mut stretched, 0.0, 255.0, core::NORM_MINMAX, -1, &core::no_array())?;
    let mut background = edge_level(&stretched)?;
    if background < core::mean_def(&stretched)?[0] {
        core::bitwise_not_def(&stretched.clone(), &mut stretched)?;
        background = 255.0 - background;
    }
    let (border, paper) = (BORDER_PX, Scalar::all(background));
    core::copy_make_border(
        &stretched,
        &mut page,
        border,
        border,
        border,
        border,
        core::BORDER_CONSTANT,
        paper,
    )?;
    Ok(page)
}

/// The mean of the margins above and below the letters.
fn edge_level(line: &Mat) -> opencv::Result<f64> {
    let band = |y| Ok::<_, opencv::Error>(core::mean_def(&line.roi(Rect::new(0, y, line.cols(), 3))?)?[0]);
    Ok((band(0)? + band(line.rows() - 3)?) / 2.0)
}

/// What Tesseract prints when run with `arguments`.
fn run(arguments: &[&str]) -> io::Result<String> {
    // A file cannot fill up and stall the program, as a pipe would.
    let mut printed = tempfile::tempfile()?;
    let mut child = Command::new("tesseract")
        .args(arguments)
        .env("OMP_THREAD_LIMIT", "1")
        .stdin(Stdio::null())
        .stdout(printed.try_clone()?)
        .stderr(Stdio::null())
        .spawn()?;
    let started = Instant::now();
    while child.try_wait()?.is_none() {
        if started.elapsed() > DEADLINE {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(format!("no answer in {} s", DEADLINE.as_secs())));
        }
        std::thread::sleep(Duration::from_millis(2));
    }
    let status = child.wait()?;
    if !status.success() {
        return Err(io::Error::other(status.to_string()));
    }
    let mut text = String::new();
    printed.rewind()?;
    printed.read_to_string(&mut text)?;
    Ok(text)
}

/// Gathers the words of Tesseract's table, whose columns are level, page, eight more, confidence and text.
fn readings_by_page(table: &str, page_count: usize) -> Vec<Reading> {
    let mut pages = vec![Vec::new(); page_count];
    for row in table.lines() {
        if let ["5", page, .., percent, word] = row.split('\t').collect::<Vec<_>>()[..]
            && let Some(words) = page.parse().ok().and_then(|page: usize| pages.get_mut(page.checked_sub(1)?))
            && !word.trim().is_empty()
        {
            words.push((word.trim(), percent.parse().unwrap_or(0.0f32) / 100.0));
        }
    }
    pages.iter().map(|words| join_words(words)).collect()
}

/// Tesseract calls each Chinese or Japanese character a word, but those scripts have no spaces.
fn join_words(words: &[(&str, f32)]) -> Reading {
    let is_unspaced = |c: char| matches!(c, '\u{3000}'..='\u{9fff}' | '\u{ff00}'..='\u{ffef}');
    let mut text = String::new();
    for (word, _) in words {
        if !(text.is_empty() || text.ends_with(is_unspaced) || word.starts_with(is_unspaced)) {
            text.push(' ');
        }
        text.push_str(word);
    }
    Reading { text, confidence: words.iter().map(|word| word.1).sum::<f32>() / words.len().max(1) as f32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_go_to_their_own_page_and_chinese_gets_no_spaces() {
        let row = |page, word| format!("5\t{page}\t1\t1\t1\t1\t0\t0\t9\t9\t90\t{word}\n");
        let table = [row(1, "Log"), row(1, "in"), row(3, "设"), row(3, "置"), row(9, "stray")].concat();
        let texts: Vec<_> = readings_by_page(&table, 3).into_iter().map(|reading| reading.text).collect();
        assert_eq!(texts, ["Log in", "", "设置"]);
    }

    #[test]
    fn a_missing_language_names_its_package() {
        let message = Tesseract::open(&Language::named("no_such")).err().unwrap().to_string();
        assert!(message.contains("tesseract-ocr-no-such"), "{message}");
    }
}
