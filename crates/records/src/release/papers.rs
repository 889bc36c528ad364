//! What notes, mails and tables say of treatments that the journal does not have.

use std::collections::HashSet;

use jiff::ToSpan;
use jiff::civil::Date;
use senn_core::agent::Passage;
use senn_core::text::{is_one_of, plain};
use senn_core::withdrawal::{PERIOD_WORDS, Produce};
use senn_german::sentences;
use senn_tables::values::days_in_text::days_in;

use super::births::GAVE_BIRTH;
use super::entries::Entry;
use super::giving::{self, dose_in, speaks_of_illness};
use super::journal::{Journal, Subject};
use super::stated::Stated;
use super::terms::MOST_DAYS;
use super::verdict::COLOSTRUM_DAYS;
use crate::ear_tag;
use crate::links::classes::ClassWord;
use crate::links::{Fit, Named, Phrase};
use crate::mapping::is_planned;
use senn_german::fold;
use senn_german::words;

/// Parts of the words for a block, besides those for its period.
const BLOCKS: [&str; 8] = [
    "gesperrt",
    "sperrmilch",
    "milchsperre",
    "hemmstoff",
    "wegleeren",
    "wegschuett",
    "kanne",
    "separat",
];
/// Parts of the words that state a block when they follow a negation: "nicht in den Tank".
const DELIVERY: [&str; 7] = ["tank", "liefer", "schlacht", "metzg", "frei", "kaeserei", "chaesi"];
/// After a number, these are a dose, whatever the drug is called.
const DOSES: [&str; 2] = ["ml", "inj"];
/// Parts of the words for giving a drug, and the endings that drugs' names share.
const DRUGS: [&str; 26] = [
    "spruetz",
    "trockengestellt",
    "behandelt",
    "behandlung",
    "antibiot",
    "medikament",
    "gespritzt",
    "spritze",
    "injekt",
    "entwurm",
    "schmerzmittel",
    "eutertube",
    "trockensteller",
    "cillin",
    "mycin",
    "cyclin",
    "zyklin",
    "mectin",
    "oxacin",
    "lexin",
    "meloxi",
    "metacam",
    "sulfon",
    "cortison",
    "cobactan",
    "orbenin",
];
const NEGATIONS: &str = "kein keine keiner keinen nicht ohne nie ned nid noed";
const SAYS_NO: &str = "nein keine 0 -";
/// Words in a product's name that are shorter, or among the `FORMS`, do not identify the drug.
const SHORTEST_DRUG: usize = 5;
const FORMS: &str =
    "extra forte salbe spray pulver paste tabletten bolus loesung injektor injektoren";
/// A note may be so many days off the journal's dates and still tell of the same treatment.
pub(super) const SLACK_DAYS: i32 = 3;

/// What the farm's files add to its journal.
#[derive(Debug, Default)]
pub struct Papers {
    /// Whether a file is a journal, even if it has no rows yet.
    pub has_journal: bool,
    /// Why no animal at all is surely free, in German.
    pub doubts: Vec<String>,
    /// The treatments that only they tell of.
    pub hints: Vec<Hint>,
}

/// A passage of one of the farm's files.
pub struct Paper {
    /// The passage.
    pub passage: Passage,
    /// Whether its table's rows are in the journal already.
    pub is_journal: bool,
    /// Whether its file has a journal, which may go on without headings on another sheet.
    pub is_beside_journal: bool,
}

/// A sentence that speaks of an animal and of a drug or a block.
#[derive(Clone, Debug)]
pub struct Hint {
    /// Where it stands.
    pub passage: Passage,
    /// The sentence, unless the caller may not read it.
    pub quote: Option<String>,
    pub(super) whom: Named,
    pub(super) day: Date,
    /// Whether it tells of a birth, which concerns only the milk of the first days.
    pub(super) is_birth: bool,
    /// The last day of its doubt, unless it states a later release.
    pub(super) lapses: Date,
    /// The first free days that it states, indexed by `Produce`.
    pub(super) releases: [Option<Date>; 4],
}

