//! Pages as people write them: other formats, frontmatter, tabs, queries and includes.

use proptest::prelude::*;
use vault_qa::{Answer, Leads, Memory, Options, Status, Vault};

use crate::support::{ask, paths_read, seeded};

/// The quoted lines of an answer.
fn quote(answer: &Answer) -> String {
    Vec::from_iter(answer.text.lines().filter_map(|line| line.strip_prefix("> "))).join("\n")
}

#[track_caller]
fn assert_quotes(path: &str, text: &str, question: &str, expected: &str) -> Answer {
    let answer = ask(&[(path, text)], question);
    assert_eq!(quote(&answer), expected, "{text}");
    answer
}

#[test]
fn mdx_is_read_without_its_imports_and_tags() {
    let text = "---\ntitle: Kiln\n---\nimport Tabs from \"@theme/Tabs\";\n\n<Note>\n    The kiln cools for <b>14</b> hours.\n</Note>";
    for path in ["kiln.mdx", "kiln.md"] {
        let answer = assert_quotes(
            path,
            text,
            "How long does the kiln cool?",
            "The kiln cools for 14 hours.",
        );
        assert_eq!(answer.status, Status::Answered);
        let passage = &answer.passages[0];
        assert_eq!(
            (passage.lines, &*passage.text),
            ([7, 7], "The kiln cools for <b>14</b> hours.")
        );
    }
}

#[test]
fn a_tab_gives_its_text_and_not_its_label() {
    let tabs = |form: &str| {
        let tab = |(name, place)| {
            form.replace("NAME", name)
                .replace("TEXT", &format!("The config file is stored in {place}."))
        };
        [("Linux", "/etc/potter"), ("macOS", "/Library/Potter"), ("Windows", "C:/Potter")]
            .map(tab)
            .join("\n\n")
    };
    for (path, title, form) in [
        ("a.md", "# Install", "=== \"NAME\"\n\n    TEXT"),
        ("a.md", "# Install\n\n1. Look:", "    === \"NAME\"\n\n        TEXT"),
        ("a.md", "# Install", ":::{tab-item} NAME\n:sync: a\nTEXT\n:::"),
        ("a.md", "# Install", "/// tab | NAME\nTEXT\n///"),
        ("a.md", "# Install", "{% tab title=\"NAME\" %}\nTEXT\n{% endtab %}"),
        ("a.md", "# Install", "{{< tab \"NAME\" >}}\nTEXT\n{{< /tab >}}"),
        ("a.mdx", "# Install", "  <TabItem value=\"a\" label=\"NAME\">\n    TEXT\n  </TabItem>"),
        ("a.rst", "Install\n=======", ".. tab:: NAME\n\n   TEXT"),
        ("a.adoc", "= Install", ".NAME\n====\nTEXT\n===="),
    ] {
        let (text, question) =
            (format!("{title}\n\n{}", tabs(form)), "Where is the config file stored on macOS?");
        let answer =
            assert_quotes(path, &text, question, "The config file is stored in /Library/Potter.");
        assert!(
            answer.passages.iter().any(|passage| passage.heading == "Install > macOS"),
            "{form}"
        );
    }
}

#[test]
fn text_after_the_tabs_belongs_to_none_of_them() {
    let text = "# Activate it\n\n=== \"Windows\"\n\n    ```\n    start.bat\n    ```\n\nThe prompt then changes.";
    let answer = ask(&[("a.md", text)], "How do I activate it on Windows?");
    assert_eq!(quote(&answer), "```\nstart.bat\n```");
}

