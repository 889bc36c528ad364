//! The embedded services as a history meets them: writes are noted, and reads can lag.

use std::cell::RefCell;
use std::collections::HashSet;

use bytes::Bytes;
use http::{Request, Response};
use senn_core::Time;
use senn_store::Queue;
use serde_json::{Value, json};

use super::history::{History, Write, kind_of, plain};
use crate::harness::{World, text, wire};

/// A call on its way to a service.
#[derive(Clone)]
pub struct Call {
    pub actor: usize,
    pub sent: usize,
    pub operation: String,
    /// The operation and what it touches, without any id.
    pub label: String,
    /// Null for S3.
    pub input: Value,
    request: Request<Bytes>,
}

impl Call {
    pub fn new(actor: usize, sent: usize, request: Request<Bytes>) -> Self {
        let operation = wire::operation(&request);
        let is_json = !operation.starts_with("S3");
        let input =
            if is_json { serde_json::from_slice(request.body()).unwrap() } else { Value::Null };
        let mut call = Self { actor, sent, label: String::new(), operation, input, request };
        let mut words = vec![call.operation.as_str()];
        words.extend(call.actions().map(|(_, action)| kind_of(key_in(action))));
        words.extend(call.due_group().as_str());
        words.extend(call.request.uri().path().split('/').nth(2));
        call.label = words.join(" ");
        call
    }

    pub fn is_write(&self) -> bool {
        !["Get", "BatchGet", "Query", "S3 GET", "S3 HEAD"]
            .iter()
            .any(|read| self.label.starts_with(read))
    }

    /// Whether DynamoDB may answer it from the past.
    pub fn may_lag(&self) -> bool {
        let is_consistent = match self.operation.as_str() {
            "GetItem" => &self.input["ConsistentRead"],
            "BatchGetItem" => &self.batch()["ConsistentRead"],
            _ => return self.due_group().is_string(),
        };
        is_consistent != true
    }

    /// The answer to a read that [may lag](Self::may_lag), as it would have been at `time`.
    pub fn answer_as_of(&self, history: &History, time: Time) -> Response<Bytes> {
        let mut items = history.items_at(time);
        if self.operation == "GetItem" {
            let found = items.find(|write| write.key == self.input["Key"]);
            return success(&found.map_or(json!({}), |write| json!({"Item": write.stored})));
        }
        if self.operation == "BatchGetItem" {
            let keys = self.batch()["Keys"].as_array().unwrap();
            let found: Vec<_> =
                items.filter(|w| keys.contains(&w.key)).map(|w| &w.stored).collect();
            return success(&json!({"Responses": {"senn": found}}));
        }
        let values = plain(&self.input["ExpressionAttributeValues"]);
        let is_due = |item: &Value| {
            item["due_group"] == values[":group"]
                && item["due_time"].as_i64() <= values[":time"].as_i64()
        };
        let keys: Vec<_> = items.filter(|w| is_due(&w.item)).map(|write| &write.key).collect();
        success(&json!({"Items": keys}))
    }

    /// A batch's answer that leaves out its first key.
    pub async fn answer_in_part(&self, world: &World) -> Response<Bytes> {
        let (mut taken, mut left) = (self.batch().clone(), self.batch().clone());
        left["Keys"] = json!([taken["Keys"].as_array_mut().unwrap().remove(0)]);
        let mut output = json!({});
        if taken["Keys"] != json!([]) {
            output = world.dynamodb("BatchGetItem", json!({"RequestItems": {"senn": taken}})).await;
        }
        output["UnprocessedKeys"] = json!({"senn": left});
        success(&output)
    }

    fn batch(&self) -> &Value {
        &self.input["RequestItems"]["senn"]
    }

    fn due_group(&self) -> &Value {
        &self.input["ExpressionAttributeValues"][":group"]["S"]
    }

    /// What it does to single items, each as `Put`, `Delete` and so on with its input.
    fn actions(&self) -> Box<dyn Iterator<Item = (&str, &Value)> + '_> {
        if let Some(actions) = self.input["TransactItems"].as_array() {
            let actions = actions.iter().flat_map(|action| action.as_object().unwrap());
            return Box::new(actions.map(|(verb, input)| (verb.as_str(), input)));
        }
        if let Some(requests) = self.batch().as_array() {
            return Box::new(requests.iter().map(|request| ("Delete", &request["DeleteRequest"])));
        }
        let verb = self.operation.strip_suffix("Item").filter(|verb| !verb.starts_with("Batch"));
        Box::new(verb.map(|verb| (verb, &self.input)).into_iter())
    }
}

/// The calls of one history that have reached DynamoDB and S3.
pub struct Services<'a> {
    pub world: &'a World,
    /// The transactions that DynamoDB would only acknowledge if they came again.
    pub tokens: HashSet<String>,
}

impl Services<'_> {
    pub fn has_applied(&self, call: &Call) -> bool {
        call.input["ClientRequestToken"].as_str().is_some_and(|token| self.tokens.contains(token))
    }

    pub async fn apply(&mut self, call: &Call, history: &RefCell<History>) -> Response<Bytes> {
        let response = self.world.services().handle(call.request.clone()).await;
        if !response.status().is_success() || self.has_applied(call) {
            return response;
        }
        let mut history = history.borrow_mut();
        self.tokens.extend(call.input["ClientRequestToken"].as_str().map(Into::into));
        if call.operation == "S3 POST" {
            history.erasures.push(String::from_utf8_lossy(call.request.body()).into());
        }
        for (_, action) in call.actions().filter(|(verb, _)| matches!(*verb, "Put" | "Delete")) {
            let (named, stored) = (key_in(action), action["Item"].clone());
            let key = json!({"pk": named["pk"], "sk": named["sk"]});
            let before = history.writes.iter().rfind(|write| write.key == key);
            // The SDK may repeat a put that has taken effect, and two erasures may overlap.
            let is_single_deletion = stored.is_null() && call.operation != "BatchWriteItem";
            if is_single_deletion || before.is_none_or(|before| before.stored != stored) {
                let (step, time, item) = (history.step(), history.clock.now(), plain(&stored));
                let (actor, sent, kind) = (call.actor, call.sent, kind_of(named).into());
                history.writes.push(Write { actor, sent, step, time, kind, key, stored, item });
            }
        }
        response
    }
}

/// Takes a history's items out of the due index, where the next one's sweeper would find them.
pub async fn clear(world: &World, history: &History) {
    for write in history.items().filter(|write| write.item["due_group"].is_string()) {
        world.dynamodb("DeleteItem", json!({"Key": write.key})).await;
    }
}

fn key_in(action: &Value) -> &Value {
    action.get("Item").unwrap_or(&action["Key"])
}

pub fn success(output: &Value) -> Response<Bytes> {
    Response::new(output.to_string().into())
}

/// A message in a queue.
#[derive(Clone)]
pub struct Letter {
    pub queue: Queue,
    pub body: String,
    pub receives: u8,
}

impl Letter {
    pub fn sent_by(call: &Call) -> Self {
        let url = text(&call.input["QueueUrl"]);
        let queue = Queue::ALL.into_iter().find(|queue| url.ends_with(queue.name())).unwrap();
        Self { queue, body: text(&call.input["MessageBody"]), receives: 0 }
    }
}
