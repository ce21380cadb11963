/// How a file's characters are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Utf8,
    Utf8WithBom,
    Utf16Le,
    Utf16Be,
    Windows1252,
}

/// Bytes 0x80 to 0x9F, where Windows-1252 departs from Latin-1. Its five gaps map to themselves,
/// so that every byte survives a round trip.
const WINDOWS_1252: [char; 32] = [
    '€', '\u{81}', '‚', 'ƒ', '„', '…', '†', '‡', 'ˆ', '‰', 'Š', '‹', 'Œ', '\u{8d}', 'Ž',
    '\u{8f}', //
    '\u{90}', '‘', '’', '“', '”', '•', '–', '—', '˜', '™', 'š', '›', 'œ', '\u{9d}', 'ž', 'Ÿ',
];

impl Encoding {
    /// The encoding that a byte order mark announces.
    pub(super) fn from_bom(bytes: &[u8]) -> Option<Self> {
        [Self::Utf8WithBom, Self::Utf16Le, Self::Utf16Be]
            .into_iter()
            .find(|encoding| bytes.starts_with(encoding.bom()))
    }

    pub(super) fn decode(self, bytes: &[u8]) -> Option<String> {
        let bytes = bytes.strip_prefix(self.bom())?;
        let utf16 = |unit: fn([u8; 2]) -> u16| match bytes.as_chunks() {
            (pairs, []) => {
                char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
            }
            _ => None,
        };
        let windows = |&byte: &u8| match byte {
            0x80..0xa0 => WINDOWS_1252[usize::from(byte - 0x80)],
            _ => char::from(byte),
        };
        match self {
            Self::Utf8 | Self::Utf8WithBom => str::from_utf8(bytes).ok().map(str::to_owned),
            Self::Utf16Le => utf16(u16::from_le_bytes),
            Self::Utf16Be => utf16(u16::from_be_bytes),
            Self::Windows1252 => Some(bytes.iter().map(windows).collect()),
        }
    }

    /// `text` without a byte order mark, or `None` if it has a character that this encoding lacks.
    pub(super) fn encode(self, text: &str) -> Option<Vec<u8>> {
        let windows =
            |c: char| match WINDOWS_1252.iter().zip(0x80..).find(|(known, _)| **known == c) {
                Some((_, byte)) => Some(byte),
                None => u8::try_from(c).ok().filter(|byte| !(0x80..0xa0).contains(byte)),
            };
        match self {
            Self::Utf8 | Self::Utf8WithBom => Some(text.as_bytes().to_vec()),
            Self::Utf16Le => Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect()),
            Self::Utf16Be => Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect()),
            Self::Windows1252 => text.chars().map(windows).collect(),
        }
    }

    /// How many bytes `text` takes in the file.
    pub(super) fn len(self, text: &str) -> usize {
        match self {
            Self::Utf8 | Self::Utf8WithBom => text.len(),
            Self::Utf16Le | Self::Utf16Be => 2 * text.encode_utf16().count(),
            Self::Windows1252 => text.chars().count(),
        }
    }

    pub(super) fn bom(self) -> &'static [u8] {
        match self {
            Self::Utf8 | Self::Windows1252 => b"",
            Self::Utf8WithBom => b"\xef\xbb\xbf",
            Self::Utf16Le => b"\xff\xfe",
            Self::Utf16Be => b"\xfe\xff",
        }
    }
}
