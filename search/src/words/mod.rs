//! Comparing text and splitting it into words.

mod split;
mod stop;

use std::borrow::Cow;

use unicode_normalization::{UnicodeNormalization, is_nfc};

pub use split::{Kind, Word, each, is_break, is_unspaced};
pub use stop::is_stop_word;

/// The form in which tags, headings, statuses and link targets are compared:
/// trimmed, in NFC and case-folded.
pub fn fold(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(text);
    }
    let mut folded = String::with_capacity(text.len());
    fold_into(text, &mut folded);
    Cow::Owned(folded)
}

/// Replaces the content of `folded` with `text` in NFC and case-folded, without trimming it.
pub fn fold_into(text: &str, folded: &mut String) {
    folded.clear();
    if text.is_ascii() {
        folded.push_str(text);
        folded.make_ascii_lowercase();
        return;
    }
    if text.chars().all(|c| fold_char(c).map(|c| folded.push(c)).is_some()) {
        return;
    }
    folded.clear();
    for c in text.nfc() {
        match c {
            'ß' | 'ẞ' => folded.push_str("ss"),
            // Unicode keeps a combining dot here, which nobody types in a query.
            'İ' => folded.push('i'),
            '\u{307}' if folded.ends_with('i') => {}
            'ς' => folded.push('σ'),
            'µ' => folded.push('μ'),
            'ſ' => folded.push('s'),
            'ﬀ'..='ﬆ' => folded.extend(std::iter::once(c).nfkc()),
            _ => folded.extend(c.to_lowercase()),
        }
    }
    if !is_nfc(folded) {
        *folded = folded.nfc().collect();
    }
}

/// Folds one of the common characters whose folded form has the same length and does not depend
/// on what comes before. For any other, it is `None`, and [`fold`] gives the answer.
#[inline]
pub fn fold_char(c: char) -> Option<char> {
    match c {
        '\0'..='\x7f' => Some(c.to_ascii_lowercase()),
        'À'..='Ö' | 'Ø'..='Þ' | 'А'..='Я' => char::from_u32(c as u32 + 0x20),
        'Ѐ'..='Џ' => char::from_u32(c as u32 + 0x50),
        '\u{a0}'..='´' | '¶'..='¿' | 'à'..='ÿ' | 'а'..='џ' | '‐'..='‧' => Some(c),
        '、'..='〟' | 'ぁ'..='ゖ' | 'ァ'..='ー' | '一'..='鿿' | '가'..='힣' | '！'..='＠' => {
            Some(c)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_that_people_take_as_one_fold_alike() {
        for (left, right) in [
            (" Kiln\t", "kiln"),
            ("CAFE\u{301}", "café"),
            ("Straße", "STRASSE"),
            ("ΟΔΟΣ", "οδος"),
            ("ГЛИНА Ё", "глина ё"),
            ("İznik", "iznik"),
            ("i\u{307}znik", "iznik"),
            ("ﬁring", "Firing"),
            ("か\u{3099}ま", "がま"),
        ] {
            assert_eq!(fold(left), fold(right));
        }
        assert_ne!(fold("cafe"), fold("café"));
        assert!(matches!(fold(" plain "), Cow::Borrowed("plain")));
    }

    #[test]
    fn the_shortcut_agrees_with_unicode() {
        for c in '\0'..='\u{ffff}' {
            let Some(folded) = fold_char(c) else { continue };
            assert!(c.to_lowercase().eq([folded]), "{c:?}");
            assert_eq!(folded.len_utf8(), c.len_utf8());
            assert!(is_nfc(&format!("a{folded}")), "{c:?}");
        }
    }
}
