use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::withdrawal::Produce;
use crate::{RecordId, limits};

/// Whose release to look up.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadReleases {
    /// An animal's name, ear tag or id, or a group such as "Bucht 4". Without it, all that are not free.
    #[schemars(length(min = 1, max = limits::NAME_CHARS), pattern(crate::patterns::filled()))]
    pub animal: Option<String>,
    /// The day; today by default.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub on: Option<Date>,
}

/// Verdicts on one day.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Releases {
    /// The day.
    #[schemars(with = "String", extend("format" = "date"))]
    pub on: Date,
    /// How many animals and groups there are beyond `items`. Ask for them by name or group.
    pub omitted: usize,
    /// Why no animal at all is surely free, in German.
    pub doubts: Vec<String>,
    /// When the journal last changed, in German.
    pub journal: String,
    /// The animals and groups; 500 at most.
    pub items: Vec<Release>,
}

/// The verdicts on an animal or a group.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Release {
    /// What it is called.
    pub animal: String,
    /// Its record; null for a group, or an animal that is in no list.
    pub animal_id: Option<RecordId>,
    /// The records of a group's animals, or of those that an unknown name may mean.
    pub members: Vec<RecordId>,
    /// One for each of its products.
    pub verdicts: Vec<Verdict>,
}

/// The verdict on one product.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Verdict {
    /// The product.
    pub product: Produce,
    /// The verdict.
    pub status: ReleaseStatus,
    /// The first day on which no known block runs. Null if that waits for a calving.
    #[schemars(with = "Option<String>", extend("format" = "date"))]
    pub free_from: Option<Date>,
    /// False if it is uncertain, or a block may last longer.
    pub certain: bool,
    /// The verdict in German, with its reasons. Pass it on unchanged.
    pub text: String,
    /// The work items that it rests on.
    pub treatments: Vec<RecordId>,
}

/// `none_recorded` means that no running withdrawal period is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(inline)]
#[expect(missing_docs, reason = "a comment would turn the schema's enum into a longer oneOf")]
pub enum ReleaseStatus {
    Blocked,
    Uncertain,
    Free,
    NoneRecorded,
}
