//! Verdicts in German: the status first, then how its date was worked out, then any doubt.

use jiff::civil::Date;
use senn_core::agent::{Release, ReleaseStatus, Verdict as Told};
use senn_core::text::shorten;
use senn_core::withdrawal::Produce;

use super::entries::Place;
use super::journal::{Journal, Subject};
use super::listing::Standing;
use super::papers::Hint;
use super::verdict::{Block, COLOSTRUM_DAYS, Doubt, Flaw, Sum, Treatment, Verdict};
use crate::german::animal_name;
use crate::links::Group;
use crate::links::classes::Stage;
use crate::{Record, ear_tag};
use senn_german::calendar::day;

/// The most doubts that one sentence names.
const DOUBTS_NAMED: usize = 3;
const QUOTED_CHARS: usize = 120;

impl Journal<'_> {
    /// The sentence that says how fresh the journal is. Every release is told with it.
    pub fn freshness(&self) -> String {
        match self.work.imported_at().map(|time| time.date_in_zurich()) {
            Some(date) => format!("Das Journal wurde zuletzt am {} importiert.", day(date)),
            None => "Es wurde noch kein Journal importiert.".into(),
        }
    }

    /// What `subject` is called, with an animal's ear tag.
    pub fn name(&self, subject: &Subject) -> String {
        match subject {
            Subject::Animal(row) => {
                let animal = &self.animals.records()[*row];
                let tag = ear_tag::compact(animal.text("ear_tag").unwrap_or_default());
                // One without a name is called by her number.
                let number = animal
                    .text("number")
                    .or(ear_tag::short_number(&tag))
                    .filter(|_| animal.get("name").is_none());
                line(&number.map_or_else(
                    || animal_name(animal),
                    |number| format!("Nr. {number} ({})", animal.title()),
                ))
            }
            Subject::Group(_, name) => line(name),
        }
    }

    /// The same, without the tag if no other animal has her name.
    pub fn short_name(&self, subject: &Subject) -> String {
        let name = self.animal(subject).and_then(|animal| animal.text("name"));
        let is_unique = |name: &&str| {
            self.animals.named(&ear_tag::compact(name)).filter(|it| it.is_present()).count() < 2
        };
        name.filter(is_unique).map_or_else(|| self.name(subject), line)
    }

    /// The whole verdict on `subject`, to be passed on unchanged.
    pub fn sentence(&self, subject: &Subject, verdict: &Verdict) -> String {
        let name = match subject {
            Subject::Animal(_) => self.name(subject),
            Subject::Group(..) => format!("«{}»", self.name(subject)),
        };
        format!("{} von {name}: {}", verdict.produce.label(), verdict.told())
    }

    /// `standing` as the API shows it.
    pub fn to_release(&self, standing: &Standing) -> Release {
        let told = |verdict: &Verdict| Told {
            product: verdict.produce,
            status: verdict.status(),
            free_from: verdict.free_from(),
            certain: verdict.is_certain(),
            text: self.sentence(&standing.subject, verdict),
            treatments: verdict.treatments().iter().map(|record| record.id).collect(),
        };
        Release {
            animal: self.name(&standing.subject),
            animal_id: self.animal(&standing.subject).map(|animal| animal.id),
            members: self.members(&standing.subject),
            verdicts: standing.verdicts.iter().map(told).collect(),
        }
    }
}

