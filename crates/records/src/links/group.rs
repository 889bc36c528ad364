//! Animals that a text names together, or one that is in no list, and who can be among them.

use jiff::civil::Date;

use super::classes::{Class, Stage};
use super::herd::Traits;

/// An unknown tag that differs from an animal's in at most so many digits may be hers, mistyped.
const TAG_TYPOS: usize = 2;
/// Ages in days: up to the first an animal is surely a calf or a lamb, and up to the second it may
/// still be called one.
const SUCKLING_DAYS: [i32; 2] = [160, 365];
/// The ages in days at which cattle may first calve.
const FIRST_CALVING_DAYS: [i32; 2] = [540, 1100];

/// Whether an animal belongs to a group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    Maybe,
    Yes,
}

/// Animals that are not named one by one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Group {
    pub(crate) class: Class,
    /// A pen's initial and number, such as `b4`.
    pub(crate) pen: Option<String>,
    /// The stem of a word that some of the farm's animals are sorted by.
    pub(crate) label: Option<String>,
    /// Whether it is only some of those that fit, and no one knows which.
    pub(crate) is_part: bool,
    /// The name or number of an animal that is in no list.
    pub(crate) stranger: Option<String>,
    /// Whether that is a whole ear tag, or is otherwise sure to be no listed animal's.
    pub(crate) is_apart: bool,
    /// The mother's row, for a young one that is named after her: "Kalb v. Nora".
    pub(crate) mother: Option<usize>,
}

impl Group {
    /// Whether `animal` is among them on `day`. `calved` is her first known calving.
    pub(crate) fn fit(
        &self,
        animal: &Traits,
        calved: Option<Date>,
        mother: Option<usize>,
        day: Date,
    ) -> Fit {
        if self.is_apart {
            let (tag, own) = (self.stranger.as_deref().unwrap_or_default(), &animal.tag);
            let short = |tag: &'_ str| tag.get(7..11).filter(|_| tag.len() == 12).map(String::from);
            let is_near = tag.len() > 2 * TAG_TYPOS
                && (strsim::osa_distance(tag, own) <= TAG_TYPOS
                    || (short(tag).is_some() && short(tag) == short(own)));
            return if is_near { Fit::Maybe } else { Fit::No };
        }
        let species = match (self.class.species, animal.class.species) {
            (None, _) => Fit::Yes,
            (Some(wanted), Some(own)) => sure(wanted == own),
            (Some(_), None) => Fit::Maybe,
        };
        if species == Fit::No || self.mother.zip(mother).is_some_and(|(wanted, own)| wanted != own)
        {
            return Fit::No;
        }
        // "Rinder" can mean heifers or all cattle. With a place, as in "Rinder Weide", it means
        // heifers.
        let is_placed = self.label.is_some() || self.pen.is_some();
        let stage = self.class.stage.map(|stage| {
            if stage == Stage::MaidenOrAny && is_placed { Stage::Maiden } else { stage }
        });
        let stage = stage.map_or(Fit::Yes, |stage| stage.fit(animal, calved, day));
        let pen = match (&self.pen, &animal.pen) {
            (None, _) => Fit::Yes,
            (Some(wanted), Some(own)) => sure(wanted == own),
            // A "Bucht" or "Box" holds young stock or pigs, so a cow with no pen is not in it.
            (Some(pen), None)
                if pen.starts_with('b')
                    && Stage::Mother.fit(animal, calved, day) == Fit::Yes
                    && animal.class.species == Some("cattle") =>
            {
                Fit::No
            }
            (Some(_), None) => Fit::Maybe,
        };
        let label = match &self.label {
            Some(label) if animal.labels.contains(label) => {
                return species.min(pen).min(self.whole());
            }
            Some(_) if self.class == Class::default() && animal.has_place => Fit::No,
            Some(_) => Fit::Maybe,
            None => Fit::Yes,
        };
        species.min(stage).min(pen).min(label).min(self.whole())
    }

    /// Whether all of `other` is among them, or some of it may be.
    pub(crate) fn covers(&self, other: &Self) -> Fit {
        let compare = |own: Option<&str>, theirs: Option<&str>| match (own, theirs) {
            (None, _) => Fit::Yes,
            (Some(own), Some(theirs)) => sure(own == theirs),
            (Some(_), None) => Fit::Maybe,
        };
        if self == other || (self.stranger.is_some() && self.stranger == other.stranger) {
            return Fit::Yes;
        }
        if let (Some(own), Some(theirs)) = (&self.stranger, &other.stranger) {
            return if may_be_one(own, theirs) { Fit::Maybe } else { Fit::No };
        }
        let pen = compare(self.pen.as_deref(), other.pen.as_deref());
        // The same pen means the same animals, even if one text says "Ferkel" and the other
        // "Jager".
        let is_same_pen = self.pen.is_some() && pen == Fit::Yes;
        let species = compare(self.class.species, other.class.species);
        let stage = match (self.class.stage, other.class.stage) {
            (None, _) => Fit::Yes,
            (Some(own), Some(theirs)) => own.covers(theirs),
            (Some(_), None) => Fit::Maybe,
        };
        let kind = species.min(stage).min(compare(self.label.as_deref(), other.label.as_deref()));
        let kind = if is_same_pen && species != Fit::No { Fit::Yes } else { kind };
        kind.min(pen).min(self.whole())
    }

