//! Turns a response into an operation's output, or into a failure.

use bytes::Bytes;
use http::{Response, StatusCode};
use senn_core::{Access, Row};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::cli::failure::{Failure, Result};
use crate::cli::output::Report;
use crate::data_dir::{OPERATOR_KEY, OWNER_KEY, TOKEN};

#[derive(Deserialize)]
struct Problem {
    code: String,
    detail: String,
    request_id: String,
    #[serde(default)]
    candidates: Vec<Value>,
}

pub fn read<Output: DeserializeOwned>(row: &Row, response: &Response<Bytes>) -> Result<Output> {
    let status = response.status();
    let unexpected = |_| {
        Failure::new("unexpected_reply", format!("The reply ({status}) is not one of Senn's."))
            .instructing("Check that SENN_URL is the API's own address; no redirect is followed.")
    };
    if status.is_success() {
        return serde_json::from_slice(response.body()).map_err(unexpected);
    }
    let problem: Problem = serde_json::from_slice(response.body()).map_err(unexpected)?;
    let instructions = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Some(where_to_look(row.access)),
        _ if status.is_server_error() => {
            Some(format!("Try again later. The request_id is {}.", problem.request_id))
        }
        _ => None,
    };
    let failure = Failure { instructions, ..Failure::new(problem.code, problem.detail) };
    if problem.candidates.is_empty() {
        return Err(failure);
    }
    Err(failure.after(Report::candidates(problem.candidates)))
}

fn where_to_look(access: Access) -> String {
    let (variable, remedy) = match access {
        Access::Operator => (OPERATOR_KEY, ""),
        Access::Owner => (OWNER_KEY, " `senn workspace rotate NAME` replaces a lost key."),
        Access::Agent(_) | Access::AgentWithAll(_) | Access::AgentWithAny(_) => {
            (TOKEN, " `senn token create` makes a new one.")
        }
    };
    format!("Check {variable} in the environment, or else the one that is saved.{remedy}")
}
