//! Dates and version numbers, which match whole or not at all.
//!
//! Each gets one key however it is spelt: `=2.4.1`, or `=02-05-2026` with the month first, so that
//! the key of a day without its year is the start of the key with it.

use std::ops::Range;

use plaintext::dates::{self, Unknown};

/// What a literal's key starts with. No word's key does.
pub(crate) const LITERAL: char = '=';

/// No date or version is longer.
const MAX_BYTES: usize = 40;

#[derive(Debug)]
pub(crate) enum Literal {
    Version(String),
    /// A day with no year, or a month with no day, has a 0 there.
    Date {
        year: i16,
        month: i8,
        day: i8,
    },
    /// Like `03/04/2026`. It matches only the same numbers in the same order.
    Ambiguous(String),
}

impl Literal {
    pub(crate) fn key(&self) -> String {
        match self {
            Self::Version(text) | Self::Ambiguous(text) => format!("{LITERAL}{text}"),
            Self::Date { year: 0, month, day } => format!("{LITERAL}{month:02}-{day:02}-"),
            Self::Date { year, month, day } => format!("{LITERAL}{month:02}-{day:02}-{year}"),
        }
    }
}

/// Calls `visit` with each key that a page's text has for its literals, and the offset.
pub(super) fn each_literal_key(text: &str, mut visit: impl FnMut(&str, usize)) {
    each_literal(text, |literal, range| {
        visit(&literal.key(), range.start);
        // A question about a month is about each of its days.
        if let Literal::Date { year: year @ 1.., month, day: 1.. } = literal {
            visit(&Literal::Date { year, month, day: 0 }.key(), range.start);
        }
    });
}

/// Calls `visit` with each date and version in `text`, except in the addresses of links.
pub(crate) fn each_literal(text: &str, mut visit: impl FnMut(Literal, Range<usize>)) {
    let (bytes, mut done) = (text.as_bytes(), 0);
    let is_stop = |byte: &u8| byte.is_ascii_digit() || *byte == b']';
    while let Some(at) = bytes[done..].iter().position(is_stop).map(|at| done + at) {
        let run = |keep: fn(&&u8) -> bool| at + bytes[at..].iter().take_while(keep).count();
        if bytes[at..].starts_with(b"](") {
            done = run(|byte| **byte != b')' && !byte.is_ascii_whitespace());
            continue;
        }
        let found = (bytes[at] != b']').then(|| {
            let numeric = || numeric_date(text, at);
            named_date(text, done, at).or_else(numeric).or_else(|| version(text, at))
        });
        done = match found.flatten() {
            Some((literal, range)) => {
                let end = range.end;
                visit(literal, range);
                end
            }
            None => run(|byte| byte.is_ascii_digit()).max(at + 1),
        };
    }
}

