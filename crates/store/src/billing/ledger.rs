//! The ledger is only ever appended to, so charges never conflict. Only a capped token has a
//! balance, which changes in the same transaction.

use futures_util::stream::BoxStream;
use senn_core::owner::{DaySpending, Spending};
use senn_core::{Credits, ModelTokens, Product, Stamp, Time, TokenId, WorkspaceId};
use serde::{Deserialize, Serialize};

use crate::aws::{Amounts, Count, Item};
use crate::key::{Key, Kind};
use crate::{Result, Store, Transaction};

/// The counters of what each token has spent on each product.
pub(super) const SPENDING: &str = "spending";

/// Who is charged.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Payer {
    /// The workspace.
    pub workspace: WorkspaceId,
    /// The token, or none for the owner.
    pub token: Option<TokenId>,
    /// Whether the token has a balance.
    pub capped: bool,
}

/// A price, and who pays it for what.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Charge {
    /// Who pays.
    pub payer: Payer,
    /// For what.
    pub product: Product,
    /// How much.
    pub credits: Credits,
}

/// What an entry does to the total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    /// Adds its charge.
    Charge,
    /// Takes its charge back.
    Refund,
    /// Adds only the model tokens that a job spent after its charge.
    ModelUse,
    /// Nothing. It holds the place of a charge that must no longer land.
    Void,
}

/// A line of the ledger.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    /// Its id, which holds its time.
    pub id: Stamp,
    /// What it does.
    pub kind: EntryKind,
    /// The charge that it is about.
    pub charge: Charge,
    /// What a model read and wrote for it. No refund takes that back.
    pub model_tokens: ModelTokens,
    /// Whether it has been added to its hour's counter. Format 1 had no counters.
    #[serde(default)]
    pub(crate) is_counted: bool,
}

impl Entry {
    /// What it adds to its day.
    pub(crate) fn spending(&self) -> DaySpending {
        let Charge { payer, product, .. } = self.charge;
        spending_of(self.id.made_at(), (payer.token, product), self.amounts())
    }

    /// Results paid for, credits, and the tokens that a model read and wrote.
    fn amounts(&self) -> Amounts {
        let results = match self.kind {
            EntryKind::Charge => 1,
            EntryKind::Refund => -1,
            EntryKind::ModelUse => 0,
            EntryKind::Void => return Amounts::default(),
        };
        // A provider may report any number, and a counter's sum must stay readable.
        let bounded = |tokens: u64| u32::try_from(tokens).unwrap_or(u32::MAX).into();
        let ModelTokens { input_tokens, output_tokens } = self.model_tokens;
        [results, results * self.charge.credits.0, bounded(input_tokens), bounded(output_tokens)]
    }
}

/// What the amounts of an entry, or of a counter of entries, come to.
pub(super) fn spending_of(
    at: Time,
    (token_id, operation): (Option<TokenId>, Product),
    [results, credits, read, written]: Amounts,
) -> DaySpending {
    let model_tokens =
        ModelTokens { input_tokens: read.unsigned_abs(), output_tokens: written.unsigned_abs() };
    let spent = Spending { credits: Credits(credits), model_tokens, ..Spending::default() };
    let spending = match operation {
        Product::Answer => Spending { answers: results, ..spent },
        Product::Document => Spending { documents: results, ..spent },
        Product::Report => Spending { reports: results, ..spent },
    };
    DaySpending { date: at.date_in_zurich(), token_id, operation, spending }
}

impl Item for Entry {
    fn key(&self) -> Key {
        Kind::Ledger.key(self.charge.payer.workspace, self.id)
    }

    fn count(&self, _now: Time) -> Option<Count> {
        let (Charge { payer, product, .. }, at) = (self.charge, self.id.made_at());
        Some(Count::new(SPENDING, payer.workspace, at, (payer.token, product), self.amounts()))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Balance {
    pub workspace: WorkspaceId,
    pub token: TokenId,
    pub credits_left: Credits,
}

impl Item for Balance {
    fn key(&self) -> Key {
        Kind::Balance.key(self.workspace, self.token)
    }
}

impl Payer {
    fn balance_key(self) -> Option<Key> {
        let token = self.token.filter(|_| self.capped)?;
        Some(Kind::Balance.key(self.workspace, token))
    }

    pub(crate) fn debit(self, transaction: &mut Transaction, credits: Credits) -> Result<()> {
        let Some(balance) = self.balance_key() else { return Ok(()) };
        transaction.subtract(&balance, "credits_left", credits.0)
    }
}

impl Store {
    /// What a capped token has left. For any other payer it is none, and costs no call.
    pub async fn credits_left(&self, payer: Payer) -> Result<Option<Credits>> {
        let Some(key) = payer.balance_key() else { return Ok(None) };
        let balance = self.get::<Balance>(&key).await?;
        Ok(Some(balance.map(|balance| balance.credits_left).unwrap_or_default()))
    }

    /// A workspace's entries past the id `after`, oldest first.
    pub fn ledger(
        &self,
        workspace: WorkspaceId,
        after: Option<Stamp>,
    ) -> BoxStream<'static, Result<Entry>> {
        // Starting from an id skips the tallies, which sort first in the same partition.
        let after = after.unwrap_or(Stamp::first_at(Time::from_millis(0)));
        self.partition(Kind::Ledger.partition(workspace), Some(after.to_string()), None)
    }

    pub(crate) fn new_entry(
        &self,
        kind: EntryKind,
        charge: Charge,
        model_tokens: ModelTokens,
    ) -> Entry {
        Entry { id: self.new_id(), kind, charge, model_tokens, is_counted: true }
    }

    pub(crate) fn note_model_use(
        &self,
        transaction: &mut Transaction,
        charge: Charge,
        model_tokens: ModelTokens,
    ) -> Result<()> {
        if model_tokens == ModelTokens::default() {
            return Ok(());
        }
        transaction.create(&self.new_entry(EntryKind::ModelUse, charge, model_tokens))
    }

    pub(crate) fn refund(&self, transaction: &mut Transaction, charge: Charge) -> Result<()> {
        transaction.create(&self.new_entry(EntryKind::Refund, charge, ModelTokens::default()))?;
        charge.payer.debit(transaction, -charge.credits)
    }
}