impl Hint {
    /// Whether it still raises a doubt about `produce` on `day`.
    pub(super) fn lasts(&self, produce: Produce, day: Date) -> bool {
        day <= self.lapses || Some(day) < self.releases[produce as usize]
    }
}

/// Reads papers against one journal.
pub struct Reading<'a> {
    pub(super) journal: &'a Journal<'a>,
    /// The words for the drugs in the journal.
    drugs: HashSet<String>,
}

/// What a sentence says.
#[derive(Default)]
struct Assertion {
    drugs: Vec<String>,
    is_block: bool,
    days: Vec<Date>,
    /// Whether it or its paper has a date. If not, it may tell of any time before the upload.
    is_dated: bool,
    /// The periods and releases that it, or what follows it, gives.
    stated: Vec<Stated>,
}

/// What an item of a list says together with the sentence that introduces the list. Each comes with
/// the text that has its dates, and the item's own stand before the other's.
fn with_lead_in(
    (mut item, dating): (Assertion, String),
    (lead_in, lead_dating): (Assertion, String),
) -> (Assertion, String) {
    item.drugs.extend(lead_in.drugs);
    item.is_block |= lead_in.is_block;
    (item, if days_in(&dating).is_empty() { lead_dating } else { dating })
}

impl<'a> Reading<'a> {
    /// A note raises a doubt for so many days, or until a period that it states is over.
    pub(super) const DAYS: i32 = 60;
    /// No period is longer, so an older document raises no doubt.
    pub(super) const LONGEST_DAYS: i32 = MOST_DAYS as i32;

    /// For `journal`, which is held against today.
    pub fn new(journal: &'a Journal<'a>) -> Self {
        let treatments = journal.entries.all.iter().map(|entry| journal.treatment(entry));
        let withholding = treatments.filter(|it| {
            it.entry.last_release().is_none_or(|last| (last - it.entry.day).get_days() > 1)
        });
        let products: HashSet<_> = withholding.filter_map(|it| it.record.text("product")).collect();
        Self { journal, drugs: products.into_iter().flat_map(drug_words).collect() }
    }

    /// A passage can matter only if a word of it has one of these in it.
    pub fn cues(&self) -> impl Iterator<Item = &str> {
        PERIOD_WORDS
            .into_iter()
            .chain(BLOCKS)
            .chain(DRUGS)
            .chain(DELIVERY)
            .chain(DOSES)
            .chain(GAVE_BIRTH)
            .chain(giving::cues())
            .chain(self.drugs.iter().map(String::as_str))
    }

