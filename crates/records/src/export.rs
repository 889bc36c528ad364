//! A collection as CSV that Swiss Excel opens right, and whose import changes nothing.

use csv::{QuoteStyle, Terminator, WriterBuilder};
use senn_tables::EXTRA_PREFIX;
use senn_tables::values::number::unambiguous;
use senn_tables::values::text::protect;

use crate::{Table, Value};

/// Without it, Excel takes UTF-8 for Windows-1252.
const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Table {
    /// A column for the id, one for each field, and one for each key of `extra`.
    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let mut format = WriterBuilder::new();
        // LibreOffice also splits at commas and tabs, unless they are quoted.
        format.delimiter(b';').terminator(Terminator::CRLF).quote_style(QuoteStyle::NonNumeric);
        let mut writer = format.from_writer(Vec::from(BYTE_ORDER_MARK));

        let keys = self.extra_keys();
        let fields = self.collection().fields().iter().map(|field| field.name.to_owned());
        let extra = keys.iter().map(|key| format!("{EXTRA_PREFIX}{key}"));
        writer.write_record(["id".to_owned()].into_iter().chain(fields).chain(extra))?;
        for record in self.records() {
            let fields = record.values.iter().map(|value| value.as_ref().map(cell));
            let extra = keys.iter().map(|key| record.extra.get(key).map(|text| protect(text)));
            let cells = fields.chain(extra).map(Option::unwrap_or_default);
            writer.write_record([record.id.to_string()].into_iter().chain(cells))?;
        }
        Ok(writer.into_inner().map_err(|failed| failed.into_error())?)
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Text(text) => protect(text),
        Value::Decimal(number) => unambiguous(*number),
        other => other.to_string(),
    }
}
