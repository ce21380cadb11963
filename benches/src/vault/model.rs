//! The sentence model: a question with and without it, and embedding beside onnxruntime.
//!
//! `ORIENTEER_TEST_MODEL` names the model's folder, and `ORT_DYLIB_PATH` onnxruntime's library.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use embeddings::{Embeddings, Extent, Model, WEIGHT_FILES};
use ort::session::Session;
use ort::value::Tensor;
use vault_qa::{Cache, Disk, Options, ReadOptions, Vault};

use super::{Corpus, Language};
use crate::measure::{Row, Setup, Target, each, process, race};

const PAGES: usize = 14_000;
const QUESTIONS: usize = 5;
const TEXTS: usize = 16;

/// The rows for which the environment has what they need.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let Some(folder) = std::env::var_os("ORIENTEER_TEST_MODEL").map(PathBuf::from) else {
        eprintln!("skipped: ORIENTEER_TEST_MODEL is not set");
        return Ok(Vec::new());
    };
    let (kind, corpus) = Corpus::real_or_generated(Language::English, PAGES)?;
    let mut rows = vec![asking(setup, &folder, kind, &corpus)?];
    match std::env::var_os("ORT_DYLIB_PATH") {
        Some(library) => rows.extend(embedding(&folder, Path::new(&library), &corpus)?),
        None => eprintln!("onnxruntime is skipped: ORT_DYLIB_PATH is not set"),
    }
    Ok(rows)
}

/// Every passage has a vector. They are made up, since real ones would take hours.
fn asking(setup: &Setup, folder: &Path, kind: &str, corpus: &Corpus) -> Result<Row> {
    let root = setup.scratch.join("vault");
    corpus.write_copies(PAGES, &root)?;
    process(setup.orienteer(&root, &["cache", "build"]))();
    process(setup.orienteer(&root, &["model", "fetch", &folder.to_string_lossy()]))();

    let (disk, model) = (Disk::open(&root)?, Model::open(folder)?);
    let width = model.embed_query("")?.len();
    let made_up = |text: &str| {
        let mut random = fastrand::Rng::with_seed(text.bytes().map(u64::from).sum());
        Ok(Vec::from_iter((0..width).map(|_| (random.f32() - 0.5) / 6.0)))
    };
    let read = ReadOptions::new().cache(Cache::new(setup.cache.join("orienteer")));
    let vault = Vault::load(disk.clone(), &Options::new().preload(false))?;
    let embeddings = Embeddings::new(model, &disk, &read);
    embeddings.update_with(vault.corpus(), Extent::All, |_| ControlFlow::Continue(()), &made_up)?;

    let mut times = [0.0; 2];
    for question in
        corpus.questions.iter().step_by(corpus.questions.len() / QUESTIONS).take(QUESTIONS)
    {
        let ask =
            |flags: &[&str]| setup.orienteer(&root, &[&["vault", "ask", question], flags].concat());
        let reply: serde_json::Value = serde_json::from_slice(&ask(&["--json"]).output()?.stdout)?;
        ensure!(reply["ranked_by"][1] == "embeddings" && reply["coverage"].is_null(), "{reply}");
        let [with, without] = race([&mut process(ask(&[])), &mut process(ask(&["--no-model"]))]);
        times = [times[0] + with / QUESTIONS as f64, times[1] + without / QUESTIONS as f64];
    }
    let work = format!("`vault ask` with the model, whole process, 14,000 {kind} pages");
    Ok(Row::time(&work, "`--no-model`", times, Target::AtMost(3.0)))
}

/// The same file, one text at a time, on one thread. Only our time includes tokenizing and pooling.
fn embedding(folder: &Path, library: &Path, corpus: &Corpus) -> Result<Vec<Row>> {
    let model = Model::open(folder)?;
    model.prepare_for_many()?;
    let weights = WEIGHT_FILES.iter().map(|file| folder.join(file)).find(|file| file.is_file());
    let environment = ort::init_from(library)?.build()?;
    let builder = Session::builder(&environment)?.with_intra_threads(1);
    let mut session = builder
        .map_err(|error| anyhow!("{error}"))?
        .commit_from_file(weights.context("no weights")?)?;

    let passages = corpus.pages.iter().map(|(_, text)| &text[..text.floor_char_boundary(700)]);
    let questions = corpus.questions.iter().map(String::as_str);
    let sets = [
        ("a passage", Vec::from_iter(passages.take(TEXTS))),
        ("a question", Vec::from_iter(questions.take(TEXTS))),
    ];
    let mut rows = Vec::new();
    for (name, texts) in sets {
        let ids: Vec<_> =
            texts.iter().map(|text| model.tokenize(text)).collect::<Result<_, _>>()?;
        let mut theirs = each(&ids, |ids| {
            let tensor = |value: fn(i32) -> i64| {
                let values = Vec::from_iter(ids.iter().copied().map(value));
                Tensor::from_array(([1, ids.len()], values)).expect("the shape fits")
            };
            let inputs = ort::inputs![
                "input_ids" => tensor(i64::from),
                "attention_mask" => tensor(|_| 1),
                "token_type_ids" => tensor(|_| 0),
            ];
            session.run(inputs).map(drop).expect("it runs");
        });
        let mut ours = each(&texts, |text| model.embed_passage(text).expect("it runs"));
        let times = race([&mut ours, &mut theirs]).map(|time| time / texts.len() as f64);
        let tokens = ids.iter().map(Vec::len).sum::<usize>() / ids.len();
        let work = format!("Embedding {name} of {tokens} tokens");
        rows.push(Row::time(&work, "onnxruntime, one thread each", times, Target::AtMost(1.5)));
    }
    Ok(rows)
}