    /// Whether it is all the farm's animals.
    pub fn is_everyone(&self) -> bool {
        *self == Self::default()
    }

    fn whole(&self) -> Fit {
        if self.is_part { Fit::Maybe } else { Fit::Yes }
    }
}

/// Whether two texts may mean the same unlisted animal. Any name may go with any number, and a
/// number may be part of a longer one.
fn may_be_one(own: &str, theirs: &str) -> bool {
    let digits = |text: &str| text.matches(char::is_numeric).collect::<String>();
    match (digits(own), digits(theirs)) {
        (one, other) if one.is_empty() && other.is_empty() => {
            own.split(' ').all(|it| theirs.split(' ').any(|word| word == it))
                || theirs.split(' ').all(|it| own.split(' ').any(|word| word == it))
        }
        (own, theirs) => own.contains(&theirs) || theirs.contains(&own),
    }
}

fn sure(holds: bool) -> Fit {
    if holds { Fit::Yes } else { Fit::No }
}

impl Stage {
    /// Whether `animal` was at this stage on `day`. Her listed category is today's, so a cow may
    /// still have been a heifer on a day before `calved`, her first known calving.
    pub(crate) fn fit(self, animal: &Traits, calved: Option<Date>, day: Date) -> Fit {
        use Stage::{Gelding, Maiden, MaidenOrAny, Mother, Sire, Suckling, Young};
        let (listed, age) = (animal.class.stage, animal.born.map(|born| (day - born).get_days()));
        let by_age = |[sure, most]: [i32; 2]| match age {
            Some(age) if age <= sure => Fit::Yes,
            Some(age) if age > most => Fit::No,
            _ => Fit::Maybe,
        };
        let is_male = animal.is_male == Some(true) || matches!(listed, Some(Sire | Gelding));
        let is_cattle = animal.class.species == Some("cattle");
        let mother = match (calved, listed) {
            _ if is_male => Fit::No,
            (Some(calved), _) if calved <= day => Fit::Yes,
            (Some(_), _) if is_cattle && by_age(FIRST_CALVING_DAYS) != Fit::No && age.is_some() => {
                Fit::Maybe
            }
            (Some(_), _) | (None, Some(Mother)) => Fit::Yes,
            (None, Some(_)) => Fit::No,
            (None, None)
                if by_age(if is_cattle { FIRST_CALVING_DAYS } else { [SUCKLING_DAYS[1]; 2] })
                    == Fit::Yes =>
            {
                Fit::No
            }
            (None, None) => Fit::Maybe,
        };
        let young = match (mother, listed) {
            (Fit::Yes, _) => Fit::No,
            (_, Some(Sire | Gelding)) => by_age([SUCKLING_DAYS[1], FIRST_CALVING_DAYS[1]]),
            (Fit::No, _) if !is_male || listed.is_some() => Fit::Yes,
            _ => by_age([FIRST_CALVING_DAYS[0], 2 * FIRST_CALVING_DAYS[1]]),
        };
        let suckling = match listed {
            Some(Suckling) => Fit::Yes,
            Some(_) if age.is_none() && listed != Some(Young) => Fit::No,
            _ => by_age(SUCKLING_DAYS).min(young.max(Fit::Maybe)),
        };
        let maiden = match listed {
            Some(Maiden | MaidenOrAny) if mother == Fit::No => Fit::Yes,
            _ if suckling == Fit::Yes && by_age(SUCKLING_DAYS) == Fit::Yes => Fit::No,
            _ if is_male || suckling == Fit::Yes => young.min(Fit::Maybe),
            _ => young,
        };
        match self {
            Mother => mother,
            Young => young,
            Suckling if mother == Fit::Yes => Fit::No,
            Suckling => suckling,
            Maiden => maiden,
            MaidenOrAny => maiden.max(Fit::Maybe),
            Sire | Gelding if listed == Some(self) => Fit::Yes,
            Sire | Gelding => sure(
                animal.is_male != Some(false)
                    && mother != Fit::Yes
                    && !matches!(listed, Some(Maiden)),
            )
            .min(Fit::Maybe),
        }
    }

    fn covers(self, other: Self) -> Fit {
        use Stage::{Maiden, MaidenOrAny, Suckling, Young};
        match (self, other) {
            _ if self == other => Fit::Yes,
            (MaidenOrAny | Young, Maiden) | (Maiden | Young, MaidenOrAny) | (Young, Suckling) => {
                Fit::Yes
            }
            (MaidenOrAny, _) | (Maiden | Suckling, Young) => Fit::Maybe,
            _ => Fit::No,
        }
    }
}
