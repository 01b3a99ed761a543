use std::path::PathBuf;

/// Why a phone could not be switched on.
#[derive(Debug, thiserror::Error)]
pub enum PhoneError {
    /// The folder is not a playable recorded app.
    #[error(
        "cannot play the recorded app: {}: {reason}. Name a folder with an app.json and its screenshots",
        path.display()
    )]
    Recording {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },
    /// No browser is installed.
    #[error(
        "web apps need Chromium, and none was found. Install it (`apt-get install chromium-headless-shell`) \
         or set TAPRIG_CHROMIUM to the program's path"
    )]
    NoBrowser,
    /// The browser did not start, or stopped answering.
    #[error("Chromium failed: {0}. Check that it runs on its own, or set TAPRIG_CHROMIUM to another build")]
    Browser(String),
    /// The app's address is wrong or its server is down.
    #[error("cannot open {url}: {reason}. Check the address, and that its server is running")]
    Unreachable {
        /// The address as given.
        url: String,
        /// What went wrong.
        reason: String,
    },
}
