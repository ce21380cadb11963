//! Which pages are old versions or translations of others, as far as their paths tell.

use std::collections::{BTreeMap, BTreeSet};

use plaintext::path;

/// The pages of one old version or one language, and the pages that they copy.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Edition {
    pub(crate) copies: Vec<usize>,
    pub(crate) originals: Vec<usize>,
    /// The pages of an old version that have no namesake in a newer one, sorted. They are searched.
    pub(crate) orphans: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Name {
    /// The numbers of `v2.1` or `version-2.x`.
    Version(Vec<u32>),
    /// The `pt` of `pt-BR`.
    Language(&'static str),
}

pub(crate) type Editions = BTreeMap<Name, Edition>;

/// The editions among sorted `paths`.
pub(super) fn find(paths: &[String]) -> Editions {
    let mut finder = Finder { paths, editions: Editions::new() };
    finder.versions();
    finder.language_folders();
    finder.language_suffixes();
    finder.editions
}

struct Finder<'a> {
    paths: &'a [String],
    editions: Editions,
}

/// Sorts after any version that has a number.
const LATEST: u32 = u32::MAX;

impl Finder<'_> {
    fn position(&self, path: &str) -> Option<usize> {
        self.paths.binary_search_by(|other| other.as_str().cmp(path)).ok()
    }

    fn add(&mut self, name: Name, copy: usize, original: Option<usize>) {
        let edition = self.editions.entry(name).or_default();
        edition.copies.push(copy);
        edition.originals.extend(original);
    }

    /// A page in a version's folder copies the one without a version, or else the newest.
    fn versions(&mut self) {
        let mut same = BTreeMap::<_, Vec<_>>::new();
        for (file, path) in self.paths.iter().enumerate() {
            if let Some((above, _, version, below)) = split_at_folder(path, version_of) {
                same.entry((above, below)).or_default().push((version, file));
            }
        }
        let (mut old_folders, mut orphans) = (BTreeSet::new(), Vec::new());
        for ((above, below), mut versions) in same {
            versions.sort_unstable();
            let current = match above.strip_suffix("versioned_docs/") {
                // Docusaurus keeps the next version beside these, or in a `docs/` further up.
                Some(site) => self
                    .position(&format!("{}/{below}", site.trim_end_matches('_')))
                    .filter(|_| site.ends_with('_'))
                    .or_else(|| {
                        let folders = std::iter::successors(Some(path::parent(site)), |at| {
                            (!at.is_empty()).then(|| path::parent(at))
                        });
                        folders
                            .map(|at| path::join(at, &format!("docs/{below}")))
                            .find_map(|at| self.position(&at))
                    }),
                None => self.position(&[above, below].concat()).filter(|_| !is_front_page(below)),
            };
            let original = current.or_else(|| {
                let (version, file) = versions.pop()?;
                orphans.push((file, (above, version)));
                Some(file)
            });
            for (version, file) in versions.into_iter().filter(|(version, _)| version[0] != LATEST)
            {
                old_folders.insert((above, version.clone()));
                self.add(Name::Version(version), file, original);
            }
        }
        orphans.sort_unstable();
        for (file, (_, version)) in orphans.into_iter().filter(|it| old_folders.contains(&it.1)) {
            self.editions.entry(Name::Version(version)).or_default().orphans.push(file);
        }
    }

    /// A folder named like a language is a translation if it stands beside `en/` or in `i18n/`, or
    /// if most of its pages have namesakes. Otherwise `it/` and `hr/` are departments.
    fn language_folders(&mut self) {
        let mut parents = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        for (file, path) in self.paths.iter().enumerate() {
            if let Some((above, folder, code, below)) =
                split_at_folder(path, |_, name| language_of(name))
            {
                parents
                    .entry(above)
                    .or_default()
                    .entry((code, folder))
                    .or_default()
                    .push((file, below));
            }
        }
        for (above, folders) in parents {
            let Some((&(main_code, main), main_files)) =
                folders.iter().rev().max_by_key(|((code, _), files)| (*code == "en", files.len()))
            else {
                continue;
            };
            let is_declared = is_for_translations(above.trim_end_matches('/'));
            for (&(code, folder), files) in &folders {
                let original = |below: &str| {
                    // Docusaurus has `i18n/fr/PLUGIN/current/` for `docs/`.
                    let in_docs = below.split_once("/current/").filter(|_| is_declared).and_then(
                        |(_, page)| {
                            self.position(&path::join(
                                path::parent(above.trim_end_matches('/')),
                                &format!("docs/{page}"),
                            ))
                        },
                    );
                    let in_main = || {
                        self.position(&format!("{above}{main}/{below}")).filter(|_| folder != main)
                    };
                    in_docs
                        .or_else(|| {
                            self.position(&[above, below].concat())
                                .filter(|_| main_code != "en" || folders.len() == 1)
                        })
                        .or_else(in_main)
                };
                let originals: Vec<_> = files.iter().map(|(_, below)| original(below)).collect();
                let named =
                    || files.iter().zip(&originals).filter(|(_, original)| original.is_some());
                let is_mirror = 2 * named().count() >= files.len()
                    && named().any(|((_, below), _)| !is_front_page(below));
                let is_known =
                    (is_declared && code != "en") || (main_code == "en" && folder != main);
                for (&(file, _), &original) in files.iter().zip(&originals) {
                    if if is_mirror { original.is_some() } else { is_known } {
                        self.add(Name::Language(code), file, original);
                    }
                }
                // The names are translated too, so the whole stands for the whole.
                if is_known && !is_mirror && folder != main {
                    let edition = self.editions.entry(Name::Language(code)).or_default();
                    edition.originals.extend(
                        main_files.iter().map(|(file, _)| file).filter(|_| main_code == "en"),
                    );
                }
            }
        }
    }

    /// `kiln.de.md` beside `kiln.md` or `kiln.en.md`, and `README-de.md` beside or below `README.md`.
    fn language_suffixes(&mut self) {
        let paths = self.paths;
        let suffixed = Vec::from_iter(
            paths.iter().enumerate().filter_map(|(file, path)| Some((file, Suffixed::of(path)?))),
        );
        for (file, page) in &suffixed {
            let original_in = |folder: &str| {
                let Suffixed { stem, extension, .. } = page;
                let named = |english| path::join(folder, &format!("{stem}{english}.{extension}"));
                ["", ".en"].into_iter().find_map(|english| self.position(&named(english)))
            };
            let above = page.folders_above().find_map(|at| Some((at, original_in(at)?)));
            let has_other_in = |folder: &str| {
                let mut others = suffixed.iter().filter(|(other, _)| other != file);
                others.any(|(_, other)| other.folder == folder && other.code == page.code)
            };
            let original = match (original_in(page.folder), above) {
                (None, None) => continue,
                (Some(beside), _) if beside == *file => continue,
                (Some(beside), None) => Some(beside),
                (None, Some((_, above))) => Some(above),
                // The README of a folder of translations is about translating.
                (_, Some((_, above))) if is_for_translations(page.folder) => Some(above),
                (beside, Some((at, _))) if has_other_in(at) || has_other_in(page.folder) => beside,
                // It may translate either, so it takes the place of neither.
                _ => None,
            };
            self.add(Name::Language(page.code), *file, original);
        }
    }
}

