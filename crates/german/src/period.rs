//! Days and stretches of days: "heute", "im März 2026", "vom 10.3. bis 20.4.".

use jiff::civil::Date;
use jiff::{Span, ToSpan};

use crate::calendar::{day, month_in_sentence as month};
use crate::numbers::cardinal;

const YEARS: std::ops::RangeInclusive<i16> = 1990..=2060;

/// The days from `first` to `last`. An open end is the first or last day that there is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// Its first day.
    pub first: Date,
    /// Its last day.
    pub last: Date,
    /// Whether the year was left to be understood.
    pub lacks_year: bool,
}

impl Period {
    /// One whose year is known.
    pub fn new(first: Date, last: Date) -> Self {
        Self { first, last, lacks_year: false }
    }

    /// A whole year.
    pub fn of_year(year: i16) -> Option<Self> {
        Some(Self::new(Date::new(year, 1, 1).ok()?, Date::new(year, 12, 31).ok()?))
    }

    /// Whether it has a first and a last day.
    pub fn is_bounded(self) -> bool {
        self.first != Date::MIN && self.last != Date::MAX
    }

    /// Whether they have a day in common.
    pub fn overlaps(self, other: Self) -> bool {
        self.first <= other.last && other.first <= self.last
    }

    /// The period at the start of the folded `words`, and how many of them it takes.
    pub fn read(words: &[&str], today: Date) -> Option<(usize, Self)> {
        if let Some(range) = read_range(words, today) {
            return Some(range);
        }
        let Some((length, Self { first, last, lacks_year, .. })) = bound(words.get(1..)?, today)
        else {
            return single(words, today);
        };
        let (first, last) = match words[0] {
            "seit" | "ab" => (first, Date::MAX),
            "bis" => (Date::MIN, last),
            "vor" => (Date::MIN, first.yesterday().ok()?),
            "nach" => (last.tomorrow().ok()?, Date::MAX),
            _ => return single(words, today),
        };
        let period = Self { lacks_year, ..Self::new(first, last) };
        let since =
            Self { lacks_year: false, ..period.shifted(-i16::from(lacks_year && first > today)) };
        Some((length + 1, if words[0] == "seit" { since } else { period }))
    }

    /// The same days, so many years later.
    pub fn shifted(self, years: i16) -> Self {
        let shifted = |date: Date| match date {
            Date::MIN | Date::MAX => date,
            _ if date == date.last_of_month() => date.saturating_add(years.years()).last_of_month(),
            _ => date.saturating_add(years.years()),
        };
        Self { first: shifted(self.first), last: shifted(self.last), ..self }
    }

    /// What it may mean, the likeliest first: without a year, the last such period or the next.
    pub fn readings(self, is_ahead: bool, today: Date) -> Vec<Self> {
        if !self.lacks_year {
            return vec![self];
        }
        let anchor = |it: &Self| if it.first == Date::MIN { it.last } else { it.first };
        let end = |it: &Self| if it.last == Date::MAX { it.first } else { it.last };
        let all = [-1, 0, 1].map(|years| self.shifted(years));
        let past = all.into_iter().rfind(|it| anchor(it) <= today);
        let ahead = all.into_iter().find(|it| end(it) >= today);
        let before = past.filter(|it| ahead == Some(*it)).map(|it| it.shifted(-1));
        let mut readings: Vec<_> =
            if is_ahead { [ahead, past, before] } else { [past, before, ahead] }
                .into_iter()
                .flatten()
                .collect();
        readings.dedup();
        readings
    }

    /// The one day that it is.
    pub fn day(self) -> Option<Date> {
        (self.first == self.last).then_some(self.first)
    }

    /// The month that `day` is in.
    pub fn month_of(day: Date) -> Self {
        Self::new(day.first_of_month(), day.last_of_month())
    }

    /// The whole month that it is.
    pub fn month(self) -> Option<i8> {
        (self.first == self.first.first_of_month() && self.last == self.first.last_of_month())
            .then_some(self.first.month())
    }

    /// The whole year that it is.
    pub fn year(self) -> Option<i16> {
        (self.first == self.first.first_of_year() && self.last == self.first.last_of_year())
            .then_some(self.first.year())
    }

    /// Whether `day` is one of its days.
    pub fn includes(self, day: Date) -> bool {
        (self.first..=self.last).contains(&day)
    }

    /// Whether all of `other` is within it. One without a year is so in any.
    pub fn contains(self, other: Self) -> bool {
        let near = if self.first == Date::MIN { self.last } else { self.first };
        let shifts = [0, 1]
            .map(|more| if other.lacks_year { near.year() + more - other.first.year() } else { 0 });
        shifts
            .into_iter()
            .map(|years| other.shifted(years))
            .any(|it| self.includes(it.first) && self.includes(it.last))
    }
}

