//! Dates and times as people and tools write them.

use jiff::Timestamp;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime;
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

/// The formats of a day, once its three words are joined by `/`.
const NAMED_DAYS: [&str; 4] = ["%d/%b/%Y", "%d/%B/%Y", "%b/%d/%Y", "%B/%d/%Y"];
const NUMERIC_DAYS: [&str; 3] = ["%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y"];
const TIMES: [&str; 4] = ["%H:%M", "%H:%M:%S%.f", "%I:%M%p", "%I:%M:%S%.f%p"];
const OFFSETS: [&str; 4] = ["", "%z", "%:z", "%:::z"];

fn parse(text: &str) -> Result<Parts, Unknown> {
    if let Ok(iso) = Pieces::parse(text.trim()) {
        return Ok((iso.date(), iso.time(), iso.to_numeric_offset()));
    }
    let (first, after) = word(text.trim());
    let has_weekday = strtime::BrokenDownTime::parse_prefix("%a", first).is_ok();
    let (first, rest) = if has_weekday { word(after) } else { (first, after) };
    let (second, rest) = word(rest);
    let (third, rest) = word(rest);

    let day = [first, second, third].map(plain).join("/");
    let formats = NAMED_DAYS.iter().chain(NUMERIC_DAYS.iter().filter(|_| !has_weekday));
    let dates = formats.filter_map(|format| Date::strptime(format, &day).ok());
    let mut dates = dates.filter(|date| date.year() >= 1000);
    let date = dates.next().ok_or(Unknown::Unreadable)?;
    if dates.any(|other| other != date) {
        return Err(Unknown::Ambiguous);
    }
    match rest.trim_start_matches([' ', ',', '.', 'T']) {
        "" => Ok((date, None, None)),
        rest => {
            clock(rest).map(|(time, offset)| (date, Some(time), offset)).ok_or(Unknown::Unreadable)
        }
    }
}

/// The first word of `text` and the text after it. ISO's `T` ends a number.
fn word(text: &str) -> (&str, &str) {
    const SEPARATORS: [char; 5] = [' ', ',', '.', '-', '/'];
    let text = text.trim_start_matches(SEPARATORS);
    let is_number = text.starts_with(|c: char| c.is_ascii_digit());
    let end = text.find(|c| SEPARATORS.contains(&c) || (is_number && c == 'T'));
    text.split_at(end.unwrap_or(text.len()))
}

/// The word as `strptime` knows it: `1` for `1st`, and `Sep` for `Sept`.
fn plain(word: &str) -> &str {
    let number = ["st", "nd", "rd", "th"].iter().find_map(|suffix| word.strip_suffix(suffix));
    match number.filter(|number| number.parse::<u8>().is_ok()) {
        None if word.eq_ignore_ascii_case("sept") => "sep",
        number => number.unwrap_or(word),
    }
}

/// `9:05`, `9:05:01 PM`, `09:05:01 +0100` or `09:05 UTC`.
fn clock(text: &str) -> Option<(Time, Option<Offset>)> {
    let mut text: String = text.to_ascii_uppercase().split_whitespace().collect();
    for name in ["UTC", "GMT", "Z"] {
        text = text.replace(name, if text.ends_with(name) { "+0000" } else { "" });
    }
    let mut formats = TIMES.iter().flat_map(|time| OFFSETS.map(|offset| format!("{time}{offset}")));
    let parsed = formats.find_map(|format| strtime::parse(format, &text).ok())?;
    Some((parsed.to_time().ok()?, parsed.offset()))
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
            ("Tues, 1 Sept 2026 9:00:01.5 pm GMT+01:00", "2026-09-01T20:00:01.5Z"),
            ("1 August 2026 09:00 +01", "2026-08-01T08:00:00Z"),
            ("2026/03/01T09:00Z", "2026-03-01T09:00:00Z"),
            ("2026/03/01 12:30 AM -0100", "2026-03-01T01:30:00Z"),
        ] {
            assert_eq!(timestamp(text, &zone).unwrap().to_string(), instant);
        }
    }
}
