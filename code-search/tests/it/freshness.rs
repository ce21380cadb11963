use std::fs;

use code_search::{CodeIndex, Disk};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::Repo;

const WORDS: [&str; 4] = ["kiln", "glaze", "wheel", "clay"];

fn answers(index: &CodeIndex) -> String {
    let found =
        WORDS.map(|word| index.search(format!("fire_{word} cracks the {word} mug")).unwrap());
    format!("{:?} {found:?} {:?}", index.paths(), index.refs("fire_kiln").unwrap())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(26), ..Default::default() })]
    #[test]
    fn a_cache_and_a_refresh_change_no_result(steps in prop::collection::vec((0..9, 0..4_usize, 0..4_usize), 12)) {
        let repo = Repo::new();
        let (mut kept, mut excluded) = (repo.index(), Vec::new());
        for (step, a, b) in steps {
            let [(file, word), (other, second)] = [a, b].map(|at| (format!("src/{}.py", WORDS[at]), WORDS[at]));
            match step {
                0..3 => repo.write(&file, format!("def fire_{second}():\n    return fire_kiln({word})\n")),
                3 => _ = fs::rename(repo.path(&file), repo.path(&other)),
                4 => _ = fs::remove_file(repo.path(&file)),
                5 => repo.commit(&format!("Mend cracks of the {word} mug"), &[]),
                6 => {
                    repo.commit("Keep", &[]);
                    repo.git(&format!("checkout -q -B {word} HEAD~1"));
                }
                7 => repo.write(".gitignore", &file),
                _ => {
                    excluded = vec![file];
                    kept = repo.load("", &repo.cached().exclude(&excluded));
                }
            }
            kept = kept.refresh().unwrap();
            let fresh = answers(&repo.load("", &Repo::uncached().exclude(&excluded)));
            prop_assert_eq!(&answers(&kept), &fresh);
            prop_assert_eq!(&answers(&repo.load("", &repo.cached().exclude(&excluded))), &fresh);
        }
    }
}

#[test]
fn a_damaged_cache_costs_only_time() {
    let repo = Repo::new();
    let names = String::from_iter((0..4000).map(|n| format!("def fire_kiln{n}(): mug\n")));
    repo.commit("Mend cracks of the kiln mug", &[("a.py", &names)]);
    let expected = answers(&repo.index());
    for project in fs::read_dir(repo.path("../cache/projects")).unwrap() {
        for file in fs::read_dir(project.unwrap().path()).unwrap().map(|file| file.unwrap().path())
        {
            let mut bytes = fs::read(&file).unwrap();
            let half = bytes.len() / 2;
            bytes[..half].iter_mut().step_by(1000).for_each(|byte| *byte ^= 1);
            fs::write(file, bytes).unwrap();
        }
    }
    assert_eq!(answers(&repo.index()), expected);
}

#[test]
fn a_caller_that_cannot_wait_gets_an_index_only_if_little_is_missing() {
    let repo = Repo::new();
    let ready =
        || CodeIndex::load_if_ready(Disk::open(repo.path("")).unwrap(), &repo.cached()).unwrap();
    (0..400).for_each(|n| repo.write(&format!("many/{n}.py"), "x = 1"));
    assert!(ready().is_none());
    // The version of a file that was written a moment ago holds only for that moment.
    repo.index().refresh().unwrap();
    repo.write("new.py", "def fire_kiln(): pass");
    assert_eq!(ready().unwrap().pointed_at("why fire_kiln?").unwrap().files[0].path, "new.py");
}
