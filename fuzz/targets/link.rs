//! Any link is refused or opens, names no file outside its folder, and is the same when shared again.
#![no_main]

use std::path::{Component, Path};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ledger_fuzz::{Project, examples, sow};
use ledger_tools::share::{self, Link, decode, encode, recipe_link};
use libfuzzer_sys::fuzz_target;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;

fuzz_target!(init: sow("link", seeds), |bytes: &[u8]| {
    open(&String::from_utf8_lossy(bytes));
    // Nearly every change to a link breaks its checksum, so the bytes are also tried as what a link holds.
    for mark in ["v1", "v2"] {
        open(&format!("{mark}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(bytes, 0))));
    }
});

fn open(link: &str) {
    match decode(link) {
        Ok(Link::Project(project)) => {
            let mut parts = project.files.keys().flat_map(|path| Path::new(path).components());
            assert!(parts.all(|part| matches!(part, Component::Normal(_))));
            assert_eq!(decode(&encode(&project)), Ok(Link::Project(project)));
        }
        Ok(Link::Recipe { .. }) => {}
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let forms = |(name, Project { files }): (String, Project)| {
        let project =
            share::Project { files, play_file: Project::PLAY.to_owned(), moment: share::Moment::at_step(1, 7) };
        let link = encode(&project);
        let inflated = decompress_to_vec_zlib(&URL_SAFE_NO_PAD.decode(&link["v1.".len()..]).unwrap()).unwrap();
        [format!("index.html#{link}").into_bytes(), recipe_link(&name, &project).into_bytes(), inflated]
    };
    examples().into_iter().flat_map(forms).collect()
}
