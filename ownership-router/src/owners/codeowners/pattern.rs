//! Which paths a pattern matches.

use super::Dialect;
use crate::registry::globs::class_holds;

#[derive(Clone, Debug)]
pub(super) struct Pattern(Vec<Segment>);

#[derive(Clone, Debug)]
enum Segment {
    /// Any number of names, none included.
    AnyDepth,
    AnyName,
    Name(String),
    Glob(Vec<Piece>),
}

#[derive(Clone, Debug)]
enum Piece {
    AnyRun,
    AnyChar,
    Char(char),
    Class { negated: bool, members: Vec<char> },
}

impl Pattern {
    pub(super) fn new(written: &str, dialect: Dialect) -> Self {
        let is_anchored = match dialect {
            Dialect::GitHub => written.trim_end_matches('/').contains('/'),
            Dialect::GitLab => false,
        } || written.starts_with('/');
        let mut segments = Vec::from_iter((!is_anchored).then_some(Segment::AnyDepth));
        let names = written.split('/').filter(|name| !name.is_empty());
        segments.extend(names.map(|name| Segment::new(name, dialect)));
        match (segments.last_mut(), dialect) {
            _ if written.ends_with('/') => segments.extend([Segment::AnyDepth, Segment::AnyName]),
            (Some(Segment::AnyDepth), Dialect::GitHub) => segments.push(Segment::AnyName),
            // GitLab matches with `fnmatch`, where `**` crosses folders only before a slash.
            (Some(last @ Segment::AnyDepth), Dialect::GitLab) => *last = Segment::AnyName,
            // `docs/*` stops at one level, while `docs` takes in all that the folder holds.
            (Some(Segment::AnyName), _) | (_, Dialect::GitLab) => {}
            (_, Dialect::GitHub) => segments.push(Segment::AnyDepth),
        }
        Self(segments)
    }

    pub(super) fn matches(&self, names: &[&str]) -> bool {
        let is_star = |segment: &Segment| matches!(segment, Segment::AnyDepth);
        matches_with_stars(&self.0, names.iter().copied(), is_star, Segment::matches)
    }

    /// The names that every matching path holds.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|segment| match segment {
            Segment::Name(name) => Some(name.as_str()),
            _ => None,
        })
    }
}

impl Segment {
    fn new(written: &str, dialect: Dialect) -> Self {
        match written {
            "**" => return Self::AnyDepth,
            "*" => return Self::AnyName,
            _ => {}
        }
        let (mut pieces, mut chars) = (Vec::new(), written.chars());
        let last_close = written.rfind(']').filter(|_| dialect == Dialect::GitLab);
        while let Some(c) = chars.next() {
            let offset = written.len() - chars.as_str().len();
            pieces.push(match c {
                '*' => Piece::AnyRun,
                '?' => Piece::AnyChar,
                '\\' => Piece::Char(chars.next().unwrap_or(c)),
                '[' if last_close.is_some_and(|close| close >= offset) => {
                    let negated = chars.as_str().starts_with(['!', '^']);
                    let members = chars.by_ref().take_while(|&c| c != ']');
                    let members = members.skip(negated.into()).collect();
                    Piece::Class { negated, members }
                }
                _ => Piece::Char(c),
            });
        }
        let literal = |piece: &Piece| match piece {
            Piece::Char(c) => Some(*c),
            _ => None,
        };
        let name: Option<String> = pieces.iter().map(literal).collect();
        name.map_or(Self::Glob(pieces), Self::Name)
    }

    fn matches(&self, name: &str) -> bool {
        match self {
            Self::AnyDepth | Self::AnyName => true,
            Self::Name(own) => own == name,
            Self::Glob(pieces) => {
                let is_star = |piece: &Piece| matches!(piece, Piece::AnyRun);
                matches_with_stars(pieces, name.chars(), is_star, Piece::matches)
            }
        }
    }
}

impl Piece {
    fn matches(&self, c: char) -> bool {
        match self {
            Self::AnyRun | Self::AnyChar => true,
            Self::Char(own) => *own == c,
            Self::Class { negated, members } => *negated != class_holds(members, c),
        }
    }
}

/// Only the latest star is ever retried, so no pattern takes exponential time.
fn matches_with_stars<P, I: Iterator + Clone>(
    mut pattern: &[P],
    mut items: I,
    is_star: impl Fn(&P) -> bool,
    matches: impl Fn(&P, I::Item) -> bool,
) -> bool {
    let mut retry = None;
    loop {
        let (first, rest) = (pattern.first(), pattern.get(1..).unwrap_or_default());
        if first.is_some_and(&is_star) {
            (pattern, retry) = (rest, Some((rest, items.clone())));
            continue;
        }
        let Some(item) = items.next() else {
            return first.is_none();
        };
        if first.is_some_and(|first| matches(first, item)) {
            pattern = rest;
        } else if let Some((after_star, from)) = &mut retry {
            from.next();
            (pattern, items) = (*after_star, from.clone());
        } else {
            return false;
        }
    }
}