#[test]
fn an_admonition_is_a_heading_over_its_own_text() {
    for admonition in [
        "!!! note \"Refund window\"\n    Thirty days from delivery.",
        ":::tip[Refund window]\nThirty days from delivery.\n:::",
        "```{admonition} Refund window\n:class: tip\nThirty days from delivery.\n```",
        "> [!info]- Refund window\n> Thirty days from delivery.",
    ] {
        let text = format!("# Shop\n\n{admonition}\n\nParcels leave on Fridays.");
        assert_quotes("a.md", &text, "What is the refund window?", "Thirty days from delivery.");
        let after = ask(&[("a.md", &text)], "When do parcels leave?");
        assert_eq!(after.passages[0].heading.split(" > ").next(), Some("Shop"));
        assert_eq!(quote(&after), "Parcels leave on Fridays.");
    }
    let statement = "Never open the kiln while it is hot.";
    assert_quotes(
        "a.md",
        &format!("!!! warning \"{statement}\""),
        "May I open the hot kiln?",
        statement,
    );
}

#[test]
fn restructured_text_has_headings_code_and_tables() {
    let text = ".. _kiln:\n\n====\nKiln\n====\n\n.. The flue is a comment.\n\nCooling\n-------\n\n\
        It takes 14 hours, says :ref:`the log <log>` of :class:`~studio.Kiln`.\n\n\
        Vent it with::\n\n    # damper\n    vent --wide\n\n\
        .. py:data:: SOAK_TIME\n\n   Twenty minutes by default.\n\n\
        Cones\n-----\n\n====  ====\nCone  Heat\n====  ====\n6     1222\n10    1285\n====  ====\n";
    let answer = assert_quotes(
        "a.rst",
        text,
        "How long is cooling?",
        "It takes 14 hours, says the log of `studio.Kiln`.",
    );
    assert_eq!((&*answer.passages[0].heading, answer.passages[0].lines[0]), ("Cooling", 12));
    assert_quotes("a.rst", text, "What is SOAK_TIME?", "Twenty minutes by default.");
    assert_quotes("a.rst", text, "What is the heat of cone 10?", "Cone: 10; Heat: 1285");
    assert!(quote(&ask(&[("a.rst", text)], "damper")).contains("```\n# damper\nvent --wide\n```"));
    assert!(ask(&[("a.rst", text)], "flue").passages.is_empty());
}

#[test]
fn asciidoc_has_headings_attributes_and_tables() {
    let text = "= Kiln\n:toc:\n:maker: Claybank\n\n// The flue is a comment.\n\n== Cooling\n\n\
        It takes 14 hours, says xref:log.adoc[the log] of {maker}.\n\n\
        == Cones\n\n[%header]\n|===\n|Cone |Heat\n\n|6 |1222\n|10\n|1285\n|===\n\n\
        == Vent\n\n[source,sh]\n----\n== damper\n----\n";
    let answer = assert_quotes(
        "a.adoc",
        text,
        "How long is cooling?",
        "It takes 14 hours, says the log of Claybank.",
    );
    assert_eq!((&*answer.passages[0].heading, answer.passages[0].lines[0]), ("Cooling", 9));
    assert_quotes("a.adoc", text, "What is the heat of cone 6?", "Cone: 6; Heat: 1222");
    assert!(quote(&ask(&[("a.adoc", text)], "Which cone is 1285?")).contains("10; Heat: 1285"));
    assert_quotes("a.adoc", text, "damper", "```\n== damper\n```");
    assert!(ask(&[("a.adoc", text)], "flue").passages.is_empty());
}

