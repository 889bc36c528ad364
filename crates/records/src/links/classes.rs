//! The words for kinds of animals, and what each says of species and age.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use senn_german::fold;
use senn_german::words;

/// What a word says of an animal besides its species.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Stage {
    /// A female that has given birth.
    Mother,
    /// A grown female that has not.
    Maiden,
    /// "Rind": in Switzerland a heifer, and elsewhere any cattle.
    MaidenOrAny,
    /// Not yet a mother or a sire.
    Young,
    /// In its first months.
    Suckling,
    /// A grown male.
    Sire,
    /// A castrated one.
    Gelding,
}

/// A kind of animal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Class {
    /// A choice of the animals' field `species`.
    pub species: Option<&'static str>,
    /// None for all of the species.
    pub stage: Option<Stage>,
}

/// A word in a text that names a class.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ClassWord {
    /// The class.
    pub class: Class,
    /// Whether it means several.
    pub is_plural: bool,
    /// What stands before it in a compound, as "Weide" does in "Weidelamm".
    pub qualifier: String,
}

/// Species, stage, singulars and plurals, in their common spelling. A form with `-` also matches at
/// the end of a compound: "-kuh" in "Milchkuh". The others would match too many words by chance.
const WORDS: [(&str, Option<Stage>, &str, &str); 21] = [
    (
        "cattle",
        Some(Stage::Mother),
        "-kuh chu chuh vache mucca vacca",
        "-kuhe -kuhen -chuhe chuh vaches mucche vacche",
    ),
    (
        "cattle",
        Some(Stage::Maiden),
        "farse genisse manza",
        "-gusti -guschti gustis farsen genisses manze",
    ),
    ("cattle", Some(Stage::MaidenOrAny), "-rind", "-rinder -rindern rindli"),
    ("cattle", Some(Stage::Young), "", "jungvieh jungveh aufzucht nachzucht"),
    (
        "cattle",
        Some(Stage::Suckling),
        "-kalb chalb kalbli chalbli tranker veau vitello",
        "-kalber -kalbern chalber veaux vitelli",
    ),
    (
        "cattle",
        Some(Stage::Sire),
        "stier zuchtstier -muni bulle",
        "stiere stieren -munis munene bullen",
    ),
    ("cattle", Some(Stage::Gelding), "-ochse ochs", "-ochsen"),
    ("cattle", None, "", "rindvieh rindveh milchvieh bovins bovini"),
    (
        "sheep",
        Some(Stage::Mother),
        "aue mutterschaf",
        "auen mutterschafe mutterschafen brebis pecore",
    ),
    (
        "sheep",
        Some(Stage::Suckling),
        "-lamm lammli agneau agnello",
        "-lammer -lammern agneaux agnelli",
    ),
    ("sheep", Some(Stage::Sire), "widder schafbock", ""),
    ("sheep", None, "-schaf", "-schafe -schafen moutons"),
    ("goat", Some(Stage::Suckling), "zicklein", "gitzi gitzis"),
    ("goat", None, "-ziege -geiss chevre capra", "-ziegen -geissen geisse chevres capre"),
    (
        "pig",
        Some(Stage::Mother),
        "muttersau zuchtsau galtsau more moore",
        "muttersauen zuchtsauen galtsauen sauen saue moren mooren truies scrofe",
    ),
    ("pig", Some(Stage::Suckling), "", "-ferkel -ferkeln fahrli"),
    (
        "pig",
        None,
        "-schwein sau mastsau eber",
        "-schweine -schweinen soi soili sauli jager porcs cochons maiali",
    ),
    (
        "poultry",
        None,
        "-huhn -henne",
        "-huhner -huhnern -hennen geflugel poulets kuken poules galline",
    ),
    ("equid", None, "-pferd pony esel stute fohlen", "-pferde -pferden ponys"),
    ("", Some(Stage::Sire), "bock", "bocke"),
    ("", None, "tier animal animale", "tiere tieren vieh veh herde bestand animaux animali"),
];

/// A form in [`WORDS`], its class, and whether it is a plural.
type Form = (&'static str, Class, bool);

/// By their last letter, as each word of each note is looked up.
static FORMS: LazyLock<BTreeMap<u8, Vec<Form>>> = LazyLock::new(|| {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (species, stage, singulars, plurals) in WORDS {
        let class = Class { species: Some(species).filter(|it| !it.is_empty()), stage };
        for (forms, is_plural) in [(singulars, false), (plurals, true)] {
            for form in forms.split(' ') {
                let Some(last) = form.bytes().last() else { continue };
                all.entry(last).or_default().push((form, class, is_plural));
            }
        }
    }
    all
});

impl ClassWord {
    /// What a word in its common spelling names.
    pub fn of(word: &str) -> Option<Self> {
        // "Mutterkuhherde" and "Schafbestand" are about their first part.
        let herd = ["herde", "bestand", "stall"].iter().find_map(|it| word.strip_suffix(it));
        if let Some(first) = herd.filter(|first| first.len() > 2).and_then(Self::of) {
            let class = Class { stage: None, ..first.class };
            return Some(Self { class, is_plural: true, ..first });
        }
        let mut found = None;
        for &(form, class, is_plural) in FORMS.get(&word.bytes().last()?)? {
            match word.strip_suffix(form.trim_start_matches('-')) {
                Some("") => return Some(Self { class, is_plural, qualifier: String::new() }),
                Some(first) if form.starts_with('-') && first.len() > 2 => {
                    found = Some(Self { class, is_plural, qualifier: first.into() });
                }
                _ => {}
            }
        }
        found
    }

    /// Those that `text` has.
    pub fn all_in(text: &str) -> Vec<Self> {
        words(text).into_iter().filter_map(|word| Self::of(&fold(word))).collect()
    }

    /// Whether the word says that the animal is milked, or that it is not.
    pub fn is_milked(&self) -> Option<bool> {
        let is = |kinds: &[&str]| kinds.iter().any(|kind| self.qualifier.starts_with(kind));
        let is_for_meat = is(&["mutter", "amme", "mast", "fleisch"]);
        (is_for_meat || is(&["milch"])).then_some(!is_for_meat)
    }
}

impl Class {
    /// The `category` of cattle of this class.
    pub fn category(self) -> Option<&'static str> {
        match self.stage.filter(|_| self.species == Some("cattle"))? {
            Stage::Mother => Some("cow"),
            Stage::Maiden | Stage::MaidenOrAny => Some("heifer"),
            Stage::Suckling => Some("calf"),
            Stage::Sire => Some("bull"),
            Stage::Gelding => Some("steer"),
            Stage::Young => None,
        }
    }
}

impl Stage {
    pub(crate) fn of_category(category: &str) -> Option<Self> {
        let all = [Self::Mother, Self::Maiden, Self::Suckling, Self::Sire, Self::Gelding];
        all.into_iter().find(|&stage| {
            Class { species: Some("cattle"), stage: Some(stage) }.category() == Some(category)
        })
    }
}