impl std::fmt::Display for Period {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.first, self.last) {
            (first, Date::MAX) => write!(f, "ab {}", day(first)),
            (Date::MIN, last) => write!(f, "bis {}", day(last)),
            (first, last) if first == last => write!(f, "{}", day(first)),
            (first, last) => write!(f, "{} bis {}", day(first), day(last)),
        }
    }
}

fn read_range(words: &[&str], today: Date) -> Option<(usize, Period)> {
    let opener = usize::from(matches!(*words.first()?, "von" | "vom" | "zwischen" | "ab"));
    // "Vom 4. bis 10. Januar" names its month once.
    let in_same_month = || {
        let [first, "bis" | "und", rest @ ..] = &words[opener..] else { return None };
        let (_, end) = bound(rest, today).filter(|it| it.1.day().is_some())?;
        let first = end.first.with().day(first.parse().ok()?).build().ok()?;
        (opener == 1 && first < end.first).then_some((1, Period { first, last: first, ..end }))
    };
    let (length, start) = bound(&words[opener..], today).or_else(in_same_month)?;
    let joiner = *words.get(opener + length)?;
    let at = opener + length + usize::from(matches!(joiner, "bis" | "und"));
    let (length, end) = bound(&words[at..], today)?;
    let start = match start.first.with().year(end.last.year()).build() {
        Ok(first) if start.lacks_year && first > end.last => first.saturating_sub(1.year()),
        Ok(first) if start.lacks_year => first,
        _ => start.first,
    };
    // "Mai und Juli" leaves June out.
    let is_gapless = end.first <= start.saturating_add(1.month()) && end.day().is_none();
    let is_range = match joiner {
        "und" => words[0] == "zwischen" || is_gapless,
        _ => joiner == "bis" || end.day().is_some(),
    };
    let range = Period { lacks_year: end.lacks_year, ..Period::new(start, end.last) };
    (is_range && start <= end.last).then_some((at + length, range))
}

/// A single period after a preposition, with its article.
fn bound(words: &[&str], today: Date) -> Option<(usize, Period)> {
    let is_small =
        |word: &&&str| matches!(**word, "dem" | "zum" | "und" | "mit" | "am" | "spatestens");
    let skipped = words.iter().take(2).take_while(is_small).count();
    single(&words[skipped..], today).map(|(length, period)| (length + skipped, period))
}

fn single(words: &[&str], today: Date) -> Option<(usize, Period)> {
    let (&word, rest) = words.split_first()?;
    let after =
        |days: i32| today.checked_add(days.days()).ok().map(|day| (1, Period::new(day, day)));
    let edge = |period: Period, is_end: bool| {
        let day = if is_end { period.last } else { period.first };
        Period { first: day, last: day, ..period }
    };
    match word {
        "heute" | "heut" => after(0),
        "gestern" => after(-1),
        "vorgestern" => after(-2),
        "morgen" => after(1),
        "ubermorgen" => after(2),
        "heuer" => Some((1, calendar("jahr", 0, today)?)),
        "fruhling" | "fruhjahr" => months(3, 3, rest, today),
        "sommer" => months(6, 4, rest, today),
        "herbst" => months(9, 3, rest, today),
        "weihnachten" => dated(&["25.12"], today),
        "silvester" => dated(&["31.12"], today),
        "1" | "2" | "3" | "4" | "ersten" | "zweiten" | "erstes" | "zweites"
            if let Some(length) = part_of_year(rest) =>
        {
            let nth = word.parse().unwrap_or(if word.starts_with('e') { 1 } else { 2 });
            months(1 + (nth - 1) * length, length, &rest[1..], today)
                .map(|(taken, it)| (taken + 1, it))
        }
        "vorjahr" => Some((1, calendar("jahr", -1, today)?)),
        "jahresanfang" | "jahresbeginn" => Some((1, edge(calendar("jahr", 0, today)?, false))),
        "anfang" | "anfangs" | "ende" => {
            let this = || Some((1, calendar(rest.first()?, 0, today)?));
            let (length, period) = single(rest, today).or_else(this)?;
            Some((length + 1, edge(period, word == "ende")))
        }
        "mitte" => {
            let (length, month) =
                single(rest, today).filter(|it| it.1.last == it.1.first.last_of_month())?;
            let day = |day| month.first.with().day(day).build().ok();
            Some((length + 1, Period { first: day(10)?, last: day(20)?, ..month }))
        }
        "jahr" | "jahre" | "monat" | "stichtag" | "per" | "stand" => {
            dated(rest, today).map(|(length, period)| (length + 1, period))
        }
        _ => dated(words, today).or_else(|| relative(words, today)),
    }
}

fn part_of_year(words: &[&str]) -> Option<i8> {
    [("halbjahr", 6), ("quartal", 3)]
        .into_iter()
        .find(|it| words.first() == Some(&it.0))
        .map(|it| it.1)
}

