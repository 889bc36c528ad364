//! A client that writes until its server is gone, and then holds it to all that it acknowledged.

use std::collections::BTreeMap;

use senn_core::Digest;
use serde_json::{Value, json};

use crate::harness::{Call, Client, NOTE, QUESTION, Server, column, text};

/// Something that a reply has promised.
enum Promise {
    /// The request with this key has this reply.
    Answered {
        key: String,
        reply: Value,
    },
    Report(Value),
    /// An import or an upload that lists this contact.
    Contact {
        accepted: Value,
        name: String,
    },
    /// A write has added this contact.
    Written(String),
    Token {
        secret: String,
        works: bool,
    },
    /// The inbox has this file.
    Arrived(String),
}

pub struct Writer {
    owner_key: String,
    token: String,
    workspace: String,
    random: fastrand::Rng,
    /// The text of each accepted document, or none once it is deleted.
    documents: BTreeMap<String, Option<String>>,
    promises: Vec<Promise>,
    pub acknowledged: usize,
}

/// The body of a success. Anything else may or may not have taken effect.
async fn success(call: Call) -> Option<Value> {
    let reply = call.try_send().await.ok().filter(|reply| reply.status < 300)?;
    Some(serde_json::from_slice(&reply.body).unwrap_or_default())
}

async fn put_file(owner: &Client, path: &str, mut body: Value, file: &str) -> Option<Value> {
    (body["size"], body["sha256"]) = (json!(file.len()), json!(Digest::of(file)));
    let upload = success(owner.post(path, body)).await?;
    success(owner.put(&upload, file.to_owned())).await?;
    Some(json!({"upload_id": upload["upload_id"]}))
}

impl Writer {
    pub async fn new(owner: &Client, seed: u64) -> Self {
        let (_, agent) = owner.create_token(json!({"rate_limit": 1_000_000})).await;
        Self {
            owner_key: owner.secret().into(),
            token: agent.secret().into(),
            workspace: text(&owner.get("/owner/workspace").await.ok()["id"]),
            random: fastrand::Rng::with_seed(seed),
            documents: BTreeMap::new(),
            promises: Vec::new(),
            acknowledged: 0,
        }
    }

    /// Ends at the first request that fails. `services` is the URL of `--aws-listen`.
    pub async fn write(&mut self, client: &Client, services: &str) {
        let (owner, agent) = (client.with(&self.owner_key), client.with(&self.token));
        while self.write_once(&owner, &agent, services).await.is_some() {
            self.acknowledged += 1;
        }
    }

    async fn write_once(&mut self, owner: &Client, agent: &Client, services: &str) -> Option<()> {
        let word: String = std::iter::repeat_with(|| self.random.lowercase()).take(12).collect();
        let note = format!(
            "{NOTE}\nKennwort {word}.\n{}",
            "Das Heu ist trocken. ".repeat(self.random.usize(..400))
        );
        let (note, name) = (note.trim_end().to_owned(), format!("Eva K{word}"));
        let contacts = format!("Name;Firma;Telefon\n{name};Käserei;079 1");
        let promise = match self.random.u8(..23) {
            0..6 => {
                let accepted = success(agent.train(&format!("{word}.md"), &note)).await?;
                self.documents.insert(text(&accepted["document_id"]), Some(note));
                return Some(());
            }
            6..8 => {
                let live = self.documents.iter().filter(|(_, content)| content.is_some());
                let Some(id) = live.map(|(id, _)| id.clone()).next() else { return Some(()) };
                self.documents.remove(&id);
                success(owner.delete_document(&id)).await?;
                self.documents.insert(id, None);
                return Some(());
            }
            8..10 => {
                let mut import =
                    put_file(owner, "/owner/import-files", json!({}), &contacts).await?;
                import["collection"] = "contacts".into();
                Promise::Contact {
                    accepted: success(owner.post("/owner/imports", import)).await?,
                    name,
                }
            }
            10..12 => {
                let file = json!({"file_name": format!("Adressen/{word}.csv")});
                let upload = put_file(owner, "/owner/uploads", file, &contacts).await?;
                Promise::Contact { accepted: success(owner.finish_upload(&upload)).await?, name }
            }
            12..15 => Promise::Answered {
                reply: success(agent.ask(QUESTION).key(&word)).await?,
                key: word,
            },
            15 => Promise::Report(success(agent.research(QUESTION)).await?),
            16 => return success(owner.post("/owner/reindex", json!({}))).await.map(drop),
            17 => {
                let url = format!("{services}/senn-data/inbox/{}/{word}.md", self.workspace);
                success(owner.put(&json!({"url": url, "headers": {}}), note)).await?;
                Promise::Arrived(format!("{word}.md"))
            }
            20..23 => {
                success(agent.post("/contacts", json!({"name": name})).key(&word)).await?;
                Promise::Written(name)
            }
            _ => {
                let token = json!({"name": word, "scopes": ["documents.read"]});
                let (token, works) =
                    (success(owner.post("/owner/tokens", token)).await?, self.random.bool());
                if !works {
                    success(owner.delete(&format!("/owner/tokens/{}", text(&token["id"])))).await?;
                }
                Promise::Token { secret: text(&token["token"]), works }
            }
        };
        self.promises.push(promise);
        Some(())
    }

    pub async fn assert_nothing_is_lost(&self, server: &Server) {
        let client = server.client("SENN_OPERATOR_KEY");
        let (owner, agent) = (client.with(&self.owner_key), client.with(&self.token));
        for (id, content) in &self.documents {
            let read = || agent.get(&format!("/documents/{id}"));
            let Some(content) = content else {
                read().await.problem(404, "not_found");
                continue;
            };
            agent.ready(&json!({"poll": format!("/training/{id}")})).await;
            assert_eq!(text(&read().await.ok()["content"]).trim_end(), content);
            let word = content.split("Kennwort ").nth(1).unwrap().split('.').next().unwrap();
            assert!(agent.found(word).await.contains(id), "{id} is not found");
        }
        for promise in &self.promises {
            match promise {
                Promise::Answered { key, reply } => {
                    assert_eq!(agent.ask(QUESTION).key(key).await.ok(), *reply)
                }
                // It fails if no document was ready yet, and must not stay open.
                Promise::Report(started) => drop(agent.ended(started).await),
                Promise::Contact { accepted, name } => {
                    assert_eq!(owner.ended(accepted).await["status"], "succeeded");
                    let found = agent.get("/contacts").query("name", name).await.ok();
                    assert_eq!(column(&found["items"], "name"), [name.as_str()]);
                }
                Promise::Written(name) => {
                    let found = agent.get("/contacts").query("name", name).await.ok();
                    assert_eq!(column(&found["items"], "name"), [name.as_str()]);
                }
                Promise::Token { secret, works } => {
                    let status = client.with(secret).get("/documents?limit=1").await.status;
                    assert_eq!(status, if *works { 200 } else { 401 });
                }
                Promise::Arrived(name) => {
                    let listed = || owner.get("/owner/documents").query("file_name", name);
                    let ids = super::eventually(async || {
                        Some(column(&listed().await.ok()["items"], "id"))
                            .filter(|ids| !ids.is_empty())
                    });
                    let [id] = &ids.await[..] else { panic!("{name} came twice") };
                    owner.ready(&json!({"poll": format!("/owner/training/{id}")})).await;
                }
            }
        }
    }
}
