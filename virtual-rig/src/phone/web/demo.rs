//! The demo shop's files, built into the program and handed straight to the browser.

pub const URL: &str = "http://demo-shop.localhost/";
pub const HEALTHY_URL: &str = "http://demo-shop.localhost/?healthy";

macro_rules! bundle {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../demo-shop/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &bundle![
    "index.html",
    "shop.css",
    "catalogue.js",
    "parts.js",
    "faults.js",
    "shopping.js",
    "account.js",
    "app.js"
];

/// The content type and bytes at an address in the shop.
pub fn file(url: &str) -> Option<(&'static str, &'static [u8])> {
    let path = url.strip_prefix(URL)?.split(['?', '#']).next().filter(|path| !path.is_empty());
    let (name, text) = FILES.iter().find(|(name, _)| *name == path.unwrap_or("index.html"))?;
    let content_type = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css",
        _ => "text/javascript",
    };
    Some((content_type, text.as_bytes()))
}