/// The numbers from `at` on that one of `joiners` joins, each with its end.
fn numbers<'a>(text: &'a str, at: usize, joiners: &[char]) -> Vec<(&'a str, usize)> {
    let (mut numbers, mut rest, mut joiner) = (Vec::new(), &text[at..], None);
    loop {
        let (number, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let end = text.len() - after.len();
        if number.is_empty() || end - at > MAX_BYTES {
            return numbers;
        }
        numbers.push((number, end));
        // Some writers of Markdown escape every dot and hyphen.
        let after = after.strip_prefix('\\').unwrap_or(after);
        match after.chars().next().filter(|c| joiners.contains(c)) {
            Some(c) if *joiner.get_or_insert(c) == c => rest = &after[1..],
            _ => return numbers,
        }
    }
}

/// `2026-02-05`, `2026_02_05`, `20260205` or `25/12/2026`.
fn numeric_date(text: &str, at: usize) -> Option<(Literal, Range<usize>)> {
    let (written, end) = match numbers(text, at, &['-', '/', '.', '_'])[..] {
        [(all, end), ..] if all.len() == 8 && (all.starts_with("19") || all.starts_with("20")) => {
            (format!("{}-{}-{}", &all[..4], &all[4..6], &all[6..]), end)
        }
        [(a, _), (b, _), (c, end), ..] if a.len() == 4 || c.len() == 4 => {
            (format!("{a:0>2}/{b:0>2}/{c:0>2}"), end)
        }
        _ => return None,
    };
    let literal = match dates::date(&written) {
        Ok(date) => Literal::Date { year: date.year(), month: date.month(), day: date.day() },
        Err(Unknown::Ambiguous) => Literal::Ambiguous(written),
        Err(_) => return None,
    };
    Some((literal, at..end))
}

/// `February 5th, 2026` or `5 Feb 2026`, also without the day or the year. It starts after `from`.
fn named_date(text: &str, from: usize, at: usize) -> Option<(Literal, Range<usize>)> {
    const GAP: [char; 7] = [' ', '\u{a0}', '\n', ',', '.', '-', '\\'];
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let year_in = |text: &str| (digits(text) == 4).then(|| text[..4].parse::<i16>().ok())?;
    let is_letter = |c: char| c.is_alphabetic();

    let before = text[from..at].trim_end_matches(GAP);
    let start = from + before.trim_end_matches(is_letter).len();
    let word = &text[start..from + before.len()];
    // A full stop after a whole month's name ends a sentence.
    let is_near =
        at - start - word.len() <= 2 && (word.len() <= 4 || !text[start..at].contains('.'));
    let month_before = month_of(word).filter(|_| is_near);
    if let Some(year) = year_in(&text[at..]) {
        return Some((Literal::Date { year, month: month_before?, day: 0 }, start..at + 4));
    }

    let (day, rest) = text[at..].split_at(digits(&text[at..]));
    let day = day.parse().ok().filter(|day| (1..=31).contains(day))?;
    let rest =
        ["st", "nd", "rd", "th"].iter().find_map(|end| rest.strip_prefix(end)).unwrap_or(rest);
    let (start, month, rest) = match month_before {
        Some(month) if !rest.starts_with(is_letter) => (start, month, rest),
        _ => {
            let named =
                rest.strip_prefix(" of").unwrap_or(rest).trim_start_matches([' ', '-', '\n']);
            let rest = named.trim_start_matches(is_letter);
            (at, month_of(&named[..named.len() - rest.len()])?, rest)
        }
    };
    let next = rest.trim_start_matches(GAP);
    let (year, rest) = match year_in(next).filter(|_| rest.len() - next.len() <= 2) {
        Some(year) => (year, &next[4..]),
        None => (0, rest),
    };
    Some((Literal::Date { year, month, day }, start..text.len() - rest.len()))
}

fn month_of(word: &str) -> Option<i8> {
    const MONTHS: [&str; 12] = [
        "january",
        "february",
        "march",
        "april",
        "may",
        "june",
        "july",
        "august",
        "september",
        "october",
        "november",
        "december",
    ];
    let is_named = |month: &&str| {
        let forms = [*month, &month[..3], if *month == "september" { "sept" } else { *month }];
        forms.iter().any(|form| form.eq_ignore_ascii_case(word))
    };
    // In "up to 5 may run" it is a verb.
    MONTHS.iter().position(is_named).filter(|_| word != "may").map(|month| month as i8 + 1)
}

/// `2.4.1`, `v2.4`, `v2_4_1` or `2.0.0-rc.1`. A last `.0` is optional.
fn version(text: &str, at: usize) -> Option<(Literal, Range<usize>)> {
    let has_v =
        text[..at].strip_suffix(['v', 'V']).is_some_and(|t| !t.ends_with(char::is_alphabetic));
    let mut numbers = numbers(text, at, if has_v { &['.', '_', '-'] } else { &['.'] });
    let mut end = numbers.get(1..)?.last()?.1;
    while numbers.len() > 2 && numbers.pop_if(|(number, _)| *number == "0").is_some() {}
    let mut key = numbers.iter().map(|(number, _)| *number).collect::<Vec<_>>().join(".");

    let suffix = text[end..].strip_prefix(['-', '.']).unwrap_or(&text[end..]);
    let rest = suffix.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let stage = suffix[..suffix.len() - rest.len()].to_ascii_lowercase();
    if ["alpha", "beta", "rc", "pre", "dev"].contains(&&*stage) {
        let number = rest.strip_prefix(['.', '-']).unwrap_or(rest);
        let after = number.trim_start_matches(|c: char| c.is_ascii_digit());
        key.extend(["-", &stage, &number[..number.len() - after.len()]]);
        end = text.len() - if after.len() < number.len() { after.len() } else { rest.len() };
    }
    Some((Literal::Version(key), at - usize::from(has_v)..end))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> String {
        let mut keys = Vec::new();
        each_literal(text, |literal, _| keys.push(literal.key()));
        keys.join(" ")
    }

    #[test]
    fn every_spelling_has_one_key() {
        for (key, spellings) in [
            ("=2.4.1", "2.4.1|v2.4.1.|V2.4.1|release-2.4.1|v2_4_1|[2\\.4\\.1](a/9.9)|pot@2.4.1"),
            ("=2.4", "2.4|v2.4.0|python2.4"),
            ("=2.0-rc1", "2.0.0-rc.1|v2.0rc1|2.0.0-RC1"),
            (
                "=02-05-2026",
                "2026-02-05|2026_02_05|2026/2/5|20260205|2026-02-05T10:00|2026-02-05-kiln",
            ),
            ("=02-05-2026", "February 5th, 2026|5 Feb 2026|the 5th of february 2026|Feb. 5, 2026"),
            ("=12-25-2026", "25/12/2026|12/25/2026|25.12.2026|25-Dec-2026"),
            ("=02-05-", "February 5|on 5 February."),
            ("=02-00-2026", "February 2026"),
            ("=03/04/2026", "3/4/2026|03.04.2026"),
            ("", "cone 6|up to 5 may run|2026|5 marches|in January. 5 pots|]|é5é|1-2"),
        ] {
            spellings.split('|').for_each(|text| assert_eq!(keys(text), key, "{text}"));
        }
    }
}
