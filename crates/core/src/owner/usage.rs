use std::ops::AddAssign;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Credits, ModelTokens, Product, TokenId};

/// Which part of the ledger to add up.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UsageQuery {
    /// Count from this date or time on; from the beginning by default.
    #[schemars(extend("anyOf" = crate::filters::day_or_time()))]
    pub since: Option<String>,
    /// Count up to the end of this date, or to this time; up to now by default.
    #[schemars(extend("anyOf" = crate::filters::day_or_time()))]
    pub until: Option<String>,
    /// Which ledger; `own` by default.
    pub ledger: Option<Ledger>,
}

/// The two ledgers of a workspace.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ledger {
    /// What it has spent.
    Own,
    /// What a backup that was restored into it says had been spent before.
    Restored,
}

/// What a workspace has spent.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    /// In all.
    #[serde(flatten)]
    pub total: Spending,
    /// By who spent it.
    pub tokens: Vec<TokenSpending>,
    /// By day, token and operation, oldest first: the last 3,000 such lines.
    pub days: Vec<DaySpending>,
    /// Whether older lines were left out of `days`. The other figures are always whole.
    pub more_days: bool,
}

/// What one token spent on one operation in one day.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct DaySpending {
    /// The day in Zurich. A refund counts on the day that it was made.
    #[schemars(with = "String", extend("format" = "date"))]
    pub date: Date,
    /// The token; null for the owner and the inbox.
    pub token_id: Option<TokenId>,
    /// What was bought.
    pub operation: Product,
    /// What it came to.
    #[serde(flatten)]
    pub spending: Spending,
}

impl From<((Date, Option<TokenId>, Product), Spending)> for DaySpending {
    fn from(
        ((date, token_id, operation), spending): ((Date, Option<TokenId>, Product), Spending),
    ) -> Self {
        Self { date, token_id, operation, spending }
    }
}

/// Charges less refunds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Spending {
    /// Credits spent.
    pub credits: Credits,
    /// Answers paid for, refusals included.
    pub answers: i64,
    /// Documents paid for.
    pub documents: i64,
    /// Reports paid for.
    pub reports: i64,
    /// What language models read and wrote.
    #[serde(flatten)]
    pub model_tokens: ModelTokens,
}

impl AddAssign for Spending {
    fn add_assign(&mut self, other: Self) {
        self.credits += other.credits;
        self.answers += other.answers;
        self.documents += other.documents;
        self.reports += other.reports;
        self.model_tokens += other.model_tokens;
    }
}

/// What one token, or the owner, has spent.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct TokenSpending {
    /// The token; null for the owner's uploads.
    pub token_id: Option<TokenId>,
    /// The token's name.
    pub name: Option<String>,
    /// What it spent.
    #[serde(flatten)]
    pub spending: Spending,
    /// What is left of its cap, if it has one.
    pub credits_left: Option<Credits>,
}
