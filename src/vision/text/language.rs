//! What each engine needs to know about the configured language.

/// Two-letter code, Tesseract's name, and letters that a text model must know to be trusted with it.
/// A model drops the letters that it lacks without any loss of confidence.
const KNOWN: [(&str, &str, &str); 18] = [
    ("en", "eng", "aZ"),
    ("de", "deu", "äß"),
    ("es", "spa", "ñá"),
    ("fr", "fra", "éç"),
    ("it", "ita", "àù"),
    ("nl", "nld", "ë"),
    ("pl", "pol", "łż"),
    ("pt", "por", "ãç"),
    ("tr", "tur", "ğı"),
    ("zh", "chi_sim", "设置"),
    ("zh-tw", "chi_tra", "設體"),
    ("ja", "jpn", "のア"),
    ("ko", "kor", "설정"),
    ("ru", "rus", "жЯыё"),
    ("uk", "ukr", "жїє"),
    ("el", "ell", "λάώ"),
    ("th", "tha", "กา"),
    ("hi", "hin", "कि"),
];

pub struct Language<'a> {
    /// As configured.
    pub name: &'a str,
    /// The name of Tesseract's data for it.
    pub tesseract: &'a str,
    /// `None` for a language that only Tesseract is asked to read.
    pub letters: Option<&'static str>,
}

impl<'a> Language<'a> {
    /// From a two-letter code. Any other name is taken to be one of Tesseract's.
    pub fn named(name: &'a str) -> Self {
        match KNOWN.iter().find(|(code, tesseract, _)| code.eq_ignore_ascii_case(name) || *tesseract == name)
        {
            Some(&(_, tesseract, letters)) => Self { name, tesseract, letters: Some(letters) },
            None => Self { name, tesseract: name, letters: None },
        }
    }
}
