//! DynamoDB's JSON protocol over dynoxide.
//!
//! Dynoxide's own HTTP layer can only be had on a TCP port without authentication. Many of its
//! checks run while a request is deserialised, so requests are read from their JSON here too.

mod tokens;
mod transaction;

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use dynoxide::actions::query::QueryRequest;
use dynoxide::{Database, DynoxideError};
use http::{Response, StatusCode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use self::tokens::RecentTokens;
use crate::directory::TABLES;
use crate::wire::json_response;
use crate::{LocalError, Options, sqlite};

const LARGEST_REQUEST: usize = 16 * 1024 * 1024;
/// Without a limit, dynoxide loads all the rest of a partition for each page of 1 MB. Reading a
/// partition through would then take time in the square of its size.
const MOST_ITEMS_A_PAGE: usize = 2000;
/// An operation whose name starts with one of these changes nothing.
const READS: [&str; 7] = ["Get", "BatchGet", "TransactGet", "Query", "Scan", "Describe", "List"];

pub(crate) struct DynamoDb {
    database: sqlite::Database<Engine>,
    /// A second handle, as a search for expired items is long and lets requests pass.
    expiring: Arc<Mutex<Option<Database>>>,
    counters: &'static [&'static str],
}

struct Engine {
    database: Database,
    tokens: RecentTokens,
}

impl DynamoDb {
    pub(crate) fn open(directory: &Path, options: Options) -> Result<DynamoDb, LocalError> {
        let path = directory.join(TABLES);
        let Some(name) = path.to_str() else {
            return Err(LocalError::file(directory)(std::io::Error::other(
                "the path is not valid UTF-8",
            )));
        };
        let database = Database::new(name)?;
        // The only way to `synchronous = NORMAL`, which leaves the sync of a commit to us.
        database.disable_bulk_loading()?;
        let engine = Engine { database: database.clone(), tokens: RecentTokens::default() };
        Ok(DynamoDb {
            database: sqlite::Database::new(engine, &path, options)?,
            expiring: Arc::new(Mutex::new(Some(database))),
            counters: options.counters,
        })
    }

    pub(crate) async fn handle(&self, operation: &str, body: Bytes) -> Response<Bytes> {
        if body.len() > LARGEST_REQUEST {
            return refusal(&DynoxideError::ValidationException(
                "Request size exceeded 16 MB".to_owned(),
            ));
        }
        let (needs_sync, operation) = (self.needs_sync(operation, &body), operation.to_owned());
        let work = move |engine: &mut Engine| {
            let response = dispatch(engine, &operation, &body);
            let has_changed = needs_sync && response.status().is_success();
            (response, has_changed)
        };
        (self.database.run_then(work, |response| response).await)
            .unwrap_or_else(|error| refusal(&DynoxideError::InternalServerError(error.to_string())))
    }

    /// An item that comes back after a power cut only expires again, so this needs no sync.
    pub(crate) async fn expire_items(&self) -> Result<(), LocalError> {
        let database = self.expiring.clone().lock_owned().await;
        spawn_blocking(move || database.as_ref().map(Database::sweep_ttl).transpose()).await??;
        Ok(())
    }

    pub(crate) async fn close(&self) -> Result<(), LocalError> {
        self.expiring.lock().await.take();
        self.database.close().await
    }

    fn needs_sync(&self, operation: &str, body: &[u8]) -> bool {
        if operation != "UpdateItem" {
            return !READS.iter().any(|verb| operation.starts_with(verb));
        }
        let request: Value = serde_json::from_slice(body).unwrap_or_default();
        let key = request["Key"].as_object().into_iter().flatten();
        let mut texts = key.filter_map(|(_, value)| value["S"].as_str());
        !texts.any(|text| self.counters.iter().any(|prefix| text.starts_with(prefix)))
    }
}

fn dispatch(engine: &mut Engine, operation: &str, body: &[u8]) -> Response<Bytes> {
    let Engine { database, tokens } = engine;
    let outcome = match operation {
        "BatchGetItem" => call(database, body, Database::batch_get_item),
        "BatchWriteItem" => call(database, body, Database::batch_write_item),
        "CreateTable" => call(database, body, Database::create_table),
        "DeleteItem" => call(database, body, Database::delete_item),
        "DeleteTable" => call(database, body, Database::delete_table),
        "DescribeTable" => call(database, body, Database::describe_table),
        "DescribeTimeToLive" => call(database, body, Database::describe_time_to_live),
        "GetItem" => call(database, body, Database::get_item),
        "ListTables" => call(database, body, Database::list_tables),
        "PutItem" => call(database, body, Database::put_item),
        "Query" => call(database, body, |database, mut query: QueryRequest| {
            query.limit.get_or_insert(MOST_ITEMS_A_PAGE);
            database.query(query)
        }),
        "Scan" => call(database, body, Database::scan),
        "TransactGetItems" => call(database, body, Database::transact_get_items),
        "TransactWriteItems" => transaction::check_placeholders(body).and_then(|()| {
            call(database, body, |database, input| tokens.transact(database, input))
        }),
        "UpdateItem" => call(database, body, Database::update_item),
        "UpdateTable" => call(database, body, Database::update_table),
        "UpdateTimeToLive" => call(database, body, Database::update_time_to_live),
        _ => return unknown_operation(operation),
    };
    match outcome {
        Ok(json) => json_response(StatusCode::OK, json),
        Err(error) => refusal(&error),
    }
}

fn call<Input: DeserializeOwned, Output: Serialize>(
    database: &Database,
    body: &[u8],
    operation: impl FnOnce(&Database, Input) -> dynoxide::Result<Output>,
) -> dynoxide::Result<String> {
    let input = serde_json::from_slice(body).map_err(unreadable_request)?;
    let output = operation(database, input)?;
    serde_json::to_string(&output)
        .map_err(|error| DynoxideError::InternalServerError(error.to_string()))
}

/// Dynoxide reports what it refuses while deserialising as `KIND:message`.
fn unreadable_request(error: serde_json::Error) -> DynoxideError {
    let text = error.to_string();
    match text.split_once(':') {
        Some((kind, message)) if kind.starts_with("VALIDATION") => {
            DynoxideError::ValidationException(message.to_owned())
        }
        Some((kind, message)) if kind.starts_with("SERIALIZATION") => {
            DynoxideError::SerializationException(message.to_owned())
        }
        _ if error.is_data() => DynoxideError::ValidationException(text),
        _ => DynoxideError::SerializationException(text),
    }
}

fn refusal(error: &DynoxideError) -> Response<Bytes> {
    let status = StatusCode::from_u16(error.status_code()).unwrap_or(StatusCode::BAD_REQUEST);
    json_response(status, error.to_json())
}

fn unknown_operation(operation: &str) -> Response<Bytes> {
    let body = json!({
        "__type": "com.amazon.coral.service#UnknownOperationException",
        "message": format!("The embedded DynamoDB does not support {operation}."),
    });
    json_response(StatusCode::BAD_REQUEST, body.to_string())
}
