use std::fmt;
use std::ops::Add;
use std::sync::LazyLock;
use std::time::Duration;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

use crate::Problem;

/// Zurich's rule since 1996, which spares every function a time zone database.
static ZURICH: LazyLock<TimeZone> =
    LazyLock::new(|| TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").expect("the rule is valid"));

/// A moment, written as RFC 3339 in UTC to the millisecond, so that its text sorts as it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct Time(#[schemars(with = "String", extend("format" = "date-time"))] Timestamp);

impl Time {
    /// The moment this many milliseconds after 1970 began.
    pub fn from_millis(millis: i64) -> Self {
        Self(Timestamp::from_millisecond(millis).unwrap_or(Timestamp::MAX))
    }

    /// Milliseconds since 1970 began.
    pub fn millis(self) -> i64 {
        self.0.as_millisecond()
    }

    /// The day that it is in Zurich at this moment.
    pub fn date_in_zurich(self) -> Date {
        ZURICH.to_datetime(self.0).date()
    }

    /// The day and the minute in Zurich, like 31.03.2027, 14:05.
    pub fn minute_in_zurich(self) -> String {
        ZURICH.to_datetime(self.0).strftime("%d.%m.%Y, %H:%M").to_string()
    }

    /// The time that has passed since `earlier`, or zero if that is still to come.
    pub fn since(self, earlier: Self) -> Duration {
        self.0.duration_since(earlier.0).try_into().unwrap_or_default()
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.checked_add(duration).unwrap_or(Timestamp::MAX))
    }
}

impl From<Timestamp> for Time {
    fn from(timestamp: Timestamp) -> Self {
        Self::from_millis(timestamp.as_millisecond())
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.3}", self.0)
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// The moments that a user's date or time stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The first.
    pub first: Time,
    /// The last.
    pub last: Time,
}

impl Period {
    /// Reads the argument `name`: a time in RFC 3339, or a date, which is that whole day in Zurich.
    pub fn parse(name: &str, text: &str) -> Result<Self, Problem> {
        if let Ok(moment) = text.parse::<Timestamp>() {
            return Ok(Self { first: moment.into(), last: moment.into() });
        }
        // Programs write the last day of all for "no end", and timestamps stop just short of it.
        if text.starts_with("9999-12-30") || text.starts_with("9999-12-31") {
            return Ok(Self { first: Timestamp::MAX.into(), last: Timestamp::MAX.into() });
        }
        Self::day(text).map_err(|_| {
            Problem::invalid(format!("Write {name} like 2027-03-31 or 2027-03-31T12:00:00Z."))
        })
    }

    /// The day in Zurich that `time` is in. At the calendar's very end, it is only that moment.
    pub fn day_of(time: Time) -> Self {
        Self::day(&time.date_in_zurich().to_string()).unwrap_or(Self { first: time, last: time })
    }

    fn day(text: &str) -> Result<Self, jiff::Error> {
        let start = Date::strptime("%Y-%m-%d", text)?.to_zoned_datetime(ZURICH.clone())?;
        Ok(Self { first: start.timestamp().into(), last: start.end_of_day()?.timestamp().into() })
    }
}
