//! How closely the emulated controllers agree with recordings of real firmware and of the makers' clients.

use std::path::Path;
use std::{fmt, fs};

use serde::Serialize;
use virtual_rig::transcript::{Agreement, Recorded, Replay};

use super::BenchError;

/// The outcome for one recording.
#[derive(Serialize)]
pub struct Score {
    /// The file's name.
    pub recording: String,
    /// How its replies compare.
    #[serde(flatten)]
    pub agreement: Agreement,
}

/// Replays each recording in a folder. Those of one firmware are one session, in the order of their names.
pub fn replay_folder(folder: &Path) -> Result<Vec<Score>, BenchError> {
    let entries = fs::read_dir(folder).map_err(|error| BenchError::data(folder, error))?;
    let mut names: Vec<_> =
        entries.flatten().filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    let recordings: Vec<_> =
        names.iter().filter_map(|name| Some((Recorded::from_file_name(name)?, name))).collect();
    let mut scores = Vec::new();
    for session in recordings.chunk_by(|one, next| one.0 == next.0) {
        let mut replay = Replay::new(session[0].0);
        for &(_, name) in session {
            let path = folder.join(name);
            let text = fs::read_to_string(&path).map_err(|error| BenchError::data(&path, error))?;
            let agreement = replay.play(&text).map_err(|error| BenchError::data(&path, error))?;
            scores.push(Score { recording: name.clone(), agreement });
        }
    }
    if scores.is_empty() { Err(BenchError::data(folder, "it holds no recordings")) } else { Ok(scores) }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Agreement { replies, identical, other_readings, disagreements } = &self.agreement;
        write!(
            formatter,
            "{:<28} {replies:>4} replies: {identical:>4} identical, {:>2} differ only in a position or speed, {} disagree",
            self.recording,
            other_readings.len(),
            disagreements.len()
        )?;
        disagreements.iter().try_for_each(|pair| {
            write!(formatter, "\n    recorded {:?}, emulated {:?}", pair.recorded, pair.emulated)
        })
    }
}
