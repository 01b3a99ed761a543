//! The ONNX runtime: a shared library that `taprig setup` fetches and that is loaded on demand.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ort::environment::Environment;
use ort::logging::LogLevel;
use ort::session::Session;

use super::VisionError;

/// The release that `taprig setup` installs.
pub const VERSION: &str = "1.32.0";

/// The networks are too small to gain from more.
const MAX_THREADS: usize = 4;

/// The loaded ONNX runtime. A process has one, which all handles share.
#[derive(Clone)]
pub struct Runtime {
    environment: Environment,
}

impl Runtime {
    /// Loads the library that `ORT_DYLIB_PATH` names, or else the one in [`data_folder`].
    pub fn load() -> Result<Self, VisionError> {
        match env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()) {
            Some(path) => Self::load_from(Path::new(&path)),
            None => {
                let path = library_in(&data_folder());
                if path.exists() { Self::load_from(&path) } else { Err(VisionError::RuntimeMissing) }
            }
        }
    }

    fn load_from(path: &Path) -> Result<Self, VisionError> {
        static LOADED: Mutex<Option<Runtime>> = Mutex::new(None);
        let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(runtime) = &*loaded {
            return Ok(runtime.clone());
        }
        forbid_telemetry();
        let builder = ort::init_from(path)
            .map_err(|error| VisionError::RuntimeBroken { path: path.into(), reason: error.to_string() })?;
        let environment = builder.with_telemetry(false).build()?;
        environment.set_log_level(LogLevel::Fatal);
        Ok(loaded.insert(Self { environment }).clone())
    }

    /// Prepares the network in `model`, the bytes of an ONNX file, to run on the CPU.
    pub fn session(&self, model: &[u8]) -> Result<Session, VisionError> {
        let builder = Session::builder(&self.environment)?;
        let builder = builder.with_intra_threads(thread_count()).map_err(ort::Error::<()>::from)?;
        // Spinning workers would starve the camera's thread between frames.
        let mut builder = builder.with_intra_op_spinning(false).map_err(ort::Error::<()>::from)?;
        Ok(builder.commit_from_memory(model)?)
    }
}

/// Threads for each network: `OMP_NUM_THREADS` if it is set, or else one a core.
pub fn thread_count() -> usize {
    let asked = env::var("OMP_NUM_THREADS").ok().and_then(|count| count.parse().ok());
    asked.or(std::thread::available_parallelism().ok()).map_or(1, usize::from).min(MAX_THREADS)
}

/// Stops Microsoft's builds from reporting home, which their API's switch alone does not.
///
/// Loading the runtime calls this. It changes the process's environment, so a program with threads
/// should call it first, before it starts any.
pub fn forbid_telemetry() {
    const SWITCH: &str = "ORT_DISABLE_TELEMETRY";
    if env::var_os(SWITCH).is_none_or(|value| value != "1") {
        // SAFETY: Rust's own readers of the environment take a lock. Only C code in another thread
        // could race with this, and `taprig` makes the call before it has threads.
        unsafe { env::set_var(SWITCH, "1") };
    }
}

/// Where `taprig setup` keeps its downloads: `TAPRIG_DATA`, or else `~/.local/share/taprig`.
pub fn data_folder() -> PathBuf {
    let named = env::var_os("TAPRIG_DATA").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let folder = named.unwrap_or_else(|| dirs::data_dir().unwrap_or_default().join("taprig"));
    std::path::absolute(&folder).unwrap_or(folder)
}

/// The runtime's place in a data folder.
pub fn library_in(data_folder: &Path) -> PathBuf {
    let name = format!("libonnxruntime{}", env::consts::DLL_SUFFIX);
    data_folder.join(format!("onnxruntime-{VERSION}")).join(name)
}