/// So many months from the month `first` on, of the year that `rest` starts with.
fn months(first: i8, count: i8, rest: &[&str], today: Date) -> Option<(usize, Period)> {
    let year = rest.first().and_then(|word| near_year(word, today));
    let first = Date::new(year.unwrap_or(today.year()), first, 1).ok()?;
    let last = first.checked_add((count - 1).months()).ok()?.last_of_month();
    Some((1 + usize::from(year.is_some()), Period { first, last, lacks_year: year.is_none() }))
}

/// Two digits after a month are a year only near today: "im Oktober 12 Kälber" has none.
fn near_year(word: &str, today: Date) -> Option<i16> {
    year(word).filter(|year| word.len() == 4 || (-2..=1).contains(&(year - today.year())))
}

/// "Diese Woche", "letzten Mai", "nächsten 14 Tagen".
fn relative(words: &[&str], today: Date) -> Option<(usize, Period)> {
    let step = match words[0].trim_end_matches(['e', 'n', 'm', 'r', 's']) {
        "di" | "da" | "laufend" | "aktull" | "aktuell" => 0,
        "letzt" | "vorig" | "vergang" => -1,
        "nachst" | "kommend" => 1,
        _ => return None,
    };
    // The articles "die" and "das" are no "diese".
    if step == 0 && words[0].len() < "dies".len() {
        return None;
    }
    if let Some(period) = calendar(words.get(1)?, step, today) {
        return Some((2, period));
    }
    if let Some(month) = month(words[1]) {
        let is_this_year = step == 0 || (month - today.month()).signum() == step as i8;
        let first =
            Date::new(today.year() + if is_this_year { 0 } else { step as i16 }, month, 1).ok()?;
        return Some((2, Period::new(first, first.last_of_month())));
    }
    let other = today
        .checked_add(span(
            words.get(2)?,
            i64::from(words[1].parse().ok().or(cardinal(words[1]))?) * step,
        )?)
        .ok()?;
    Some((3, Period::new(today.min(other), today.max(other))))
}

/// `count` of the unit that `word` names.
fn span(word: &str, count: i64) -> Option<Span> {
    match word {
        "tag" | "tage" | "tagen" => Span::new().try_days(count).ok(),
        "woche" | "wochen" => Span::new().try_weeks(count).ok(),
        "monat" | "monate" | "monaten" | "monats" => Span::new().try_months(count).ok(),
        "jahr" | "jahre" | "jahren" | "jahres" | "jahrig" | "saison" => {
            Span::new().try_years(count).ok()
        }
        _ => None,
    }
}

/// The week, month or year that lies `step` from today's.
fn calendar(unit: &str, step: i64, today: Date) -> Option<Period> {
    let day = today.checked_add(span(unit, step)?).ok()?;
    match unit {
        "woche" => {
            let monday = day.saturating_sub(day.weekday().to_monday_zero_offset().days());
            Some(Period::new(monday, monday.saturating_add(6.days())))
        }
        "monat" | "monats" => Some(Period::month_of(day)),
        "jahr" | "jahres" | "saison" => Some(Period::new(day.first_of_year(), day.last_of_year())),
        _ => None,
    }
}

/// "2026", "März", "März 26", "3. März 2026", "3.3.26" or "2026-03-03".
fn dated(words: &[&str], today: Date) -> Option<(usize, Period)> {
    let word = *words.first()?;
    if let Some(year) = word.parse().ok().filter(|year| YEARS.contains(year)) {
        return Some((1, Period::of_year(year)?));
    }
    if let Ok(date) = Date::strptime("%Y-%m-%d", word) {
        return Some((1, Period::new(date, date)));
    }
    let (length, day, month, typed_year) = match word.split('.').collect::<Vec<_>>()[..] {
        [day, month, typed] => (1, Some(day), month.parse().ok()?, Some(year(typed)?)),
        [day, month] if month.len() <= 2 => (1, Some(day), month.parse().ok()?, None),
        _ if let Some(month) = month(word) => (1, None, month, None),
        _ => (2, Some(word), month(words.get(1)?)?, None),
    };
    let next_year =
        words.get(length).and_then(|word| near_year(word, today)).filter(|_| typed_year.is_none());
    let year = typed_year.or(next_year);
    let first =
        Date::new(year.unwrap_or(today.year()), month, day.unwrap_or("1").parse().ok()?).ok()?;
    let last = if day.is_some() { first } else { first.last_of_month() };
    let period = Period { lacks_year: year.is_none(), ..Period::new(first, last) };
    Some((length + usize::from(next_year.is_some()), period))
}

fn year(word: &str) -> Option<i16> {
    let year = word.parse::<i16>().ok()? + if word.len() == 2 { 2000 } else { 0 };
    YEARS.contains(&year).then_some(year)
}
