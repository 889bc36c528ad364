//! A workspace that has one of everything, and so can give any row of the tables valid arguments.

use std::collections::BTreeMap;

use http::Method;
use schemars::generate::SchemaSettings;
use senn_core::{Access, Collection, Digest, Row, agent, owner};
use serde_json::{Map, Value, json};

use super::{Client, Deployment, Farm, NOTE, QUESTION, text};

/// Every row of both tables, in an order in which none takes away what a later one needs.
pub fn rows() -> Vec<&'static Row> {
    let all = agent::OPERATIONS.iter().chain(owner::OPERATIONS).copied();
    let (mut rows, deletions): (Vec<_>, Vec<_>) = all.partition(|row| row.method != Method::DELETE);
    rows.sort_by_key(|row| row.method != Method::GET);
    rows.extend(deletions.into_iter().rev());
    rows
}

/// The schema of a row's input, without references.
pub fn input_schema(row: &Row) -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    (row.input)(&mut settings.into_generator()).into()
}

/// Two of these have the same names for everything, and differ only in their ids.
pub struct Belongings {
    /// The workspace. Its token is granted the platform server.
    pub farm: Farm,
    /// The id of each thing.
    pub ids: BTreeMap<String, String>,
    /// The path of a platform server with all tools.
    pub mcp_path: String,
    operator: Client,
}

impl Belongings {
    /// In a new workspace.
    pub async fn create(deployment: &Deployment) -> Self {
        let (farm, operator) = (deployment.farm().await, deployment.operator.clone());
        let mut own = Self { farm, ids: BTreeMap::new(), mcp_path: String::new(), operator };
        own.add_to_the_gateway().await;
        let Farm { owner, agent, id, .. } = &own.farm;
        own.farm.import_small_farm().await;
        let upload = owner.start_upload("weide.md", NOTE).await.ok();
        assert_eq!(owner.put(&upload, NOTE).await.status, 200);
        let file = "Name\nEva";
        let mut ids = vec![
            ("workspace", id.clone()),
            ("document", agent.ingest("klauen.md", NOTE).await),
            ("message", text(&agent.ask(QUESTION).await.ok()["message_id"])),
            ("report", text(&agent.report(QUESTION).await["job_id"])),
            ("token", owner.create_token(json!({})).await.0),
            ("upload", text(&upload["upload_id"])),
            ("file", text(&owner.import_request("contacts", file, json!({})).await["upload_id"])),
            ("import", text(&owner.try_import("contacts", file, json!({})).await["id"])),
        ];
        let changes = owner.get("/owner/changes").await.ok();
        ids.push(("change", text(&changes["items"][0]["id"])));
        for operations in &agent::RECORDS {
            let page = agent.get(operations.list.row.path).await.ok();
            let names = [operations.get.row.name, operations.update.row.name];
            ids.extend(names.map(|name| (name, text(&page["items"][0]["id"]))));
        }
        own.ids.extend(ids.into_iter().map(|(name, id)| (name.into(), id)));
        own
    }

    async fn add_to_the_gateway(&mut self) {
        let owner = self.farm.owner.clone();
        let post = async |path: &str, mut input: Value| {
            input["folder_path"] = "Stall".into();
            owner.post(&format!("/owner/gateway/{path}"), input).await.ok()
        };
        for path in ["Stall", "Leer"] {
            owner.post("/owner/gateway/folders", json!({"path": path})).await.ok();
        }
        post("assets", json!({"name": "key", "value": "geheim"})).await;
        let fields = json!({"slug": "platform", "service": "workspace", "useAllTools": true});
        let platform = post("servers", json!({"server_type": "platform", "fields": fields})).await;
        let fields = json!({"slug": "chosen", "service": "records", "tools": ["list_places"]});
        post("servers", json!({"server_type": "platform", "fields": fields})).await;
        post("servers", json!({"server_type": "uipath", "fields": {"slug": "bound"}})).await;
        let resource =
            post("resources", json!({"category": "agent", "fields": agent_named("Hirt")})).await;
        let options = json!({"targetIdentifier": resource["id"]});
        let tool = post("servers/bound/tools", json!({"options": options})).await;

        let folder = text(&platform["folder"]["key"]);
        self.mcp_path = format!("/mcp/{folder}/platform");
        self.farm.agent = owner.create_token(json!({"servers": ["Stall/platform"]})).await.1;
        let ids =
            [("folder", folder), ("resource", text(&resource["id"])), ("tool", text(&tool["id"]))];
        self.ids.extend(ids.map(|(name, id)| (name.into(), id)));
    }

