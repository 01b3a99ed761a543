//! Downloads with a deadline and a hash, and files that appear whole or not at all.

use std::fs;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

use super::SetupError;

const MAX_BYTES: u64 = 100_000_000;
const ANSWER_DEADLINE: Duration = Duration::from_secs(60);
const BODY_DEADLINE: Duration = Duration::from_secs(15 * 60);

/// Hears how many bytes of a file have arrived, and of how many if the server said.
pub type Progress<'a> = &'a dyn Fn(u64, Option<u64>);

/// The body at `url`. Certificates and proxies are the system's.
pub fn fetch(url: &str, progress: Progress) -> Result<Vec<u8>, SetupError> {
    let unreachable = |reason: String| SetupError::Unreachable {
        url: without_login(url),
        reason: reason.replace(url, &without_login(url)),
    };
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
    let agent = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(ANSWER_DEADLINE))
        .timeout_recv_response(Some(ANSWER_DEADLINE))
        .timeout_recv_body(Some(BODY_DEADLINE))
        .timeout_global(Some(BODY_DEADLINE))
        .build()
        .new_agent();
    let body = agent.get(url).call().map_err(|error| unreachable(error.to_string()))?.into_body();
    let length = body.content_length();
    let mut reader = body.into_with_config().limit(MAX_BYTES).reader();
    let mut bytes = Vec::new();
    while (&mut reader).take(1 << 18).read_to_end(&mut bytes).map_err(|e| unreachable(e.to_string()))? > 0 {
        progress(bytes.len() as u64, length);
    }
    Ok(bytes)
}

/// The body at `url`, provided that it has the hexadecimal hash `sha256`.
pub fn fetch_pinned(url: &str, sha256: &str, progress: Progress) -> Result<Vec<u8>, SetupError> {
    let bytes = fetch(url, progress)?;
    let found = format!("{:x}", Sha256::digest(&bytes));
    if found == sha256 { Ok(bytes) } else { Err(SetupError::WrongHash { url: without_login(url), found }) }
}

/// `url` as it may be shown: a private index often has a password before its host.
pub fn without_login(url: &str) -> String {
    let (scheme, rest) = url.split_at(url.find("://").map_or(0, |at| at + 3));
    let authority = &rest[..rest.find('/').unwrap_or(rest.len())];
    format!("{scheme}{}", &rest[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// Writes `content` beside `path` and then renames it, so that an interruption leaves no half file.
pub fn put_in_place(path: &Path, mut content: impl Read) -> Result<(), SetupError> {
    let mut write = || {
        let folder = path.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
        io::copy(&mut content, &mut file)?;
        file.persist(path).map(drop).map_err(io::Error::from)
    };
    write().map_err(|source| SetupError::Unwritable { path: path.into(), source })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passwords_are_not_shown() {
        assert_eq!(without_login("https://me:p@ss@index.test/a@b/"), "https://index.test/a@b/");
        assert_eq!(without_login("https://index.test/a@b"), "https://index.test/a@b");
    }
}
