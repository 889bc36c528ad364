//! What a sentence tells by its small words: amounts, times, rules and references.

use std::collections::HashMap;
use std::sync::LazyLock;

use senn_german::{fold, split_words};
use senn_tables::values::days_in_text::days_in;

/// A sort of word.
#[derive(Clone, Copy)]
pub(super) enum Cue {
    Number,
    One,
    Ordinal,
    /// What makes a number of `ein`: `höchstens ein`.
    BeforeOne,
    /// A word after which a number is a label and no amount: `Art. 5`, `Parzelle 12`.
    Label,
    Month,
    Moment,
    Duration,
    Frequency,
    Money,
    Measure,
    Length,
    Weight,
    Volume,
    Area,
    Share,
    Temperature,
    /// A smallest or largest amount, or a time limit.
    Bound,
    /// A word that marks a deadline: `bis`, `zahlbar`.
    Until,
    Permission,
    Duty,
    Negation,
    /// An authority, such as `Bundesrat`, to which an act often leaves the actual rule.
    Government,
    Law,
    Past,
    QuestionWord,
    Defines,
    Reference,
}

/// Words are folded, and so have no umlauts.
const CUES: [(Cue, &str); 28] = [
    (
        Cue::Number,
        "null zwei drei vier funf sechs sieben acht neun zehn elf zwolf hundert tausend hunderte \
         tausende million millionen milliarde milliarden dutzend halfte halb halbe halben drittel \
         viertel doppelt doppelte beide beiden anderthalb eineinhalb zweier dreier",
    ),
    (Cue::One, "ein eine einen einem einer eines"),
    (Cue::Ordinal, "erste ersten zweite zweiten dritte dritten vierte vierten"),
    (Cue::BeforeOne, "mindestens hochstens maximal nur als wenigstens je genau"),
    (
        Cue::Label,
        "art artikel artikeln abs absatz absatze absatzen anhang ziffer ziffern ziff tabelle \
         kategorie sr as parzelle nr",
    ),
    (
        Cue::Month,
        "januar februar marz april mai juni juli august september oktober november dezember",
    ),
    (
        Cue::Moment,
        "montag dienstag mittwoch donnerstag freitag samstag sonntag fruhling fruhjahr sommer \
         herbst winter morgen mittag abend nacht nachts uhr heute gestern ostern weihnachten \
         jahrhundert jahrhunderts sofort unverzuglich umgehend sobald bevor nachdem vor nach \
         wahrend seit bis wenn falls sofern bei beim erst ende anfang",
    ),
    (Cue::Duration, "alter doppelt sofort unverzuglich umgehend bis solange min h std"),
    (
        Cue::Frequency,
        "taglich wochentlich monatlich jahrlich halbjahrlich vierteljahrlich stundlich regelmassig \
         jederzeit immer nie oft selten meist meistens manchmal gelegentlich standig dauernd \
         laufend periodisch jede jeden jedem jeder jedes alle bedarf morgens abends x",
    ),
    (Cue::Money, "franken fr chf rappen rp euro dollar pfund gratis kostenlos"),
    (
        Cue::Measure,
        "l liter litern ml mg g gramm kg kilo kilogramm tonnen grad c prozent uhr m2 quadratmeter \
         aren ha hektaren",
    ),
    (
        Cue::Length,
        "mm cm m km meter metern zentimeter zentimetern millimeter millimetern kilometer \
         kilometern meilen fuss",
    ),
    (Cue::Weight, "mg g gramm kg kilo kilogramm dt t tonne tonnen pfund"),
    (
        Cue::Volume,
        "ml cl dl l lt hl kubik liter litern milliliter deziliter hektoliter m3 kubikmeter kubikmetern",
    ),
    (
        Cue::Area,
        "m2 cm2 km2 quadratmeter quadratmetern quadratkilometer are aren ha hektar hektare hektaren",
    ),
    (Cue::Share, "prozent halfte drittel dritteln viertel vierteln funftel zehntel"),
    (Cue::Temperature, "grad celsius"),
    (
        Cue::Bound,
        "mindestens minimal minimale minimalen wenigstens fruhestens hochstens maximal maximale maximalen \
         spatestens innert innerhalb",
    ),
    (
        Cue::Until,
        "bis vor vorher bevor voraus per ende endet fallig ablauf zahlbar gultig letztmals",
    ),
    (Cue::Permission, "darf durfen erlaubt verboten untersagt zulassig"),
    (Cue::Duty, "muss mussen brauche brauchen braucht"),
    (Cue::Negation, "nicht kein keine keinen keinem keiner ohne verboten"),
    (Cue::Government, "bundesrat bundesamt departement blw blv bafu edi wbf uvek"),
    (
        Cue::QuestionWord,
        "wer wem wen was wann wo wohin woher womit wofur wozu wie wieviel wieviele warum weshalb \
         wieso welche welcher welches welchem welchen",
    ),
    (Cue::Law, "gesetz gesetzlich vorschrift vorgeschrieben pflicht verordnung man brauchts"),
    (Cue::Past, "war waren wurde wurden hatte hatten gab gabs ging gingen kam kamen"),
    (Cue::Defines, "ist gilt gelten entspricht bezeichnet"),
    (Cue::Reference, "artikel artikeln absatz absatzen anhang ziff"),
];
/// A definition names its word and comes to its verb within so many words.
const WORDS_TO_VERB: usize = 3;
const NUMBER_ENDINGS: [&str; 9] =
    ["fache", "fachen", "zehn", "zwanzig", "dreissig", "erzig", "fzig", "hundert", "tausend"];