#[test]
fn a_row_is_quoted_with_the_names_of_its_columns_in_every_markup() {
    for (path, table) in [
        ("a.md", "|Glaze|Cone|\n|-|-|\n|Shino|9|\n|Tenmoku|10 \\| 11|\n|Ash|6|"),
        (
            "a.rst",
            "======= ====\nGlaze   Cone\n======= ====\nShino   9\nTenmoku 10 |\n        11\nAsh     6\n======= ====",
        ),
        (
            "a.rst",
            ".. list-table::\n   :header-rows: 1\n\n   * - Glaze\n     - Cone\n   * - Shino\n     - 9\n   *\n     - Tenmoku\n     - 10 |\n\n       11\n   * - Ash\n     - 6",
        ),
        (
            "a.adoc",
            "|===\n|Glaze |Cone\n\n2+|Dark\n|Shino |9\n|xref:t.adoc[Tenmoku] |10 \\| 11\n// Tenmoku 12\n|Ash |6\n|===",
        ),
        (
            "a.adoc",
            "[%header,cols=\"2\"]\n|===\n|Glaze\n|Cone\n\n|Shino\n|9\n\n|Tenmoku\n\na|10 \\|\n11\n\n|Ash\n|6\n|===",
        ),
    ] {
        let title = if path == "a.adoc" { "== Glaze cones" } else { "Glaze cones\n===========" };
        let text = format!("{title}\n\n{table}\n\nThe wheel is blue.\n");
        let row = "Glaze: Tenmoku; Cone: 10 | 11";
        let answer = assert_quotes(path, &text, "Which cone is for the tenmoku glaze?", row);
        assert!(answer.passages.iter().any(|it| it.text.contains("Cone")), "{answer:?}");
        assert_quotes(path, &text, "Is the wheel blue?", "The wheel is blue.");
    }
    let grid = "These melt:\n\n+-----+---+\n| Ash | 6 |\n+-----+---+\n| Tin | 4 |\n+-----+---+\n";
    assert_quotes("a.rst", grid, "tin", "Tin; 4");
    assert_quotes("a.rst", grid, "What melts?", "These melt:\n- Ash; 6\n- Tin; 4");
}

#[test]
fn frontmatter_values_are_facts() {
    for (fields, expected) in [
        ("---\ntags: [a]\nlead_time: 12 days\n---", "lead_time: 12 days"),
        ("---\nlead_time:\n  - 12 days\n  - \"9 by air\"\n---", "lead_time: 12 days, 9 by air"),
        ("+++\nlead_time = \"12 days\"\n+++", "lead_time: 12 days"),
        ("lead-time:: 12 days\n", "lead-time: 12 days"),
    ] {
        let text = format!("{fields}\n# Claybank\n\nOur supplier of stoneware.");
        let answer =
            assert_quotes("Claybank.md", &text, "What is the lead time of Claybank?", expected);
        assert_eq!(answer.status, Status::Answered, "{fields}");
    }
}

#[test]
fn struck_text_queries_and_properties_are_never_an_answer() {
    for (text, question) in [
        ("Hours:\n- ~~The studio closes at 17:00.~~", "When does the studio close?"),
        ("<del>The studio closes\nat 17:00.</del>", "When does the studio close?"),
        ("```dataview\nTABLE deadline FROM \"Projects\"\n```", "What is the deadline?"),
        ("> [!todo]\n> ```tasks\n> deadline before today\n> ```", "What is the deadline?"),
        ("- {{query (property deadline)}}\n- #+BEGIN_QUERY\n  deadline\n  #+END_QUERY", "deadline"),
        ("- Teapot\n  deadline:: May\n  :LOGBOOK:\n  CLOCK: deadline\n  :END:", "deadline"),
    ] {
        assert_eq!(ask(&[("a.md", text)], question).passages, [], "{text}");
    }
    assert_quotes(
        "a.md",
        "We close at ~~17:00~~ 20:00, `~~x~~`.",
        "When do we close?",
        "We close at 20:00, `~~x~~`.",
    );
    assert_quotes("a.md", "# Teapot\n\nDeadline:: May", "What is the deadline?", "Deadline:: May");

    let text =
        "- The kiln cools for 14 hours\n  id:: 65a1b2c3\n  collapsed:: true\n\t- Never open early";
    let answer = ask(&[("Kiln.md", text)], "How long does the kiln cool?");
    assert!(
        answer.text.contains("14 hours") && !format!("{answer:?}").contains(":: "),
        "{answer:?}"
    );
}

