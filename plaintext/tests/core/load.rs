use std::ops::ControlFlow;
use std::sync::Arc;

use orienteer_plaintext::{FileError, Limits, Memory, ReadOptions, read_each, reread_each};

#[test]
fn results_keep_their_order_on_any_number_of_threads() {
    let items: Vec<usize> = (0..5_000).collect();
    for threads in [0, 1, 3] {
        assert_eq!(ReadOptions::new().threads(threads).map(&items, |item| *item).unwrap(), items);
    }
}

#[test]
fn progress_can_cancel() {
    let options = ReadOptions::new().progress(|at| {
        if at.done < at.total / 2 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    let items: Vec<usize> = (0..1_000).collect();
    assert!(matches!(options.map(&items, |item| assert!(*item < 900)), Err(FileError::Cancelled)));
}

#[test]
fn one_large_file_is_a_warning_and_a_large_load_an_error() {
    let files = Memory::new().with("a", "1234").with("big", "12345").with("c", "1234");
    let mut limits = Limits::default();
    (limits.note_bytes, limits.total_bytes) = (4, 8);
    let mut warnings = Vec::new();
    let mut load = |limits| {
        read_each(
            &files,
            &["a", "big", "gone", "c"],
            &ReadOptions::new().limits(limits),
            &mut warnings,
            |index, _, _| index,
        )
    };
    assert_eq!(load(limits).unwrap(), [Some(0), None, None, Some(3)]);
    limits.total_bytes = 7;
    assert!(matches!(load(limits), Err(FileError::LoadTooLarge { limit: 7, .. })));
    assert_eq!(
        warnings.iter().map(|warning| (warning.code, &*warning.path)).collect::<Vec<_>>(),
        [("too-large", "big")]
    );
}

#[test]
fn only_new_and_changed_files_are_read_again() {
    let files = Memory::new().with("a", "1").with("b", "2").with("d", "4");
    let load = |earlier: &[_]| {
        let (paths, options) = (files.paths(), ReadOptions::new());
        reread_each(&files, &paths, Some(earlier), &options, &mut Vec::new(), |text, _| {
            text.into_string()
        })
        .unwrap()
    };
    let first = load(&[]);
    files.remove("a");
    files.insert("b", "two");
    files.insert("c", "3");
    let second = load(&first);
    assert_eq!(Vec::from_iter(second.iter().map(|file| &*file.value)), ["two", "3", "4"]);
    assert!(Arc::ptr_eq(&first[2], &second[2]));
}