    /// The same for a passage past its `DAYS`, which matters only if it states a period. Common
    /// words are left out, as these are looked for in years of documents.
    pub(super) fn cues_of_periods() -> impl Iterator<Item = &'static str> {
        let slaughter = ["fleisch", "schlacht", "metzg", "frei"];
        PERIOD_WORDS.into_iter().chain(BLOCKS).chain(DRUGS).chain(slaughter)
    }

    /// What `paper` says that the journal does not account for.
    pub fn hints(&self, paper: &Paper) -> Vec<Hint> {
        let Paper { passage, is_journal, is_beside_journal } = paper;
        let (herd, animals) = (self.journal.animals.herd(), self.journal.animals.records());
        let named = |text: &str| {
            let mut named = Phrase::of_sentence(herd, text).on(herd, animals, None);
            // A group counts only if it is a pen, or has "alle" and a day: "Kühe behandeln" is
            // general advice, but "heute alle Kühe behandelt" reports a treatment.
            let has = |listed| words(&plain(text)).iter().any(|word| is_one_of(listed, word));
            let is_dated = !days_in(text).is_empty() || has("heute gestern vorgestern");
            named.groups.retain(|it| {
                it.stranger.is_none()
                    && (it.pen.is_some() || (has("alle allen") && !it.is_part && is_dated))
            });
            Some(named).filter(|named| !named.is_empty())
        };
        let (added, heading) =
            (passage.added_at.date_in_zurich(), passage.heading.as_deref().unwrap_or_default());
        let dated = |text: &str, anchor: Date| -> Vec<Date> {
            days_in(text).into_iter().filter_map(|day| day.nearest(anchor)).collect()
        };
        let own_day = |text| dated(text, added).into_iter().rfind(|day| *day <= added);
        let mut written = own_day(heading)
            .or(passage.about.date.filter(|day| *day <= added))
            .or(own_day(&passage.file_name));
        let mut hints = Vec::new();
        let (mut last_named, mut lead_in) = (None, "");
        for paragraph in passage.text.split("\n\n") {
            let goes_on =
                words(paragraph).first().is_some_and(|it| is_one_of("sie ihre er", &plain(it)));
            last_named = last_named.filter(|_| goes_on).or(named(heading));
            let sentences: Vec<_> = sentences(paragraph).collect();
            // A sentence without an animal or a leading day of its own goes on with the one before.
            let continues = |sentence: &&&str| {
                let start = sentence.split(' ').take(2).collect::<Vec<_>>().join(" ");
                !is_row(sentence)
                    && (start.starts_with(char::is_alphabetic) || days_in(&start).is_empty())
                    && named(sentence).is_none()
            };
            let mut telling = 0..0;
            for (at, &sentence) in sentences.iter().enumerate() {
                let is_row = is_row(sentence);
                if is_row && *is_journal {
                    continue;
                }
                let whom = named(&if is_row { without_figures(sentence) } else { sentence.into() })
                    .or(last_named.clone().filter(|_| !is_row));
                let is_item = !is_row && (sentence.starts_with("- ") || words(sentence).len() < 3);
                let illness = whom.is_some()
                    && (speaks_of_illness(sentence)
                        || (at > 0
                            && speaks_of_illness(sentences[at - 1])
                            && continues(&&sentence)));
                let own = self.assertion(sentence, is_row, illness);
                let introduced = self.assertion(lead_in, false, false).filter(|_| is_item);
                let assertion = own.into_iter().chain(introduced).reduce(with_lead_in);
                let is_bare_row =
                    *is_beside_journal && !is_row && sentence.matches("; ").count() > 2;
                let assertion = assertion
                    .or_else(|| is_bare_row.then(|| (Assertion::default(), sentence.into())));
                lead_in = if sentence.ends_with(':') {
                    sentence
                } else if is_item {
                    lead_in
                } else {
                    ""
                };
                let quote = Some(sentence.trim_start_matches("- ").into());
                let hint = |(whom, day): (Named, Date), is_birth| Hint {
                    passage: passage.clone(),
                    quote: quote.clone(),
                    whom,
                    day,
                    is_birth,
                    lapses: day.saturating_add(Self::DAYS.days()),
                    releases: [None; 4],
                };
                let birth = whom
                    .clone()
                    .filter(|_| (self.journal.on - added).get_days() <= Self::DAYS)
                    .and_then(|whom| self.unknown_birth(whom, sentence, written.unwrap_or(added)));
                hints.extend(birth.map(|it| hint(it, true)));
                if let Some((whom, (mut assertion, dating))) = whom.clone().zip(assertion) {
                    assertion.days = dated(&dating, written.unwrap_or(added));
                    let born = whom.sure.iter().filter_map(|&row| herd.traits[row].born);
                    born.for_each(|born| assertion.days.retain(|day| *day != born));
                    assertion.is_dated = written.is_some() || !assertion.days.is_empty();
                    let (written, days) =
                        (written.unwrap_or(added), assertion.days.iter().copied());
                    // A period counts from each dose that the sentences around it tell of.
                    let mut dose = days.clone().filter(|day| *day <= added).max();
                    if !telling.contains(&at) {
                        telling =
                            at..at + 1 + sentences[at + 1..].iter().take_while(continues).count();
                        dose = dose.or(Some(written));
                    }
                    if let Some(dose) = dose {
                        let telling = sentences[telling.clone()].iter().chain([&lead_in]);
                        assertion.stated =
                            telling.flat_map(|it| Stated::all_in(it, dose)).collect();
                    }
                    let latest = days.max().unwrap_or(written).min(added);
                    let release = |produce| {
                        let own = assertion.stated.iter().filter(|it| it.concerns(produce));
                        own.map(|it| it.release).max()
                    };
                    let lapses = latest.saturating_add(Self::DAYS.days());
                    let releases = Produce::ALL.map(release);
                    let today = self.journal.on;
                    if today <= lapses || releases.iter().any(|it| Some(today) < *it) {
                        let unknown = self.unaccounted(whom, &assertion, written);
                        hints.extend(unknown.map(|it| Hint {
                            lapses,
                            releases,
                            ..hint(it, false)
                        }));
                    }
                } else if sentence.len() < 30 && !is_row {
                    // A diary gives the day on a line of its own.
                    written = own_day(sentence).or(written);
                }
                last_named = whom.filter(|_| !sentence.starts_with("- "));
            }
        }
        hints
    }

    /// What a sentence says of drugs, and the part of it whose dates are about that. With
    /// `illness`, it or the one before speaks of an ailment or a vet.
    fn assertion(
        &self,
        sentence: &str,
        is_row: bool,
        illness: bool,
    ) -> Option<(Assertion, String)> {
        let (mut assertion, mut is_said, mut dating) = (Assertion::default(), false, String::new());
        // A negation ends with its clause.
        let cells: Vec<_> = sentence.split(if is_row { "; " } else { ", " }).collect();
        for cell in cells {
            let text = plain(cell.trim_start_matches("- "));
            let words = words(&text);
            let is_denied =
                is_row && text.split_once(": ").is_some_and(|(_, value)| is_one_of(SAYS_NO, value));
            let mut says = false;
            for (at, word) in words.iter().enumerate().filter(|_| !is_denied) {
                let is_negation = |it: &&str| is_one_of(NEGATIONS, it);
                if words[..at].iter().any(is_negation)
                    && DELIVERY.iter().any(|it| word.contains(it))
                    && !is_row
                {
                    (says, assertion.is_block) = (true, true);
                }
                // The heading "Behandlung:" alone shows no drug, since hoof trimming has it too.
                let is_heading = is_row && *word == "behandlung" && text.contains("behandlung: ");
                if is_heading || words[at.saturating_sub(2)..at].iter().any(is_negation) {
                    continue;
                }
                says |= DOSES.contains(word)
                    && at > 0
                    && words[at - 1].starts_with(char::is_numeric)
                    && !text.contains("/ml");
                let is_block = PERIOD_WORDS.iter().chain(&BLOCKS).any(|part| word.contains(part));
                assertion.drugs.extend(self.drugs.get(*word).cloned());
                assertion.is_block |= is_block;
                says |= is_block
                    || self.drugs.contains(*word)
                    || DRUGS.iter().any(|part| word.contains(part));
            }
            if let Some(dose) = dose_in(cell, illness, |it| self.is_name(it)).filter(|_| !is_denied)
            {
                // A word such as "Penicillin" is a kind of drug, which the journal has by its brand.
                let is_kind = |name: &String| DRUGS.iter().any(|part| name.contains(part));
                assertion.drugs.extend(dose.drug.filter(|name| !is_kind(name)));
                says = true;
            }
            // In a row, take dates only from the cells on the drug and from the row's own date.
            // Others are dates of birth and the like.
            if says
                || !is_row
                || text.split(':').next().is_some_and(|heading| {
                    heading.ends_with("datum") && !heading.starts_with("geb") || heading == "wann"
                })
            {
                dating = format!("{dating} {cell}");
            }
            is_said |= says;
        }
        is_said.then_some((assertion, dating))
    }

    fn is_name(&self, word: &str) -> bool {
        self.journal.animals.named(&ear_tag::compact(word)).next().is_some()
    }

    /// Those of `whom` whose recent calving only `sentence` tells of, and its day.
    fn unknown_birth(
        &self,
        mut whom: Named,
        sentence: &str,
        written: Date,
    ) -> Option<(Named, Date)> {
        let text = plain(sentence);
        let cells = || text.split("; ");
        let told = cells()
            .find(|it| GAVE_BIRTH.iter().any(|word| it.contains(word)) && !is_planned(it))?;
        let dated = [told]
            .into_iter()
            .chain(cells().filter(|it| it.contains("datum: ") && !it.starts_with("geb")));
        // If the note names the day, an earlier recorded calving does not account for it: its eight
        // days would end too soon.
        let (day, earliest) = match dated.flat_map(days_in).next() {
            Some(day) => (day.nearest(written)?, 0),
            None => (told.contains("hat ").then_some(written)?, -SLACK_DAYS),
        };
        let is_then = |calved: &Date| (earliest..=SLACK_DAYS).contains(&(*calved - day).get_days());
        let is_known = |row| self.journal.entries.births.calvings(row).iter().any(is_then);
        whom.sure.retain(|&row| !is_known(row));
        let is_recent = (0..COLOSTRUM_DAYS).contains(&(self.journal.on - day).get_days());
        let whom = Named { sure: whom.sure, ..Named::default() };
        (is_recent && !whom.is_empty()).then_some((whom, day))
    }

    /// Those of `whom` that the journal has no such treatment for, and the day that it was.
    fn unaccounted(
        &self,
        mut whom: Named,
        assertion: &Assertion,
        written: Date,
    ) -> Option<(Named, Date)> {
        let (past, ahead): (Vec<Date>, Vec<Date>) =
            assertion.days.iter().partition(|day| **day <= written);
        let until = assertion.days.iter().copied().max().filter(|_| assertion.is_block);
        let day = past
            .iter()
            .copied()
            .min()
            .filter(|_| !assertion.is_block || past.len() + ahead.len() > 1)
            .unwrap_or(written.min(until.unwrap_or(written)));
        let is_only_planned = past.is_empty()
            && !assertion.is_block
            && ahead.iter().min().is_some_and(|first| *first > self.journal.on);
        if is_only_planned {
            return None;
        }
        let is_unknown = |subject: Subject| !self.accounts_for(&subject, assertion, day, until);
        whom.sure.retain(|&row| is_unknown(Subject::Animal(row)));
        if !whom.maybe.iter().all(|&row| is_unknown(Subject::Animal(row))) {
            whom.maybe.clear();
        }
        whom.groups.retain(|group| is_unknown(Subject::Group(group.clone(), String::new())));
        (!whom.is_empty()).then_some((whom, day))
    }

    fn accounts_for(
        &self,
        subject: &Subject,
        assertion: &Assertion,
        day: Date,
        until: Option<Date>,
    ) -> bool {
        let (journal, slack) = (self.journal, SLACK_DAYS.days());
        let own = match subject {
            Subject::Animal(row) => {
                journal.entries.by_animal.get(row).map_or(&[][..], Vec::as_slice)
            }
            Subject::Group(..) => &[],
        };
        // A group's treatment, such as worming all cows, does not account for a note that only says
        // that one animal was treated.
        let is_vague = matches!(subject, Subject::Animal(_))
            && assertion.drugs.is_empty()
            && !assertion.is_block
            && assertion.days.is_empty();
        let entries = own
            .iter()
            .chain(journal.recent.iter().filter(|_| !is_vague))
            .map(|&at| &journal.entries.all[at]);
        let is_then = |entry: &&Entry| {
            // A note on a block, or an undated one, may be from any day up to the release. Any
            // other must be from the days of the doses.
            let end = if assertion.is_block || !assertion.is_dated {
                entry.last_release().unwrap_or(entry.day)
            } else {
                entry.day.saturating_add(slack)
            };
            (entry.first_dose.unwrap_or(entry.day).saturating_sub(slack)
                ..=end.max(entry.day.saturating_add(slack)))
                .contains(&day)
        };
        // An agent's treatment accounts for a note only if all its periods were still running when
        // it was written. Otherwise an agent could free an animal by recording one.
        let is_vouched_for = |entry: &&Entry| {
            let record = journal.treatment(entry).record;
            let terms = entry.terms.iter().flatten().chain(&entry.unassigned);
            let mut releases = terms.filter_map(|it| entry.release_by(*it));
            let written = record.updated_at.date_in_zurich();
            !record.is_only_by_agents() || releases.all(|it| entry.withholds_until(it, written))
        };
        let hers: Vec<_> = entries
            .filter(is_then)
            .filter(is_vouched_for)
            .filter(|it| journal.fit(&it.whom, it.day, subject) == Fit::Yes)
            .collect();
        let has_drug = |drug: &String| {
            hers.iter()
                .filter_map(|entry| journal.treatment(entry).record.text("product"))
                .any(|product| words(&plain(product)).contains(&drug.as_str()))
        };
        // The day on which a note ends a block must match one of the journal's releases, or lie
        // before them all. One between those of milk and meat may be a longer block on milk.
        let is_release = |until: Date| {
            let terms = hers.iter().flat_map(|entry| {
                Produce::ALL
                    .into_iter()
                    .flat_map(|it| entry.terms(it))
                    .filter_map(|term| entry.release_by(term))
            });
            let releases: Vec<_> = terms.collect();
            releases.iter().any(|release| (0..=1).contains(&(*release - until).get_days()))
                || releases.iter().all(|release| until < *release)
        };
        // While a note's period runs, a shorter one in the journal does not account for it.
        let is_covered = |stated: &Stated| {
            let covers = |entry: &Entry, produce| {
                let own = stated.days.map(|days| entry.day.saturating_add((days + 1).days()));
                let least = own.or(stated.release.yesterday().ok());
                (produce == Produce::Milk && entry.is_dry_off)
                    || entry.terms(produce).any(|term| entry.release_by(term) >= least)
            };
            let mut produce =
                Produce::ALL.into_iter().filter(|it| stated.produce.is_none_or(|own| own == *it));
            stated.release <= journal.on
                || produce.any(|produce| hers.iter().any(|entry| covers(entry, produce)))
        };
        !hers.is_empty()
            && assertion.drugs.iter().all(has_drug)
            && until.is_none_or(is_release)
            && assertion.stated.iter().all(is_covered)
    }
}