#[test]
fn included_text_answers_and_is_cited_itself() {
    let shown = "Not this.\n\n## Hot\n\n<!-- --8<-- [start:hot] -->\nThirty days from delivery. ^hot\n<!-- --8<-- [end:hot] -->\n\n## Other\n\nNor this.";
    for (path, text) in [
        ("docs/a.md", "## Refund window\n\n![[part#^hot]]"),
        ("docs/a.md", "Refund window: ![[part#Hot|it]]"),
        ("docs/a.md", "## Refund window\n\n--8<-- \"parts/part.md:hot\""),
        ("docs/a.md", "## Refund window\n\n{{#include parts/part.md:6}}"),
        ("docs/a.md", "## Refund window\n\n![[between]]"),
        ("docs/a.md", "## Refund window\n\n```{include} parts/part.md\n:lines: 6\n```"),
        (
            "docs/a.rst",
            "Refund window\n-------------\n\n.. include:: parts/part.md\n   :start-after: start:hot\n   :end-before: end:hot",
        ),
        ("docs/a.adoc", "== Refund window\n\ninclude::parts/part.md[lines=5..7]"),
        ("docs/a.mdx", "import B from '../between.md';\n\n## Refund window\n\n<B />"),
    ] {
        let files = [(path, text), ("docs/parts/part.md", shown), ("between.md", "![[part#Hot]]")];
        let answer = ask(&files, "What is the refund window?");
        assert_eq!(
            (answer.status, &*quote(&answer)),
            (Status::Answered, "Thirty days from delivery."),
            "{text}"
        );
        assert_eq!(
            (paths_read(&answer), answer.passages[0].lines),
            (vec!["docs/parts/part.md"], [6, 6])
        );
        assert_eq!(answer.citations, ["docs/parts/part.md"]);
    }
}

#[test]
fn an_include_shows_every_region_that_it_selects_and_no_other() {
    let asciidoc = "Clay is grey.\n\n// tag::one[]\nGlaze is blue.\n// end::one[]\n\n\
        // tag::two[]\nSlip is wet.\n// end::two[]\n\n// tag::one[]\nAsh is fine.\n// end::one[]\n";
    let markdown = "Clay is grey.\n\nGlaze is blue.\n\n<!-- #region two -->\nSlip is wet.\n\
        <!-- #endregion two -->\n\nAsh is fine.\n";
    for (host, include, expected) in [
        ("a.adoc", "include::b.adoc[tags=one;two]", "Glaze Slip Ash"),
        ("a.adoc", "include::b.adoc[leveloffset=+1,tags=\"two,three\"]", "Slip"),
        ("a.adoc", "include::b.adoc[tag=one]", "Glaze Ash"),
        ("a.adoc", "include::b.adoc[tags=**;!one]", "Clay Slip"),
        ("a.adoc", "include::b.adoc[tags=*;!two]", "Glaze Ash"),
        ("a.adoc", "include::b.adoc[lines=1..2;8]", "Clay Slip"),
        ("a.adoc", "include::b.adoc[lines=12;1..8;2..3]", "Clay Glaze Slip Ash"),
        ("a.md", "<!--@include: ./c.md{3,}-->", "Glaze Slip Ash"),
        ("a.md", "<!--@include: ./c.md{,3}-->", "Clay Glaze"),
        ("a.md", "<!--@include: ./c.md#two-->", "Slip"),
        ("a.md", "--8<-- \"c.md:1:2,9:9\"", "Clay Ash"),
    ] {
        let heading = if host == "a.md" { "##" } else { "==" };
        let text = format!("{heading} Porcelain recipe\n\n{include}\n");
        let files = [(host, &*text), ("b.adoc", asciidoc), ("c.md", markdown)];
        // Only what the host shows stands under its heading.
        let is_shown = |word: &&str| {
            let passages = ask(&files, &format!("porcelain recipe {word}")).passages;
            passages.iter().any(|it| it.heading.contains("Porcelain") && it.text.contains(word))
        };
        let shown: Vec<_> = ["Clay", "Glaze", "Slip", "Ash"].into_iter().filter(is_shown).collect();
        assert_eq!(shown.join(" "), expected, "{include}");
    }
}

