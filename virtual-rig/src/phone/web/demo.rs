//! The demo shop's files, built into the program and handed straight to the browser.

use include_dir::{Dir, include_dir};

pub const URL: &str = "http://demo-shop.localhost/";
pub const HEALTHY_URL: &str = "http://demo-shop.localhost/?healthy";

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/demo-shop");

/// The content type and bytes at an address in the shop.
pub fn file(url: &str) -> Option<(&'static str, &'static [u8])> {
    let path = url.strip_prefix(URL)?.split(['?', '#']).next().filter(|path| !path.is_empty());
    let file = FILES.get_file(path.unwrap_or("index.html"))?;
    let content_type = match file.path().extension()?.to_str()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        "js" => "text/javascript",
        _ => return None,
    };
    Some((content_type, file.contents()))
}