    /// The credential that opens a row.
    pub fn client(&self, row: &Row) -> &Client {
        match row.access {
            Access::Agent(_) | Access::AgentWithAll(_) | Access::AgentWithAny(_) => {
                &self.farm.agent
            }
            Access::Owner => &self.farm.owner,
            Access::Operator => &self.operator,
        }
    }

    /// What a row requires, and every id that it can take.
    pub fn arguments(&self, row: &Row) -> Value {
        let schema = input_schema(row);
        let mut arguments = Map::new();
        for (field, property) in schema["properties"].as_object().into_iter().flatten() {
            let is_required =
                schema["required"].as_array().is_some_and(|all| all.contains(&json!(field)));
            let value = self.argument(row, field);
            let value = value.or_else(|| is_required.then(|| sample(field, property)));
            arguments.extend(value.map(|value| (field.clone(), value)));
        }
        arguments.into()
    }

    fn argument(&self, row: &Row, field: &str) -> Option<Value> {
        let id = |thing: &str| json!(self.ids[thing]);
        let is_in_path = row.path.contains(&format!("{{{field}}}"));
        Some(match (field, row.name) {
            ("id", "get_tool") => id("tool"),
            ("id", "delete_record" | "update_record") => id(agent::RECORDS[0].get.row.name),
            ("id", name) if self.ids.contains_key(name) => id(name),
            ("id", _) if is_in_path => {
                let things = ["document", "token", "import", "resource", "workspace", "change"];
                id(things.into_iter().find(|thing| row.path.contains(thing)).expect(row.name))
            }
            ("document_id", _) => id("document"),
            ("job_id", _) => id("report"),
            ("previous_message_id", _) => id("message"),
            ("upload_id", "start_import") => id("file"),
            ("upload_id", _) => id("upload"),
            ("token", _) => id("token"),
            ("folder_key", _) => id("folder"),
            ("slug", "refresh_tools" | "enable_tools" | "disable_tools") => json!("chosen"),
            ("slug", _) => json!("bound"),
            ("options", "bind_tool") => json!({"targetIdentifier": id("resource"), "name": "Neu"}),
            ("options", _) => json!({"targetIdentifier": id("resource")}),
            ("select", _) => json!({"ids": [id("tool")]}),
            ("fields", "create_server") => json!({"slug": "neu"}),
            ("fields", "create_resource") => agent_named("Neu"),
            ("fields", _) if row.method == Method::GET => json!("updated_at"),
            ("fields", _) => json!({"description": "Anders."}),
            ("server_type", _) => json!("uipath"),
            ("category", "create_resource") => json!("agent"),
            ("names", _) => json!(["list_animals"]),
            ("path", "delete_folder") => json!("Leer"),
            ("name", "delete_asset") => json!("key"),
            ("collection", _) => json!(Collection::Contacts),
            ("values", _) => json!({"name": "Ida"}),
            ("name", "create_animal" | "create_contact") => json!("Ida"),
            ("scopes", "create_calendar") => json!(["animals.read"]),
            ("scopes", _) => json!(["ask"]),
            ("sql", _) => json!("SELECT name FROM places"),
            ("content", _) => json!(NOTE),
            _ => return None,
        })
    }

    /// All that the workspace's own credentials can read.
    pub async fn contents(&self) -> BTreeMap<&'static str, Value> {
        let mut contents = BTreeMap::new();
        for row in rows() {
            if row.method == Method::GET && row.access != Access::Operator {
                let mut body =
                    self.client(row).operate(row, &self.arguments(row), None).await.json();
                forget_what_always_differs(&mut body);
                contents.insert(row.name, body);
            }
        }
        contents
    }
}

fn agent_named(name: &str) -> Value {
    json!({"name": name, "description": "Antwortet.", "instructions": "Kurz."})
}

/// A value that fits a property's schema.
fn sample(field: &str, property: &Value) -> Value {
    let choices = [&property["enum"][0], &property["oneOf"][0]["const"]];
    if let Some(choice) = choices.into_iter().find(|choice| !choice.is_null()) {
        return choice.clone();
    }
    match property["type"].as_str() {
        Some("integer") => json!(1),
        Some("array") => json!([]),
        _ if matches!(field, "sha256" | "backup") => json!(Digest::of("x")),
        _ => json!("Klauenpflege"),
    }
}

fn forget_what_always_differs(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|name, _| !["request_id", "url", "report_url"].contains(&name.as_str()));
            fields.values_mut().for_each(forget_what_always_differs);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_what_always_differs),
        _ => {}
    }
}
