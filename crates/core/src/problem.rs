use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::messages;
use http::StatusCode;
use serde::{Deserialize, Serialize};

use crate::Scope;

/// The stable name of an error, which programs may branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    /// The body is not a JSON object.
    MalformedJson,
    /// An argument or header is missing, unknown or out of range.
    InvalidRequest,
    /// The request has no bearer token.
    MissingToken,
    /// The token is unknown, revoked or expired.
    InvalidToken,
    /// The token has spent its credits.
    CreditsExhausted,
    /// The token lacks the operation's scope.
    InsufficientScope,
    /// The operation takes another of the three credentials.
    WrongCredential,
    /// An agent tried to replace a file of the owner's.
    FileProtected,
    /// An agent tried a write that would make a verdict on milk, meat or eggs milder.
    BlockProtected,
    /// A page of another site called `/mcp`.
    ForeignOrigin,
    /// The token was not granted this server of the gateway.
    NotGranted,
    /// The workspace has no such thing, or the API no such route.
    NotFound,
    /// The route exists, with other methods.
    MethodNotAllowed,
    /// The idempotency key was used with another body.
    IdempotencyConflict,
    /// The body or file is over its limit.
    TooLarge,
    /// Another workspace, folder, server or tool has that name.
    NameTaken,
    /// A name does not single out one thing. `candidates` lists those that it may mean.
    Ambiguous,
    /// A treatment names an animal that is in no list. `candidates` lists similar ones.
    UnknownAnimal,
    /// Something else needs what was to be deleted.
    InUse,
    /// The change would remove or depart more than a fifth of a collection. Repeat it with `yes`.
    NeedsConfirmation,
    /// The records that a change touched have changed again, so it cannot be undone.
    ChangedSince,
    /// No treatment journal is recorded, so no release can be told.
    NoJournal,
    /// A query is past a limit of time or size.
    QueryRefused,
    /// The operation is for another type of server.
    WrongServerType,
    /// The platform server offers all its tools, so none can be disabled.
    AllTools,
    /// A server, API, command or function that the owner named is refused, or did not work.
    UpstreamFailed,
    /// The token has used this minute's requests.
    RateLimited,
    /// A fault in Senn.
    Internal,
    /// The first request with this idempotency key is still running.
    InProgress,
    /// The store did not answer, or was too busy.
    Unavailable,
    /// The language model did not answer, was too busy, or refused the request.
    ModelUnavailable,
    /// The request ran past its time and was abandoned.
    Timeout,
    /// The disk of `senn serve` has no room for a write.
    DiskFull,
}

impl Code {
    /// The HTTP status that goes with it.
    pub fn status(self) -> StatusCode {
        match self {
            Self::MalformedJson | Self::InvalidRequest => StatusCode::BAD_REQUEST,
            Self::MissingToken | Self::InvalidToken => StatusCode::UNAUTHORIZED,
            Self::CreditsExhausted => StatusCode::PAYMENT_REQUIRED,
            Self::InsufficientScope
            | Self::WrongCredential
            | Self::FileProtected
            | Self::BlockProtected
            | Self::NotGranted
            | Self::ForeignOrigin => StatusCode::FORBIDDEN,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::MethodNotAllowed => StatusCode::METHOD_NOT_ALLOWED,
            Self::IdempotencyConflict => StatusCode::CONFLICT,
            Self::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::NameTaken
            | Self::Ambiguous
            | Self::UnknownAnimal
            | Self::InUse
            | Self::NeedsConfirmation
            | Self::ChangedSince
            | Self::NoJournal
            | Self::QueryRefused
            | Self::WrongServerType
            | Self::AllTools
            | Self::UpstreamFailed => StatusCode::UNPROCESSABLE_ENTITY,
            Self::RateLimited => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
            Self::InProgress | Self::Unavailable | Self::ModelUnavailable => {
                StatusCode::SERVICE_UNAVAILABLE
            }
            Self::Timeout => StatusCode::GATEWAY_TIMEOUT,
            Self::DiskFull => StatusCode::INSUFFICIENT_STORAGE,
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Why a request failed. What the client reads is kept apart from what the log gets.
#[derive(Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Problem {
    /// The error's stable name.
    pub code: Code,
    /// For the client: what went wrong and what to do. It may quote them, so it is never logged.
    pub detail: String,
    /// The scope that the operation needs, on a 401 or 403.
    pub scope: Option<Scope>,
    /// When a retry is worth making.
    pub retry_after: Option<Duration>,
    /// What an ambiguous name may mean.
    pub candidates: Vec<serde_json::Value>,
    /// For the log alone: no secrets, and none of the user's text.
    pub cause: Option<String>,
}

impl Problem {
    /// A problem with nothing to add to its code and detail.
    pub fn new(code: Code, detail: impl Into<String>) -> Self {
        Self {
            code,
            detail: detail.into(),
            scope: None,
            retry_after: None,
            candidates: Vec::new(),
            cause: None,
        }
    }

    /// A bad argument.
    pub fn invalid(detail: impl Into<String>) -> Self {
        Self::new(Code::InvalidRequest, detail)
    }

    /// An id that is malformed, unknown or another workspace's: the three look alike.
    pub fn not_found(what: &str) -> Self {
        Self::new(Code::NotFound, format!("There is no such {what}. Check the id."))
    }

    /// A fault of ours, whose `cause` only the log sees.
    pub fn internal(cause: impl fmt::Display) -> Self {
        let detail = "Senn failed. If it happens again, give the operator this request_id.";
        Self { cause: Some(cause.to_string()), ..Self::new(Code::Internal, detail) }
    }

    /// A write for which the server has no room.
    pub fn disk_full() -> Self {
        let detail = "The server's disk is full, so this was not stored. Reads and backups still \
                      work. Free some space there, and retry.";
        Self::new(Code::DiskFull, detail)
    }

    /// The same problem, worth a retry after `pause`.
    pub fn retry_after(self, pause: Duration) -> Self {
        Self { retry_after: Some(pause), ..self }
    }

    /// Passes `value` through if the argument `name` may have it.
    pub fn unless_within(name: &str, value: u64, range: RangeInclusive<u64>) -> Result<u64, Self> {
        if range.contains(&value) {
            return Ok(value);
        }
        let (least, most) = range.into_inner();
        Err(Self::invalid(messages::out_of_range(name, value, least, most)))
    }

    /// Passes `text` through, trimmed, if the argument `name` is neither blank nor too long.
    pub fn unless_filled<'a>(name: &str, text: &'a str, most: usize) -> Result<&'a str, Self> {
        // A schema's maxLength counts the white space at the ends too.
        match text.chars().count() {
            _ if text.trim().is_empty() => Err(Self::invalid(messages::blank_argument(name))),
            length if length > most => {
                Err(Self::invalid(messages::long_argument(name, length, most)))
            }
            _ => Ok(text.trim()),
        }
    }
}
