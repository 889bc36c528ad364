//! Which server a command speaks to, and with which keys.

mod keyring;

use reqwest::Url;
use senn_core::Secret;

pub use self::keyring::{Keyring, SavedToken, SavedWorkspace};
use super::failure::{Failure, Result, USAGE, flag_words};
use crate::data_dir::{DataDir, OPERATOR_KEY, OWNER_KEY, TOKEN, URL, Variables, WORKSPACE_ID};

const MISSING: &str = "missing_credential";

pub struct Credentials {
    pub url: Url,
    pub keyring: Keyring,
    /// What `senn.env` holds, if the command speaks to that file's server.
    file: Option<Variables>,
    /// The value of `--workspace`.
    workspace: Option<String>,
}

/// Where the agent token comes from.
pub enum TokenSource {
    Given(Secret),
    /// The CLI keeps a token of its own for this workspace.
    Saved(SavedWorkspace),
}

impl Credentials {
    pub fn find(data_dir: DataDir, workspace: Option<String>) -> Result<Self> {
        let chosen = environment(URL).map(|url| parse_url(&url)).transpose()?;
        let file = match data_dir.read_variables() {
            // Another deployment can be used without any data directory.
            Err(_) if chosen.is_some() => Variables::new(),
            read => read?,
        };
        let local = file.get(URL).map(|url| parse_url(url)).transpose()?;
        let Some(url) = chosen.or(local.clone()) else {
            let file = data_dir.env_file();
            let message = format!("No server is known: there is no {URL}, nor {}.", file.display());
            return Err(Failure::new("no_server", message).instructing(
                "Start one with `senn serve` (and give both commands the same --data-dir), or set \
                 SENN_URL to a deployment.",
            ));
        };
        let is_local = local.as_ref() == Some(&url);
        let keyring = Keyring::new(data_dir, (!is_local).then_some(&url));
        Ok(Self { url, keyring, file: is_local.then_some(file), workspace })
    }

    pub fn operator_key(&self) -> Result<Secret> {
        let key = environment(OPERATOR_KEY).map(Secret::from).or(self.in_file(OPERATOR_KEY));
        key.ok_or_else(|| {
            self.missing("the operator key").instructing(format!("Set {OPERATOR_KEY}."))
        })
    }

    pub fn owner_key(&self) -> Result<Secret> {
        if let Some(name) = &self.workspace {
            return Ok(self.saved(name)?.owner_key);
        }
        let key = match (environment(OWNER_KEY), environment(TOKEN)) {
            (Some(key), _) => Some(key.into()),
            (None, token) => self.in_file_beside(OWNER_KEY, TOKEN, token),
        };
        key.ok_or_else(|| {
            self.missing("a workspace's owner key").instructing(format!(
                "Set {OWNER_KEY}, or pass --workspace NAME for one from `senn workspace create`. \
                 While {TOKEN} is set, the key in senn.env is not used."
            ))
        })
    }

    pub fn token(&self) -> Result<TokenSource> {
        if let Some(name) = &self.workspace {
            return Ok(TokenSource::Saved(self.saved(name)?));
        }
        let owner_key = environment(OWNER_KEY);
        let token = environment(TOKEN).map(Secret::from);
        if let Some(token) = token.or(self.in_file_beside(TOKEN, OWNER_KEY, owner_key.clone())) {
            return Ok(TokenSource::Given(token));
        }
        let mut saved = self.keyring.workspaces()?.into_iter();
        let owned = saved.find(|saved| Some(saved.owner_key.expose()) == owner_key.as_deref());
        owned.map(TokenSource::Saved).ok_or_else(|| {
            self.missing("an agent token").instructing(format!(
                "Set {TOKEN} to one from `senn token create NAME --all-scopes`, or pass \
                 --workspace NAME. While {OWNER_KEY} is set, the token in senn.env is not used."
            ))
        })
    }

    /// The saved workspaces that the user may have meant, if `token` is only that of `senn.env`.
    pub fn passed_over(&self, token: &Secret) -> Vec<String> {
        let Some(file) = self.file.as_ref().filter(|_| self.in_file(TOKEN).as_ref() == Some(token))
        else {
            return Vec::new();
        };
        // A damaged keyring must not fail a command that needs none.
        let saved = self.keyring.workspaces().unwrap_or_default().into_iter();
        let others = saved.filter(|it| file.get(WORKSPACE_ID) != Some(&it.id.to_string()));
        others.map(|it| it.name).collect()
    }

    /// Whether `--workspace` was given.
    pub fn names_workspace(&self) -> bool {
        self.workspace.is_some()
    }

    /// How a suggested command starts, so that it acts on the same workspace as this one.
    pub fn program(&self) -> String {
        program_for(self.workspace.as_deref())
    }

    /// Whether the server is the one that wrote `senn.env`.
    pub fn is_local(&self) -> bool {
        self.file.is_some()
    }

    pub fn in_file(&self, name: &str) -> Option<Secret> {
        self.file.as_ref()?.get(name).cloned().map(Secret::from)
    }

    /// The file's `name`, unless the environment's `other` credential may be another workspace's.
    fn in_file_beside(&self, name: &str, other: &str, value: Option<String>) -> Option<Secret> {
        let is_same_workspace = value.is_none() || value.map(Secret::from) == self.in_file(other);
        self.in_file(name).filter(|_| is_same_workspace)
    }

    fn saved(&self, name: &str) -> Result<SavedWorkspace> {
        let saved = self.keyring.workspaces()?;
        if let Some(workspace) = saved.iter().find(|workspace| workspace.is_called(name)) {
            return Ok(workspace.clone());
        }
        let names: Vec<_> = saved.iter().map(|workspace| workspace.name.as_str()).collect();
        let names = if names.is_empty() { "none".into() } else { names.join(", ") };
        let message = format!("No key is saved for the workspace {name}. Saved are: {names}.");
        Err(Failure::new(MISSING, message).instructing(
            "Create it with `senn workspace create NAME`. For one that exists, leave out \
             --workspace and set SENN_OWNER_KEY; the one in senn.env needs neither.",
        ))
    }

    fn missing(&self, what: &str) -> Failure {
        Failure::new(MISSING, format!("This command needs {what} for {}.", self.url))
    }
}

/// `senn` with `--workspace`, for a POSIX shell.
pub fn program_for(workspace: Option<&str>) -> String {
    let words = [vec!["senn".into()], flag_words("--workspace", workspace)].concat();
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// A variable's value, unless it is blank.
fn environment(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    Some(value).filter(|value| !value.is_empty())
}

fn parse_url(text: &str) -> Result<Url> {
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && !url.authority().contains('@')
            && url.query().is_none()
    };
    let url = Url::parse(text.trim_end_matches('/')).ok().filter(is_plain);
    url.ok_or_else(|| {
        Failure::new(USAGE, "SENN_URL is not a server's address.")
            .instructing("Write it like http://127.0.0.1:7366.")
    })
}
