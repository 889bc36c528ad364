use serde_json::Value;

/// A condition on a record. One on an empty field fails.
#[derive(Clone, Debug, PartialEq)]
pub enum Filter {
    /// The field has this value. Text matches whole, in any case and spelling of umlauts. A choice
    /// may be given in German, and a link by its text or its target's id.
    Is { field: String, value: Value },
    /// The date or number field, or `updated_at`, lies within these bounds.
    Range { field: String, gte: Option<Value>, lte: Option<Value> },
    /// Each of these words occurs somewhere in the record, `extra` included.
    Words(String),
}
