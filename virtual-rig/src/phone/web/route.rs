//! Names a web app's screens, so that pages which differ only in an id count once.

/// The name of the screen at a path with an optional hash.
pub fn screen_name(address: &str) -> String {
    let (path, hash) = address.split_once('#').unwrap_or((address, ""));
    match merged(hash.trim_start_matches('!')) {
        hash if hash.is_empty() => format!("/{}", merged(path)),
        hash => format!("/{}#{hash}", merged(path)),
    }
}

fn merged(path: &str) -> String {
    let segments = path.split(['?', '&', ';']).next().unwrap_or_default().split('/');
    let named = segments.filter(|segment| !["", "index.html", "index.htm", "index.php"].contains(segment));
    named.map(|segment| if is_id(segment) { ":id" } else { segment }).collect::<Vec<_>>().join("/")
}

/// A number, date, UUID or hash, or a name that ends in a number (`item-12`, but not `page-2.html`).
fn is_id(segment: &str) -> bool {
    let digits = |word: &str| word.chars().filter(char::is_ascii_digit).count();
    let is_number = |word: &str| !word.is_empty() && digits(word) == word.len();
    let words: Vec<&str> = segment.split(['-', '_', '.', '=', ':']).collect();
    is_number(words[0]) && (words.len() == 1 || segment.contains('.'))
        || words.last().is_some_and(|word| is_number(word))
        || words.iter().any(|word| digits(word) >= 3 || (word.len() >= 8 && digits(word) >= 2))
}

#[cfg(test)]
mod tests {
    use super::screen_name;

    #[test]
    fn ids_merge_and_names_stay() {
        for (address, name) in [
            ("/index.html?tab=2#/", "/"),
            ("/#/product/17?colour=red", "/#product/:id"),
            ("/accounts/0b9c7a52-1f6e-4c1d-9a55-7d2fd1e0c3aa/", "/accounts/:id"),
            ("/budget/2027-01/item-12/7.html", "/budget/:id/:id/:id"),
            ("/demo/#!/swiper-3d-cube.html", "/demo#swiper-3d-cube.html"),
            ("/deep-navbar-2.html", "/deep-navbar-2.html"),
        ] {
            assert_eq!(screen_name(address), name);
        }
    }
}
