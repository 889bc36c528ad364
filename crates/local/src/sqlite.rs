//! A SQLite database whose answers are on disk, for async code.
//!
//! A commit only appends to the database's log. The sync of that log comes after the connection has
//! gone to the next caller, so that one sync serves many commits. Readers wait for it too: nobody
//! may act on what a power cut could still take back.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{SystemTime, UNIX_EPOCH};

use rusqlite::Connection;
use tokio::task::spawn_blocking;

use crate::directory::sync_directory;
use crate::syncer::Syncer;
use crate::{LocalError, Options};

/// The `application_id` of a database that is open or was not closed, and so needs its log.
const IN_USE: i32 = i32::from_be_bytes(*b"open");
/// Where SQLite's header holds that id.
const APPLICATION_ID_AT: usize = 68;

/// `Engine` holds the one connection that writes.
pub(crate) struct Database<Engine> {
    /// A blocking lock on purpose. An async one can be handed to a future that nobody is polling, as in
    /// a buffered stream, and everything else then waits for ever.
    open: Arc<Mutex<Open<Engine>>>,
    log: Arc<Syncer>,
}

struct Open<Engine> {
    /// None once it is closed.
    engine: Option<Engine>,
    /// None for scratch data.
    marked: Option<PathBuf>,
}

impl<Engine: Send + 'static> Database<Engine> {
    /// Takes over an engine that has the file at `path` open, with a write-ahead log.
    pub(crate) fn new(engine: Engine, path: &Path, options: Options) -> Result<Self, LocalError> {
        let log = Arc::new(Syncer::of(&log_of(path), options)?);
        let mut open = Open { engine: Some(engine), marked: None };
        if let Some(directory) = path.parent().filter(|_| !options.is_scratch) {
            // No power cut may leave the mark without the log.
            sync_directory(directory)?;
            open.marked = Some(path.into());
            mark(path, IN_USE)?;
        }
        Ok(Self { open: Arc::new(Mutex::new(open)), log })
    }

    /// Runs `work` alone on the engine. It says whether it has changed what must be synced, and
    /// `afterwards` gets its output once that is on disk. Once begun it all finishes, even if the
    /// caller gives up.
    pub(crate) async fn run_then<T, U: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Engine) -> (T, bool) + Send + 'static,
        afterwards: impl FnOnce(T) -> U + Send + 'static,
    ) -> io::Result<U> {
        let (open, log) = (self.open.clone(), self.log.clone());
        let run = move || {
            let mut open = open.lock().unwrap_or_else(PoisonError::into_inner);
            let closed = || io::Error::other("the server is stopping");
            let (output, has_changed) = work(open.engine.as_mut().ok_or_else(closed)?);
            let change = if has_changed { log.note_change() } else { log.last_change() };
            drop(open);
            log.wait_for(change).map(|()| afterwards(output))
        };
        spawn_blocking(run).await?
    }

    /// Leaves a file that is whole without its log. All later work fails.
    pub(crate) async fn close(&self) -> Result<(), LocalError> {
        let open = self.open.clone();
        spawn_blocking(move || open.lock().unwrap_or_else(PoisonError::into_inner).close()).await?
    }
}

impl Database<Connection> {
    /// Runs `work` alone on the connection.
    pub(crate) async fn run<T, E>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, E> + Send + 'static,
    ) -> Result<T, E>
    where
        T: Send + 'static,
        E: From<io::Error> + Send + 'static,
    {
        self.run_then(|connection| noting_changes(connection, work), |outcome| outcome).await?
    }
}

impl<Engine> Open<Engine> {
    fn close(&mut self) -> Result<(), LocalError> {
        let engine = self.engine.take();
        let unmarked = self.marked.take().map_or(Ok(()), |path| mark(&path, 0));
        if unmarked.is_err() {
            // Closing it could remove the log, which the next start would then miss.
            std::mem::forget(engine);
        }
        Ok(unmarked?)
    }
}

impl<Engine> Drop for Open<Engine> {
    fn drop(&mut self) {
        self.close().ok();
    }
}

/// The output of `work`, and whether it has changed any row.
pub(crate) fn noting_changes<T>(
    connection: &mut Connection,
    work: impl FnOnce(&mut Connection) -> T,
) -> (T, bool) {
    let before = connection.total_changes();
    (work(connection), connection.total_changes() != before)
}

/// Opens a database and creates what is missing of `schema`.
pub(crate) fn open_connection(path: &Path, schema: &str) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.pragma_update(None, "journal_mode", "WAL")?;
    // SQLite then syncs around its checkpoints, and leaves the commits to us.
    connection.pragma_update(None, "synchronous", "NORMAL")?;
    connection.execute_batch(schema)?;
    Ok(connection)
}

/// Writes the whole log into the file, and then `id`, so that the id never gets ahead of the data.
fn mark(path: &Path, id: i32) -> rusqlite::Result<()> {
    let connection = Connection::open(path)?;
    let checkpoint = || connection.query_row("PRAGMA wal_checkpoint(FULL)", [], |row| row.get(0));
    let is_held_up: bool = checkpoint()? || {
        connection.pragma_update(None, "application_id", id)?;
        checkpoint()?
    };
    let busy = rusqlite::ffi::Error::new(rusqlite::ffi::SQLITE_BUSY);
    if is_held_up { Err(rusqlite::Error::SqliteFailure(busy, None)) } else { Ok(()) }
}

pub(crate) fn log_of(path: &Path) -> PathBuf {
    path.with_extension("sqlite-wal")
}

/// Whether a database's file lacks what its log holds. Ask before SQLite opens it, as closing any
/// descriptor of a file ends the process's locks on it.
pub(crate) fn needs_its_log(path: &Path) -> io::Result<bool> {
    let mut header = [0; APPLICATION_ID_AT + 4];
    File::open(path)?.read_exact(&mut header)?;
    Ok(header[APPLICATION_ID_AT..] == IN_USE.to_be_bytes())
}

/// Milliseconds since the Unix epoch, the form in which times are stored.
pub(crate) fn now_in_milliseconds() -> i64 {
    let elapsed = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    elapsed.as_millis() as i64
}