impl<'a> Verdict<'a> {
    /// The work items that its sentence names.
    pub fn treatments(&self) -> Vec<&'a Record> {
        let is_free = self.status() == ReleaseStatus::Free;
        let block = self.blocks.first().or(self.ended[0].as_ref().filter(|_| is_free));
        let doubts = self.named_doubts().filter_map(|doubt| match doubt {
            Doubt::Row(treatment, _) => Some(*treatment),
            _ => None,
        });
        let all = block.and_then(|block| block.treatment).into_iter().chain(doubts);
        let mut records: Vec<_> =
            all.filter(|it| matches!(it.entry.place, Place::Row(_))).map(|it| it.record).collect();
        records.dedup_by_key(|record| record.id);
        records
    }

    /// The notes that it names.
    pub fn hints(&self) -> impl Iterator<Item = &'a Hint> {
        self.named_doubts().filter_map(|doubt| match doubt {
            Doubt::Note(hint) => Some(*hint),
            _ => None,
        })
    }

    /// Whether it adds nothing to `other`. The verdict on organs usually repeats that on meat.
    pub fn repeats(&self, other: &Self) -> bool {
        (self.status(), self.is_certain()) == (other.status(), other.is_certain())
            && (self.blocks.is_empty() || self.free_from() == other.free_from())
    }

    fn named_doubts(&self) -> impl Iterator<Item = &Doubt<'a>> {
        self.doubts.iter().take(DOUBTS_NAMED)
    }

    fn told(&self) -> String {
        let mut reasons: Vec<_> = self.named_doubts().map(|doubt| self.doubt(doubt)).collect();
        if self.doubts.len() > DOUBTS_NAMED {
            reasons.push("es gibt weitere unklare Einträge".into());
        }
        let reasons = reasons.join("; ");
        let mention = self
            .mention
            .map(|old| format!(" Älterer Eintrag: {}.", self.doubt(&old)))
            .unwrap_or_default();
        match (self.status(), self.blocks.first(), self.ended) {
            (_, Some(block), _) if self.is_certain() => {
                format!("{} {}.", blocked(block, true), ground(block))
            }
            (_, Some(block), _) => format!(
                "{} {}. Danach ist die Freigabe nicht sicher: {reasons}.",
                blocked(block, false),
                ground(block)
            ),
            (ReleaseStatus::Free, _, [Some(treated), calved]) => {
                let since = self.free_from().map(day).unwrap_or_default();
                let calved = calved
                    .filter(|it| it.release > treated.release)
                    .map(|it| format!(" {}.", ground(&it)));
                format!(
                    "frei seit {since}.{} {}.{mention}",
                    calved.unwrap_or_default(),
                    ground(&treated)
                )
            }
            (ReleaseStatus::Uncertain, ..) => format!("nicht sicher. {reasons}."),
            _ => format!("keine laufende Absetzfrist erfasst.{mention}"),
        }
    }

    fn doubt(&self, doubt: &Doubt) -> String {
        let (treatment, flaw) = match doubt {
            Doubt::Row(treatment, flaw) => (treatment, flaw),
            Doubt::Farm(reason) => return (*reason).into(),
            Doubt::Note(Hint { quote: Some(quote), passage, .. }) => {
                return format!(
                    "«{}» steht in {}, aber nicht im Journal",
                    line(quote),
                    line(&passage.file_name)
                );
            }
            Doubt::Note(_) => {
                return "Ein Dokument, das dieses Token nicht lesen darf, spricht von einer Behandlung, \
                        die nicht im Journal steht".into();
            }
        };
        let produce =
            if self.produce == Produce::Organs { Produce::Meat } else { self.produce }.label();
        let reason = match flaw {
            Flaw::NoPeriod => format!("hat keine Absetzfrist und kein Freigabedatum für {produce}"),
            Flaw::UnassignedPeriod => {
                "hat eine Absetzfrist, sagt aber nicht, ob für Milch oder Fleisch".into()
            }
            Flaw::UnreadablePeriod => {
                format!("hat für {produce} eine Absetzfrist, die sich nicht lesen lässt")
            }
            Flaw::NoDate => "hat kein lesbares Datum der letzten Anwendung".into(),
            Flaw::ReleaseBeforeDose => {
                "hat ein Datum vor der letzten Anwendung, das danach liegen müsste".into()
            }
            Flaw::LaterDay(later) => {
                format!("nennt in einer Bemerkung den {}, nach der letzten Gabe", day(*later))
            }
            Flaw::Open => "ist noch nicht abgeschlossen".into(),
            Flaw::NoCalving => {
                "sperrt über das Abkalben hinaus, und die Abkalbung oder die Frist fehlt".into()
            }
            Flaw::UnclearAnimal(release) => {
                let until = release
                    .map(|it| format!(", und sperrt bis {}", day(eve(it))))
                    .unwrap_or_default();
                match treatment.record.text("animal") {
                    Some(text) => format!(
                        "nennt «{}», was sich nicht sicher zuordnen lässt{until}",
                        line(text)
                    ),
                    None => format!("nennt kein Tier{until}"),
                }
            }
        };
        format!("{} {reason}", row_name(treatment, true))
    }
}

