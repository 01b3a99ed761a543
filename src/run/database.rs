//! The log's format: numbered JSON records in one SQLite table for each kind.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, Params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::folder::LOG_FILE;
use super::{
    CalibrationSummary, Ending, Finding, FrameSize, Incident, RunError, RunInfo, Screen, Skipped, Step, Visit,
};

/// Raise this when an older taprig would misread the log. A new field with a default does not count.
pub(super) const FORMAT_VERSION: u32 = 1;
const BUSY_DEADLINE: Duration = Duration::from_secs(5);

/// A kind of record, which has a table to itself.
pub(super) trait Record: Serialize + DeserializeOwned {
    const TABLE: &'static str;
}

macro_rules! tables {
    ($($record:ty => $table:literal,)*) => {
        $(impl Record for $record { const TABLE: &'static str = $table; })*
        const TABLES: &[&str] = &[$($table),*];
    };
}

tables! {
    RunInfo => "info",
    CalibrationSummary => "calibration",
    FrameSize => "frames",
    Step => "steps",
    Screen => "screens",
    Visit => "visits",
    Finding => "findings",
    Incident => "incidents",
    Skipped => "skipped",
    End => "ending",
}

/// How and when the run ended.
#[derive(Serialize, Deserialize)]
pub(super) struct End {
    pub ending: Ending,
    pub rig_seconds: f64,
}

#[derive(Debug)]
pub(super) struct Database {
    connection: Connection,
    dir: PathBuf,
}

impl Database {
    /// Fills an empty log file, wholly or not at all.
    pub fn create(dir: &Path, info: &RunInfo) -> Result<Self, RunError> {
        let database = Self::connect(dir)?;
        database.batch("BEGIN; CREATE TABLE state (key TEXT PRIMARY KEY, record TEXT NOT NULL)")?;
        for table in TABLES {
            database
                .batch(&format!("CREATE TABLE {table} (number INTEGER PRIMARY KEY, record TEXT NOT NULL)"))?;
        }
        database.append(info)?;
        database.batch(&format!("PRAGMA user_version = {FORMAT_VERSION}; COMMIT"))?;
        Ok(database)
    }

    /// Opens a log whose format we know.
    pub fn open(dir: &Path) -> Result<Self, RunError> {
        let database = Self::connect(dir)?;
        match database.number("PRAGMA user_version")? {
            0 => Err(RunError::damaged(dir, "it has no format version")),
            found if found > FORMAT_VERSION => {
                Err(RunError::NewerFormat { dir: dir.to_owned(), found, known: FORMAT_VERSION })
            }
            _ => Ok(database),
        }
    }

    fn connect(dir: &Path) -> Result<Self, RunError> {
        // Absolute, because SQLite takes a name that starts with "file:" for a URI.
        let file = dir.join(LOG_FILE).canonicalize().map_err(|error| match error.kind() {
            std::io::ErrorKind::PermissionDenied => RunError::storage(dir, error),
            _ => RunError::NotARun(dir.to_owned()),
        })?;
        let failed = |error| RunError::sqlite(dir, error);
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(file, flags).map_err(failed)?;
        connection.busy_timeout(BUSY_DEADLINE).map_err(failed)?;
        Ok(Self { connection, dir: dir.to_owned() })
    }

    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn batch(&self, sql: &str) -> Result<(), RunError> {
        self.connection.execute_batch(sql).map_err(|error| self.failed(error))
    }

    /// Adds a record to its table, and returns its number.
    pub fn append<R: Record>(&self, record: &R) -> Result<u32, RunError> {
        let unrecordable = |error| RunError::unrecordable(R::TABLE, error);
        let json = serde_json::to_string(record).map_err(unrecordable)?;
        // JSON has no NaN: one such record would make the whole run unreadable.
        serde_json::from_str::<R>(&json).map_err(unrecordable)?;
        self.execute(&format!("INSERT INTO {} (record) VALUES (?1)", R::TABLE), [json])?;
        self.last_number::<R>()
    }

    /// Every record of a kind, oldest first.
    pub fn all<R: Record>(&self) -> Result<Vec<R>, RunError> {
        self.records(&format!("SELECT record FROM {} ORDER BY number", R::TABLE), [])
    }

    /// The number of the newest record of a kind, or 0.
    pub fn last_number<R: Record>(&self) -> Result<u32, RunError> {
        self.number(&format!("SELECT coalesce(max(number), 0) FROM {}", R::TABLE))
    }

    pub fn clear<R: Record>(&self) -> Result<(), RunError> {
        self.execute(&format!("DELETE FROM {}", R::TABLE), [])
    }

    pub fn put_state(&self, key: &str, value: &impl Serialize) -> Result<(), RunError> {
        let json = serde_json::to_string(value).map_err(|error| RunError::unrecordable("state", error))?;
        self.execute("INSERT OR REPLACE INTO state (key, record) VALUES (?1, ?2)", [key, &json])
    }

    pub fn states<T: DeserializeOwned>(&self, key_prefix: &str) -> Result<Vec<T>, RunError> {
        self.records(
            "SELECT record FROM state WHERE substr(key, 1, length(?1)) = ?1 ORDER BY key",
            [key_prefix],
        )
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<(), RunError> {
        let result = self.connection.prepare_cached(sql).and_then(|mut statement| statement.execute(params));
        result.map(drop).map_err(|error| self.failed(error))
    }

    fn number(&self, sql: &str) -> Result<u32, RunError> {
        self.connection.query_row(sql, [], |row| row.get(0)).map_err(|error| self.failed(error))
    }

    fn records<T: DeserializeOwned>(&self, sql: &str, params: impl Params) -> Result<Vec<T>, RunError> {
        let mut statement = self.connection.prepare(sql).map_err(|error| self.failed(error))?;
        let rows = statement.query_map(params, |row| row.get::<_, String>(0));
        rows.map_err(|error| self.failed(error))?
            .map(|row| {
                let json = row.map_err(|error| self.failed(error))?;
                serde_json::from_str(&json).map_err(|error| RunError::damaged(&self.dir, error))
            })
            .collect()
    }

    fn failed(&self, error: rusqlite::Error) -> RunError {
        RunError::sqlite(&self.dir, error)
    }
}
