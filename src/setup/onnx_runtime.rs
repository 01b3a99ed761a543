//! The ONNX runtime, taken from Microsoft's wheel on a Python package index.

use std::env::consts::{ARCH, DLL_SUFFIX, OS};
use std::io::{self, Cursor};
use std::path::Path;

use super::SetupError;
use super::download::{Progress, fetch, fetch_pinned, put_in_place, without_login};
use crate::vision::runtime::{VERSION, library_in};

const DEFAULT_INDEX: &str = "https://pypi.org/simple";

struct Wheel<'a> {
    platform: &'a str,
    sha256: &'a str,
}

impl Wheel<'_> {
    fn for_this_computer() -> Result<Self, SetupError> {
        let (platform, sha256) = match (OS, ARCH) {
            ("linux", "x86_64") => {
                ("manylinux_2_28_x86_64", "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8")
            }
            ("linux", "aarch64") => {
                ("manylinux_2_28_aarch64", "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054")
            }
            ("macos", "aarch64") => {
                ("macosx_14_0_arm64", "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e")
            }
            _ => return Err(SetupError::UnsupportedPlatform(format!("{OS} on {ARCH}"))),
        };
        Ok(Self { platform, sha256 })
    }

    /// The Python version in the name is arbitrary: only the C library inside is used.
    fn file_name(&self) -> String {
        format!("onnxruntime-{VERSION}-cp312-cp312-{}.whl", self.platform)
    }
}

/// Installs the runtime in `data_folder`, from the index in `PIP_INDEX_URL` or else from PyPI.
pub fn install_runtime(data_folder: &Path, progress: Progress) -> Result<(), SetupError> {
    let index = std::env::var("PIP_INDEX_URL").ok().filter(|index| !index.is_empty());
    install(&Wheel::for_this_computer()?, index.as_deref().unwrap_or(DEFAULT_INDEX), data_folder, progress)
}

fn install(wheel: &Wheel, index: &str, data_folder: &Path, progress: Progress) -> Result<(), SetupError> {
    let page_url = format!("{}/onnxruntime/", index.trim_end_matches('/'));
    let page = fetch(&page_url, &|_, _| ())?;
    let link = link_to(&wheel.file_name(), &String::from_utf8_lossy(&page))
        .ok_or_else(|| SetupError::NotListed { index: without_login(index), wheel: wheel.file_name() })?;
    let archive = fetch_pinned(&resolve(&page_url, &link), wheel.sha256, progress)?;
    unpack(&archive, &library_in(data_folder))
}

/// The address, as written, at which an index page (PEP 503) offers `file_name`.
fn link_to(file_name: &str, page: &str) -> Option<String> {
    let addresses = page.split("href=").skip(1).filter_map(|rest| rest.split(['"', '\'', '#']).nth(1));
    let mut addresses = addresses.map(|address| address.replace("&amp;", "&"));
    addresses.find(|address| address.split('?').next().is_some_and(|path| path.ends_with(file_name)))
}

/// The absolute form of a `link` on the page at `page_url`, which ends in a slash.
fn resolve(page_url: &str, link: &str) -> String {
    let (scheme, page) = page_url.split_once("://").unwrap_or(("https", page_url));
    let mut parts: Vec<&str> = page.trim_end_matches('/').split('/').collect();
    let origin = format!("{scheme}://{}", parts[0]);
    if let Some(path) = link.strip_prefix(&format!("{}/", without_login(&origin))) {
        // The index's own files need the same login as its pages.
        return format!("{origin}/{path}");
    }
    if link.starts_with("http://") || link.starts_with("https://") {
        return link.into();
    }
    if link.starts_with('/') {
        return if link.starts_with("//") { format!("{scheme}:{link}") } else { format!("{origin}{link}") };
    }
    for part in link.split('/') {
        match part {
            ".." => parts.truncate((parts.len() - 1).max(1)),
            "." => {}
            _ => parts.push(part),
        }
    }
    format!("{scheme}://{}", parts.join("/"))
}

/// Takes the library out of the wheel, with its licence beside it.
fn unpack(wheel: &[u8], library: &Path) -> Result<(), SetupError> {
    let failed = |error| SetupError::Unwritable { path: library.into(), source: io::Error::from(error) };
    let mut archive = zip::ZipArchive::new(Cursor::new(wheel)).map_err(failed)?;
    for notice in ["LICENSE", "ThirdPartyNotices.txt"] {
        if let Ok(entry) = archive.by_name(&format!("onnxruntime/{notice}")) {
            put_in_place(&library.with_file_name(notice), entry)?;
        }
    }
    let name = match OS {
        "macos" => format!("onnxruntime/capi/libonnxruntime.{VERSION}{DLL_SUFFIX}"),
        _ => format!("onnxruntime/capi/libonnxruntime{DLL_SUFFIX}.{VERSION}"),
    };
    put_in_place(library, archive.by_name(&name).map_err(failed)?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use sha2::{Digest, Sha256};

    use super::*;

    fn wheel_bytes() -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let name = format!("onnxruntime/capi/libonnxruntime.so.{VERSION}");
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"the library").unwrap();
        archive.finish().unwrap().into_inner()
    }

    /// Serves an index that lists `file_name` by a relative link, as mirrors do, and returns its address.
    fn serve_index(file_name: String, content: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let index = format!("http://me:secret@{}/simple/", listener.local_addr().unwrap());
        let page = format!("<a href='old.whl'></a><a href=\"../../files/{file_name}#sha256=0\"></a>");
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take(2) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                let body = match request[0].split(' ').nth(1).unwrap() {
                    "/simple/onnxruntime/" => page.as_bytes(),
                    path if path == format!("/files/{file_name}") => &content,
                    _ => b"",
                };
                write!(stream, "HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
                stream.write_all(body).unwrap();
            }
        });
        index
    }

    #[test]
    fn the_library_comes_out_of_the_wheel_on_a_mirror() {
        let (bytes, folder) = (wheel_bytes(), tempfile::tempdir().unwrap());
        let wheel = Wheel { platform: "any", sha256: &format!("{:x}", Sha256::digest(&bytes)) };
        install(&wheel, &serve_index(wheel.file_name(), bytes), folder.path(), &|_, _| ()).unwrap();
        assert_eq!(std::fs::read(library_in(folder.path())).unwrap(), b"the library");
    }

    #[test]
    fn a_wheel_with_another_hash_is_not_installed() {
        let (wheel, folder) = (Wheel { platform: "any", sha256: "00" }, tempfile::tempdir().unwrap());
        let index = serve_index(wheel.file_name(), wheel_bytes());
        let error = install(&wheel, &index, folder.path(), &|_, _| ()).unwrap_err();
        assert!(matches!(error, SetupError::WrongHash { .. }) && !error.to_string().contains("secret"));
        assert!(!library_in(folder.path()).exists());
    }

    #[test]
    fn a_login_goes_only_to_the_index_that_it_is_for() {
        let page = "https://me:secret@index.test/simple/onnxruntime/";
        assert_eq!(resolve(page, "https://index.test/a.whl"), "https://me:secret@index.test/a.whl");
        assert_eq!(resolve(page, "/a.whl"), "https://me:secret@index.test/a.whl");
        assert_eq!(resolve(page, "https://index.test.other/a.whl"), "https://index.test.other/a.whl");
        assert_eq!(resolve(page, "//files.test/a.whl"), "https://files.test/a.whl");
    }
}
