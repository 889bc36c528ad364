use senn_core::Scope;
use senn_core::owner::{self, NewCalendar};
use serde_json::json;

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::output::Report;

#[derive(clap::Args)]
pub struct Calendar {
    /// Whose phone it is for
    #[arg(default_value = "Kalender")]
    name: String,
    /// What it may read; repeat for more [default: animals.read, work_items.read]
    #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',')]
    scopes: Vec<Scope>,
}

impl Calendar {
    pub async fn run(self, client: &Client) -> Result<Report> {
        let input = NewCalendar { name: self.name, scopes: self.scopes.into_iter().collect() };
        let owner::Calendar { details, path } =
            client.call(&owner::CREATE_CALENDAR, &input).await?;
        let url =
            format!("{}{}", client.credentials.url.as_str().trim_end_matches('/'), path.expose());
        let (senn, id) = (client.credentials.program(), details.id);
        let text = format!(
            "Subscribe to this URL. It is shown only now, and whoever has it can read what is due:\n\
             {url}\n`{senn} token revoke {id}` ends it."
        );
        let data = json!({"id": id, "name": details.name, "scopes": details.scopes, "url": url});
        Report::new("CalendarCreated", &data, text)
    }
}
