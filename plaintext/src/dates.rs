//! Dates and times as people and tools write them.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::temporal::Pieces;
use jiff::tz::{Offset, TimeZone};

/// Why a text gives no date. It reads as the end of a sentence about that text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unknown {
    /// It is like `03/04/2026`.
    #[error("could be day-first or month-first; write it as YYYY-MM-DD")]
    Ambiguous,
    /// It is in no form that we know, or names a day that does not exist.
    #[error("is not a date; write it as YYYY-MM-DD")]
    Unreadable,
}

/// The day that `text` names, as written: a time and an offset after it do not move it.
///
/// Reads ISO 8601, `2026/03/01`, `1 March 2026`, `March 1, 2026`, and `25/12/2026` where only one
/// order of day and month is possible.
pub fn date(text: &str) -> Result<Date, Unknown> {
    parse(text).map(|(date, ..)| date)
}

/// The instant that `text` names. Without an offset it is in `zone`; without a time, at midnight.
pub fn timestamp(text: &str, zone: &TimeZone) -> Result<Timestamp, Unknown> {
    let (date, time, offset) = parse(text)?;
    let civil = date.to_datetime(time.unwrap_or(Time::midnight()));
    match offset {
        Some(offset) => offset.to_timestamp(civil),
        None => zone.to_timestamp(civil),
    }
    .map_err(|_| Unknown::Unreadable)
}

type Parts = (Date, Option<Time>, Option<Offset>);

const MONTHS: &str =
    "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";

fn parse(text: &str) -> Result<Parts, Unknown> {
    let text = text.trim();
    if let Some(parts) = iso(text) {
        return Ok(parts);
    }
    let (date, rest) = if let Some(named) = with_month_name(text) {
        named
    } else {
        let (day, rest) = text.split_once([' ', 'T']).unwrap_or((text, ""));
        (numeric(day.trim_end_matches(','))?, rest)
    };
    let rest = rest.trim_start_matches([' ', ',']);
    if rest.is_empty() {
        return Ok((date, None, None));
    }
    let (time, offset) = clock(rest).ok_or(Unknown::Unreadable)?;
    Ok((date, Some(time), offset))
}

fn iso(text: &str) -> Option<Parts> {
    let pieces = Pieces::parse(text).ok()?;
    Some((pieces.date(), pieces.time(), pieces.to_numeric_offset()))
}

/// Three numbers, of which the first or the last is a year in full.
fn numeric(text: &str) -> Result<Date, Unknown> {
    let fields: Vec<_> = text.splitn(4, ['/', '-', '.']).collect();
    let found = match fields[..] {
        [year, month, day] if year.len() == 4 => day_of(year, month, day),
        [first, second, year] => match (day_of(year, first, second), day_of(year, second, first)) {
            (Some(one), Some(other)) if one != other => return Err(Unknown::Ambiguous),
            (one, other) => one.or(other),
        },
        _ => None,
    };
    found.ok_or(Unknown::Unreadable)
}

/// `1 March 2026` or `Sun, Mar 1st, 2026`, and the text after it.
fn with_month_name(text: &str) -> Option<(Date, &str)> {
    let mut rest = text;
    let mut word = || {
        let separators = [' ', ',', '.', '-'];
        let start = rest.trim_start_matches(separators);
        let (word, after) = start.split_once(separators).unwrap_or((start, ""));
        rest = after;
        word
    };
    let mut first = word();
    if position_in(WEEKDAYS, first).is_some() {
        first = word();
    }
    let (second, year) = (word(), word());
    let (month, day) = match position_in(MONTHS, first) {
        Some(month) => (month, second),
        None => (position_in(MONTHS, second)?, first),
    };
    let day =
        ["st", "nd", "rd", "th"].iter().find_map(|suffix| day.strip_suffix(suffix)).unwrap_or(day);
    Some((day_of(year, &(month + 1).to_string(), day)?, rest))
}

/// Which of `names` `word` is, in full or cut to three letters or more.
fn position_in(names: &str, word: &str) -> Option<usize> {
    names.split(' ').position(|name| {
        name.get(..word.len().max(3)).is_some_and(|start| start.eq_ignore_ascii_case(word))
    })
}

fn day_of(year: &str, month: &str, day: &str) -> Option<Date> {
    let year = Some(year).filter(|year| year.len() == 4)?.parse().ok()?;
    Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
}

/// `9:05`, `9:05:01 PM`, `09:05:01 +0100` or `09:05 UTC`.
fn clock(text: &str) -> Option<(Time, Option<Offset>)> {
    let text: String = text.to_ascii_uppercase().split_whitespace().collect();
    let (hour, rest) = text.split_once(':')?;
    let hour: u8 = hour.parse().ok()?;
    let hour = match (rest.contains("AM"), rest.contains("PM")) {
        (false, false) => hour,
        (_, afternoon) if hour <= 12 => hour % 12 + 12 * u8::from(afternoon),
        _ => return None,
    };
    let mut rest = rest.replace("AM", "").replace("PM", "");
    for name in ["UTC", "GMT"] {
        rest = rest.replace(name, if rest.ends_with(name) { "Z" } else { "" });
    }
    let (_, time, offset) = iso(&format!("2000-01-01T{hour:02}:{rest}"))?;
    Some((time?, offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_gives_the_day_as_written() {
        for text in [
            "2026-03-01",
            " 2026-3-1 ",
            "2026-03-01T23:30:00-08:00",
            "2026-03-01T00:30Z",
            "2026-03-01 09:05:01",
            "2026-03-01 09:05:01 +0100",
            "2026/03/01",
            "2026.03.01 9:05",
            "1 March 2026",
            "01-Mar-2026",
            "March 1, 2026",
            "mar. 1st, 2026, 9:05 pm",
            "Sun, 01 Mar 2026 09:05:01 GMT",
        ] {
            assert_eq!(date(text), Ok(jiff::civil::date(2026, 3, 1)), "{text}");
        }
    }

    #[test]
    fn day_and_month_are_never_guessed() {
        assert_eq!(date("03/04/2026"), Err(Unknown::Ambiguous));
        assert_eq!(date("3.4.2026 10:00"), Err(Unknown::Ambiguous));
        assert_eq!(date("04/04/2026"), Ok(jiff::civil::date(2026, 4, 4)));
        assert_eq!(date("25/12/2026"), date("12/25/2026"));
        assert_eq!(date("25/12/2026"), Ok(jiff::civil::date(2026, 12, 25)));
    }

    #[test]
    fn other_text_is_unreadable() {
        for text in [
            "",
            "soon",
            "2026",
            "2026-02-30",
            "1/2/26",
            "March 2026",
            "{{date}}",
            "2026-03-01 or so",
            "2026-03-01 13:00 PM",
            "é é é",
            "Thu 12/25/2025  9:05:01.12",
        ] {
            assert_eq!(date(text), Err(Unknown::Unreadable), "{text}");
        }
    }

    #[test]
    fn the_zone_applies_only_without_an_offset() {
        let zone = TimeZone::fixed(jiff::tz::offset(2));
        for (text, instant) in [
            ("2026-03-01", "2026-02-28T22:00:00Z"),
            ("2026-03-01 09:00:00", "2026-03-01T07:00:00Z"),
            ("2026-03-01T09:00:00.5Z", "2026-03-01T09:00:00.5Z"),
            ("2026-03-01 09:00 UTC", "2026-03-01T09:00:00Z"),
            ("2026/03/01 12:30 AM -0100", "2026-03-01T01:30:00Z"),
        ] {
            assert_eq!(timestamp(text, &zone).unwrap().to_string(), instant);
        }
    }
}