const TOTALS: [&str; 9] = [
    "total",
    "auszahl",
    "auszuzahl",
    "ausbezahl",
    "netto",
    "guthaben",
    "gunsten",
    "uberweis",
    "uberwies",
];
const TIME_UNITS: [&str; 9] =
    ["sekunde", "minute", "stunde", "tag", "woche", "monat", "jahr", "jahrzehnt", "jahrhundert"];

/// For each listed word, a bit for each of its cues.
static CUES_BY_WORD: LazyLock<HashMap<&str, u32>> = LazyLock::new(|| {
    let mut cues = HashMap::new();
    for (cue, words) in CUES {
        words.split(' ').for_each(|word| *cues.entry(word).or_default() |= 1 << cue as u32);
    }
    cues
});

/// A folded word.
pub(super) struct Word {
    pub text: String,
    cues: u32,
    /// Whether it stands where a paragraph has its number.
    opens_text: bool,
}

impl Word {
    pub fn is(&self, cue: Cue) -> bool {
        self.cues & (1 << cue as u32) != 0
    }

    /// `Tage`, `Arbeitstagen`, `Altersjahr`
    pub fn is_time_unit(&self) -> bool {
        let stems = ["", "e", "en", "n", "es", "s"].map(|ending| self.text.strip_suffix(ending));
        (stems.into_iter().flatten()).any(|stem| TIME_UNITS.iter().any(|unit| stem.ends_with(unit)))
    }

    fn is_unit(&self) -> bool {
        self.is(Cue::Measure) || self.is(Cue::Length) || self.is_time_unit()
    }

    fn is_digits(&self) -> bool {
        self.text.starts_with(|first: char| first.is_ascii_digit())
    }
}

/// Some sentences that are read together.
pub(super) struct Wording<'a> {
    pub texts: Vec<&'a str>,
    pub words: Vec<Word>,
}

impl<'a> Wording<'a> {
    pub fn of(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let texts: Vec<&str> = texts.into_iter().collect();
        let word = |(at, word)| {
            let text = fold(word);
            // People write `3ml` as well as `3 ml`.
            let letters = text.trim_start_matches(|it: char| it.is_ascii_digit() || it == '.');
            let cues = CUES_BY_WORD.get(letters).copied().unwrap_or_default();
            Word { text, cues, opens_text: at == 0 }
        };
        let words = texts.iter().flat_map(|text| split_words(text).enumerate()).map(word).collect();
        Self { texts, words }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.words.iter().any(|word| word.is(cue))
    }

    pub fn has_sign(&self, signs: &[&str]) -> bool {
        self.texts.iter().any(|text| signs.iter().any(|sign| text.contains(sign)))
    }

    /// `Was ist eine Hauptkultur?`, `Was gilt als Kunstwiese?`
    pub fn asks_for_definition(&self) -> bool {
        let texts: Vec<&str> = self.words.iter().map(|word| &*word.text).collect();
        matches!(
            texts[..],
            ["was", "ist" | "sind", _]
                | ["was", "ist" | "sind", _, _]
                | ["was", "bedeutet" | "versteht" | "heisst", ..]
                | ["was", "gilt" | "zahlt", "als", ..]
        )
    }

    /// `Als Hauptkultur gilt …`, `Ein Normalstoss entspricht …`
    pub fn is_definition(&self) -> bool {
        let mut words = self.words.iter().filter(|word| !word.is_digits());
        let opens = words.next().is_some_and(|first| first.text == "als" || first.is(Cue::One));
        opens && words.take(WORDS_TO_VERB).any(|word| word.is(Cue::Defines))
    }

