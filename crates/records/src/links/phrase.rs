//! Reads which animals a text names. In a table's cell for the animal, every word is taken to be
//! about one. In a sentence, only what is surely an animal or a group counts.

use jiff::civil::Date;
use senn_core::text::is_one_of;
use senn_tables::values::days_in_text::years_in;

use super::classes::{Class, ClassWord, Stage};
use super::group::Group;
use super::herd::{Herd, bare_tag};
use super::tokens::{Sort, Token, tokens};
use crate::Record;
use senn_german::stem;

/// The tokens in a tag such as "CH 120 1234 5678 9", or in a name.
const LONGEST_NAME: usize = 5;
const ALL: &str =
    "alle allen alli ganze ganzer ganzen ganzes samtliche gesamte tous toutes tutti tutte";
const EXCEPT: &str = "ausser ohne exkl sauf tranne";
const WITH: &str = "mit samt inkl avec con";
const OF: &str = "v von vom vo der de di";
const NUMBER: &str = "nr no nummer om ohrmarke tvd halsband numero";
const COUNTED: &str = "stk st stuck x tiere kg ml";
/// A number after one of these is that of a pen or a batch, and no animal's.
const PENS: &str = "bucht buchten box boxe boxen stall gruppe abteil iglu gruppen herde kammer zimmer parc \
    umtrieb durchgang posten serie halle mobil";
/// The pens that "Bucht 1-4" may stand for.
const MOST_PENS: u32 = 50;
/// Up to this age in days, "Kalb v. Nora" can mean a calf of Nora's.
const CALLED_AFTER_MOTHER: i32 = 365;

/// The animals that a text names on a day.
#[derive(Clone, Debug, Default)]
pub struct Named {
    /// The rows of those that it surely means.
    pub sure: Vec<usize>,
    /// The rows of the candidates for an ambiguous name or number. None of them is preferred.
    pub maybe: Vec<usize>,
    /// Its groups, and the animals that are in no list.
    pub groups: Vec<Group>,
}

impl Named {
    /// The row of the one animal that it means, and nothing else.
    pub fn only(&self) -> Option<usize> {
        matches!((&self.sure[..], &self.maybe[..], &self.groups[..]), ([_], [], []))
            .then(|| self.sure[0])
    }

    /// Whether it names no one.
    pub fn is_empty(&self) -> bool {
        self.sure.is_empty() && self.maybe.is_empty() && self.groups.is_empty()
    }
}

/// A text's mentions of animals, before a day decides which animals were there to be meant.
#[derive(Clone, Debug, Default)]
pub struct Phrase(Vec<Mention>);

/// One animal or group in a text, usually what stands between two commas.
#[derive(Clone, Debug, Default)]
struct Mention {
    tagged: Option<usize>,
    named: Vec<usize>,
    numbered: Vec<usize>,
    mothers: Vec<usize>,
    group: Group,
    is_group: bool,
    is_all: bool,
    /// Its name or number, if no listed animal turns out to have it.
    called: Option<String>,
}

impl Phrase {
    pub fn of_cell(herd: &Herd, text: &str) -> Self {
        PhraseReader { herd, tokens: &tokens(text), is_cell: true }.read()
    }

    pub fn of_sentence(herd: &Herd, text: &str) -> Self {
        PhraseReader { herd, tokens: &tokens(text), is_cell: false }.read()
    }

    /// Leaves "Kalb v. Nora" unresolved. Resolving it needs each animal's mother, so the links to
    /// mothers are read with this.
    pub(super) fn without_young(mut self) -> Self {
        self.0.iter_mut().for_each(|mention| mention.mothers.clear());
        self
    }

    /// The animals that have left, and that had the name which `group` stands for.
    pub(crate) fn departed(&self, group: &Group) -> &[usize] {
        let mention = self.0.iter().find(|mention| mention.called == group.stranger);
        mention.map_or(&[], |it| if it.named.is_empty() { &it.numbered } else { &it.named })
    }