#[test]
fn an_include_leads_only_to_pages_in_scope_and_a_loop_costs_a_warning() {
    for (target, code) in [
        (".private/part.md", "include-not-followed"),
        ("ignored.md", "include-not-followed"),
        ("../part.md", "include-not-followed"),
        ("b.md", "include-loop"),
    ] {
        let text = format!("## Refund window\n\n--8<-- \"{target}\"");
        let files = [
            ("a.md", &*text),
            ("b.md", "![[a]]"),
            (".gitignore", "ignored.md"),
            (".private/part.md", "Thirty days."),
            ("ignored.md", "Thirty days."),
        ];
        let answer = ask(&files, "What is the refund window?");
        assert!(answer.status != Status::Answered && !answer.text.contains("Thirty"), "{answer}");
        assert_eq!(
            Vec::from_iter(answer.all_warnings().iter().map(|warning| warning.code)),
            [code]
        );
    }
}

#[test]
fn following_links_follows_an_include_within_the_budget() {
    let files = Memory::new()
        .with("wiki/index.md", "- [[refunds]]")
        .with("wiki/refunds.md", "## Refund window\n\n![[part]]")
        .with("wiki/part.md", "Thirty days from delivery.");
    let vault = Vault::load(files, &Options::new().leads(Leads::Links)).unwrap();
    let read_with = |reads| {
        let budget = vault_qa::Budget::new().reads(reads);
        let mut inquiry = vault.inquire_within("What is the refund window?", budget).unwrap();
        inquiry.read_all().last().unwrap().path.clone()
    };
    assert_eq!([read_with(3), read_with(2)], ["wiki/part.md", "wiki/refunds.md"]);
}

#[test]
fn an_endless_line_or_paragraph_is_read_to_its_end() {
    for (path, start, piece) in [
        ("a.md", "Old ", "- ~~a~~ "),
        ("a.adoc", ":a: b\n\n", "{a}"),
        ("a.md", "1. Vent the blue kiln.\n\n   ", "Wait. "),
    ] {
        let text = format!("{start}{}\n\nThe wheel is blue.", piece.repeat(20_000));
        let passages = ask(&[(path, &text)], "How do I vent the kiln by the blue wheel?").passages;
        assert!(passages.iter().any(|it| it.text.ends_with("The wheel is blue.")), "{piece}");
    }
}

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "kiln", "kiln cools. ", "é", "窯", " ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", "# ", "- ", "* ", "> ", "---\n",
    "a: b", "::", ":::", ":::tab é", "=== \"é\"", "!!! a ", "```", "`", "{note}", "{code}", "~~", "![[b]]", "![[b#^a]]",
    " ^a", "[!tip] ", "<A title=\"é\">", "</A>", "<", "{/*", "*/}", "import a from 'b.md'", ".. ", ".. a:: ", ":a: ",
    ":ref:`", "`_", "====", "== ==", "+-+", "|", "|===", "----", "////", ".a", "[a]", "xref:a[", "]", "{a}", "<<", ">>",
    "include::b.md[]", "\n\n.. list-table::\n\n * - ", "\n|===\n|", "{% tab %}", "{{embed [[b]]}}", ">>> ", "\\",
];

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_passage_is_the_text_of_its_lines(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..40)) {
        let text = pieces.concat();
        for path in ["a.md", "a.mdx", "a.rst", "a.adoc"] {
            for passage in ask(&[(path, &text), ("b.md", &text)], "kiln").passages {
                let [first, last] = passage.lines;
                let lines: String = text.split_inclusive('\n').take(last).skip(first - 1).collect();
                prop_assert!(lines.contains(&passage.text), "{path}: {passage:?}");
            }
        }
    }
}
