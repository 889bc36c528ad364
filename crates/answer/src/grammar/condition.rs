use senn_core::Collection;
use senn_core::collections::Field;
use senn_records::Filter;

/// A filter, and the German that tells the user of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The field that it is about, if it is about one.
    pub field: &'static str,
    pub filter: Filter,
    pub label: String,
    /// The choices that it allows, if it is a list of choices.
    pub choices: Vec<&'static str>,
    /// The singular and plural that stand in for its label, as "Kuh" and "Kühe" do.
    pub noun: Option<(&'static str, &'static str)>,
    /// The conditions that are each answered in its place.
    pub each: Vec<Condition>,
    /// Whether those are readings of one word, of which a list shows only the first that fits.
    pub is_ambiguous: bool,
}

impl Condition {
    pub fn new(field: &'static str, filter: Filter, label: String) -> Self {
        let (choices, each) = (Vec::new(), Vec::new());
        Self { field, filter, label, choices, noun: None, each, is_ambiguous: false }
    }

    /// Holds for every record, and says so.
    pub fn always(field: &'static str, label: &str) -> Self {
        Self::new(field, Filter::All(Vec::new()), label.into())
    }

    /// The field `name` of `collection` is one of `choices`.
    pub fn one_of(collection: Collection, name: &str, choices: &[&str]) -> Option<Self> {
        let field = collection.field(name)?;
        let choices = choices.iter().map(|name| field.choice(name)).collect::<Option<Vec<_>>>()?;
        let labels: Vec<_> = choices.iter().map(|choice| choice.label()).collect();
        let noun = match choices[..] {
            [choice] => choice.plural.map(|plural| {
                // A label need not be a noun: one of the "Angebote" is no "Biete".
                let singular =
                    choice.words.iter().find(|&&word| plural.strip_suffix('e') == Some(word));
                (singular.copied().unwrap_or(choice.label()), plural)
            }),
            _ => None,
        };
        let choices: Vec<_> = choices.iter().map(|choice| choice.name).collect();
        let mut filter = Filter::is(name, &choices);
        if (collection, name) == (Collection::Animals, "category") {
            // Only cattle have one, so a sheep's is not unknown.
            let may_be_cattle =
                vec![Filter::is("species", ["cattle"]), Filter::Empty("species".into())];
            filter = Filter::All(vec![filter, Filter::Any(may_be_cattle)]);
        }
        if collection == Collection::Animals && choices == ["present"] {
            filter = Filter::Any(vec![filter, Filter::Empty(name.into())]);
        }
        Some(Self { choices, noun, ..Self::new(field.name, filter, labels.join(" oder ")) })
    }

    pub fn contains(field: &'static Field, text: &str) -> Self {
        let filter = Filter::Contains { field: field.name.into(), text: text.into() };
        Self::new(field.name, filter, format!("{} mit «{text}»", field.label()))
    }

    /// At least one of `conditions` holds.
    pub fn any(conditions: &[Self]) -> Self {
        let labels: Vec<_> = conditions.iter().map(|it| it.label.as_str()).collect();
        let filter = Filter::Any(conditions.iter().map(|it| it.filter.clone()).collect());
        let field = conditions.first().map_or("", |first| first.field);
        Self::new(field, filter, labels.join(" oder "))
    }

    /// The likeliest of `readings`, with the others to be answered too.
    pub fn ambiguous(readings: Vec<Self>) -> Option<Self> {
        let first = readings.first()?.clone();
        Some(Self { each: readings, is_ambiguous: true, ..first })
    }

    pub fn negated(self) -> Self {
        Self::new(self.field, self.filter.negated(), format!("nicht {}", self.label))
    }

    /// The same condition, on the record that `link` leads to.
    pub fn through(self, link: &'static Field) -> Self {
        let filter = Filter::LinksTo { field: link.name.into(), filters: vec![self.filter] };
        Self {
            each: self.each.into_iter().map(|each| each.through(link)).collect(),
            is_ambiguous: self.is_ambiguous,
            ..Self::new(link.name, filter, format!("{}: {}", link.label(), self.label))
        }
    }

    /// Whether no record can meet both.
    pub fn excludes(&self, other: &Self) -> bool {
        self.field == other.field
            && !self.choices.is_empty()
            && !other.choices.is_empty()
            && !self.choices.iter().any(|choice| other.choices.contains(choice))
    }
}
