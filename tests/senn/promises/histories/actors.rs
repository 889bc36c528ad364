//! Clients and workers. Each has a process of its own, as on Lambda, which can stop at any call.

use std::cell::RefCell;
use std::rc::Rc;

use senn_answer::Researcher;
use senn_core::{Digest, Prices};
use senn_store::{Queue, Store};
use serde_json::{Value, json};
use tokio::sync::Notify;

use super::history::{History, Put, Request};
use super::script::Action;
use super::services::Letter;
use super::switchboard::{Switchboard, Wish};
use crate::harness::{Call, Client, Message, World, text};
use crate::keeping::snapshot::Saved;

pub const RESTORE_ITEMS: &str = "/owner/restore/items";
const RETRIES: usize = 2;
const QUESTIONS: [&str; 2] = ["Wann kommt der Viehhändler?", "Kommt der Viehhändler?"];
/// The start of a PNG file.
const UNREADABLE: &str = "iVBORw0KGgo=";

/// What all actors of a history share.
pub struct Stage<'a> {
    pub world: &'a World,
    pub store: Store,
    pub switchboard: Switchboard,
    pub history: RefCell<History>,
    pub backup: &'static [Saved],
    pub workspace: String,
    pub owner_key: String,
    pub token_id: String,
    pub token: RefCell<String>,
}

/// The outcome of `work`, unless its process is stopped first.
pub async fn unless_stopped<T>(stop: &Notify, work: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        () = stop.notified() => None,
        outcome = Box::pin(work) => Some(outcome),
    }
}

/// Says whether the message is done with.
pub async fn work(store: &Store, letter: &Letter) -> bool {
    let event = Message::event(&[Message { id: "only".into(), body: letter.body.clone() }]);
    let response = match letter.queue {
        Queue::Research => Researcher::new(store.clone(), None).work(event).await,
        Queue::Inbox => senn_ingest::work_on_inbox(store, event, Prices::default()).await,
        _ => {
            senn_ingest::work(store, &senn_ingest::Parser::new(env!("CARGO_BIN_EXE_senn")), event)
                .await
        }
    };
    response.batch_item_failures.is_empty()
}

/// The two contacts that an import adds.
pub fn contacts_of(number: u8) -> [String; 2] {
    ["Eva", "Urs"].map(|name| format!("{name} Muster{}", char::from(b'a' + number)))
}

/// The contact that a write adds.
pub fn written_name(number: u8) -> String {
    format!("Ida Schreiber{}", char::from(b'a' + number))
}

/// A client, and the instance that answers it.
pub struct Caller<'a> {
    stage: &'a Stage<'a>,
    actor: usize,
    stop: Rc<Notify>,
    instance: Option<World>,
}

impl<'a> Caller<'a> {
    pub fn new(stage: &'a Stage<'a>, actor: usize, stop: Rc<Notify>) -> Self {
        Self { stage, actor, stop, instance: None }
    }

    pub async fn perform(&mut self, action: Action) -> Option<Value> {
        let path = match action {
            Action::Wait(millis) => {
                self.stage.switchboard.wait(Wish::Wait(millis)).await;
                return None;
            }
            Action::Ask { wording, .. } => {
                let body = json!({"question": QUESTIONS[usize::from(wording)]});
                return self.post(action, "/chat/ask", body).await;
            }
            Action::Research { .. } => {
                return self.post(action, "/research", json!({"question": QUESTIONS[0]})).await;
            }
            Action::Train { file, wording, .. } => {
                let mut body = json!({"file_name": format!("{file}.md")});
                match wording {
                    0 => body["content_base64"] = UNREADABLE.into(),
                    _ => body["content"] = note(wording).into(),
                }
                return self.post(action, "/training", body).await;
            }
            Action::Write { key, number } => {
                let mut contact = json!({"name": written_name(number)});
                if key.is_none() {
                    contact["external_id"] = number.to_string().into();
                }
                return self.post(action, "/contacts", contact).await;
            }
            Action::Upload { file } => {
                let named = json!({"file_name": format!("{file}.md")});
                let upload = self.put_file(action, "/owner/uploads", named, note(99)).await?;
                return self.post(action, "/owner/documents", upload).await;
            }
            Action::Feed { file, number } => {
                let rows =
                    contacts_of(number).map(|name| format!("|{name}|Viehhändler|079 {number}|\n"));
                let list = format!("|Name|Firma|Telefon|\n|-|-|-|\n{}", rows.concat());
                let named = json!({"file_name": format!("{file}.md"), "yes": true});
                let upload = self.put_file(action, "/owner/uploads", named, list).await?;
                return self.post(action, "/owner/documents", upload).await;
            }
            Action::Undo => {
                let last =
                    self.stage.history.borrow().lives("CHANGE").into_keys().last()?.to_owned();
                let path = format!("/owner/changes/{last}/undo");
                return self.post(action, &path, json!({"yes": true})).await;
            }
            Action::Import { number } => {
                let file = format!("Name\n{}", contacts_of(number).join("\n"));
                let mut import =
                    self.put_file(action, "/owner/import-files", json!({}), file).await?;
                import["collection"] = "contacts".into();
                return self.post(action, "/owner/imports", import).await;
            }
            Action::Reindex => return self.post(action, "/owner/reindex", json!({})).await,
            Action::Restore => return self.restore().await,
            Action::DeleteWorkspace => format!("/owner/workspaces/{}", self.stage.workspace),
            Action::Arrive { file, wording } => {
                self.put_in_inbox(format!("{file}.md"), note(wording)).await;
                return None;
            }
            Action::Rotate => {
                let path = format!("/owner/tokens/{}/rotate", self.stage.token_id);
                let rotated = self.post(action, &path, json!({})).await?;
                self.stage.token.replace(text(&rotated["token"]));
                return None;
            }
            Action::Delete { file } => {
                let is_version = |other| matches!(other, Action::Train { file: f, .. } | Action::Feed { file: f, .. } if f == file);
                let id = self.last_success(is_version)?["document_id"].take();
                format!("/owner/documents/{}?versions=all&yes=true", id.as_str()?)
            }
            Action::DeleteContact => {
                let list = self.last_success(|other| other == Action::ListContacts)?;
                format!("/owner/records/contacts/{}", list["items"][0]["id"].as_str()?)
            }
            Action::Search => "/search?q=Viehh%C3%A4ndler".into(),
            Action::ListContacts => "/contacts".into(),
            Action::Knock => "/documents/none".into(),
        };
        let verb = if path.starts_with("/owner") { Client::delete } else { Client::get };
        self.send(action, &path, |client| verb(client, &path)).await
    }

