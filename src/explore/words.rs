//! Comparing text that a camera has read.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower-case letters and digits without their accents, with single spaces between words.
pub fn normalised(text: &str) -> String {
    let text: String = text.nfkd().filter(|&letter| !is_combining_mark(letter)).nfc().collect();
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Whether two normalised labels are one, give or take a misread letter. Digits must agree.
pub fn same_label(first: &str, second: &str) -> bool {
    let digits = |text: &str| text.chars().filter(char::is_ascii_digit).collect::<String>();
    first == second
        || digits(first) == digits(second) && strsim::normalized_levenshtein(first, second) >= 0.86
}

/// The first of `phrases` that the normalised `text` contains as whole words. In a script that is
/// written without spaces, it may be anywhere. Letters that a camera confuses count as one.
pub fn find_phrase<'a>(text: &str, phrases: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let is_spaced = |letter: char| letter.is_alphanumeric() && letter < '\u{2e80}';
    let blurred = |text: &str| text.replace(['l', '1'], "i").replace('0', "o");
    let text = blurred(text);
    phrases.into_iter().find(|phrase| {
        let phrase = blurred(&normalised(phrase));
        text.match_indices(&phrase).any(|(start, _)| {
            let (before, after) = (&text[..start], &text[start + phrase.len()..]);
            !(phrase.starts_with(is_spaced) && before.ends_with(is_spaced)
                || phrase.ends_with(is_spaced) && after.starts_with(is_spaced))
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_misread_letter_is_forgiven_and_another_number_is_not() {
        assert!(same_label("notifications", "notiflcations"));
        assert!(!same_label("blue linen shirt 12", "blue linen shirt 13"));
    }

    #[test]
    fn phrases_match_whole_words_except_in_chinese() {
        assert_eq!(find_phrase(&normalised("Sign-Out now!"), ["pay", "sign out"]), Some("sign out"));
        assert_eq!(find_phrase("deiete account", ["delete"]), Some("delete"));
        assert!(find_phrase(&normalised("Löschen"), ["Lo\u{308}schen"]).is_some());
        assert_eq!(find_phrase("payees", ["pay"]), None);
        assert_eq!(find_phrase("确认删除吗", ["删除"]), Some("删除"));
    }
}