/// The parts of a path whose file name ends in a language.
struct Suffixed<'a> {
    folder: &'a str,
    stem: &'a str,
    code: &'static str,
    extension: &'a str,
}

impl<'a> Suffixed<'a> {
    fn of(path: &'a str) -> Option<Self> {
        let (name, extension) = path::file_name(path).rsplit_once('.')?;
        let readme = name.split_once(['-', '_']).filter(|(stem, _)| is_readme(stem));
        let (stem, suffix) = readme.or_else(|| name.rsplit_once('.'))?;
        Some(Self { folder: path::parent(path), stem, code: language_of(suffix)?, extension })
    }

    /// The folders whose README this may translate, nearest first. A package's stands for itself.
    fn folders_above(&self) -> impl Iterator<Item = &'a str> {
        let leave = |folder: &&'a str| {
            let name = path::file_name(folder).to_ascii_lowercase();
            let is_passed = ["doc", "docs", "documentation", "readme", "readmes", ".github"]
                .contains(&&*name)
                || is_for_translations(&name)
                || language_of(&name) == Some(self.code);
            is_passed.then(|| path::parent(folder))
        };
        std::iter::successors(Some(self.folder).filter(|_| is_readme(self.stem)), leave).skip(1)
    }
}

fn is_readme(stem: &str) -> bool {
    stem.eq_ignore_ascii_case("readme")
}

fn is_for_translations(folder: &str) -> bool {
    ["i18n", "l10n", "locale", "locales", "translations"].contains(&path::file_name(folder))
}

/// `path` around the first folder that `read` makes sense of, given what is above it and its name.
fn split_at_folder<T>(
    path: &str,
    read: impl Fn(&str, &str) -> Option<T>,
) -> Option<(&str, &str, T, &str)> {
    let mut start = 0;
    path.match_indices('/').find_map(|(end, _)| {
        let (above, name) = (&path[..start], &path[start..end]);
        start = end + 1;
        Some((above, name, read(above, name)?, &path[start..]))
    })
}