    async fn put_in_inbox(&self, file_name: String, content: String) {
        let Stage { world, workspace, history, switchboard, .. } = self.stage;
        world.put_object(&format!("inbox/{workspace}/{file_name}"), &content).await;
        let event = world.take_events().await.pop().unwrap().body;
        let sequencer =
            event.parse::<Value>().unwrap()["Records"][0]["s3"]["object"]["sequencer"].take();
        let step = history.borrow().step();
        history.borrow_mut().note(format!("actor {} puts {file_name}: {content}", self.actor));
        history.borrow_mut().puts.push(Put {
            step,
            file_name,
            sha256: Digest::of(content),
            sequencer,
        });
        switchboard.wait(Wish::Announce(event)).await;
    }

    /// Goes on where the restore stands, as `senn restore` does.
    async fn restore(&mut self) -> Option<Value> {
        let (action, name, saved) = (Action::Restore, Digest::of(""), self.stage.backup);
        let start = json!({"backup": name, "format": 2, "items": saved.len()});
        let restored =
            self.post(action, "/owner/restore", start).await.map(|it| it["restored"].clone());
        let mut from = restored.map_or(saved.len(), |count| count.as_u64().unwrap() as usize);
        for batch in saved[from..].chunks(4) {
            let mut items = Vec::new();
            for Saved { item, files } in batch {
                let mut uploads = Vec::new();
                for (kind, bytes) in files {
                    let (path, file) =
                        ("/owner/restore/files", String::from_utf8(bytes.to_vec()).unwrap());
                    uploads.push(self.put_file(action, path, json!({"kind": kind}), file).await?["upload_id"].take());
                }
                items.push(json!({"item": item, "uploads": uploads}));
            }
            let body = json!({"backup": name, "from": from, "items": items, "yes": true});
            self.post(action, RESTORE_ITEMS, body).await?;
            from += batch.len();
        }
        self.post(action, "/owner/restore/finish", json!({"backup": name})).await
    }

    fn last_success(&self, is_wanted: impl Fn(Action) -> bool) -> Option<Value> {
        let history = self.stage.history.borrow();
        history
            .successes(is_wanted)
            .map(|(_, body)| body)
            .filter(|it| it.get("upload_id").is_none())
            .last()
    }

    /// Announces a file and puts it. Returns what names the upload.
    async fn put_file(
        &mut self,
        action: Action,
        path: &str,
        mut body: Value,
        file: String,
    ) -> Option<Value> {
        (body["size"], body["sha256"]) = (json!(file.len()), json!(Digest::of(&file)));
        let upload = self.post(action, path, body).await?;
        let id = upload.get("upload_id")?;
        assert_eq!(self.stage.world.operator().put(&upload, file).await.status, 200);
        Some(json!({"upload_id": id}))
    }

    async fn post(&mut self, action: Action, path: &str, body: Value) -> Option<Value> {
        self.send(action, path, |client| match action.key() {
            Some((_, key)) => client.post(path, body.clone()).key(&key.to_string()),
            None => client.post(path, body.clone()),
        })
        .await
    }

    /// Sends a request, again after a 5xx or no reply, and returns the body of its success.
    async fn send(
        &mut self,
        action: Action,
        path: &str,
        call: impl Fn(&Client) -> Call,
    ) -> Option<Value> {
        let Self { stage, actor, .. } = *self;
        for _ in 0..=RETRIES {
            let secret = match action {
                Action::DeleteWorkspace => stage.world.operator().secret().into(),
                _ if path.starts_with("/owner") => stage.owner_key.clone(),
                _ => stage.token.borrow().clone(),
            };
            let instance =
                self.instance.get_or_insert_with(|| stage.world.instance_on(stage.store.clone()));
            let call = call(&instance.operator().with(&secret));

            stage.history.borrow_mut().note(format!("actor {actor} sends {action:?}"));
            let (first_step, first_time) = (stage.history.borrow().step(), stage.store.now());
            let reply = unless_stopped(&self.stop, call.into_future()).await;
            let (steps, times) =
                (first_step..stage.history.borrow().step(), first_time..stage.store.now());
            let request = Request { actor, action, path: path.into(), steps, times, reply };
            let (status, body) = (request.status(), request.success().map(|reply| reply.json()));
            let replay = if request.is_replay() { ", a replay" } else { "" };
            stage.history.borrow_mut().note(format!("actor {actor} gets {status:?}{replay}"));
            stage.history.borrow_mut().requests.push(request);

            match status {
                None => self.instance = None,
                Some(500..) => {}
                Some(_) => return body,
            }
            stage.switchboard.wait(Wish::Wait(1_000)).await;
        }
        None
    }
}

pub fn note(wording: u8) -> String {
    format!("Der Viehhändler kommt in Woche {wording}.")
}
