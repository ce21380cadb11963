//! TOML frontmatter as the same tree that YAML gives.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::block::Block;
use super::{Pairs, lenient, same_key};
use crate::yaml::Value;

pub(super) fn read(text: &str, block: &Block, warn: &mut impl FnMut(usize, &str)) -> Pairs {
    let toml = &text[block.content.clone()];
    let reader = Reader {
        toml,
        first_line: block.first_line,
        line_ends: memchr::memchr_iter(b'\n', toml.as_bytes()).collect(),
    };
    let error = match DeTable::parse(toml) {
        Ok(table) => return reader.pairs(table.get_ref()),
        Err(error) => error,
    };
    let line = reader.line(error.span().map_or(0, |span| span.start));
    let cause = error.message();
    warn(line, &format!("the frontmatter is not valid TOML ({cause})"));
    let top_level = block.lines(text).take_while(|line| !line.text.starts_with('['));
    let pair = |line: super::block::Line<'_>| {
        let (key, value) = line.text.split_once('=')?;
        let value = lenient::value(value, line.number);
        Some((key.trim().into(), value.at(line.number)))
    };
    top_level.filter_map(pair).collect()
}

/// Where the value of `key` stands in `text`, if the block is valid and has it.
pub(super) fn value_range(text: &str, block: &Block, key: &str) -> Option<Range<usize>> {
    let table = DeTable::parse(&text[block.content.clone()]).ok()?;
    let mut entries = table.get_ref().iter();
    let (_, value) = entries.find(|(name, _)| same_key(name.get_ref(), key))?;
    let (span, start) = (value.span(), block.content.start);
    (!value.get_ref().is_table()).then_some(start + span.start..start + span.end)
}

struct Reader<'a> {
    toml: &'a str,
    first_line: usize,
    line_ends: Vec<usize>,
}

// The parser bounds the nesting, and with it this recursion.
impl Reader<'_> {
    fn pairs(&self, table: &DeTable<'_>) -> Pairs {
        let pairs = table.iter().map(|(key, value)| {
            let line = self.line(key.span().start);
            ((**key.get_ref()).into(), self.value(value).at(line))
        });
        pairs.collect()
    }

    fn value(&self, value: &Spanned<DeValue<'_>>) -> Value {
        let item = |item: &Spanned<DeValue<'_>>| self.value(item).at(self.line(item.span().start));
        match value.get_ref() {
            DeValue::String(text) => Value::Scalar((**text).into()),
            DeValue::Array(items) => Value::List(items.iter().map(item).collect()),
            DeValue::Table(table) => Value::Map(self.pairs(table).into()),
            _ => Value::unquoted(self.toml.get(value.span()).unwrap_or_default()),
        }
    }

    fn line(&self, offset: usize) -> usize {
        self.first_line + self.line_ends.partition_point(|&end| end < offset)
    }
}