fn version_of(above: &str, name: &str) -> Option<Vec<u32>> {
    if ["latest", "stable", "current"].contains(&name) {
        return Some(vec![LATEST]);
    }
    let number = name.strip_prefix("version-").or_else(|| name.strip_prefix(['v', 'V']));
    let numbers = numbers_of(number.unwrap_or(name))?;
    let above = above.to_ascii_lowercase();
    let is_below = |words: &[&str]| words.iter().any(|word| above.contains(word));
    // Without a `v`, `1.2` may be a chapter. And each release has notes of its own, which are no copies.
    let is_version = number.is_some()
        || name.ends_with(".x")
        || name.contains('.') && is_below(&["doc", "version"]);
    (is_version && !is_below(&["release", "change", "migrat", "upgrad", "blog", "news"]))
        .then_some(numbers)
}

/// The numbers of `2.1` or `2.x`.
pub(crate) fn numbers_of(version: &str) -> Option<Vec<u32>> {
    version.trim_end_matches(".x").split('.').map(|number| number.parse().ok()).collect()
}

/// The language of a name such as `de`, `pt-BR` or `zh_Hans`.
fn language_of(name: &str) -> Option<&'static str> {
    const CODES: &str = "af am ar az be bg bn ca cs da de el en es et eu fa fi fr gl he hi hr hu hy id it \
        ja ka kk km ko lt lv mk ms nb ne nl no pl pt ro ru sk sl sq sr sv sw ta te th tr uk ur uz vi zh";
    let (code, region) = name.split_at_checked(2)?;
    let is_region = |region: &str| {
        region.len() == 2
            || ["hans", "hant", "latn", "419"].iter().any(|it| it.eq_ignore_ascii_case(region))
    };
    if !region.is_empty() && !region.strip_prefix(['-', '_']).is_some_and(is_region) {
        return None;
    }
    // Projects often write the country for the language.
    let code = match code {
        "cn" | "CN" | "tw" => "zh",
        "jp" | "JP" => "ja",
        "kr" | "KR" => "ko",
        code => code,
    };
    CODES.split(' ').find(|known| *known == code)
}

/// Any folder may have one, so a namesake shows nothing.
fn is_front_page(file: &str) -> bool {
    ["readme", "index", "_index"].iter().any(|name| path::stem(file).eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The copies among `paths`, which are marked with a `*` there.
    fn check(marked: &str) {
        let mut paths: Vec<_> = marked.split(' ').map(|path| path.replace('*', "")).collect();
        paths.sort();
        let editions = find(&paths);
        let mut found: Vec<_> =
            editions.values().flat_map(|it| &it.copies).map(|at| &paths[*at]).collect();
        let mut expected: Vec<_> =
            marked.split(' ').filter_map(|path| path.strip_prefix('*')).collect();
        found.sort();
        found.dedup();
        expected.sort_unstable();
        assert_eq!(found, expected, "{marked}");
    }

    #[test]
    fn old_versions_are_copies() {
        check(
            "docs/a.md *site/versioned_docs/version-1.0/a.md site/versioned_docs/version-1.0/b.md",
        );
        check("*versioned_docs/version-9.x/a.md versioned_docs/version-10.1/a.md");
        check("api/a.md *api_versioned_docs/version-1/a.md");
        check("*docs/1.2/a.md *docs/v2/a.md docs/latest/a.md");
        check("releases/v1/notes.md releases/v2/notes.md course/1.1/a.md course/1.2/a.md");
        check("api/README.md api/v1/README.md 2025/a.md 2026/a.md");
    }

    #[test]
    fn translations_are_copies() {
        check("en/Kiln.md *de/Ofen.md *zh-TW/窯.md Notes/a.md");
        check("docs/a.md docs/b.md *docs/fr/a.md docs/fr/only.md");
        check("docs/a.md *docs/en/a.md");
        check("de/a.md de/b.md *fr/a.md");
        check("docs/a.md *i18n/ja/docusaurus-plugin-content-docs/current/a.md");
        check("README.md *README-zh_CN.md a.en.md *a.de.md b.fr.md");
        check("README.md hr/README.md hr/leave.md it/README.md it/laptops.md");
    }

    #[test]
    fn a_translated_readme_finds_its_original_above() {
        check("README.md *doc/README-ko.md *docs/i18n/README.ja.md *docs/zh/README_zh.md");
        check("README.md packages/kiln/README-de.md a.md docs/a.de.md");
        for (paths, expected) in [
            ("README.md doc/README-ko.md", &["README.md"][..]),
            ("README.md kiln/README.md kiln/doc/README-ko.md", &["kiln/README.md"]),
            ("README.md i18n/README-ko.md i18n/README.md", &["README.md"]),
            ("README.md doc/README-ko.md doc/README.md doc/a.ko.md", &["doc/README.md"]),
            ("README.md doc/README-ko.md doc/README.md", &[]),
        ] {
            let paths = Vec::from_iter(paths.split(' ').map(str::to_owned));
            let edition = &find(&paths)[&Name::Language("ko")];
            assert_eq!(Vec::from_iter(edition.originals.iter().map(|at| &paths[*at])), expected);
        }
    }
}