    /// Whom it names on `day`, or else today.
    pub fn on(&self, herd: &Herd, animals: &[Record], day: Option<Date>) -> Named {
        let mut named = Named::default();
        for mention in &self.0 {
            match &mention.candidates(herd, animals, day)[..] {
                [] => named.groups.push(mention.as_group()),
                [only] if !named.sure.contains(only) => named.sure.push(*only),
                [_] => {}
                several => named.maybe.extend(several),
            }
        }
        named
    }
}

impl Mention {
    fn is_individual(&self) -> bool {
        self.tagged.is_some()
            || !self.named.is_empty()
            || !self.numbered.is_empty()
            || self.called.is_some()
    }

    fn candidates(&self, herd: &Herd, animals: &[Record], day: Option<Date>) -> Vec<usize> {
        let there = |rows: &[usize]| {
            let with = |holds: &dyn Fn(&Record) -> bool| -> Vec<usize> {
                rows.iter().copied().filter(|&row| holds(&animals[row])).collect()
            };
            let present = with(&|it| day.map_or(it.is_present(), |day| it.was_present_on(day)));
            // If none was there on that day, try those that came later: a bought animal may have
            // treatments from before her arrival.
            let came_later = |it: &Record| {
                it.is_present()
                    && it.date("birth_date").zip(day).is_none_or(|(born, day)| born <= day)
            };
            if present.is_empty() { with(&came_later) } else { present }
        };
        let (mut named, numbered) = (there(&self.named), there(&self.numbered));
        if let Some(tagged) = self.tagged {
            return if named.is_empty() || self.named.contains(&tagged) {
                vec![tagged]
            } else {
                [vec![tagged], named].concat()
            };
        }
        if self.group.is_apart && named.is_empty() {
            return Vec::new();
        }
        let young = || {
            let (family, mothers) = (herd.family(animals), &self.mothers);
            let children =
                mothers.iter().filter_map(|mother| family.children.get(mother)).flatten();
            let age = |row: &usize| Some((day? - herd.traits[*row].born?).get_days());
            let is_young =
                |row: &&usize| age(row).is_none_or(|age| (0..=CALLED_AFTER_MOTHER).contains(&age));
            there(&children.filter(is_young).copied().collect::<Vec<_>>())
        };
        let agreeing: Vec<_> = named.iter().copied().filter(|row| numbered.contains(row)).collect();
        named = match () {
            () if !agreeing.is_empty() => agreeing,
            () if named.is_empty()
                && numbered.is_empty()
                && !self.mothers.is_empty()
                && self.called.is_none() =>
            {
                young()
            }
            () => [named, numbered].concat(),
        };
        // "Resi (Schaf)" and "Kalb Lotti" tell namesakes apart.
        let (wanted, class) = (self.group.class, |row: &usize| herd.traits[*row].class);
        for fits in [
            &(|row: &usize| class(row).species == wanted.species) as &dyn Fn(&usize) -> bool,
            &|row| {
                wanted.stage.is_some()
                    && class(row).category() == wanted.category()
                    && wanted.category().is_some()
            },
        ] {
            if wanted.species.is_some() && named.iter().any(fits) {
                named.retain(fits);
            }
        }
        named
    }

    fn as_group(&self) -> Group {
        let mother = self.mothers.first().copied().filter(|_| self.mothers.len() == 1);
        let is_part = self.group.is_part
            || !self.is_group
            || self.called.is_some()
            || !self.mothers.is_empty();
        Group { is_part, stranger: self.called.clone(), mother, ..self.group.clone() }
    }
}

struct PhraseReader<'a> {
    herd: &'a Herd,
    tokens: &'a [Token<'a>],
    is_cell: bool,
}

