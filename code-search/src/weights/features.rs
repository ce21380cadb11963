//! The features that are weighed. A comment holds for the names up to the next one.

use orienteer_search::features;

features! {
    /// What tells the file to change.
    pub(crate) struct FileFeatures {
        /// BM25 of the whole report, its title and its prose on the file's text, relative to the best file's.
        text,
        text_title,
        text_prose,
        /// The same on the names that it defines, and on its path.
        symbols,
        symbols_title,
        path,
        path_title,
        /// The same on its best unit, on the next three, and on the best name of a unit.
        unit,
        unit_title,
        unit_prose,
        next_units,
        unit_name,
        unit_name_title,
        /// The share of the words of its name that the title, and the whole report, have.
        name_in_title,
        name_in_text,
        /// The share of the title that it has.
        covers,
        /// The report says its name. Earlier and rarer names count for more.
        named_in_title,
        named_in_body,
        /// The report gives its path, or its name with the extension.
        path_given,
        /// It links to a line of it.
        linked,
        /// It defines a name of the report; one written as `Class.method`; the name that is the whole text.
        defines_title,
        defines_body,
        defines_member,
        defines_all,
        /// It holds identifiers of the report that few other files do.
        identifiers,
        /// Its messages hold phrases of the report, and enough of them to be no chance.
        quote,
        message,
        /// `1 / n` for the `n`th of our files in a stack trace, and 1 for any.
        frame,
        in_trace,
        /// BM25 on the message of its best commit, and the votes of the best commits.
        commit,
        commit_title,
        votes,
        votes_title,
        /// It changed with the tests that match best.
        with_tests,
        /// The logarithms of its commits, and of its recent ones.
        changes,
        recent,
        /// How many files say its name.
        named_by,
        /// The logarithm of its length over the mean.
        length,
        /// What it is. The labels name only source, so most of these are chosen.
        is_declaration,
        is_test,
        is_example,
        is_vendored,
        is_document,
        is_config,
        /// The rest are alike for all files, and weigh them against "none of them".
        ///
        /// How much of the title the best unit of any file has.
        unit_strength,
        no_history,
        bias,
    }
}

features! {
    /// What tells the unit to change, in a likely file.
    pub(crate) struct PlaceFeatures {
        /// The logarithms of its file's probability, and of the number of units there.
        file,
        units,
        /// BM25 of the whole report, its title and its prose, relative to the best unit's.
        text,
        text_title,
        text_prose,
        /// The same among the units of its file, with their own idf, and the better of its neighbours'.
        within,
        within_title,
        within_prose,
        beside,
        /// The same on its name, and the share of its name that the report has.
        name,
        name_title,
        name_held,
        /// The report names it; as `Class.method`; and says nothing else.
        named_in_title,
        named_in_body,
        is_member,
        is_all,
        /// A stack frame is in it, and it has a message that the report quotes.
        frame,
        quote,
        /// The report links to one of its lines.
        linked,
        /// The logarithms of its lines and branches, and the share of its lines that are comments.
        lines,
        branches,
        comments,
        /// What it is: a function, the top of the file, a test beside the code.
        is_function,
        is_first,
        is_test,
    }
}

features! {
    /// What tells the test or other file that changes with some subjects.
    pub(crate) struct RelatedFeatures {
        /// The commits that changed it with a subject: their logarithm; their share of the subject's, of
        /// its recent ones and of its small ones; and their share of this file's own.
        together,
        together_share,
        together_lately,
        together_alone,
        together_back,
        /// It has a subject's name, words of that name, words of its folder, or is in that folder.
        same_name,
        like_name,
        like_folder,
        same_folder,
        /// It says a subject's name, and names that a subject defines. Rare ones count for more.
        names_it,
        uses,
        /// A subject says its name.
        is_named,
        /// What the report says of it, as for any file.
        text,
        text_title,
        path_title,
        votes,
        identifiers,
        named,
        /// The logarithms of its length over the mean, of its commits, and of its recent ones.
        length,
        changes,
        recent,
        /// What it is: named as a test; a fixture, example or vendored; code.
        is_named_as_test,
        is_aside,
        is_code,
        bias,
    }
}
