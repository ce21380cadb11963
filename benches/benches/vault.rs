//! Loading, refreshing and asking a vault in memory, with and without an index.

use criterion::{Criterion, criterion_main};
use orienteer_benches::vault::Corpus;
use vault_qa::{Options, Vault};

fn vault() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let corpus = Corpus::generate(2_000);
    let files = corpus.files();
    let load =
        |preload| Vault::load(files.clone(), &Options::new().preload(preload)).expect("it loads");
    let (loaded, listed) = (load(true), load(false));
    let mut questions = corpus.questions.iter().cycle();
    let mut group = criterion.benchmark_group("vault/2000 pages");
    group.bench_function("load", |bencher| bencher.iter(|| load(true)));
    for (name, vault) in [("ask, loaded", &loaded), ("ask, scanning", &listed)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| questions.next().map(|text| vault.ask(text)))
        });
    }
    files.insert(&corpus.pages[0].0, "# Edited");
    group.bench_function("refresh after an edit", |bencher| bencher.iter(|| loaded.refresh()));
}

criterion_main!(vault);