impl PhraseReader<'_> {
    fn read(&self) -> Phrase {
        let (mut mentions, mut mention, mut at) = (Vec::<Mention>::new(), Mention::default(), 0);
        while at < self.tokens.len() && !(mention.is_group && self.is(at, EXCEPT)) {
            // "Flora mit Kalb" are two, and "4150-4484" may be any number of them.
            let brings_young = self.is_cell && self.is(at, WITH) && self.class(at + 1).is_some();
            let is_range = self.is_cell
                && self.tokens[at].sort == Sort::Dash
                && !mention.numbered.is_empty()
                && self
                    .tokens
                    .get(at + 1)
                    .is_some_and(|it| it.sort == Sort::Number && it.key.len() > 2);
            mentions.extend(is_range.then(Mention::default));
            let mothers = if brings_young { mention.named.clone() } else { Vec::new() };
            let starts_another = brings_young
                || is_range
                || self.tokens[at].sort == Sort::Comma
                || (!mention.named.is_empty()
                    && self.name(at).is_some()
                    && !self.names_mother(at, &mention))
                || (!self.is_cell
                    && (mention.is_individual() || mention.is_group)
                    && self.is_unrelated(at));
            if starts_another {
                self.finish(std::mem::take(&mut mention), &mut mentions);
                mention.mothers = mothers;
            }
            if brings_young {
                at += 1;
            }
            at += match self.pens(at, &mention) {
                Some((length, pens)) => {
                    (mention.is_group, mention.group.pen) = (true, pens.last().cloned());
                    for pen in pens.into_iter().rev().skip(1).rev() {
                        let group = Group { pen: Some(pen), ..mention.group.clone() };
                        mentions.push(Mention { group, ..mention.clone() });
                    }
                    length
                }
                None => self.take(at, &mut mention),
            };
        }
        self.finish(mention, &mut mentions);
        if mentions.is_empty() && self.is_cell {
            mentions.push(Mention::default());
        }
        Phrase(mentions)
    }

    fn finish(&self, mut mention: Mention, mentions: &mut Vec<Mention>) {
        // In "Rinder Weide, alle 4", the second part only counts the first.
        let is_bare = !mention.is_individual()
            && !mention.is_group
            && mention.group.class == Class::default();
        if let Some(last) =
            mentions.last_mut().filter(|last| mention.is_all && is_bare && last.is_group)
        {
            (last.called, last.group.is_part) = (None, last.group.is_part && last.called.is_some());
            return;
        }
        mention.is_group |= mention.is_all && self.is_cell;
        // Beside a pen or "alle", an unknown word is a remark, and not an animal's name.
        if mention.group.pen.is_some() || mention.is_all {
            mention.called.take_if(|_| mention.named.is_empty() && !mention.group.is_apart);
        }
        let is_one_of_a_kind = self.is_cell && mention.group.class != Class::default();
        if mention.is_individual()
            || mention.is_group
            || !mention.mothers.is_empty()
            || is_one_of_a_kind
        {
            mentions.push(mention);
        }
    }

    /// Adds what starts at `at` to `mention`, and says how many tokens that is.
    fn take(&self, at: usize, mention: &mut Mention) -> usize {
        let token = &self.tokens[at];
        let is_mother = self.names_mother(at, mention);
        if let Some((length, key)) = self.tag(at) {
            match self.herd.tagged(&key) {
                Some(row) if is_mother => mention.mothers = vec![row],
                Some(row) => mention.tagged = Some(row),
                None => {
                    (mention.called, mention.group.is_apart) = (Some(bare_tag(&key).into()), true)
                }
            }
            return length;
        }
        if let Some((length, rows)) = self.name(at) {
            if is_mother {
                mention.mothers = rows.to_vec();
            } else {
                (mention.named, mention.called) = (rows.to_vec(), Some(token.key.clone()));
            }
            return length;
        }
        match token.sort {
            Sort::Number => self.take_number(at, mention),
            Sort::Word => self.take_word(at, mention),
            Sort::Comma | Sort::Dash => {}
        }
        1
    }

    fn take_number(&self, at: usize, mention: &mut Mention) {
        let digits = &self.tokens[at].key;
        let counts = self.class(at + 1).is_some() && digits.len() < 4;
        if counts
            || self.is(at + 1, COUNTED)
            || (at > 0 && self.is(at - 1, ALL) && digits.len() < 4)
        {
            mention.group.is_part |= counts && !mention.is_all && !mention.is_group && self.is_cell;
            return;
        }
        let is_announced = at > 0
            && (self.is(at - 1, NUMBER) || self.class(at - 1).is_some_and(|it| !it.is_plural));
        let is_long = digits.len() >= 4 && years_in(digits).next().is_none();
        if !(self.is_cell || is_announced || is_long)
            || (mention.is_group && digits.len() < 4 && !is_announced)
        {
            return;
        }
        let rows = self.herd.numbered(digits);
        if self.names_mother(at, mention) {
            mention.mothers = rows;
        } else if !rows.is_empty() || self.is_cell || is_announced {
            mention.numbered = rows;
            mention.called.get_or_insert(digits.clone());
        }
    }

    fn take_word(&self, at: usize, mention: &mut Mention) {
        let Token { key, typed, .. } = &self.tokens[at];
        let label = Some(stem(key)).filter(|stem| self.herd.has_label(stem)).map(String::from);
        if self.is(at, ALL) {
            mention.is_all = true;
        } else if let Some(word) = self.class(at).filter(|_| !self.names_mother(at, mention)) {
            let Class { species, stage } = mention.group.class;
            mention.group.class = Class {
                species: species.or(word.class.species),
                stage: stage.or(word.class.stage),
            };
            mention.is_group |= word.is_plural;
            if !word.qualifier.is_empty() {
                // "Galtkühe" are only some of the cows, unless the herd's list has that word as a
                // label that tells which.
                let is_some = label.is_none()
                    && word.is_milked().is_none()
                    && word.class.species == Some("cattle");
                mention.group.is_part |=
                    is_some && self.is_cell && word.class.stage == Some(Stage::Mother);
                mention.group.label = label;
            }
        } else if self.is_cell && label.is_some() {
            (mention.is_group, mention.group.label) = (true, label);
        } else if self.is_cell
            && ![OF, NUMBER, COUNTED, "ch"].iter().any(|words| self.is(at, words))
        {
            // A word in lower case beside a name or a group is a remark.
            let is_alone =
                self.tokens.iter().all(|token| token.sort != Sort::Word || token.key == *key);
            if (typed.starts_with(char::is_uppercase) || is_alone)
                && !self.names_mother(at, mention)
            {
                // Keep all words of a group's name: "Mobilstall Nord" is not "Mobilstall Süd".
                match &mut mention.called {
                    Some(called) if mention.is_group && mention.named.is_empty() => {
                        *called = format!("{called} {key}")
                    }
                    called => drop(called.get_or_insert(key.clone())),
                }
            }
            mention.group.is_part |= !mention.is_all && mention.group.pen.is_none();
        }
    }

    /// A whole ear tag, known or not.
    fn tag(&self, at: usize) -> Option<(usize, String)> {
        self.runs(at).find(|(length, key)| {
            let (digits, is_last) =
                (bare_tag(key), *length == 1 || self.tokens[at + length - 1].sort == Sort::Number);
            let is_swiss = digits.bytes().all(|byte| byte.is_ascii_digit())
                && ((digits.len() == 12 && digits.starts_with("120"))
                    || (digits.len() == 8 && digits != key));
            is_last
                && (is_swiss
                    || ((self.is_cell || key.len() > 5) && self.herd.tagged(key).is_some()))
        })
    }

    fn name(&self, at: usize) -> Option<(usize, &[usize])> {
        let found = |key: &str| Some(self.herd.named(key)).filter(|rows| !rows.is_empty());
        let genitive = |key: &str| found(key.strip_suffix('s').filter(|_| !self.is_cell)?);
        self.runs(at)
            .find_map(|(length, key)| Some((length, found(&key).or_else(|| genitive(&key))?)))
    }

    /// The runs of tokens from `at` on, joined, longest first.
    fn runs(&self, at: usize) -> impl Iterator<Item = (usize, String)> {
        let tokens = &self.tokens[at..];
        let most = tokens.iter().take(LONGEST_NAME).take_while(|it| it.sort != Sort::Comma).count();
        let lengths = (1..=most)
            .rev()
            .filter(|length| tokens[0].sort != Sort::Dash && tokens[length - 1].sort != Sort::Dash);
        lengths.map(|length| (length, tokens[..length].iter().map(|it| it.key.as_str()).collect()))
    }

    /// Whether the token at `at` names a mother, as Nora in "Kalb v. Nora", Karin in "Kiwi (v.
    /// Karin)" and Viola in "Vreni (Kalb Viola)".
    fn names_mother(&self, at: usize, mention: &Mention) -> bool {
        let is_young = mention.group.class.stage == Some(Stage::Suckling);
        let Some(before) = at.checked_sub(1) else { return false };
        let follows_young =
            self.class(before).is_some_and(|it| it.class.stage == Some(Stage::Suckling));
        let is_grown = |(_, rows): (usize, &[usize])| {
            rows.iter().all(|&row| self.herd.traits[row].class.stage == Some(Stage::Mother))
        };
        (self.is(before, OF) && (is_young || (self.is_cell && mention.is_individual())))
            || (follows_young && (!mention.named.is_empty() || self.name(at).is_some_and(is_grown)))
    }

    /// "Bucht 4", "B4", "Buchten 1 und 2" or "Box 1-3", with how many tokens they take.
    fn pens(&self, at: usize, mention: &Mention) -> Option<(usize, Vec<String>)> {
        let word = &self.tokens[at];
        let is_initial = word.sort == Sort::Word
            && matches!(word.typed, "B" | "G" | "b")
            && mention.named.is_empty();
        let is_pen =
            self.is(at, PENS) || word.key.ends_with("bucht") || word.key.ends_with("stall");
        let initial = if word.key.ends_with("bucht") {
            'b'
        } else if word.key.ends_with("stall") {
            's'
        } else {
            word.key.chars().next()?
        };
        let first = at + 1 + usize::from(self.is(at + 1, NUMBER));
        let is_number = |at: usize| {
            self.tokens.get(at).is_some_and(|it| it.sort == Sort::Number && it.key.len() < 4)
        };
        let is_letter = self.tokens.get(first).is_some_and(|it| {
            it.key.len() == 1
                && (it.typed.starts_with(char::is_uppercase)
                    || matches!(&*it.key, "a" | "b" | "c" | "d" | "e" | "f"))
        });
        if !((is_pen && (is_number(first) || is_letter))
            || (is_initial && is_number(first) && self.tag(at).is_none()))
        {
            return None;
        }
        let (mut numbers, mut last) = (vec![self.tokens[first].key.clone()], first);
        while is_number(last + 2) && !self.is(last + 3, COUNTED) && self.class(last + 3).is_none() {
            let [from, to] =
                [last, last + 2].map(|at| self.tokens[at].key.parse::<u32>().unwrap_or_default());
            match self.tokens[last + 1].sort {
                Sort::Comma => numbers.push(to.to_string()),
                _ if self.tokens[last + 1].sort == Sort::Dash || self.is(last + 1, "bis") => {
                    numbers.extend((from + 1..=to.min(from + MOST_PENS)).map(|it| it.to_string()));
                }
                _ => break,
            }
            last += 2;
        }
        Some((
            last + 1 - at,
            numbers.into_iter().map(|number| format!("{initial}{number}")).collect(),
        ))
    }

    /// In a sentence, whether a word starts another subject than the one before it.
    fn is_unrelated(&self, at: usize) -> bool {
        let follows_at_once = at > 0 && (self.name(at - 1).is_some() || self.is(at - 1, ALL));
        self.class(at).is_some() && !follows_at_once
    }

    fn class(&self, at: usize) -> Option<ClassWord> {
        let token = self.tokens.get(at).filter(|token| token.sort == Sort::Word)?;
        ClassWord::of(&token.key)
    }

    fn is(&self, at: usize, words: &str) -> bool {
        self.tokens.get(at).is_some_and(|token| is_one_of(words, &token.key))
    }
}

/// The pen that a text such as "Bucht 4" names.
pub fn pen_in(text: &str) -> Option<String> {
    let (herd, tokens) = (Herd::default(), tokens(text));
    let reader = PhraseReader { herd: &herd, tokens: &tokens, is_cell: true };
    (0..tokens.len()).find_map(|at| reader.pens(at, &Mention::default())?.1.pop())
}