fn blocked(block: &Block, is_certain: bool) -> String {
    match block.release {
        Some(release) if is_certain => {
            format!("gesperrt bis {}, frei ab {}.", day(eve(release)), day(release))
        }
        Some(release) => format!("gesperrt bis mindestens {}.", day(eve(release))),
        None => "gesperrt, sie steht trocken.".into(),
    }
}

fn ground(block: &Block) -> String {
    let release = block.release.map(day).unwrap_or_default();
    let days = |count: i32| format!("{count} {}", if count == 1 { "Tag" } else { "Tage" });
    let sum = match block.sum {
        Sum::Dose(count) => {
            let dose = block.treatment.map(|it| day(it.entry.day)).unwrap_or_default();
            format!("letzte Gabe {dose} + {} + 1 = {release}", days(count))
        }
        Sum::Given => format!("Freigabe laut Journal am {release}"),
        Sum::Calving(calved, count) => {
            format!("Abkalbung {} + {} + 1 = {release}", day(calved), days(count))
        }
        Sum::Colostrum(calved) => format!(
            "Sie hat am {} gekalbt; Milch der ersten acht Tage darf nicht abgeliefert werden",
            day(calved)
        ),
        Sum::Dry(since, count) => {
            let since = since.map(|since| format!(" seit {}", day(since))).unwrap_or_default();
            format!(
                "Trocken{since}; Milch erst {} nach dem Abkalben",
                days(count.unwrap_or_default().max(COLOSTRUM_DAYS))
            )
        }
    };
    match block.treatment {
        Some(treatment) => format!(
            "{}: {sum}",
            row_name(&treatment, !matches!(block.sum, Sum::Dose(_) | Sum::Dry(..)))
        ),
        None => sum,
    }
}

fn row_name(treatment: &Treatment, with_day: bool) -> String {
    let Treatment { entry, record } = treatment;
    let product = record.text("product").map(|product| format!(" mit {}", line(product)));
    let date = record.day().filter(|_| with_day).map(|date| format!(" vom {}", day(date)));
    let group = record.text("animal").filter(|_| !with_day && !entry.whom.groups.is_empty());
    let note = match entry.place {
        Place::Hold(_) => Some(" (so nicht mehr im Journal, gilt bis zur Bestätigung)".into()),
        Place::Row(_) => group.map(|group| format!(" für {}", line(group))),
    };
    let [product, date, note] = [product, date, note].map(Option::unwrap_or_default);
    format!("«{}»{product}{date}{note}", line(record.title()))
}

fn eve(release: Date) -> Date {
    release.yesterday().unwrap_or(release)
}

/// A user's text, short and on one line.
fn line(text: &str) -> String {
    shorten(text, QUOTED_CHARS).replace(char::is_control, " ")
}

impl Group {
    /// A name such as "Bucht 4" or "Kälber", for when the journal's own wording is not at hand.
    pub(crate) fn name(&self) -> String {
        if let Some((initial, number)) = self.pen.as_ref().and_then(|pen| pen.split_at_checked(1)) {
            let word = ["Bucht", "Stall", "Gruppe", "Abteil", "Iglu", "Herde"]
                .into_iter()
                .find(|it| it.to_lowercase().starts_with(initial));
            return format!("{} {}", word.unwrap_or("Gruppe"), number.to_uppercase());
        }
        let kind = match (self.class.species, self.class.stage) {
            (Some("cattle"), Some(Stage::Mother)) => "Kühe",
            (Some("cattle"), Some(Stage::Suckling)) => "Kälber",
            (Some("cattle"), Some(Stage::Sire | Stage::Gelding)) => "Stiere und Ochsen",
            (Some("cattle"), Some(_)) => "Rinder",
            (Some("cattle"), None) => "Rindvieh",
            (Some("sheep"), Some(Stage::Mother)) => "Auen",
            (Some("sheep"), Some(Stage::Suckling)) => "Lämmer",
            (Some("sheep"), _) => "Schafe",
            (Some("goat"), Some(Stage::Suckling)) => "Gitzi",
            (Some("goat"), _) => "Ziegen",
            (Some("pig"), Some(Stage::Mother)) => "Sauen",
            (Some("pig"), Some(Stage::Suckling)) => "Ferkel",
            (Some("pig"), _) => "Schweine",
            (Some("poultry"), _) => "Geflügel",
            (Some("equid"), _) => "Pferde",
            _ => "Tiere",
        };
        kind.into()
    }
}
