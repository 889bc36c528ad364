use senn_core::owner::{self, ById, NewToken, Token};
use senn_core::{Clock, Code, ListQuery, Scope, Secret, TokenId, agent};

use crate::cli::client::Client;
use crate::cli::failure::Result;
use crate::cli::keys::SavedToken;
use crate::cli::output::{Report, text};
use crate::data_dir::TOKEN;

const UNITS: [(char, u64); 5] = [('s', 1), ('m', 60), ('h', 3_600), ('d', 86_400), ('w', 604_800)];

#[derive(clap::Subcommand)]
pub enum Tokens {
    /// Create a token for an agent
    Create(Create),
    /// List the tokens, revoked ones too
    List,
    /// End a token, from the next request on
    Revoke {
        /// The token's id, from `senn token list`
        id: String,
    },
    /// Give a token a new secret; it keeps its id, scopes and credits
    Rotate {
        /// The token's id, from `senn token list`
        id: String,
    },
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("grant").required(true).multiple(true))]
pub struct Create {
    /// Who or what will hold it
    name: String,
    #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',', group = "grant")]
    #[arg(help = format!("What it may do; repeat for more: {}", list_scopes(&Scope::with_writing())))]
    scopes: Vec<Scope>,
    /// Give it every scope but those that write records, which only --scope gives
    #[arg(long, group = "grant")]
    all_scopes: bool,
    /// Let it call this server of the gateway; repeat for more
    #[arg(long = "server", value_name = "[FOLDER/]SLUG", group = "grant")]
    servers: Vec<String>,
    /// Requests that it may make in a minute [default: 600]
    #[arg(long, value_name = "N")]
    rate_limit: Option<u32>,
    /// The most credits that it may ever spend [default: no cap]
    #[arg(long, value_name = "N")]
    credits: Option<u32>,
    /// How long it lasts, such as 90m, 12h, 30d or 8w [default: until it is revoked]
    #[arg(long, value_name = "DURATION", value_parser = seconds)]
    expires: Option<u64>,
}

impl Tokens {
    pub async fn run(self, client: &Client) -> Result<Report> {
        match self {
            Self::Create(options) => create(client, options).await,
            Self::List => list(client).await,
            Self::Revoke { id } => revoke(client, id).await,
            Self::Rotate { id } => rotate(client, id).await,
        }
    }
}

async fn create(client: &Client, options: Create) -> Result<Report> {
    let Create { name, scopes, all_scopes, servers, rate_limit, credits, expires } = options;
    let scopes = Scope::ALL.into_iter().filter(|_| all_scopes).chain(scopes).collect();
    let input = NewToken { name, scopes, servers, rate_limit, credits, expires_in: expires };
    let created = client.call(&owner::CREATE_TOKEN, &input).await?;
    let secret = text::secret(TOKEN, &created.token);
    Report::new(
        "TokenCreated",
        &created,
        format!("Created {}. {secret}", name_of(&created.details)),
    )
}

async fn list(client: &Client) -> Result<Report> {
    let tokens = client.list(&owner::LIST_TOKENS, ListQuery::default()).await?;
    let rows = tokens.iter().map(|token| {
        let has_all = token.scopes.iter().eq(&Scope::ALL);
        let scopes = if has_all { "all".into() } else { list_scopes(&token.scopes) };
        let (rate, cap) = (token.rate_limit, text::or_dash(token.credits.map(|cap| cap.0)));
        [token.name.clone(), state(token), scopes, rate.to_string(), cap, token.id.to_string()]
    });
    let table = text::table(["NAME", "STATE", "SCOPES", "RATE", "CAP", "ID"], rows);
    Report::list("TokenList", &tokens, table)
}

async fn revoke(client: &Client, id: String) -> Result<Report> {
    let worked = env_file_token_works(client).await;
    let revoked = client.call(&owner::REVOKE_TOKEN, &ById { id }).await?;
    update_saved(client, revoked.id, None, worked).await;
    Report::new("TokenRevoked", &revoked, format!("Revoked {}.", name_of(&revoked)))
}

async fn rotate(client: &Client, id: String) -> Result<Report> {
    let worked = env_file_token_works(client).await;
    let rotated = client.call(&owner::ROTATE_TOKEN, &ById { id }).await?;
    update_saved(client, rotated.details.id, Some(&rotated.token), worked).await;
    let secret = text::secret(TOKEN, &rotated.token);
    let text = format!("Gave {} a new secret. {secret}", name_of(&rotated.details));
    Report::new("TokenRotated", &rotated, text)
}

/// Replaces or forgets a token's secret, wherever it is saved. `senn.env` holds no token's id, so
/// its token is known by having `worked` before the change and not after it.
async fn update_saved(client: &Client, id: TokenId, secret: Option<&Secret>, worked: bool) {
    let keyring = &client.credentials.keyring;
    keyring.change_workspaces(|all| {
        for saved in all {
            if saved.token.as_ref().is_some_and(|token| token.id == id) {
                saved.token = secret.map(|secret| SavedToken { id, secret: secret.clone() });
            }
        }
    });
    if worked && !env_file_token_works(client).await {
        keyring.change_env_file(|file| {
            file.remove(TOKEN);
            file.extend(secret.map(|secret| (TOKEN.into(), secret.expose().into())));
        });
    }
}

async fn env_file_token_works(client: &Client) -> bool {
    let Some(token) = client.credentials.in_file(TOKEN) else { return false };
    let query = ListQuery { limit: Some(1), ..ListQuery::default() };
    let read = client.call_as(&token, &agent::LIST_DOCUMENTS, &query, None).await;
    !read.is_err_and(|failure| failure.is(Code::InvalidToken))
}

fn name_of(token: &Token) -> String {
    format!("the token {} ({})", text::one_line(&token.name), token.id)
}

fn state(token: &Token) -> String {
    match (token.revoked_at, token.expires_at) {
        (Some(_), _) => "revoked".into(),
        (None, Some(end)) if end <= Clock::system().now() => "expired".into(),
        (None, Some(end)) => format!("until {}", text::minute(end)),
        (None, None) => "active".into(),
    }
}

fn list_scopes<'a>(scopes: impl IntoIterator<Item = &'a Scope>) -> String {
    scopes.into_iter().map(Scope::to_string).collect::<Vec<_>>().join(", ")
}

fn seconds(duration: &str) -> std::result::Result<u64, &'static str> {
    let in_unit = |(unit, seconds): (char, u64)| {
        duration.strip_suffix(unit)?.parse::<u64>().ok()?.checked_mul(seconds)
    };
    UNITS.into_iter().find_map(in_unit).ok_or("write a whole number and s, m, h, d or w, like 30d")
}