fn is_row(sentence: &str) -> bool {
    sentence.starts_with("- ") && sentence.contains("; ")
}

/// A row without its short figures, unless their heading names an animal. Otherwise "Eier: 4651"
/// would name the cow with that number.
fn without_figures(row: &str) -> String {
    let is_figure = |cell: &&str| {
        cell.rsplit_once(": ").is_some_and(|(heading, value)| {
            let names_animal = words(&plain(heading)).iter().any(|word| {
                word.ends_with("nr")
                    || word.ends_with("nummer")
                    || word.ends_with("marke")
                    || is_one_of("om tvd tier", word)
                    || ClassWord::of(&fold(word)).is_some()
            });
            value.len() < 8 && !value.contains(char::is_alphabetic) && !names_animal
        })
    };
    row.split("; ").filter(|cell| !is_figure(cell)).collect::<Vec<_>>().join("; ")
}

fn drug_words(product: &str) -> Vec<String> {
    let product = plain(product);
    let is_name = |word: &&str| {
        word.len() >= SHORTEST_DRUG
            && word.chars().all(char::is_alphabetic)
            && !is_one_of(FORMS, word)
    };
    // Take only the first name of each product: later words give its form or how it was given.
    product
        .split(['+', ',', '/', '&'])
        .flat_map(|it| it.split(" und "))
        .filter_map(|part| words(part).into_iter().find(is_name))
        .map(String::from)
        .collect()
}
