//! Faults that show on a single screen.

use super::sight::Sight;
use super::words::{find_phrase, normalised};
use crate::phone::Stillness;
use crate::run::FindingKind;

const CRASH_DIALOG: &[&str] =
    &["keeps stopping", "has stopped", "已停止运行", "屡次停止运行", "снова произошел сбой"];
const FREEZE_DIALOG: &[&str] = &["isn't responding", "没有响应", "не отвечает"];
/// Not plain "error" or "failed", which healthy forms and manuals use too.
const ERROR_TEXT: &[&str] = &[
    "something went wrong",
    "unexpected error",
    "an error occurred",
    "an error has occurred",
    "fatal error",
    "internal server error",
    "bad gateway",
    "service unavailable",
    "error 500",
    "exception",
    "typeerror",
    "referenceerror",
    "nullpointerexception",
    "traceback",
    "undefined",
    "nan",
    "object object",
    "出错了",
    "系统异常",
    "что то пошло не так",
    "произошла ошибка",
];

/// The fault that a screen shows, and the evidence for it.
pub fn symptom(stillness: Stillness, sight: &Sight) -> Option<(FindingKind, String)> {
    let quoting = |kind, phrases: &[&str]| {
        let line = sight
            .lines
            .iter()
            .find(|line| find_phrase(&normalised(&line.text), phrases.iter().copied()).is_some())?;
        Some((kind, format!("the screen says \"{}\"", line.text)))
    };
    match stillness {
        Stillness::Blank => Some((FindingKind::Blank, "the screen stayed empty".into())),
        Stillness::Spinning => Some((FindingKind::Spinner, "the screen never finished loading".into())),
        Stillness::Settled | Stillness::Restless => quoting(FindingKind::Crash, CRASH_DIALOG)
            .or_else(|| quoting(FindingKind::Freeze, FREEZE_DIALOG))
            .or_else(|| quoting(FindingKind::ErrorText, ERROR_TEXT)),
    }
}