    pub fn has_day(&self) -> bool {
        self.has(Cue::Month)
            || self.words.iter().any(|word| {
                word.text == "uhr" || senn_german::calendar::weekday(&word.text).is_some()
            })
            || self.texts.iter().any(|text| !days_in(text).is_empty())
    }

    /// Whether it has a word such as "Total", "Guthaben" or "ausbezahlt".
    pub fn has_total(&self) -> bool {
        self.words.iter().any(|word| {
            TOTALS.iter().any(|it| word.text.contains(it)) && !word.text.starts_with("zwischen")
        })
    }

    /// `Woche 12`, `KW 3`, `am 15.`
    pub fn has_numbered_time(&self) -> bool {
        let is_time =
            |word: &Word| word.is_time_unit() || matches!(&*word.text, "kw" | "am" | "zum");
        self.words.windows(2).any(|pair| is_time(&pair[0]) && pair[1].is_digits())
    }

    /// `1943`, `1960er`, `6.15`
    pub fn has_year_or_hour(&self) -> bool {
        let is_one = |text: &str| {
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            (digits == 4 && text.starts_with(['1', '2']))
                || (digits < 3 && text.contains(['.', ':']))
        };
        (0..self.words.len()).any(|at| {
            self.words[at].is_digits() && self.is_number(at) && is_one(&self.words[at].text)
        })
    }

    /// "Zweimal" is a number, but no amount.
    fn is_amount(&self, at: usize) -> bool {
        self.is_number(at) && !self.words[at].text.ends_with("mal")
    }

    pub fn has_amount(&self) -> bool {
        (0..self.words.len()).any(|at| self.is_amount(at))
    }

    pub fn has_number(&self) -> bool {
        (0..self.words.len()).any(|at| self.is_number(at))
    }

    /// Whether it has a number of things, rather than of days or of francs.
    pub fn has_count(&self) -> bool {
        let is_unit = |next: &Word| next.is_unit() || next.is(Cue::Month) || next.is(Cue::Money);
        (0..self.words.len())
            .any(|at| self.is_amount(at) && !self.words.get(at + 1).is_some_and(is_unit))
    }

    pub fn has_duration(&self) -> bool {
        let counts = |at: usize| {
            self.words[at].is(Cue::One) || self.words[at].is(Cue::Ordinal) || self.is_amount(at)
        };
        self.words.iter().enumerate().any(|(at, word)| {
            (word.is_time_unit() && (at.saturating_sub(2)..at).any(counts))
                || ["jahrige", "monatige", "wochige", "tagige"]
                    .iter()
                    .any(|it| word.text.contains(it))
        })
    }

    /// Whether it has a number of millilitres or milligrams.
    pub fn has_dose(&self) -> bool {
        self.words.iter().enumerate().any(|(at, word)| {
            (word.text.ends_with("ml") || word.text.ends_with("mg"))
                && (word.is_digits() || (at > 0 && self.is_number(at - 1)))
        })
    }

    pub fn has_frequency(&self) -> bool {
        self.words.iter().any(|word| {
            let is_times = word.text.ends_with("mal")
                && !["maximal", "minimal", "normal", "optimal"].contains(&&*word.text);
            word.is(Cue::Frequency) || is_times || (word.is_digits() && word.text.ends_with('x'))
        })
    }

    /// Whether the word is an amount. The number of a paragraph, or a reference to one, is none.
    fn is_number(&self, at: usize) -> bool {
        let word = &self.words[at];
        let follows = |cue| at > 0 && self.words[at - 1].is(cue);
        if word.is_digits() {
            let numbers_paragraph = word.opens_text
                && word.text.len() == 1
                && self.words.len() > 4
                && !self.words.get(at + 1).is_some_and(Word::is_unit);
            return !follows(Cue::Label) && !numbers_paragraph && !self.dates_an_act(at);
        }
        let times = word.text.strip_suffix("mal").and_then(|it| CUES_BY_WORD.get(it));
        word.is(Cue::Number)
            || times
                .is_some_and(|cues| cues & (1 << Cue::Number as u32 | 1 << Cue::One as u32) != 0)
            || (word.is(Cue::One) && follows(Cue::BeforeOne))
            || (!word.text.starts_with("einfach")
                && NUMBER_ENDINGS.iter().any(|ending| word.text.ends_with(ending)))
    }

    /// Whether the word is the day or the year of `vom 23. April 2008`.
    fn dates_an_act(&self, at: usize) -> bool {
        let starts = [1, 3].into_iter().filter_map(|back| at.checked_sub(back));
        starts
            .filter_map(|start| self.words.get(start..start + 4))
            .any(|words| words[0].text == "vom" && words[2].is(Cue::Month) && words[3].is_digits())
    }
}
